//! Functions, methods, closures and property hooks.

use std::sync::Arc;

use php_ast::{self as php, Span};
use rustc_hash::FxHashMap;

use super::Php;
use super::names::identifier;
use crate::lowering::Lower;
use crate::summary::*;

/// What every kind of function has.
struct Parts<'n> {
    start: u32,
    /// Of its name, or else of the whole.
    label: Span,
    attributes: &'n [php::Attribute<'n, 'n>],
    parameters: &'n [php::Param<'n, 'n>],
    returns: Option<&'n php::TypeHint<'n, 'n>>,
    body: Body<'n>,
}

enum Body<'n> {
    Block(&'n php::Block<'n, 'n>),
    Value(&'n php::Expr<'n, 'n>),
    Absent,
}

impl Php<'_> {
    pub(super) fn named_function(&mut self, node: &php::FunctionDecl, start: u32) -> Arc<Function> {
        let (attributes, parameters, returns) = (&*node.attributes, &*node.params, node.return_type.as_ref());
        let parts =
            Parts { start, label: node.name.span, attributes, parameters, returns, body: Body::Block(node.body) };
        self.function(Some(self.scope.qualify(self.text(node.name.span))), FunctionKind::Plain, parts).shared()
    }

    pub(super) fn method(&mut self, node: &php::MethodDecl, start: u32) -> Arc<Function> {
        let (attributes, parameters, returns) = (&*node.attributes, &*node.params, node.return_type.as_ref());
        let (label, body) = (node.name.span, node.body.map_or(Body::Absent, Body::Block));
        let name = self.text(label);
        let kind =
            if name.eq_ignore_ascii_case("__construct") { FunctionKind::Constructor } else { FunctionKind::Plain };
        let function =
            self.function(Some(name.into()), kind, Parts { start, label, attributes, parameters, returns, body });
        let is_hidden = node.modifiers.visibility.is_some_and(|it| it != php::Visibility::Public);
        Function { is_static: node.modifiers.is_static, is_hidden, ..function }.shared()
    }

    pub(super) fn closure(&mut self, node: &php::ClosureExpr, label: Span) -> Expr {
        let (attributes, parameters, returns) = (&*node.attributes, &*node.params, node.return_type.as_ref());
        let parts = Parts { start: label.start, label, attributes, parameters, returns, body: Body::Block(node.body) };
        let mut function = self.function(None, FunctionKind::Arrow, parts);
        function.outer_names.extend(node.use_vars.iter().filter(|it| it.by_ref).map(|it| identifier(it.name)));
        function.is_static = node.is_static;
        Expr::Function(function.shared())
    }

    pub(super) fn arrow_function(&mut self, node: &php::ArrowFunctionExpr, label: Span) -> Expr {
        let (attributes, parameters, returns) = (&*node.attributes, &*node.params, node.return_type.as_ref());
        let parts = Parts { start: label.start, label, attributes, parameters, returns, body: Body::Value(node.body) };
        Expr::Function(
            Function { is_static: node.is_static, ..self.function(None, FunctionKind::Arrow, parts) }.shared(),
        )
    }

    /// Nothing for a hook without a body.
    pub(super) fn hook(&mut self, node: &php::PropertyHook, property: Name) -> Option<Arc<Function>> {
        let body = match &node.body {
            php::PropertyHookBody::Block(block) => Body::Block(block),
            php::PropertyHookBody::Expression(value) => Body::Value(value),
            _ => return None,
        };
        let kind = if node.kind == php::PropertyHookKind::Get { FunctionKind::Getter } else { FunctionKind::Setter };
        let (label, attributes, parameters) = (node.span, &*node.attributes, &*node.params);
        let parts = Parts { start: label.start, label, attributes, parameters, returns: None, body };
        Some(self.function(Some(property), kind, parts).shared())
    }

    fn function(&mut self, name: Option<Name>, kind: FunctionKind, parts: Parts) -> Function {
        let mut function = Function::empty(name, kind, self.line(parts.label));
        let doc = self.doc_text(parts.start, parts.label);
        let outer = std::mem::take(&mut self.frame);
        self.nested(1, |this| {
            function.decorators = this.decorators(parts.start, parts.label, parts.attributes);
            let mut documented = this.documented_parameters(doc, function.line);
            function.parameters = parts.parameters.iter().map(|it| this.parameter(it, &mut documented)).collect();
            let doc_type = this.documented(doc, "@return", function.line).map(|(it, _)| it);
            function.returns = this.best_type(parts.returns, doc_type);
            match parts.body {
                Body::Block(block) => function.body = this.block(&block.stmts),
                Body::Value(value) => function.body = vec![Stmt::Return(Some(this.boxed(value)))],
                Body::Absent => function.is_abstract = true,
            }
        });
        let frame = std::mem::replace(&mut self.frame, outer);
        function.outer_names = frame.outer_names;
        function.is_generator = frame.yields;
        function
    }

    fn parameter(&mut self, node: &php::Param, documented: &mut FxHashMap<Name, Expr>) -> Parameter {
        let (name, start, label) = (identifier(node.name), node.span.start, node.name.span);
        let own_type = || Some(self.documented(self.doc_text(start, label), "@var", self.line(label))?.0);
        Parameter {
            pattern: Pattern::Name(name),
            annotation: self.best_type(node.type_hint.as_ref(), documented.remove(&name).or_else(own_type)),
            default: self.optional(node.default.as_ref()),
            decorators: self.decorators(start, label, &node.attributes),
            kind: if node.variadic { ParameterKind::Rest } else { ParameterKind::Plain },
            promoted: !node.modifiers.is_empty(),
        }
    }

    /// The annotations and attributes of a declaration.
    pub(super) fn decorators(&mut self, start: u32, name: Span, attributes: &[php::Attribute]) -> Vec<Expr> {
        let mut decorators = self.doc(start, name).map(|doc| self.annotations(doc)).unwrap_or_default();
        decorators.extend(attributes.iter().filter_map(|attribute| self.nested(1, |this| this.attribute(attribute))));
        decorators
    }
}
