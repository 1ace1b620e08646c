//! Expressions.

use super::Php;
use super::names::variable;
use crate::branches::{MAX_ARMS, Subject};
use crate::kind::{Kind as K, Role as F};
use crate::literal::{self, Interpolation};
use crate::lowering::*;
use crate::summary::*;
use crate::tree::Node;

impl Php<'_> {
    pub(super) fn any_expression(&mut self, node: Node) -> Expr {
        match node.kind() {
            K::VariableName if node.text() == "$this" => Expr::This,
            K::VariableName => Expr::Name(variable(node)),
            K::Name | K::QualifiedName | K::RelativeName | K::Boolean | K::Null => self.constant(node.text()),
            K::Integer | K::Float => literal::number(node.text(), Language::Php),
            K::String | K::EncapsedString | K::Heredoc | K::Nowdoc => self.string(node),
            K::ArrayCreationExpression => self.array(node),
            K::MemberAccessExpression
            | K::NullsafeMemberAccessExpression
            | K::ScopedPropertyAccessExpression
            | K::ClassConstantAccessExpression => self.access(node, node.last()),
            K::SubscriptExpression => index(self.expr(node.first()), self.expr(node.nth(1)), node.last().line()),
            K::MemberCallExpression
            | K::NullsafeMemberCallExpression
            | K::ScopedCallExpression
            | K::FunctionCallExpression => self.call(node),
            K::ObjectCreationExpression | K::Attribute => self.instantiation(node),
            K::AnonymousFunction | K::ArrowFunction | K::MethodDeclaration => {
                Expr::Function(self.function(node).shared())
            }
            K::CloneExpression if node.has(K::Arguments) => self.expr(node.first().first().last()),
            K::ParenthesizedExpression | K::ErrorSuppressionExpression | K::CloneExpression | K::ByRef => {
                self.expr(node.first())
            }
            K::CastExpression => self.expr(node.field(F::Value)),
            K::AssignmentExpression
            | K::ReferenceAssignmentExpression
            | K::AugmentedAssignmentExpression
            | K::UpdateExpression => self.assignment(node),
            K::UnaryOpExpression if node.operator() == "!" => not(self.expr(node.first())),
            K::UnaryOpExpression => signed(node.operator(), self.expr(node.first())),
            K::BinaryExpression if node.operator() == "|>" => self.pipe(node),
            K::BinaryExpression if node.operator() == "instanceof" => {
                let class = node.field(F::Right);
                let is_name = matches!(class.kind(), K::Name | K::QualifiedName);
                let class = if is_name { self.scope.class(class.text()) } else { Expr::Unknown };
                let given = vec![Argument::Positional(self.expr(node.field(F::Left))), Argument::Positional(class)];
                Expr::Call(self.state.call(CallKind::Plain, Expr::Name("instanceof".into()), given, node.line()))
            }
            K::BinaryExpression => operation(node.operator(), self.chain(node)),
            K::ConditionalExpression => match node.field(F::Body).present() {
                Some(then) => self.choice(node.field(F::Condition), then, node.field(F::Alternative)),
                None => binary(Operator::Or, self.expr(node.first()), self.expr(node.field(F::Alternative))),
            },
            K::MatchExpression => self.match_expression(node),
            K::SequenceExpression => Expr::Sequence(node.children().map(|child| self.expr(child)).collect()),
            K::YieldExpression => self.yielded(node),
            K::IncludeExpression | K::RequireExpression | K::IncludeOnceExpression | K::RequireOnceExpression => {
                let once = matches!(node.kind(), K::IncludeOnceExpression | K::RequireOnceExpression);
                Expr::Include { path: self.boxed(node.first()), once, line: node.line() }
            }
            _ => self.operands(node),
        }
    }

    pub(super) fn constant(&self, written: &str) -> Expr {
        let is = |word| written.trim_start_matches('\\').eq_ignore_ascii_case(word);
        match written {
            _ if is("null") => Expr::Null,
            _ if is("true") => Expr::Bool(true),
            _ if is("false") => Expr::Bool(false),
            _ if is("__DIR__") => Expr::Name("__dirname".into()),
            _ if is("__FILE__") => Expr::Name("__filename".into()),
            _ if is("__CLASS__") => Expr::OwnClass,
            _ if is("__NAMESPACE__") => Expr::Text(self.scope.namespace.as_str().into()),
            _ if ["__LINE__", "__METHOD__", "__FUNCTION__", "__TRAIT__", "__PROPERTY__"].into_iter().any(is) => {
                Expr::Unknown
            }
            _ => self.scope.global(GlobalKind::Constant, written),
        }
    }

    /// An expression in a place where a bare name is a class.
    pub(super) fn class_operand(&mut self, node: Node) -> Expr {
        if is_name(node) { self.scope.class(node.text()) } else { self.expr(node) }
    }

    fn access(&mut self, node: Node, key: Node) -> Expr {
        let object = match node.kind() {
            K::ScopedCallExpression | K::ScopedPropertyAccessExpression | K::ClassConstantAccessExpression => {
                self.class_operand(node.first())
            }
            _ => self.expr(node.first()),
        };
        let line = key.or(node).line();
        let is_braced = node.tree.text(key.start().saturating_sub(1)..key.start() + 1).contains('{');
        match (node.kind(), key.kind()) {
            (K::ClassConstantAccessExpression, _)
                if is_name(node.first()) && key.text().eq_ignore_ascii_case("class") =>
            {
                object
            }
            (K::ScopedPropertyAccessExpression, K::VariableName) => member(object, variable(key), line),
            (_, K::Name) if !is_braced => member(object, key.name(), line),
            (K::ClassConstantAccessExpression, _) => index(object, self.operands(key), line),
            _ => index(object, self.expr(key), line),
        }
    }

    fn call(&mut self, node: Node) -> Expr {
        let callee = match (node.kind(), node.first()) {
            (K::FunctionCallExpression, name) if is_name(name) && name.text() == "get_called_class" => {
                return Expr::CalledClass;
            }
            (K::FunctionCallExpression, name) if is_name(name) => self.function_name(name.text()),
            (K::FunctionCallExpression, callee) => self.expr(callee),
            _ => self.nested(1, |this| this.access(node, node.field(F::Name))).unwrap_or(Expr::Unknown),
        };
        let (list, line) = (node.field(F::Arguments), call_line(&callee, node));
        let kind = if list.has(K::VariadicPlaceholder) { CallKind::Reference } else { CallKind::Plain };
        let arguments = self.arguments(list);
        Expr::Call(self.state.call(kind, callee, arguments, line))
    }

    fn function_name(&self, written: &str) -> Expr {
        // These are keywords, which no namespace can hide.
        match ["isset", "empty", "exit", "die", "eval"].into_iter().find(|word| written.eq_ignore_ascii_case(word)) {
            Some(word) => Expr::Global(Global { kind: GlobalKind::Function, name: word.into(), fallback: None }),
            None => self.scope.global(GlobalKind::Function, written),
        }
    }

    fn instantiation(&mut self, node: Node) -> Expr {
        let (class, list) = match node.first() {
            class if class.kind() == K::AnonymousClass => (Expr::Class(self.class(class)), class.child(K::Arguments)),
            class => (self.class_operand(class), node.child(K::Arguments)),
        };
        let arguments = self.arguments(list);
        Expr::Call(self.state.call(CallKind::New, class, arguments, node.line()))
    }

    fn arguments(&mut self, list: Node) -> Vec<Argument> {
        let arguments = list.children().filter(|child| child.kind() != K::VariadicPlaceholder).map(|argument| {
            let (name, value) = (argument.field(F::Name), argument.last());
            match value.kind() {
                _ if argument.is_damaged() || argument.kind() == K::Error => {
                    Argument::Positional(self.operands(argument))
                }
                K::VariadicUnpacking => Argument::Spread(self.expr(value.first())),
                _ if name.present().is_some() => Argument::Named(name.name(), self.expr(value)),
                _ => Argument::Positional(self.expr(value)),
            }
        });
        distrust(list, arguments.collect())
    }

    fn array(&mut self, node: Node) -> Expr {
        let entries = node.children().map(|element| match (element.first(), element.nth(1).present()) {
            _ if element.is_damaged() || element.kind() == K::Error => Entry::Spread(self.operands(element)),
            (key, Some(value)) => entry(self.expr(key), self.expr(value)),
            (value, None) if value.kind() == K::VariadicUnpacking => Entry::Spread(self.expr(value.first())),
            (value, None) => Entry::Positional(self.expr(value)),
        });
        array_of(entries.collect())
    }

    fn assignment(&mut self, node: Node) -> Expr {
        let (pattern, right) = (self.pattern(node.first()), node.field(F::Right));
        let value = match node.kind() {
            K::UpdateExpression => Expr::Unknown,
            K::AugmentedAssignmentExpression => {
                operation(node.operator().trim_end_matches('='), vec![self.expr(node.first()), self.expr(right)])
            }
            _ => self.expr(right),
        };
        assign(pattern, value)
    }

    /// `$a |> f(...)` is `f($a)`.
    fn pipe(&mut self, node: Node) -> Expr {
        let argument = Argument::Positional(self.expr(node.field(F::Left)));
        Expr::Call(match self.expr(node.field(F::Right)) {
            Expr::Call(call) if call.kind == CallKind::Reference => {
                Box::new(Call { kind: CallKind::Plain, arguments: [argument].into(), ..*call })
            }
            callee => self.state.call(CallKind::Plain, callee, vec![argument], node.last().line()),
        })
    }

    fn match_expression(&mut self, node: Node) -> Expr {
        let (subject, binding) = Subject::new(self, node.field(F::Condition));
        let (mut arms, mut otherwise) = (Vec::new(), Expr::Unknown);
        for arm in node.field(F::Body).children() {
            self.nested(arms.len().min(MAX_ARMS), |this| match arm.kind() {
                K::MatchConditionalExpression => {
                    let labels: Vec<_> = arm.first().children().collect();
                    arms.push((subject.equals_any(this, &labels), this.expr(arm.last())));
                }
                K::MatchDefaultExpression => otherwise = this.expr(arm.last()),
                _ => {}
            });
        }
        if arms.len() > MAX_ARMS {
            otherwise = opaque(arms.drain(MAX_ARMS..).map(|(_, value)| value).chain([otherwise]));
        }
        let choose = |otherwise, (condition, then)| Expr::Choice(Box::new(Choice { condition, then, otherwise }));
        let chain = arms.into_iter().rfold(otherwise, choose);
        match binding {
            Some(binding) => Expr::Sequence([binding, chain].into()),
            None => chain,
        }
    }

    fn yielded(&mut self, node: Node) -> Expr {
        self.frame.yields = true;
        let operand = node.first();
        let spread = !matches!(operand.kind(), K::ArrayElementInitializer | K::Absent);
        let value = self.optional(if spread { operand } else { operand.last() }).unwrap_or(Expr::Null);
        Expr::Yield { value: Box::new(value), spread }
    }
}

