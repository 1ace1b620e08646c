//! Functions and classes.

use std::sync::Arc;

use ruff_python_ast::{self as py, Expr as E, Stmt as S};

use super::Python;
use crate::lowering::{Lower, named};
use crate::summary::*;

impl Python<'_> {
    pub(super) fn function(&mut self, node: &py::StmtFunctionDef) -> Arc<Function> {
        let name = self.text(&node.name);
        let mut function =
            Function::empty((!name.is_empty()).then(|| name.into()), FunctionKind::Plain, self.line(&node.name));
        for decorator in node.decorator_list.iter().map(|it| &it.expression) {
            match self.text(decorator) {
                "staticmethod" => function.is_static = true,
                "classmethod" => function.kind = FunctionKind::ClassMethod,
                "property" | "cached_property" | "functools.cached_property" => function.kind = FunctionKind::Getter,
                "abstractmethod" | "abc.abstractmethod" => function.is_abstract = is_placeholder(&node.body),
                text if text.strip_suffix(".setter") == Some(name) => function.kind = FunctionKind::Setter,
                text if text.strip_suffix(".deleter") == Some(name) => function.kind = FunctionKind::Setter,
                _ => function.decorators.push(self.expr(decorator)),
            }
        }
        self.in_frame(function, |this, function| {
            function.parameters = this.parameters(&node.parameters);
            function.returns = this.annotation(node.returns.as_deref());
            function.body = this.block(&node.body);
        })
    }

    pub(super) fn lambda(&mut self, node: &py::ExprLambda) -> Arc<Function> {
        self.in_frame(Function::empty(None, FunctionKind::Arrow, self.line(node)), |this, function| {
            function.parameters = node.parameters.as_ref().map(|it| this.parameters(it)).unwrap_or_default();
            function.body = vec![Stmt::Return(Some(Box::new(this.expr(&node.body))))];
        })
    }

    fn in_frame(&mut self, mut function: Function, lower: impl FnOnce(&mut Self, &mut Function)) -> Arc<Function> {
        let outer = std::mem::take(&mut self.frame);
        self.nested(1, |this| lower(this, &mut function));
        let frame = std::mem::replace(&mut self.frame, outer);
        Function { outer_names: frame.outer_names, is_generator: frame.yields, ..function }.shared()
    }

    fn parameters(&mut self, list: &py::Parameters) -> Vec<Parameter> {
        let plain = list.posonlyargs.iter().chain(&list.args);
        let all = plain
            .map(|it| (&it.parameter, it.default(), ParameterKind::Plain))
            .chain(list.vararg.as_deref().map(|it| (it, None, ParameterKind::Rest)))
            .chain(list.kwonlyargs.iter().map(|it| (&it.parameter, it.default(), ParameterKind::NamedOnly)))
            .chain(list.kwarg.as_deref().map(|it| (it, None, ParameterKind::RestNamed)));
        all.map(|(parameter, default, kind)| Parameter {
            pattern: match self.text(&parameter.name) {
                // Python 2's tuple.
                "(" => Pattern::Ignore,
                name => Pattern::Name(name.into()),
            },
            annotation: self.annotation(parameter.annotation()),
            default: default.map(|it| self.value(it)),
            decorators: Vec::new(),
            kind,
            promoted: false,
        })
        .collect()
    }

    pub(super) fn class(&mut self, node: &py::StmtClassDef) -> Arc<Class> {
        let mut class = Class::empty(Some(self.name(&node.name)), ClassKind::Concrete, self.line(&node.name));
        class.decorators = node.decorator_list.iter().map(|it| self.expr(&it.expression)).collect();
        class.type_parameters =
            node.type_params.iter().flat_map(|list| list.iter()).map(|it| self.name(it.name())).collect();
        for argument in node.arguments.as_ref().map(|list| self.arguments(list)).unwrap_or_default() {
            match argument {
                Argument::Positional(base) => class.bases.push(base),
                Argument::Named(name, value) => class.keywords.push((name, value)),
                Argument::Spread(_) => class.bases.push(Expr::Unknown),
                Argument::SpreadNamed(more) => class.keywords.push((Name::default(), more)),
            }
        }
        self.nested(1, |this| this.members(&node.body, &mut class));
        class.shared()
    }

    fn members(&mut self, body: &[S], class: &mut Class) {
        let mut lowered = Vec::new();
        for node in body {
            let is_overload = |it: &py::Decorator| matches!(self.text(&it.expression), "overload" | "typing.overload");
            if matches!(node, S::FunctionDef(method) if method.decorator_list.iter().any(is_overload)) {
                continue;
            }
            let line = self.line(node);
            self.statement(node, &mut lowered);
            lowered.drain(..).for_each(|statement| add_member(class, statement, line));
        }
    }
}

fn add_member(class: &mut Class, statement: Stmt, line: Line) {
    let field =
        |name, annotation, value| Field { name, annotation, value, decorators: Vec::new(), is_static: true, line };
    match statement {
        Stmt::Function(mut method) => {
            if let Some(method) = Arc::get_mut(&mut method).filter(|it| it.name.is_some_and(|name| name == "__init__"))
            {
                method.kind = FunctionKind::Constructor;
            }
            class.methods.push(method);
        }
        Stmt::Class(inner) => {
            class.fields.push(Field {
                line: inner.line,
                ..field(inner.name.unwrap_or_default(), None, Some(Expr::Class(inner)))
            });
        }
        Stmt::Declare(declare) => {
            if let Pattern::Name(name) = declare.pattern {
                class.fields.push(field(name, declare.annotation, declare.value));
            }
        }
        Stmt::Expr(Expr::Assign(assignment)) => match *assignment {
            // In `a = b = 1`, `b` holds the value and `a` reads `b`.
            (Pattern::Name(name), Expr::Assign(inner)) if let Pattern::Name(other) = inner.0 => {
                add_member(class, Stmt::Expr(Expr::Assign(inner)), line);
                class.fields.push(field(name, None, Some(Expr::Name(other))));
            }
            (Pattern::Name(name), value) => class.fields.push(field(name, None, Some(named(name, value)))),
            other => class.setup.push(Stmt::Expr(Expr::Assign(Box::new(other)))),
        },
        other => class.setup.push(other),
    }
}

/// Whether a body holds no more than a docstring, `pass`, `...` or `raise`.
fn is_placeholder(body: &[S]) -> bool {
    body.iter().all(|statement| match statement {
        S::Expr(it) => matches!(*it.value, E::StringLiteral(_) | E::EllipsisLiteral(_)),
        other => matches!(other, S::Pass(_) | S::Raise(_)),
    })
}
