//! The `match` statement.

use ruff_python_ast::{self as py, Expr as E, Pattern as P};

use super::Python;
use crate::branches::{MAX_ARMS, MAX_PLAIN_SUBJECT, case_text, push_chain, subject_variable};
use crate::lowering::{Lower, assign, binary, exact, fold};
use crate::summary::*;

/// What the cases are compared with.
#[derive(Clone, Copy)]
struct Subject<'t> {
    node: &'t E,
    /// Holds a subject that must be evaluated only once.
    variable: Option<Name>,
}

impl Python<'_> {
    pub(super) fn match_statement(&mut self, node: &py::StmtMatch, out: &mut Vec<Stmt>) {
        let variable =
            (!is_plain(&node.subject, MAX_PLAIN_SUBJECT / 2)).then(|| subject_variable(self.line(&*node.subject)));
        out.extend(variable.map(|name| Stmt::Expr(assign(Pattern::Name(name), self.expr(&node.subject)))));
        let subject = Subject { node: &node.subject, variable };
        let (mut arms, mut otherwise) = (Vec::new(), Vec::new());
        for case in &node.cases {
            self.nested(arms.len().min(MAX_ARMS), |this| {
                let takes_all = matches!(&case.pattern, P::MatchAs(it) if it.pattern.is_none());
                let mut body = Vec::new();
                for name in captures(&case.pattern) {
                    let value = if takes_all { this.subject(subject) } else { Expr::Unknown };
                    body.push(Stmt::Expr(assign(Pattern::Name(this.name(name)), value)));
                }
                let test = this.test(subject, &case.pattern);
                let guard = case.guard.as_ref().map(|it| this.expr(it));
                this.statements(&case.body, &mut body);
                let text = case_text(this.text(subject.node), [this.text(&case.pattern)].into_iter());
                match guard {
                    None if takes_all => otherwise = exact(body),
                    None => arms.push((Condition { test, text }, exact(body))),
                    Some(guard) => {
                        arms.push((Condition { test: binary(Operator::And, test, guard), text }, exact(body)))
                    }
                }
            });
        }
        push_chain(arms, otherwise, out);
    }

    fn subject(&mut self, subject: Subject) -> Expr {
        subject.variable.map_or_else(|| self.expr(subject.node), Expr::Name)
    }

    fn test(&mut self, subject: Subject, pattern: &P) -> Expr {
        let options = pattern.as_match_or().map_or(std::slice::from_ref(pattern), |it| &it.patterns);
        let tests = options.iter().map(|option| {
            let value = match option {
                P::MatchValue(it) if !it.value.is_bin_op_expr() => self.expr(&it.value),
                P::MatchSingleton(it) if it.value == py::Singleton::None => Expr::Null,
                P::MatchSingleton(it) => Expr::Bool(it.value == py::Singleton::True),
                _ => return Expr::Unknown,
            };
            binary(Operator::Equal, self.subject(subject), value)
        });
        fold(Operator::Or, tests.collect())
    }
}

/// Whether it may be evaluated again for each case: a name or a literal, with at most so many members.
fn is_plain(subject: &E, members: usize) -> bool {
    match subject {
        E::Attribute(it) => members > 0 && is_plain(&it.value, members - 1),
        E::Subscript(it) => members > 0 && is_plain(&it.value, members - 1) && is_plain(&it.slice, members / 2),
        _ => subject.is_name_expr() || subject.is_literal_expr(),
    }
}

/// The names that a pattern binds.
fn captures(pattern: &P) -> Vec<&py::Identifier> {
    let (mut names, mut pending) = (Vec::new(), vec![pattern]);
    while let Some(pattern) = pending.pop() {
        match pattern {
            P::MatchValue(_) | P::MatchSingleton(_) => {}
            P::MatchStar(it) => names.extend(&it.name),
            P::MatchAs(it) => {
                names.extend(&it.name);
                pending.extend(it.pattern.as_deref());
            }
            P::MatchMapping(it) => {
                names.extend(&it.rest);
                pending.extend(it.patterns.iter().rev());
            }
            P::MatchClass(py::PatternMatchClass { arguments, .. }) => {
                pending.extend(arguments.patterns.iter().chain(arguments.keywords.iter().map(|it| &it.pattern)).rev());
            }
            P::MatchSequence(it) => pending.extend(it.patterns.iter().rev()),
            P::MatchOr(it) => pending.extend(it.patterns.iter().rev()),
        }
    }
    names
}
