//! Types, and the values that they make.

use std::sync::Arc;

use super::Go;
use super::expressions::string;
use crate::curly::{Curly, cast, text};
use crate::intern;
use crate::literal::{Escapes, decode};
use crate::lowering::*;
use crate::summary::*;
use crate::tree::Node;

impl<'t> Go<'t> {
    pub(super) fn annotation(&mut self, node: impl Into<Option<Node<'t>>>) -> Expr {
        node.into().and_then(|node| self.nested(1, |it| it.lower_annotation(node))).unwrap_or(Expr::Unknown)
    }

    fn lower_annotation(&mut self, node: Node<'t>) -> Expr {
        // A variable often has the name of its type's package. With the dot, the name is the import's alone.
        let qualified =
            |package: &str, name: &str| member(Expr::Name(intern(&format!("{package}."))), intern(name), node.line());
        match node.kind() {
            "type_identifier" | "identifier" => Expr::Name(node.name()),
            "qualified_type" => qualified(node.text_of("package"), node.text_of("name")),
            "selector_expression" => qualified(node.text_of("operand"), node.text_of("field")),
            "pointer_type" | "parenthesized_type" | "type_elem" => self.annotation(node.first()),
            "slice_type" | "array_type" | "implicit_length_array_type" => {
                list([self.annotation(node.field("element"))])
            }
            "channel_type" => list([self.annotation(node.field("value"))]),
            "map_type" => {
                let arguments = list([self.annotation(node.field("key")), self.annotation(node.field("value"))]);
                index(Expr::Name(intern("map")), arguments, node.line())
            }
            "generic_type" => {
                let arguments = self.type_arguments(node);
                index(self.annotation(node.field("type")), list(arguments), node.line())
            }
            "struct_type" => Expr::Class(self.class(None, node, node.line())),
            _ => Expr::Unknown,
        }
    }

    pub(super) fn type_arguments(&mut self, node: Node<'t>) -> Vec<Expr> {
        node.field("type_arguments").into_iter().flat_map(Node::children).map(|it| self.annotation(it)).collect()
    }

    pub(super) fn named_type(&mut self, spec: Node<'t>) -> Option<Stmt> {
        let (name, written) = (spec.field("name")?, spec.field("type")?);
        Some(match spec.kind() {
            "type_alias" => declare(Pattern::Name(name.name()), None, Some(self.annotation(written)), true),
            _ => Stmt::Class(self.class(Some(name.name()), written, name.line())),
        })
    }

    fn class(&mut self, name: Option<Name>, written: Node<'t>, line: Line) -> Arc<Class> {
        let mut class = Class::empty(name, ClassKind::Concrete, line);
        match written.kind() {
            "struct_type" => {
                written.first().into_iter().flat_map(Node::children).for_each(|it| self.fields(it, &mut class))
            }
            "interface_type" => {
                class.kind = ClassKind::Interface;
                for element in written.children() {
                    match element.kind() {
                        "method_elem" => class.methods.push(self.function(element, FunctionKind::Plain).shared()),
                        _ => class.bases.push(self.annotation(element)),
                    }
                }
            }
            _ => {
                class.kind = ClassKind::Enum;
                class.keywords.push((intern("underlying"), self.annotation(written)));
            }
        }
        class.shared()
    }

    fn fields(&mut self, declaration: Node<'t>, class: &mut Class) {
        let Some(written) = declaration.field("type") else { return };
        let mut names = Vec::from_iter(declaration.fields("name"));
        if names.is_empty() {
            let plain = written.field("type").unwrap_or(written);
            names.push(plain.field("name").unwrap_or(plain));
            class.bases.push(self.annotation(written));
        }
        for name in names {
            let decorators = declaration.field("tag").map(|it| self.tags(it)).unwrap_or_default();
            let (annotation, line) = (Some(self.annotation(written)), name.line());
            class.fields.push(Field { name: name.name(), annotation, value: None, decorators, is_static: false, line });
        }
    }

    /// Each `key:"value"` is the decorator `#tag.key(value)`.
    fn tags(&mut self, tag: Node<'t>) -> Vec<Expr> {
        let (written, mut tags) = (string(tag), Vec::new());
        let mut rest = &*written;
        while let Some((key, after)) = rest.split_once(":\"") {
            let Some((end, _)) = after.match_indices('"').find(|(at, _)| !after[..*at].ends_with('\\')) else { break };
            let callee = member(Expr::Name(intern("#tag")), intern(&key.trim().replace('-', "_")), tag.line());
            let value = vec![Argument::Positional(text(&decode(&after[..end], Escapes::JavaScript)))];
            tags.push(Expr::Call(self.state.call(CallKind::Plain, callee, value, tag.line())));
            rest = &after[end + 1..];
        }
        exact(tags)
    }

