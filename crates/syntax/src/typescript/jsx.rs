//! JSX, of which only the expressions and the props of components are kept.

use oxc_ast::ast::{self as js, JSXAttributeItem as Attribute, JSXAttributeValue as Value, JSXChild as Child};
use oxc_span::GetSpan;

use super::TypeScript;
use super::expressions::identifier;
use crate::intern;
use crate::lowering::{Lower, exact, keep_operand, member};
use crate::summary::*;

impl TypeScript<'_> {
    pub(super) fn element(&mut self, element: &js::JSXElement) -> Expr {
        if element.closing_element.is_none()
            && let Some(call) = self.provider(&element.opening_element)
        {
            return call;
        }
        let mut kept = Vec::new();
        self.push_element(element, &mut kept);
        Expr::Opaque(exact(kept).into())
    }

    pub(super) fn fragment(&mut self, fragment: &js::JSXFragment) -> Expr {
        let mut kept = Vec::new();
        self.push_children(&fragment.children, &mut kept);
        Expr::Opaque(exact(kept).into())
    }

    fn push_element(&mut self, element: &js::JSXElement, kept: &mut Vec<Expr>) {
        let tag = &element.opening_element;
        if let Some(call) = self.provider(tag) {
            kept.push(call);
        } else if self.is_component(tag) {
            let (component, line) = (self.component(&tag.name), self.line(tag.span));
            let props = exact(tag.attributes.iter().filter_map(|it| self.prop(it)).collect());
            kept.push(Expr::Sequence([component, Expr::Object(props.into()), Expr::Number(line.into())].into()));
        } else {
            tag.attributes.iter().for_each(|attribute| keep_operand(self.given(attribute), kept));
        }
        self.push_children(&element.children, kept);
    }

    fn push_children(&mut self, children: &[Child], kept: &mut Vec<Expr>) {
        for child in children {
            self.nested(1, |this| match child {
                Child::Element(it) => this.push_element(it, kept),
                Child::Fragment(it) => this.push_children(&it.children, kept),
                Child::ExpressionContainer(it) => keep_operand(this.contained(it), kept),
                Child::Spread(it) => keep_operand(this.expr(&it.expression), kept),
                Child::Text(_) => {}
            });
        }
    }

    fn is_component(&self, tag: &js::JSXOpeningElement) -> bool {
        matches!(tag.name, js::JSXElementName::MemberExpression(_))
            || self.text(tag.name.span()).starts_with(char::is_uppercase)
    }

    /// `<Context.Provider value={…}>` is the call `Context.Provider(…)`, as it hands a value to other components.
    fn provider(&mut self, tag: &js::JSXOpeningElement) -> Option<Expr> {
        let owner = match &tag.name {
            js::JSXElementName::MemberExpression(it) if it.property.name == "Provider" => Some(&it.object),
            name if self.text(name.span()).ends_with("Context") && self.is_component(tag) => None,
            _ => return None,
        };
        let is_value = |it: &&Attribute| matches!(it, Attribute::Attribute(it) if self.text(it.name.span()) == "value");
        let value = tag.attributes.iter().find(is_value)?;
        let context = match owner {
            Some(owner) => self.owner(owner),
            None => self.component(&tag.name),
        };
        let (line, given) = (self.line(tag.span), vec![Argument::Positional(self.given(value))]);
        Some(Expr::Call(self.state.call(CallKind::Plain, member(context, intern("Provider"), line), given, line)))
    }

    fn component(&mut self, name: &js::JSXElementName) -> Expr {
        match name {
            js::JSXElementName::MemberExpression(it) => self.qualified(it),
            _ => Expr::Name(self.name(name.span())),
        }
    }

    fn qualified(&mut self, it: &js::JSXMemberExpression) -> Expr {
        let owner = self.nested(1, |this| this.owner(&it.object)).unwrap_or(Expr::Unknown);
        member(owner, intern(&it.property.name), self.line(it.property.span))
    }

    fn owner(&mut self, owner: &js::JSXMemberExpressionObject) -> Expr {
        match owner {
            js::JSXMemberExpressionObject::IdentifierReference(it) => identifier(&it.name),
            js::JSXMemberExpressionObject::MemberExpression(it) => self.qualified(it),
            js::JSXMemberExpressionObject::ThisExpression(_) => Expr::This,
        }
    }

    /// Nothing for a literal.
    fn prop(&mut self, attribute: &Attribute) -> Option<Entry> {
        match (attribute, self.given(attribute)) {
            (Attribute::SpreadAttribute(_), value) => Some(Entry::Spread(value)),
            (_, Expr::Unknown | Expr::Null | Expr::Bool(_) | Expr::Number(_) | Expr::Text(_)) => None,
            (Attribute::Attribute(it), value) => Some(Entry::Named(self.name(it.name.span()), value)),
        }
    }

    /// A quoted value is not read.
    fn given(&mut self, attribute: &Attribute) -> Expr {
        let value = match attribute {
            Attribute::SpreadAttribute(it) => return self.expr(&it.argument),
            Attribute::Attribute(it) => &it.value,
        };
        let lower = |this: &mut Self| match value {
            Some(Value::ExpressionContainer(it)) => this.contained(it),
            Some(Value::Element(it)) => this.element(it),
            Some(Value::Fragment(it)) => this.fragment(it),
            Some(Value::StringLiteral(_)) | None => Expr::Unknown,
        };
        self.nested(1, lower).unwrap_or(Expr::Unknown)
    }

    fn contained(&mut self, container: &js::JSXExpressionContainer) -> Expr {
        self.optional(container.expression.as_expression()).unwrap_or(Expr::Unknown)
    }
}
