//! Classes, interfaces, enums, records and their members.

use std::sync::Arc;

use super::types::{has_modifier, raw, type_parameters};
use super::{Java, Members, TypeParameter};
use crate::curly::{Curly, parameter, text};
use crate::intern;
use crate::lowering::*;
use crate::summary::*;
use crate::tree::Node;

pub(super) fn is_class(kind: &str) -> bool {
    matches!(kind.strip_suffix("_declaration"), Some("class" | "interface" | "enum" | "record" | "annotation_type"))
}

impl<'t> Java<'t> {
    pub(super) fn class(&mut self, node: Node<'t>) -> Arc<Class> {
        let kind = match node.kind() {
            "interface_declaration" => ClassKind::Interface,
            "enum_declaration" => ClassKind::Enum,
            _ if has_modifier(node, "abstract") => ClassKind::Abstract,
            _ => ClassKind::Concrete,
        };
        let name = node.field("name").unwrap_or(node);
        let mut class = Class::empty(Some(name.name()), kind, name.line());
        // Its head is evaluated as a part of it, so a member of the class around it is a plain name there.
        let outer = std::mem::take(&mut self.class);
        self.scoped(|java| {
            for (parameter, bound) in type_parameters(node) {
                let own = intern(&format!("<{}.{parameter}>", name.text()));
                class.keywords.push((own, java.annotation(bound.map(raw))));
                class.type_parameters.push(own);
                java.type_parameters.push((parameter, TypeParameter::OfClass(own)));
            }
            class.decorators = java.decorators(node);
            let listed = |kind| node.child(kind).and_then(Node::first).into_iter().flat_map(Node::children);
            class.bases = node
                .field("superclass")
                .into_iter()
                .chain(listed("extends_interfaces"))
                .map(|it| java.annotation(it))
                .collect();
            class.interfaces = listed("super_interfaces").map(|it| java.annotation(it)).collect();
            java.body(name.text(), node.field("parameters"), node.field("body"), &mut class);
        });
        self.class = outer;
        class.shared()
    }

    pub(super) fn anonymous_class(&mut self, base: Expr, body: Node<'t>) -> Expr {
        let mut class = Class::empty(None, ClassKind::Concrete, body.line());
        class.bases.push(base);
        let outer = std::mem::take(&mut self.class);
        self.body("", None, Some(body), &mut class);
        self.class = outer;
        Expr::Class(class.shared())
    }

    fn body(&mut self, name: &'t str, components: Option<Node<'t>>, body: Option<Node<'t>>, class: &mut Class) {
        let mut members = Vec::from_iter(components.into_iter().chain(body).flat_map(Node::children));
        let inner = members.iter().filter(|it| matches!(it.kind(), "enum_body_declarations" | "ERROR"));
        members.extend(Vec::from_iter(inner.flat_map(|it| it.children())));
        self.class = declared_by(name, &members);
        for node in members {
            self.nested(2, |java| java.member(node, components, class));
        }
        // The last one stands for the class: that which a container would choose.
        let is_made = |it: &Function| it.kind == FunctionKind::Constructor;
        let rank = |it: &Function| (!it.decorators.is_empty(), it.parameters.is_empty(), it.parameters.len());
        class.methods.sort_by_key(|it| is_made(it).then(|| rank(it)));
    }

