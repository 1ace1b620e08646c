//! Expressions.

use oxc_ast::ast::{self as js, Expression as E};
use oxc_span::{GetSpan, Span};

use super::TypeScript;
use crate::literal::{self, Escapes, decode, unquoted};
use crate::lowering::*;
use crate::name::intern;
use crate::summary::*;

impl TypeScript<'_> {
    pub(super) fn expr(&mut self, node: &E) -> Expr {
        let Some(value) = self.nested(1, |this| this.any_expression(node)) else { return Expr::Unknown };
        if self.is_repaired { self.distrusted(node.span(), value) } else { value }
    }

    pub(super) fn optional(&mut self, node: Option<&E>) -> Option<Expr> {
        node.map(|node| self.expr(node))
    }

    pub(super) fn boxed(&mut self, node: &E) -> Box<Expr> {
        Box::new(self.expr(node))
    }

    pub(super) fn condition(&mut self, node: &E) -> Condition {
        Condition { test: self.expr(node), text: one_line([self.text(node.without_parentheses().span())]) }
    }

    /// With a part of it lost to an edit, what remains of a text or a sum would be a wrong value.
    fn distrusted(&self, span: Span, value: Expr) -> Expr {
        match (&value, self.edits_beside(span)) {
            (Expr::Text(_) | Expr::Concat(_) | Expr::Binary(..), (true, _) | (_, true)) => opaque([value]),
            (Expr::Name(_) | Expr::Member { .. }, (_, true)) => opaque([value]),
            (Expr::Text(_) | Expr::Concat(_) | Expr::Binary(..), _) if self.text(span).contains(super::BLANK) => {
                opaque([value])
            }
            _ => value,
        }
    }

    fn any_expression(&mut self, node: &E) -> Expr {
        match node {
            E::Identifier(it) => identifier(&it.name),
            E::ImportMeta(_) => Expr::Name(intern("import.meta")),
            E::NewTarget(_) => Expr::Name(intern("new.target")),
            E::ThisExpression(_) => Expr::This,
            E::Super(_) => Expr::Super,
            E::NullLiteral(_) => Expr::Null,
            E::BooleanLiteral(it) => Expr::Bool(it.value),
            E::NumericLiteral(it) => Expr::Number(it.value),
            E::BigIntLiteral(it) => literal::number(self.text(it.span), Language::TypeScript),
            E::StringLiteral(it) => self.string(it),
            E::TemplateLiteral(it) => self.template(it, Escapes::JavaScript),
            E::RegExpLiteral(it) => Expr::Regex(it.regex.pattern.text.as_str().into()),
            oxc_ast::match_member_expression!(E) => self.member(node.to_member_expression()),
            E::CallExpression(it) => self.plain_call(it),
            E::ChainExpression(it) => match &it.expression {
                js::ChainElement::CallExpression(it) => self.plain_call(it),
                js::ChainElement::TSNonNullExpression(it) => self.expr(&it.expression),
                member => self.member(member.to_member_expression()),
            },
            E::NewExpression(it) => {
                self.call(CallKind::New, it.span, &it.callee, &it.arguments, it.type_arguments.as_deref())
            }
            E::TaggedTemplateExpression(it) => self.tagged(it),
            E::ImportExpression(it) => self.dynamic_import(it),
            E::ArrayExpression(it) => Expr::List(it.elements.iter().map(|it| self.item(it)).collect()),
            E::ObjectExpression(it) => Expr::Object(it.properties.iter().map(|it| self.entry(it)).collect()),
            E::ArrowFunctionExpression(it) => Expr::Function(self.arrow(it)),
            E::FunctionExpression(it) => Expr::Function(self.function(it)),
            E::ClassExpression(it) => Expr::Class(self.class(it)),
            E::ParenthesizedExpression(it) => self.expr(&it.expression),
            E::AwaitExpression(it) => self.expr(&it.argument),
            E::TSNonNullExpression(it) => self.expr(&it.expression),
            E::TSSatisfiesExpression(it) => self.expr(&it.expression),
            E::TSInstantiationExpression(it) => self.expr(&it.expression),
            E::TSAsExpression(it) => self.cast(&it.expression, &it.type_annotation),
            E::TSTypeAssertion(it) => self.cast(&it.expression, &it.type_annotation),
            E::AssignmentExpression(it) => self.assignment(it),
            E::UpdateExpression(it) => assign(place(self.assigned(&it.argument)), Expr::Unknown),
            E::UnaryExpression(it) => self.unary(it),
            E::BinaryExpression(_) | E::LogicalExpression(_) => self.chain(node),
            E::PrivateInExpression(it) => binary(Operator::In, opaque([]), self.expr(&it.right)),
            E::ConditionalExpression(it) => self.choice(it),
            E::SequenceExpression(it) => Expr::Sequence(it.expressions.iter().map(|it| self.expr(it)).collect()),
            E::YieldExpression(it) => self.yielded(it),
            E::JSXElement(it) => self.element(it),
            E::JSXFragment(it) => self.fragment(it),
            E::V8IntrinsicExpression(_) => Expr::Unknown,
        }
    }

    pub(super) fn member(&mut self, node: &js::MemberExpression) -> Expr {
        let object = self.expr(node.object());
        match node {
            js::MemberExpression::StaticMemberExpression(it) => {
                member(object, intern(&it.property.name), self.line(it.property.span))
            }
            js::MemberExpression::PrivateFieldExpression(it) => {
                member(object, self.name(it.field.span), self.line(it.field.span))
            }
            js::MemberExpression::ComputedMemberExpression(it) => {
                let line = self.line(it.expression.span());
                index(object, self.expr(&it.expression), line)
            }
        }
    }

    fn plain_call(&mut self, it: &js::CallExpression) -> Expr {
        self.call(CallKind::Plain, it.span, &it.callee, &it.arguments, it.type_arguments.as_deref())
    }

    fn call(
        &mut self,
        kind: CallKind,
        span: Span,
        callee: &E,
        written: &[js::Argument],
        types: Option<&js::TSTypeParameterInstantiation>,
    ) -> Expr {
        let callee = self.expr(callee);
        let line = self.call_line(&callee, span);
        let arguments = written.iter().map(|argument| match argument {
            js::Argument::SpreadElement(it) => Argument::Spread(self.expr(&it.argument)),
            _ => Argument::Positional(self.expr(argument.to_expression())),
        });
        let mut arguments: Vec<_> = arguments.collect();
        if self.is_repaired && written.iter().any(|it| self.edits_beside(it.span()) != (false, false)) {
            distrust_texts(&mut arguments);
        }
        let mut call = self.invoke(kind, callee, arguments, line);
        if let Some(types) = types {
            call.type_arguments = types.params.iter().map(|it| self.type_of(it)).collect();
        }
        Expr::Call(call)
    }

    fn tagged(&mut self, it: &js::TaggedTemplateExpression) -> Expr {
        let escapes = if self.text(it.tag.span()) == "String.raw" { Escapes::Raw } else { Escapes::JavaScript };
        let tag = self.expr(&it.tag);
        let line = self.call_line(&tag, it.span);
        let mut template = self.template(&it.quasi, escapes);
        if self.is_repaired {
            template = self.distrusted(it.quasi.span, template);
        }
        Expr::Call(self.invoke(CallKind::Tagged, tag, vec![Argument::Positional(template)], line))
    }

    fn dynamic_import(&mut self, it: &js::ImportExpression) -> Expr {
        let line = self.line(it.span);
        let arguments = [&it.source].into_iter().chain(&it.options).map(|it| Argument::Positional(self.expr(it)));
        let arguments = arguments.collect();
        Expr::Call(self.invoke(CallKind::Plain, Expr::Name(intern("import")), arguments, line))
    }

    /// A call, which names a dependency if it loads a module.
    pub(super) fn invoke(&mut self, kind: CallKind, callee: Expr, arguments: Vec<Argument>, line: Line) -> Box<Call> {
        if let (Expr::Name(name), [Argument::Positional(Expr::Text(module)), ..]) = (&callee, &arguments[..])
            && matches!(name.as_str(), "require" | "import")
        {
            self.state.dependencies.add(intern(module));
        }
        self.state.call(kind, callee, arguments, line)
    }

    fn call_line(&mut self, callee: &Expr, call: Span) -> Line {
        if let Expr::Member { line, .. } = callee { *line } else { self.line(call) }
    }

    pub(super) fn string(&self, it: &js::StringLiteral) -> Expr {
        Expr::Text(decode(unquoted(self.text(it.span)), Escapes::JavaScript).into())
    }

    /// A value in a hole stays apart even if it is a text, as a tag gets it.
    fn template(&mut self, it: &js::TemplateLiteral, escapes: Escapes) -> Expr {
        if let [only] = &it.quasis[..] {
            return Expr::Text(decode(&only.value.raw, escapes).into());
        }
        let texts = it.quasis.iter().filter(|text| !text.value.raw.is_empty()).count();
        let mut parts = Vec::with_capacity(texts + it.expressions.len());
        for (position, text) in it.quasis.iter().enumerate() {
            let text = decode(&text.value.raw, escapes);
            parts.extend((!text.is_empty()).then(|| Expr::Text(text.into())));
            parts.extend(self.optional(it.expressions.get(position)));
        }
        Expr::Concat(parts.into())
    }

    fn item(&mut self, item: &js::ArrayExpressionElement) -> Item {
        match item {
            js::ArrayExpressionElement::SpreadElement(it) => Item::Spread(self.expr(&it.argument)),
            js::ArrayExpressionElement::Elision(_) => Item::One(Expr::Null),
            _ => Item::One(self.expr(item.to_expression())),
        }
    }

    fn entry(&mut self, property: &js::ObjectPropertyKind) -> Entry {
        let it = match property {
            js::ObjectPropertyKind::ObjectProperty(it) => it,
            js::ObjectPropertyKind::SpreadProperty(it) => return Entry::Spread(self.expr(&it.argument)),
        };
        let name = self.key(&it.key, it.computed);
        let value = match &it.value {
            _ if it.shorthand => Expr::Name(name),
            E::FunctionExpression(function) if it.method || it.kind != js::PropertyKind::Init => {
                let kind = match it.kind {
                    js::PropertyKind::Get => FunctionKind::Getter,
                    js::PropertyKind::Set => FunctionKind::Setter,
                    js::PropertyKind::Init if name == "constructor" => FunctionKind::Constructor,
                    js::PropertyKind::Init => FunctionKind::Plain,
                };
                let head = Function::empty(Some(name), kind, self.line(it.key.span()));
                self.nested(1, |this| Expr::Function(this.with_body(head, function))).unwrap_or(Expr::Unknown)
            }
            value => self.expr(value),
        };
        match it.key.as_expression().filter(|_| it.computed) {
            Some(key) => entry(self.expr(key), value),
            None => Entry::Named(name, named(name, value)),
        }
    }

    /// The name of a member. One that is computed from anything but a string is its source in brackets.
    pub(super) fn key(&self, key: &js::PropertyKey, is_computed: bool) -> Name {
        match key {
            js::PropertyKey::StaticIdentifier(it) => intern(&it.name),
            js::PropertyKey::StringLiteral(it) => intern(&it.value),
            _ if is_computed => format!("[{}]", self.text(key.span())).into(),
            _ => self.name(key.span()),
        }
    }

    pub(super) fn cast(&mut self, value: &E, annotation: &js::TSType) -> Expr {
        if self.text(annotation.span()) == "const" {
            return self.expr(value);
        }
        Expr::Cast { value: self.boxed(value), annotation: Box::new(self.type_of(annotation)) }
    }

    fn assignment(&mut self, it: &js::AssignmentExpression) -> Expr {
        let pattern = self.target(&it.left);
        let value = match (it.operator.as_str().trim_end_matches('='), it.left.as_simple_assignment_target()) {
            ("", _) | (_, None) => self.expr(&it.right),
            (operator, Some(left)) => operation(operator, self.assigned(left), self.expr(&it.right)),
        };
        assign(pattern, value)
    }

    pub(super) fn unary(&mut self, it: &js::UnaryExpression) -> Expr {
        match (it.operator.as_str(), self.expr(&it.argument)) {
            ("!", operand) => not(operand),
            ("typeof", operand) => {
                let (arguments, line) = (vec![Argument::Positional(operand)], self.line(it.span));
                Expr::Call(self.state.call(CallKind::Plain, Expr::Name(intern("typeof")), arguments, line))
            }
            ("void", Expr::Number(_)) => Expr::Null,
            ("void", operand) => Expr::Sequence([operand, Expr::Null].into()),
            (sign, operand) => signed(sign, operand),
        }
    }

    /// `a + b + c`, without recursing along it.
    fn chain(&mut self, node: &E) -> Expr {
        let Some((mut first, operator, last)) = operands(node) else { return Expr::Unknown };
        let mut between = Vec::new();
        while let Some((left, _, right)) = operands(first).filter(|(_, it, _)| *it == operator) {
            between.push(right);
            first = left;
        }
        if between.is_empty() {
            return operation(operator, self.expr(first), self.expr(last));
        }
        let levels = between.len().min(MAX_LEANING_CHAIN - 1);
        let all = [first].into_iter().chain(between.into_iter().rev()).chain([last]);
        let all: Vec<_> = self.nested(levels, |this| all.map(|it| this.expr(it)).collect()).unwrap_or_default();
        match known(operator) {
            Some(operator) => fold(operator, all),
            None => opaque(all),
        }
    }

    fn choice(&mut self, it: &js::ConditionalExpression) -> Expr {
        let condition = self.condition(&it.test);
        Expr::Choice(Box::new(Choice {
            condition,
            then: self.expr(&it.consequent),
            otherwise: self.expr(&it.alternate),
        }))
    }

    fn yielded(&mut self, it: &js::YieldExpression) -> Expr {
        self.yields = true;
        Expr::Yield { value: Box::new(self.optional(it.argument.as_ref()).unwrap_or(Expr::Null)), spread: it.delegate }
    }
}

pub(super) fn identifier(name: &str) -> Expr {
    if name == "undefined" { Expr::Null } else { Expr::Name(intern(name)) }
}

fn operands<'t, 'a>(node: &'t E<'a>) -> Option<(&'t E<'a>, &'static str, &'t E<'a>)> {
    match node {
        E::BinaryExpression(it) => Some((&it.left, it.operator.as_str(), &it.right)),
        E::LogicalExpression(it) => Some((&it.left, it.operator.as_str(), &it.right)),
        _ => None,
    }
}

fn operation(operator: &str, left: Expr, right: Expr) -> Expr {
    match known(operator) {
        Some(operator) => binary(operator, left, right),
        None if matches!(operator, "!=" | "!==") => not(binary(Operator::Equal, left, right)),
        None => opaque([left, right]),
    }
}

fn known(operator: &str) -> Option<Operator> {
    Some(match operator {
        "+" => Operator::Add,
        "&&" => Operator::And,
        "||" => Operator::Or,
        "??" => Operator::Coalesce,
        "==" | "===" => Operator::Equal,
        "in" => Operator::In,
        _ => return None,
    })
}