    /// What a variable of the type holds at first.
    pub(super) fn zero(&mut self, declared: Option<Node<'t>>) -> Expr {
        let Some(declared) = declared else { return Expr::Null };
        match (declared.kind(), declared.text()) {
            (_, "string") => text(""),
            (_, "bool") => Expr::Bool(false),
            (_, "error" | "any") => Expr::Null,
            (_, name) if is_number(name) => Expr::Number(0.0),
            ("slice_type", _) => list([]),
            ("type_identifier" | "qualified_type" | "generic_type" | "struct_type", _) => {
                self.composite(declared, None)
            }
            _ => Expr::Null,
        }
    }

    pub(super) fn composite(&mut self, written: Node<'t>, body: Option<Node<'t>>) -> Expr {
        let elements = Vec::from_iter(body.into_iter().flat_map(Node::children));
        match written.kind() {
            "pointer_type" => written.first().map_or(Expr::Unknown, |it| self.composite(it, body)),
            "slice_type" | "array_type" | "implicit_length_array_type" => {
                let items = elements
                    .into_iter()
                    .map(|it| self.element(it.field("value").unwrap_or(it), written.field("element")));
                list(items.collect::<Vec<_>>())
            }
            "map_type" => self.dictionary(&elements, written.field("value"), false),
            _ if elements
                .iter()
                .any(|it| it.field("key").and_then(Node::first).is_some_and(|it| it.kind() != "identifier")) =>
            {
                self.dictionary(&elements, None, false)
            }
            _ => {
                let argument = |it: Node<'t>| match it.field("key") {
                    Some(key) => Argument::Named(
                        key.name(),
                        named(key.name(), self.element(it.field("value").unwrap_or(it), None)),
                    ),
                    None => Argument::Positional(self.element(it, None)),
                };
                let mut arguments: Vec<_> = elements.into_iter().map(argument).collect();
                if body.is_some_and(Node::has_error) {
                    distrust_texts(&mut arguments);
                }
                arguments.extend(by_position(self.type_arguments(written)));
                let callee = self.annotation(written);
                Expr::Call(self.state.call(CallKind::New, callee, arguments, body.unwrap_or(written).line()))
            }
        }
    }

    /// An element of a composite literal, which may leave its own type out.
    fn element(&mut self, element: Node<'t>, written: Option<Node<'t>>) -> Expr {
        let Some(body) = element.child("literal_value") else { return self.expression(element.first()) };
        let elements = Vec::from_iter(body.children());
        let lower = |go: &mut Self| match written {
            Some(written) => go.composite(written, Some(body)),
            None if body.child("keyed_element").is_some() => go.dictionary(&elements, None, true),
            None => list(elements.iter().map(|it| go.element(*it, None)).collect::<Vec<_>>()),
        };
        self.nested(2, lower).unwrap_or(Expr::Unknown)
    }

    fn dictionary(&mut self, elements: &[Node<'t>], written: Option<Node<'t>>, has_fields: bool) -> Expr {
        let mut entries = Vec::with_capacity(elements.len());
        for (key, value) in elements.iter().filter_map(|it| it.field("key").zip(it.field("value"))) {
            let is_field = has_fields && key.child("identifier").is_some();
            let key = if is_field { text(key.text()) } else { self.element(key, None) };
            entries.push(entry(key, self.element(value, written)));
        }
        Expr::Object(entries.into())
    }

    /// `make` and `new`.
    pub(super) fn made(&mut self, written: Node<'t>, length: Option<Node<'t>>) -> Expr {
        match written.kind() {
            "slice_type" if length.is_some_and(|it| it.text() == "0") => list([]),
            "slice_type" | "channel_type" => {
                cast(self.expression(length.filter(|it| it.size() > 1)), self.annotation(written))
            }
            "map_type"
            | "type_identifier"
            | "identifier"
            | "qualified_type"
            | "selector_expression"
            | "generic_type" => self.composite(written, None),
            _ => self.expression(written),
        }
    }
}

/// The name under which a function or a struct is given its type argument.
pub(super) fn type_parameter(position: usize) -> Name {
    intern(&format!("#{position}"))
}

pub(super) fn by_position(types: Vec<Expr>) -> impl Iterator<Item = Argument> {
    types.into_iter().enumerate().map(|(position, it)| Argument::Named(type_parameter(position), it))
}

pub(super) fn is_number(name: &str) -> bool {
    matches!(name.trim_end_matches(|it: char| it.is_ascii_digit()), "int" | "uint" | "float" | "byte" | "rune")
}
