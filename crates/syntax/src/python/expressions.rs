//! Expressions.

use super::Python;
use crate::kind::{Kind as K, Role as F};
use crate::literal;
use crate::lowering::*;
use crate::summary::*;
use crate::tree::Node;

impl Python<'_> {
    pub(super) fn any_expression(&mut self, node: Node) -> Expr {
        match node.kind() {
            K::Identifier => Expr::Name(node.name()),
            K::None => Expr::Null,
            K::True => Expr::Bool(true),
            K::False => Expr::Bool(false),
            K::Ellipsis => Expr::Unknown,
            K::Integer | K::Float => literal::number(node.text(), Language::Python),
            K::String | K::ConcatenatedString => self.string(node),
            K::Attribute => {
                let name = node.field(F::Attribute);
                member(self.expr(node.first()), name.name(), name.or(node).line())
            }
            K::Subscript => self.subscript(node),
            K::Call => self.call(node),
            K::List | K::Tuple | K::Set | K::ExpressionList | K::PatternList => self.items(node.children()),
            K::Dictionary => self.dictionary(node),
            K::ListComprehension | K::SetComprehension | K::GeneratorExpression | K::DictionaryComprehension => {
                self.comprehension(node)
            }
            K::Lambda => Expr::Function(self.function(node).shared()),
            K::ParenthesizedExpression | K::Await | K::ListSplat => self.expr(node.first()),
            K::Assignment | K::NamedExpression | K::AugmentedAssignment | K::AsPattern => self.assignment(node),
            K::NotOperator => not(self.expr(node.first())),
            K::UnaryOperator => signed(node.operator(), self.expr(node.first())),
            K::BinaryOperator | K::BooleanOperator => operation(node.operator(), self.chain(node), node.line()),
            K::ComparisonOperator => self.comparison(node),
            K::ConditionalExpression => self.choice(node.nth(1), node.first(), node.nth(2)),
            K::Yield => self.yielded(node),
            _ => self.operands(node),
        }
    }

    fn subscript(&mut self, node: Node) -> Expr {
        let (object, key) = (self.expr(node.first()), node.nth(1));
        if node.has_token(",") {
            return index(object, self.items(node.fields(F::Subscript)), key.line());
        }
        if key.kind() != K::Slice {
            return index(object, self.expr(key), key.or(node).line());
        }
        let (mut parts, mut position) = ([object, Expr::Null, Expr::Null], 1);
        for part in key.children_and_tokens() {
            match (part.kind(), parts.get_mut(position)) {
                (K::Token, _) => position += 1,
                (_, Some(bound)) => *bound = self.expr(part),
                (_, None) => return opaque(parts.into_iter().chain([self.expr(part)])),
            }
        }
        Expr::Slice(Box::new(parts))
    }

    fn call(&mut self, node: Node) -> Expr {
        if node.first().text() == "super" {
            return Expr::Super;
        }
        let (callee, arguments) = (self.expr(node.first()), self.arguments(node.field(F::Arguments)));
        let line = call_line(&callee, node);
        Expr::Call(self.state.call(CallKind::Plain, callee, arguments, line))
    }

    pub(super) fn arguments(&mut self, list: Node) -> Vec<Argument> {
        if list.kind() == K::GeneratorExpression {
            return vec![Argument::Positional(self.expr(list))];
        }
        let arguments = list.children().map(|child| match child.kind() {
            K::KeywordArgument if child.is_damaged() => Argument::Named(child.first().name(), self.operands(child)),
            K::KeywordArgument => Argument::Named(child.first().name(), self.expr(child.field(F::Value))),
            K::DictionarySplat => Argument::SpreadNamed(self.expr(child.first())),
            _ => match self.item(child) {
                Item::One(value) => Argument::Positional(value),
                Item::Spread(value) => Argument::Spread(value),
            },
        });
        distrust(list, arguments.collect())
    }

    fn items<'t>(&mut self, nodes: impl Iterator<Item = Node<'t>>) -> Expr {
        Expr::List(nodes.map(|node| self.item(node)).collect())
    }

    /// The grammar can read `*a.b()` as `(*a).b()`, so the star is found in the text.
    fn item(&mut self, node: Node) -> Item {
        if node.text().starts_with('*') { Item::Spread(self.expr(node)) } else { Item::One(self.expr(node)) }
    }

    fn dictionary(&mut self, node: Node) -> Expr {
        let entries = node.children().map(|child| match child.kind() {
            K::Pair if !child.is_damaged() => entry(self.expr(child.first()), self.expr(child.field(F::Value))),
            K::DictionarySplat => Entry::Spread(self.expr(child.first())),
            _ => Entry::Spread(self.operands(child)),
        });
        Expr::Object(entries.collect())
    }

    fn comprehension(&mut self, node: Node) -> Expr {
        let keyed = node.kind() == K::DictionaryComprehension;
        let clauses: Vec<_> = node.children().filter(|it| matches!(it.kind(), K::ForInClause | K::IfClause)).collect();
        let body = self.nested(clauses.len() + 2, |this| {
            let element = node.field(F::Body);
            let value = if keyed { this.items(element.children()) } else { this.expr(element) };
            let innermost = Stmt::Expr(Expr::Yield { value: Box::new(value), spread: false });
            clauses.iter().rfold(innermost, |inner, clause| this.clause(*clause, vec![inner]))
        });
        Expr::Comprehension { body: body.into_iter().collect(), keyed }
    }

    fn clause(&mut self, node: Node, body: Vec<Stmt>) -> Stmt {
        if node.kind() == K::IfClause {
            return Stmt::If(Box::new(If {
                condition: self.condition(node.first()),
                then: body,
                otherwise: Vec::new(),
            }));
        }
        let (item, iterable) = (self.pattern(node.field(F::Left)), self.expr(node.field(F::Right)));
        Stmt::ForEach(Box::new(ForEach { key: None, item, iterable, body }))
    }

    fn assignment(&mut self, node: Node) -> Expr {
        let (left, right) = (node.first(), node.last());
        match node.kind() {
            K::AsPattern => assign(self.pattern(right.first().or(right)), self.expr(left)),
            _ if node.is_damaged() => assign(self.pattern(left), self.operands(node)),
            K::AugmentedAssignment => {
                let value = operation(
                    node.operator().trim_end_matches('='),
                    vec![self.expr(left), self.expr(right)],
                    node.line(),
                );
                assign(self.pattern(left), value)
            }
            _ => assign(self.pattern(left), self.expr(right)),
        }
    }

    fn comparison(&mut self, node: Node) -> Expr {
        let words = node.operator();
        let operator = match words {
            _ if node.nth(2).present().is_some() => return self.operands(node),
            "==" | "!=" | "<>" => Operator::Equal,
            _ if words.starts_with("is") => Operator::Equal,
            _ if words.ends_with("in") => Operator::In,
            _ => return self.operands(node),
        };
        let test = binary(operator, self.expr(node.first()), self.expr(node.nth(1)));
        if matches!(words, "==" | "is" | "in") { test } else { not(test) }
    }

    fn yielded(&mut self, node: Node) -> Expr {
        self.frame.yields = true;
        Expr::Yield {
            value: Box::new(self.optional(node.first()).unwrap_or(Expr::Null)),
            spread: node.has_token("from"),
        }
    }
}

fn is_class_like(operand: &Expr) -> bool {
    match operand {
        Expr::Name(name) | Expr::Member { name, .. } => {
            name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
        }
        Expr::Binary(Operator::Union, operands) => operands.iter().all(is_class_like),
        Expr::Call(call) => matches!(&call.callee, Expr::Name(name) if name == "__and__"),
        _ => false,
    }
}

fn operation(operator: &str, operands: Vec<Expr>, line: Line) -> Expr {
    match operator {
        "+" => fold(Operator::Add, operands),
        "%" => fold(Operator::Modulo, operands),
        "/" => fold(Operator::Divide, operands),
        "|" => fold(Operator::Union, operands),
        // Between classes it composes them, as with permissions.
        "&" if operands.iter().all(is_class_like) => {
            let (callee, arguments) = (Expr::Name("__and__".into()), operands.into_iter().map(Argument::Positional));
            let (arguments, type_arguments) = (arguments.collect(), Box::default());
            Expr::Call(Box::new(Call { callee, arguments, type_arguments, kind: CallKind::Plain, line }))
        }
        "and" => fold(Operator::And, operands),
        "or" => fold(Operator::Or, operands),
        _ => opaque(operands),
    }
}