fn operation(operator: &str, operands: Vec<Expr>) -> Expr {
    match operator {
        // The tree leaves out `.`, as punctuation.
        "" | "." => {
            let mut string = Interpolation::default();
            operands.into_iter().for_each(|operand| string.value(operand));
            string.finish()
        }
        "+" => fold(Operator::Add, operands),
        "??" => fold(Operator::Coalesce, operands),
        "==" | "===" => fold(Operator::Equal, operands),
        "!=" | "!==" | "<>" if operands.len() == 2 => not(fold(Operator::Equal, operands)),
        _ if operator == "&&" || operator.eq_ignore_ascii_case("and") => fold(Operator::And, operands),
        _ if operator == "||" || operator.eq_ignore_ascii_case("or") => fold(Operator::Or, operands),
        _ => opaque(operands),
    }
}

/// A list, unless an element has a key.
pub(super) fn array_of(entries: Vec<Entry>) -> Expr {
    if entries.iter().any(|entry| matches!(entry, Entry::Named(..) | Entry::Computed(..))) {
        return Expr::Object(entries.into());
    }
    let items = entries.into_iter().map(|entry| match entry {
        Entry::Spread(value) => Item::Spread(value),
        Entry::Positional(value) | Entry::Named(_, value) | Entry::Computed(_, value) => Item::One(value),
    });
    Expr::List(items.collect())
}

fn is_name(node: Node) -> bool {
    matches!(node.kind(), K::Name | K::QualifiedName | K::RelativeName | K::RelativeScope)
}
