//! Calls, `new`, and the members that they are made on.

use php_ast::{self as php, ArgKind, CallableCreateKind as Callable, ExprKind as E, Span};

use super::Php;
use crate::lowering::{Lower, distrust_texts, index, member, opaque};
use crate::summary::*;

/// What a call, or a reference such as `f(...)`, names.
#[derive(Clone, Copy)]
pub(super) enum Callee<'n> {
    Function(&'n php::Expr<'n, 'n>),
    Method(&'n php::Expr<'n, 'n>, &'n php::Expr<'n, 'n>),
    Static(&'n php::Expr<'n, 'n>, &'n php::Expr<'n, 'n>),
}

impl Php<'_> {
    pub(super) fn property_access(&mut self, object: &php::Expr, key: &php::Expr) -> Expr {
        let object = self.expr(object);
        self.access(object, key)
    }

    pub(super) fn static_access(&mut self, class: &php::Expr, key: &php::Expr) -> Expr {
        let class = self.class_operand(class);
        self.access(class, key)
    }

    pub(super) fn class_constant_access(&mut self, access: &php::StaticAccessExpr) -> Expr {
        if matches!(access.class.kind, E::Name(_)) && self.text(access.member.span).eq_ignore_ascii_case("class") {
            return self.class_operand(access.class);
        }
        self.static_access(access.class, access.member)
    }

    fn access(&mut self, object: Expr, key: &php::Expr) -> Expr {
        let line = self.line(key.span);
        match key.kind {
            E::Identifier(_) => member(object, self.text(key.span).trim_start_matches('$').into(), line),
            _ => index(object, self.expr(key), line),
        }
    }

    /// An expression in a place where a bare name is a class.
    fn class_operand(&mut self, node: &php::Expr) -> Expr {
        if matches!(node.kind, E::Name(_)) { self.scope.class(self.text(node.span)) } else { self.expr(node) }
    }

    pub(super) fn reference(&mut self, node: &Callable, span: Span) -> Expr {
        let callee = match *node {
            Callable::Function(name) => Callee::Function(name),
            Callable::Method { object, method } | Callable::NullsafeMethod { object, method } => {
                Callee::Method(object, method)
            }
            Callable::StaticMethod { class, method } => Callee::Static(class, method),
            _ => return Expr::Unknown,
        };
        self.call(CallKind::Reference, callee, &[], span)
    }

    pub(super) fn call(&mut self, kind: CallKind, callee: Callee, arguments: &[php::Arg], span: Span) -> Expr {
        let (Callee::Function(last) | Callee::Method(_, last) | Callee::Static(_, last)) = callee;
        let callee = match callee {
            Callee::Function(name) if matches!(name.kind, E::Name(_)) => match self.text(name.span) {
                "get_called_class" => return Expr::CalledClass,
                written => Some(self.function_name(written)),
            },
            Callee::Function(value) => Some(self.expr(value)),
            Callee::Method(object, key) => self.nested(1, |this| this.property_access(object, key)),
            Callee::Static(class, key) => self.nested(1, |this| this.static_access(class, key)),
        };
        let callee = callee.unwrap_or(Expr::Unknown);
        let line = if let Expr::Member { line, .. } = callee { line } else { self.line(span) };
        let arguments = self.arguments(arguments, Span::new(last.span.end, span.end));
        Expr::Call(self.state.call(kind, callee, arguments, line))
    }

    /// A call of `isset`, `empty`, `eval`, `exit` or `die`.
    pub(super) fn keyword_call(&mut self, values: &[php::Expr], span: Span) -> Expr {
        let word = self.text(span).split(|it: char| !it.is_ascii_alphabetic()).next().unwrap_or_default();
        if word.len() == self.text(span).len() {
            return self.constant(word);
        }
        let arguments = values.iter().map(|value| Argument::Positional(self.expr(value))).collect();
        Expr::Call(self.state.call(CallKind::Plain, self.function_name(word), arguments, self.line(span)))
    }

    fn function_name(&self, written: &str) -> Expr {
        // These are keywords, which no namespace can hide.
        match ["isset", "empty", "exit", "die", "eval"].into_iter().find(|word| written.eq_ignore_ascii_case(word)) {
            Some(word) => Expr::Global(Global { kind: GlobalKind::Function, name: word.into(), has_fallback: false }),
            None => self.scope.global(GlobalKind::Function, written),
        }
    }

    pub(super) fn instantiation(&mut self, node: &php::NewExpr, span: Span) -> Expr {
        let (class, list) = match node.class.kind {
            E::AnonymousClass(class) => {
                let after_new = self.file.code.get(span.start as usize + "new".len()..).unwrap_or_default();
                let start = (self.file.code.len() - after_new.trim_ascii_start().len()) as u32;
                (Expr::Class(self.class(class, start)), Span::new(start, class.body.span.start))
            }
            _ => (self.class_operand(node.class), Span::new(node.class.span.end, span.end)),
        };
        let arguments = self.arguments(&node.args, list);
        Expr::Call(self.state.call(CallKind::New, class, arguments, self.line(span)))
    }

    pub(super) fn attribute(&mut self, node: &php::Attribute) -> Expr {
        let name = node.name.span();
        let arguments = self.arguments(&node.args, Span::new(name.end, node.span.end));
        Expr::Call(self.state.call(CallKind::New, self.scope.class(self.text(name)), arguments, self.line(name)))
    }

    fn arguments(&mut self, arguments: &[php::Arg], list: Span) -> Vec<Argument> {
        let lowered = arguments.iter().map(|argument| {
            let value = self.optional(argument.value()).unwrap_or(Expr::Unknown);
            match (&argument.kind, &argument.name) {
                (ArgKind::Spread(_), _) => Argument::Spread(value),
                (_, Some(name)) => Argument::Named(self.text(name.span()).into(), value),
                _ => Argument::Positional(value),
            }
        });
        let mut lowered: Vec<_> = lowered.collect();
        if self.is_list_damaged(list, arguments.iter().map(|argument| argument.span)) {
            distrust_texts(&mut lowered);
            // Arguments may have been lost.
            lowered.push(Argument::Spread(opaque([])));
        }
        lowered
    }

    /// `$a |> f(...)` is `f($a)`.
    pub(super) fn pipe(&mut self, node: &php::BinaryExpr) -> Expr {
        let argument = Argument::Positional(self.expr(node.left));
        Expr::Call(match self.expr(node.right) {
            Expr::Call(call) if call.kind == CallKind::Reference => {
                Box::new(Call { kind: CallKind::Plain, arguments: [argument].into(), ..*call })
            }
            callee => self.state.call(CallKind::Plain, callee, vec![argument], self.line(node.right.span)),
        })
    }

    pub(super) fn instance_test(&mut self, node: &php::BinaryExpr) -> Expr {
        let class = if matches!(node.right.kind, E::Name(_)) { self.class_operand(node.right) } else { Expr::Unknown };
        let given = vec![Argument::Positional(self.expr(node.left)), Argument::Positional(class)];
        Expr::Call(self.state.call(CallKind::Plain, Expr::Name("instanceof".into()), given, self.line(node.left.span)))
    }
}
