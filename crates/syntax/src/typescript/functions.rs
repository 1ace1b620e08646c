//! Functions and their parameters.

use std::sync::Arc;

use oxc_ast::ast as js;

use super::TypeScript;
use crate::intern;
use crate::lowering::Lower;
use crate::summary::*;

impl TypeScript<'_> {
    pub(super) fn function(&mut self, it: &js::Function) -> Arc<Function> {
        let line = self.line(it.id.as_ref().map_or(it.span, |id| id.span));
        self.with_body(Function::empty(it.id.as_ref().map(|id| intern(&id.name)), FunctionKind::Plain, line), it)
    }

    pub(super) fn arrow(&mut self, it: &js::ArrowFunctionExpression) -> Arc<Function> {
        let head = Function::empty(None, FunctionKind::Arrow, self.line(it.span));
        self.complete(head, &it.params, it.return_type.as_deref(), |this| match &it.body {
            js::ArrowFunctionBody::FunctionBody(body) => this.statements(&body.statements),
            value => vec![Stmt::Return(Some(this.boxed(value.to_expression())))],
        })
    }

    /// `head` has what a method's key and modifiers say.
    pub(super) fn with_body(&mut self, mut head: Function, it: &js::Function) -> Arc<Function> {
        (head.is_generator, head.is_abstract) = (it.generator, it.body.is_none());
        let body = |this: &mut Self| it.body.as_ref().map(|body| this.statements(&body.statements)).unwrap_or_default();
        self.complete(head, &it.params, it.return_type.as_deref(), body)
    }

    pub(super) fn complete(
        &mut self,
        mut function: Function,
        parameters: &js::FormalParameters,
        returns: Option<&js::TSTypeAnnotation>,
        body: impl FnOnce(&mut Self) -> Vec<Stmt>,
    ) -> Arc<Function> {
        let outer_yields = std::mem::take(&mut self.yields);
        self.nested(1, |this| {
            function.parameters = this.parameters(parameters);
            function.returns = this.annotation(returns);
            function.body = body(this);
        });
        function.is_generator |= std::mem::replace(&mut self.yields, outer_yields);
        function.shared()
    }

    fn parameters(&mut self, written: &js::FormalParameters) -> Vec<Parameter> {
        let mut parameters = Vec::with_capacity(written.items.len() + usize::from(written.rest.is_some()));
        parameters.extend(written.items.iter().map(|it| Parameter {
            pattern: self.pattern(&it.pattern),
            annotation: self.annotation(it.type_annotation.as_deref()),
            default: self.optional(it.initializer.as_deref()),
            decorators: self.decorators(&it.decorators),
            kind: ParameterKind::Plain,
            promoted: it.accessibility.is_some() || it.r#override || it.readonly,
        }));
        parameters.extend(written.rest.iter().map(|it| Parameter {
            pattern: self.pattern(&it.rest.argument),
            annotation: self.annotation(it.type_annotation.as_deref()),
            default: None,
            decorators: self.decorators(&it.decorators),
            kind: ParameterKind::Rest,
            promoted: false,
        }));
        parameters
    }

    pub(super) fn decorators(&mut self, decorators: &[js::Decorator]) -> Vec<Expr> {
        decorators.iter().map(|it| self.expr(&it.expression)).collect()
    }
}
