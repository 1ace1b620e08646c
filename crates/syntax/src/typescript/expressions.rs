//! Expressions, with JSX.

use super::TypeScript;
use crate::kind::{Kind as K, Role as F};
use crate::literal::{self, Escapes, Interpolation, decode, unquoted};
use crate::lowering::*;
use crate::name::intern;
use crate::summary::*;
use crate::tree::Node;

impl TypeScript<'_> {
    pub(super) fn any_expression(&mut self, node: Node) -> Expr {
        match node.kind() {
            K::Identifier if node.text() == "undefined" => Expr::Null,
            K::Identifier | K::MetaProperty | K::Import => Expr::Name(node.name()),
            K::This => Expr::This,
            K::Super => Expr::Super,
            K::Null | K::Undefined => Expr::Null,
            K::True => Expr::Bool(true),
            K::False => Expr::Bool(false),
            K::Number => literal::number(node.text(), Language::TypeScript),
            K::String => Expr::Text(decode(unquoted(node.text()), Escapes::JavaScript).into()),
            K::TemplateString => self.template(node, Escapes::JavaScript),
            K::Regex => Expr::Regex(unquoted(node.text().trim_end_matches(char::is_alphabetic)).into()),
            K::MemberExpression | K::SubscriptExpression | K::CallExpression => self.postfix(node),
            K::NewExpression => self.call(node, CallKind::New, node.field(F::Constructor)),
            K::Array => self.array(node),
            K::Object => Expr::Object(exact(node.children().map(|child| self.entry(child)).collect()).into()),
            K::ArrowFunction | K::FunctionExpression | K::GeneratorFunction | K::MethodDefinition => {
                Expr::Function(self.function(node))
            }
            K::Class => Expr::Class(self.class(node, Vec::new())),
            K::ParenthesizedExpression
            | K::AwaitExpression
            | K::NonNullExpression
            | K::SatisfiesExpression
            | K::InstantiationExpression
            | K::ComputedPropertyName
            | K::Decorator => self.expr(node.first()),
            K::AsExpression => self.cast(node.first(), node.nth(1)),
            K::TypeAssertion => self.cast(node.nth(1), node.first().first()),
            K::AssignmentExpression | K::AugmentedAssignmentExpression | K::UpdateExpression => self.assignment(node),
            K::UnaryExpression => self.unary(node),
            K::BinaryExpression => operation(node.operator(), self.chain(node)),
            K::TernaryExpression => {
                self.choice(node.field(F::Condition), node.field(F::Consequence), node.field(F::Alternative))
            }
            K::SequenceExpression => Expr::Sequence(node.children().map(|child| self.expr(child)).collect()),
            K::YieldExpression => self.yielded(node),
            K::JsxOpeningElement | K::JsxSelfClosingElement => self.tag(node),
            _ => self.operands(node),
        }
    }

    /// The grammar reads `!a.b<T>(c).d` as `(!a.b)<T>(c).d`, and so for every prefix operator.
    fn postfix(&mut self, node: Node) -> Expr {
        if self.lifted_prefix != Some(node.start()) && has_prefix_operator(node.text()) {
            let outer = self.lifted_prefix.replace(node.start());
            let operand = self.expr(node);
            self.lifted_prefix = outer;
            return match node.text().as_bytes() {
                [b'!', b'!', ..] => not(not(operand)),
                [b'!', ..] => not(operand),
                _ => opaque([operand]),
            };
        }
        match node.kind() {
            K::MemberExpression => {
                let property = node.field(F::Property);
                member(self.expr(node.field(F::Object)), property.name(), property.or(node).line())
            }
            K::SubscriptExpression => {
                let key = node.field(F::Index);
                index(self.expr(node.field(F::Object)), self.expr(key), key.or(node).line())
            }
            _ => {
                let mut callee = node.field(F::Function);
                while matches!(callee.kind(), K::UnaryExpression | K::AwaitExpression) {
                    callee = callee.first();
                }
                let is_tagged = node.field(F::Arguments).kind() == K::TemplateString;
                self.call(node, if is_tagged { CallKind::Tagged } else { CallKind::Plain }, callee)
            }
        }
    }

    fn call(&mut self, node: Node, kind: CallKind, callee_node: Node) -> Expr {
        let callee = self.expr(callee_node);
        let arguments = self.arguments(node.field(F::Arguments), callee_node);
        if let (Expr::Name(name), [Argument::Positional(Expr::Text(module)), ..]) = (&callee, &arguments[..])
            && matches!(name.as_str(), "require" | "import")
        {
            self.state.dependencies.add(intern(module));
        }
        let line = call_line(&callee, node);
        let mut call = self.state.call(kind, callee, arguments, line);
        call.type_arguments = node.field(F::TypeArguments).children().map(|it| self.type_of(it)).collect();
        Expr::Call(call)
    }

    fn arguments(&mut self, list: Node, callee: Node) -> Vec<Argument> {
        if list.kind() == K::TemplateString {
            let escapes = if callee.text() == "String.raw" { Escapes::Raw } else { Escapes::JavaScript };
            return vec![Argument::Positional(self.template(list, escapes))];
        }
        let arguments = list.children().map(|child| match child.kind() {
            K::SpreadElement => Argument::Spread(self.expr(child.first())),
            _ => Argument::Positional(self.expr(child)),
        });
        distrust(list, arguments.collect())
    }

    fn template(&mut self, node: Node, escapes: Escapes) -> Expr {
        let (mut string, mut at) = (Interpolation::default(), node.start() + 1);
        for hole in node.all(K::TemplateSubstitution) {
            string.text(&decode(node.tree.text(at..hole.start()), escapes));
            string.hole(self.expr(hole.first()));
            at = hole.end();
        }
        string.text(&decode(node.tree.text(at..node.end().saturating_sub(1)), escapes));
        string.finish()
    }

    fn array(&mut self, node: Node) -> Expr {
        let items = node.children().map(|child| match child.kind() {
            K::SpreadElement => Item::Spread(self.expr(child.first())),
            _ => Item::One(self.expr(child)),
        });
        Expr::List(exact(items.collect()).into())
    }

    fn entry(&mut self, node: Node) -> Entry {
        let (key, value) = match node.kind() {
            K::Pair => (node.field(F::Key), self.expr(node.field(F::Value))),
            K::MethodDefinition => (node.field(F::Name), self.expr(node)),
            K::ShorthandPropertyIdentifier => (node, Expr::Name(node.name())),
            K::SpreadElement => return Entry::Spread(self.expr(node.first())),
            _ => return Entry::Spread(self.operands(node)),
        };
        if key.kind() == K::ComputedPropertyName {
            return entry(self.expr(key), value);
        }
        let name = written_name(key);
        Entry::Named(name, named(name, value))
    }

    fn cast(&mut self, value: Node, annotation: Node) -> Expr {
        if annotation.present().is_none() || annotation.text() == "const" {
            return self.expr(value);
        }
        Expr::Cast { value: self.boxed(value), annotation: Box::new(self.type_of(annotation)) }
    }

    fn assignment(&mut self, node: Node) -> Expr {
        let (pattern, right) = (self.pattern(node.first()), node.field(F::Right));
        let value = match node.kind() {
            K::AssignmentExpression => self.expr(right),
            K::UpdateExpression => Expr::Unknown,
            _ => operation(node.operator().trim_end_matches('='), vec![self.expr(node.first()), self.expr(right)]),
        };
        assign(pattern, value)
    }

    fn unary(&mut self, node: Node) -> Expr {
        match (node.operator(), self.expr(node.first())) {
            ("!", operand) => not(operand),
            ("typeof", operand) => {
                let arguments = vec![Argument::Positional(operand)];
                Expr::Call(self.state.call(CallKind::Plain, Expr::Name("typeof".into()), arguments, node.line()))
            }
            ("void", Expr::Number(_)) => Expr::Null,
            ("void", operand) => Expr::Sequence([operand, Expr::Null].into()),
            (sign, operand) => signed(sign, operand),
        }
    }

    fn yielded(&mut self, node: Node) -> Expr {
        self.yields = true;
        Expr::Yield { value: Box::new(self.optional(node.first()).unwrap_or(Expr::Null)), spread: node.has_token("*") }
    }

    fn tag(&mut self, node: Node) -> Expr {
        let name = node.field(F::Name);
        let is_component = name.kind() == K::MemberExpression || name.text().starts_with(char::is_uppercase);
        // `<Context.Provider value={…}>` is the call `Context.Provider(…)`, as it hands a value to other components.
        let is_provider = name.text().ends_with(".Provider") || is_component && name.text().ends_with("Context");
        if let Some(value) = node.fields(F::Attribute).find(|it| is_provider && it.first().text() == "value") {
            let context = if name.text().ends_with(".Provider") { name.field(F::Object) } else { name };
            let callee = member(self.expr(context), "Provider".into(), node.line());
            let given = vec![Argument::Positional(self.expr(value.last().first()))];
            return Expr::Call(self.state.call(CallKind::Plain, callee, given, node.line()));
        }
        let attributes = node.fields(F::Attribute).filter(|it| it.last().kind() != K::String);
        if !is_component {
            return opaque(attributes.map(|it| self.expr(it.last())));
        }
        let component = self.expr(name);
        let props: Vec<Entry> = attributes.filter_map(|it| self.prop(it)).collect();
        let element = [component, Expr::Object(exact(props).into()), Expr::Number(node.line().into())];
        Expr::Opaque([Expr::Sequence(element.into())].into())
    }

    /// Nothing for a literal.
    fn prop(&mut self, attribute: Node) -> Option<Entry> {
        if attribute.last().kind() == K::SpreadElement {
            return Some(Entry::Spread(self.expr(attribute.last().first())));
        }
        let given = attribute.nth(1).present()?;
        match self.expr(if given.text().starts_with('{') { given.first() } else { given }) {
            Expr::Unknown | Expr::Null | Expr::Bool(_) | Expr::Number(_) | Expr::Text(_) => None,
            value => Some(Entry::Named(attribute.first().name(), value)),
        }
    }
}

fn operation(operator: &str, operands: Vec<Expr>) -> Expr {
    match operator {
        "+" => fold(Operator::Add, operands),
        "&&" => fold(Operator::And, operands),
        "||" => fold(Operator::Or, operands),
        "??" => fold(Operator::Coalesce, operands),
        "==" | "===" => fold(Operator::Equal, operands),
        "!=" | "!==" if operands.len() == 2 => not(fold(Operator::Equal, operands)),
        "in" => fold(Operator::In, operands),
        _ => opaque(operands),
    }
}

fn has_prefix_operator(text: &str) -> bool {
    text.starts_with(['!', '-', '+', '~']) || text.starts_with("typeof ") || text.starts_with("void ")
}

/// A name that may be written as a string.
pub(super) fn written_name(node: Node) -> Name {
    match node.kind() {
        K::String => intern(&decode(unquoted(node.text()), Escapes::JavaScript)),
        K::ComputedPropertyName if node.first().kind() == K::String => written_name(node.first()),
        _ => node.name(),
    }
}