    fn member(&mut self, node: Node<'t>, components: Option<Node<'t>>, class: &mut Class) {
        let field = |name: Node, annotation, value, decorators, is_static| Field {
            name: name.name(),
            annotation,
            value,
            decorators,
            is_static,
            line: name.line(),
        };
        match (node.kind(), node.field("name")) {
            ("field_declaration" | "constant_declaration", _) => {
                for declarator in node.fields("declarator") {
                    let Some(name) = declarator.field("name") else { continue };
                    let value = declarator.field("value").map(|it| named(name.name(), self.initial_value(it, node)));
                    class.fields.push(field(
                        name,
                        self.declared_type(node),
                        value,
                        self.decorators(node),
                        is_static(node),
                    ));
                }
            }
            ("formal_parameter" | "annotation_type_element_declaration", Some(name)) => {
                let value = node.field("value").map(|it| self.expression(it));
                class.fields.push(field(name, self.declared_type(node), value, self.decorators(node), false));
            }
            ("enum_constant", Some(name)) => {
                let made = node
                    .field("body")
                    .map_or(Expr::OwnClass, |it| self.anonymous_class(Expr::Name(class.name.unwrap_or_default()), it));
                let arguments = self.arguments(node.field("arguments"));
                let constant = Expr::Call(self.state.call(CallKind::New, made, arguments, name.line()));
                let callee = member(constant, intern("#named"), name.line());
                let value = self.state.call(
                    CallKind::Plain,
                    callee,
                    vec![Argument::Positional(text(name.text()))],
                    name.line(),
                );
                class.fields.push(field(name, None, Some(Expr::Call(value)), self.decorators(node), true));
            }
            (kind, Some(name)) if is_class(kind) => {
                class.fields.push(field(name, None, Some(Expr::Class(self.class(node))), Vec::new(), true));
            }
            ("method_declaration", _) => class.methods.push(self.method(node).shared()),
            ("constructor_declaration" | "compact_constructor_declaration", _) => {
                let mut constructor = self.scoped(|java| {
                    let mut promoted = java.parameters(components.filter(|_| node.field("parameters").is_none()));
                    promoted.iter_mut().for_each(|it| it.promoted = true);
                    let mut constructor = java.method(node);
                    constructor.parameters.extend(promoted);
                    constructor
                });
                constructor.kind = FunctionKind::Constructor;
                let is_explicit =
                    node.field("body").and_then(|it| it.child("explicit_constructor_invocation")).is_some();
                if !is_explicit && !class.bases.is_empty() {
                    let implied = self.state.call(CallKind::Plain, Expr::Super, Vec::new(), constructor.line);
                    constructor.body.insert(0, Stmt::Expr(Expr::Call(implied)));
                }
                class.methods.push(constructor.shared());
            }
            ("static_initializer", _) => class.setup.push(Stmt::Block(self.block(node.first()).into())),
            ("block", _) => {
                let initializer = Function::empty(Some(intern("<init>")), FunctionKind::Plain, node.line());
                class.methods.push(Function { body: self.block(Some(node)), is_hidden: true, ..initializer }.shared());
            }
            _ => {}
        }
    }

    pub(super) fn method(&mut self, node: Node<'t>) -> Function {
        let name = node.field("name").unwrap_or(node);
        let mut method = Function::empty(Some(name.name()), FunctionKind::Plain, name.line());
        method.is_static = has_modifier(node, "static");
        method.is_hidden = has_modifier(node, "private") || has_modifier(node, "protected");
        method.is_abstract = node.field("body").is_none();
        method.decorators = self.decorators(node);
        self.scoped(|java| {
            java.type_parameters
                .extend(type_parameters(node).map(|(name, bound)| (name, TypeParameter::OfMethod(bound))));
            method.returns = java.declared_type(node);
            method.parameters = java.parameters(node.field("parameters"));
            method.body = java.breakable(false, |it| it.block(node.field("body")));
        });
        method
    }

    /// Those of a method or a lambda.
    pub(super) fn parameters(&mut self, written: Option<Node<'t>>) -> Vec<Parameter> {
        let only = written.filter(|it| it.kind() == "identifier");
        let all = only.into_iter().chain(written.into_iter().flat_map(Node::children));
        let lower = |node: Node<'t>| {
            let (name, annotation, kind) = match node.kind() {
                "identifier" => (Some(node), None, ParameterKind::Plain),
                "formal_parameter" => (node.field("name"), self.declared_type(node), ParameterKind::Plain),
                "spread_parameter" => {
                    (node.child("variable_declarator")?.field("name"), self.declared_type(node), ParameterKind::Rest)
                }
                _ => return None,
            };
            let decorators = self.decorators(node);
            Some(Parameter { pattern: self.declared(name), decorators, ..parameter(None, annotation, kind) })
        };
        all.filter_map(lower).collect()
    }
}

fn is_static(field: Node) -> bool {
    field.kind() == "constant_declaration" || has_modifier(field, "static")
}

fn declared_by<'t>(name: &'t str, members: &[Node<'t>]) -> Members<'t> {
    let mut all = Members { name, ..Members::default() };
    for node in members {
        let variables = node.fields("declarator").map(|it| it.text_of("name"));
        match node.kind() {
            "field_declaration" | "constant_declaration" if is_static(*node) => all.statics.extend(variables),
            "field_declaration" => all.fields.extend(variables),
            "formal_parameter" => all.fields.extend([node.text_of("name")]),
            "method_declaration" => all.methods.extend([node.text_of("name")]),
            kind if kind == "enum_constant" || is_class(kind) => all.statics.extend([node.text_of("name")]),
            _ => {}
        }
    }
    all
}
