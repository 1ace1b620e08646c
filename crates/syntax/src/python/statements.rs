//! Statements, and the targets of assignments.

use ruff_python_ast::{self as py, Expr as E, Stmt as S};

use super::Python;
use crate::branches::{MAX_ARMS, push_chain};
use crate::lowering::{Lower, assign, caught_classes, declare, effect, exact, opaque, place};
use crate::summary::*;

impl Python<'_> {
    pub(super) fn block(&mut self, nodes: &[S]) -> Vec<Stmt> {
        let mut out = Vec::with_capacity(nodes.len());
        self.statements(nodes, &mut out);
        exact(out)
    }

    pub(super) fn statements(&mut self, nodes: &[S], out: &mut Vec<Stmt>) {
        nodes.iter().for_each(|node| self.statement(node, out));
    }

    pub(super) fn statement(&mut self, node: &S, out: &mut Vec<Stmt>) {
        self.nested(1, |this| this.any_statement(node, out));
    }

    fn any_statement(&mut self, node: &S, out: &mut Vec<Stmt>) {
        match node {
            S::Expr(it) => match &*it.value {
                E::StringLiteral(_) => {}
                E::Tuple(tuple) if !tuple.parenthesized => tuple.iter().for_each(|item| self.effect(item, out)),
                value => self.effect(value, out),
            },
            S::Assign(it) => out.extend(self.assignment(it).map(Stmt::Expr)),
            S::AugAssign(it) => out.push(Stmt::Expr(self.augmented(it))),
            S::AnnAssign(it) => self.annotated(it, out),
            S::FunctionDef(it) => out.push(Stmt::Function(self.function(it))),
            S::ClassDef(it) => out.push(Stmt::Class(self.class(it))),
            S::Import(it) => self.import(it, out),
            S::ImportFrom(it) => self.import_from(it, out),
            S::Return(it) => out.push(Stmt::Return(it.value.as_ref().map(|it| Box::new(self.value(it))))),
            S::Raise(it) => out.push(Stmt::Throw(it.exc.as_ref().map(|it| Box::new(self.expr(it))))),
            S::If(it) if self.is_type_checking(it) => self.statements(&it.body, out),
            S::If(it) => self.if_statement(it, out),
            S::Match(it) => self.match_statement(it, out),
            S::For(it) => self.for_loop(it, out),
            S::While(it) => self.while_loop(it, out),
            S::Try(it) => out.push(self.try_statement(it)),
            S::With(it) => self.with(it, out),
            S::Global(py::StmtGlobal { names, .. }) | S::Nonlocal(py::StmtNonlocal { names, .. }) => {
                names.iter().for_each(|name| self.frame.outer_names.push(self.name(name)));
            }
            S::TypeAlias(it) => {
                out.push(Stmt::TypeAlias { name: self.name(&*it.name), value: Box::new(self.type_of(&it.value)) });
            }
            S::Assert(it) => out.extend(effect(self.operands([&*it.test].into_iter().chain(it.msg.as_deref())))),
            S::Delete(it) if it.targets.len() == 1 => out.extend(effect(self.operands(&it.targets))),
            S::Delete(it) => out.extend(effect(opaque([self.items(&it.targets)]))),
            S::Break(_) => out.push(Stmt::Break),
            S::Continue(_) => out.push(Stmt::Continue),
            S::Pass(_) | S::IpyEscapeCommand(_) => {}
        }
    }

    pub(super) fn effect(&mut self, node: &E, out: &mut Vec<Stmt>) {
        out.extend(effect(self.expr(node)));
    }

    /// `a = b = c` is `a = (b = c)`.
    fn assignment(&mut self, node: &py::StmtAssign) -> Option<Expr> {
        self.nested(node.targets.len(), |this| {
            if let [target] = &node.targets[..] {
                return assign(this.pattern(target), this.value(&node.value));
            }
            let patterns: Vec<_> = node.targets.iter().map(|it| this.pattern(it)).collect();
            patterns.into_iter().rfold(this.value(&node.value), |value, pattern| assign(pattern, value))
        })
    }

    fn annotated(&mut self, node: &py::StmtAnnAssign, out: &mut Vec<Stmt>) {
        let (pattern, value) = (self.pattern(&node.target), node.value.as_ref().map(|it| self.value(it)));
        let annotation = self.type_of(&node.annotation);
        match (&pattern, value) {
            (Pattern::Name(_), value) => out.push(declare(pattern, Some(annotation), value, false)),
            (_, Some(value)) => {
                let cast = Expr::Cast { value: Box::new(value), annotation: Box::new(annotation) };
                out.push(Stmt::Expr(assign(pattern, cast)));
            }
            (_, None) => {}
        }
    }

    fn is_type_checking(&self, node: &py::StmtIf) -> bool {
        let last_word = self.text(&*node.test).trim_start_matches("typing.").trim_start_matches("t.");
        last_word == "TYPE_CHECKING" && node.elif_else_clauses.is_empty()
    }

    fn if_statement(&mut self, node: &py::StmtIf, out: &mut Vec<Stmt>) {
        let (mut arms, mut otherwise) = (Vec::new(), Vec::new());
        let others = node.elif_else_clauses.iter().map(|clause| (clause.test.as_ref(), &clause.body));
        for (test, body) in [(Some(&*node.test), &node.body)].into_iter().chain(others) {
            self.nested(arms.len().min(MAX_ARMS), |this| match test {
                Some(test) => arms.push((this.condition(test), this.block(body))),
                None => otherwise = this.block(body),
            });
        }
        push_chain(arms, otherwise, out);
    }

    fn for_loop(&mut self, node: &py::StmtFor, out: &mut Vec<Stmt>) {
        let (item, iterable) = (self.pattern(&node.target), self.value(&node.iter));
        out.push(Stmt::ForEach(Box::new(ForEach { key: None, item, iterable, body: self.block(&node.body) })));
        self.statements(&node.orelse, out);
    }

    fn while_loop(&mut self, node: &py::StmtWhile, out: &mut Vec<Stmt>) {
        let mut body = Vec::new();
        self.effect(&node.test, &mut body);
        self.statements(&node.body, &mut body);
        out.push(Stmt::Loop(exact(body).into()));
        self.statements(&node.orelse, out);
    }

    fn try_statement(&mut self, node: &py::StmtTry) -> Stmt {
        let mut body = self.block(&node.body);
        self.statements(&node.orelse, &mut body);
        let handlers = node.handlers.iter().map(|py::ExceptHandler::ExceptHandler(it)| self.handler(it)).collect();
        Stmt::Try(Box::new(Try { body: exact(body), handlers, finally: self.block(&node.finalbody) }))
    }

    fn handler(&mut self, node: &py::ExceptHandlerExceptHandler) -> Vec<Stmt> {
        let classes: Vec<_> = node.type_.iter().flat_map(|it| members(it)).map(|it| self.text(it)).collect();
        let mut body = Vec::from_iter(caught_classes(&classes.join(" ")));
        body.extend(
            node.name.as_ref().map(|it| declare(Pattern::Name(self.name(it)), None, Some(Expr::Unknown), false)),
        );
        self.statements(&node.body, &mut body);
        exact(body)
    }

    fn with(&mut self, node: &py::StmtWith, out: &mut Vec<Stmt>) {
        for item in &node.items {
            match &item.optional_vars {
                Some(target) => out.push(Stmt::Expr(assign(self.pattern(target), self.value(&item.context_expr)))),
                None => members(&item.context_expr).iter().for_each(|it| self.effect(it, out)),
            }
        }
        self.statements(&node.body, out);
    }

    pub(super) fn pattern(&mut self, node: &E) -> Pattern {
        self.nested(1, |this| match node {
            E::Tuple(py::ExprTuple { elts, .. }) | E::List(py::ExprList { elts, .. }) => this.list_pattern(elts),
            E::Starred(it) => this.pattern(&it.value),
            _ => place(this.expr(node)),
        })
        .unwrap_or(Pattern::Ignore)
    }

    fn list_pattern(&mut self, nodes: &[E]) -> Pattern {
        let (head, tail) = nodes.split_at(nodes.iter().position(E::is_starred_expr).unwrap_or(nodes.len()));
        let items = head.iter().map(|it| self.pattern(it)).collect();
        let rest = match tail {
            [] => None,
            [rest] => Some(self.pattern(rest)),
            // A summary cannot count from the end. These names read a key that no list has, and so are unknown.
            _ => {
                let entries = tail.iter().map(|it| ("*".into(), self.pattern(it))).collect();
                Some(Pattern::Object { entries, rest: None })
            }
        };
        Pattern::List { items, rest: rest.map(Box::new) }
    }
}

/// Those of a tuple, or else the expression alone.
fn members(node: &E) -> &[E] {
    node.as_tuple_expr().map_or(std::slice::from_ref(node), |tuple| &tuple.elts)
}
