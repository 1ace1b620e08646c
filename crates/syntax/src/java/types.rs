//! Types and annotations.

use super::{Java, TypeParameter, dotted};
use crate::curly::Curly;
use crate::intern;
use crate::lowering::*;
use crate::summary::*;
use crate::tree::Node;

impl<'t> Java<'t> {
    pub(super) fn annotation(&mut self, node: impl Into<Option<Node<'t>>>) -> Expr {
        node.into().and_then(|node| self.nested(1, |it| it.lower_annotation(node))).unwrap_or(Expr::Unknown)
    }

    /// Nothing for one that says nothing, such as `var` or `void`.
    pub(super) fn declared_type(&mut self, holder: Node<'t>) -> Option<Expr> {
        let written = self.annotation(holder.field("type"));
        let written = if holder.field("dimensions").is_some() { list([written]) } else { written };
        Some(written).filter(|it| !matches!(it, Expr::Unknown))
    }

    fn lower_annotation(&mut self, node: Node<'t>) -> Expr {
        match node.kind() {
            "type_identifier" | "identifier" => {
                match self.type_parameters.iter().rposition(|(name, _)| *name == node.text()) {
                    _ if node.text() == "var" => Expr::Unknown,
                    Some(at) => match self.type_parameters[at].1 {
                        TypeParameter::OfClass(name) => Expr::Name(name),
                        // Without its arguments, which may name the parameter again.
                        TypeParameter::OfMethod(bound) => bound.map_or(Expr::Unknown, |it| Expr::Name(dotted(raw(it)))),
                    },
                    None if self.class.statics.contains(node.text()) => {
                        member(Expr::OwnClass, node.name(), node.line())
                    }
                    None => Expr::Name(node.name()),
                }
            }
            "scoped_type_identifier" | "scoped_identifier" => match (node.first(), node.children().last()) {
                _ if is_qualified(node.text()) => Expr::Name(dotted(node)),
                (outer, Some(inner)) => member(self.annotation(outer), inner.name(), node.line()),
                _ => Expr::Unknown,
            },
            "generic_type" => {
                let (plain, arguments) =
                    (self.annotation(node.first()), self.type_arguments(node.child("type_arguments")));
                if arguments.is_empty() { plain } else { index(plain, list(arguments), node.line()) }
            }
            "array_type" => list([self.annotation(node.field("element"))]),
            "annotated_type" | "wildcard" | "superclass" => self.annotation(node.children().last()),
            "integral_type" | "floating_point_type" | "boolean_type" => Expr::Name(node.name()),
            _ => Expr::Unknown,
        }
    }

    pub(super) fn type_arguments(&mut self, arguments: Option<Node<'t>>) -> Vec<Expr> {
        arguments.into_iter().flat_map(Node::children).map(|it| self.annotation(it)).collect()
    }

    /// Those among the modifiers of a declaration.
    pub(super) fn decorators(&mut self, declaration: Node<'t>) -> Vec<Expr> {
        let modifiers = declaration.child("modifiers").into_iter().flat_map(Node::children);
        let written = modifiers.filter(|it| it.kind().ends_with("annotation") && it.text_of("name") != "Override");
        exact(written.map(|it| self.expression(it)).collect())
    }

    pub(super) fn decorator(&mut self, node: Node<'t>) -> Expr {
        let argument = |it: Node<'t>| match it.field("key") {
            Some(key) => Argument::Named(key.name(), self.expression(it.field("value"))),
            None => Argument::Named(intern("value"), self.expression(it)),
        };
        let mut arguments: Vec<_> =
            node.field("arguments").into_iter().flat_map(Node::children).map(argument).collect();
        if node.has_error() {
            distrust_texts(&mut arguments);
        }
        let callee = self.annotation(node.field("name"));
        Expr::Call(self.state.call(CallKind::New, callee, arguments, node.line()))
    }
}

/// The name and the bound of each type parameter of a class or a method.
pub(super) fn type_parameters(declaration: Node<'_>) -> impl Iterator<Item = (&str, Option<Node<'_>>)> {
    let all = declaration.field("type_parameters").into_iter().flat_map(Node::children);
    all.filter_map(|it| Some((it.child("type_identifier")?.text(), it.child("type_bound").and_then(Node::first))))
}

pub(super) fn raw(written: Node) -> Node {
    written.first().filter(|_| written.kind() == "generic_type").unwrap_or(written)
}

/// Whether it is a package's name and then a class's, as in `java.util.List`.
pub(super) fn is_qualified(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|it: char| it.is_ascii_lowercase()) && part.chars().all(|it| it.is_alphanumeric() || it == '_')
    };
    name.rsplit_once('.')
        .is_some_and(|(package, class)| class.starts_with(char::is_uppercase) && package.split('.').all(is_part))
}

pub(super) fn has_modifier(declaration: Node, word: &str) -> bool {
    declaration.child("modifiers").is_some_and(|all| all.children().any(|it| it.text() == word))
}
