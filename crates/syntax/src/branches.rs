//! `switch`, `match` and `elif`, as chains of conditions.

use std::sync::Arc;

use crate::kind::{Kind as K, Role as F};
use crate::lowering::{Lower, assign, binary, fold, one_line, unbracketed};
use crate::summary::*;
use crate::tree::Node;

/// Each arm nests inside the one before, so more than these start a new chain.
pub(crate) const MAX_ARMS: usize = 400;

/// A subject with more nodes is kept in a variable, rather than evaluated again for each label.
pub(crate) const MAX_PLAIN_SUBJECT: usize = 12;

pub(crate) type Arm = (Condition, Vec<Stmt>);

/// An `if` of PHP or Python, whose alternatives are its own children.
pub(crate) fn if_statement(lower: &mut impl Lower, node: Node, body: F, out: &mut Vec<Stmt>) {
    let (mut arms, mut otherwise) = (Vec::new(), Vec::new());
    for clause in std::iter::once(node).chain(node.fields(F::Alternative)) {
        lower.nested(arms.len().min(MAX_ARMS), |lower| match clause.kind() {
            K::ElseClause => otherwise = lower.block(clause.field(F::Body)),
            _ => arms.push((lower.condition(clause.field(F::Condition)), lower.block(clause.field(body)))),
        });
    }
    push_chain(arms, otherwise, out);
}

/// A `switch` of PHP. Labels that share a body share an arm.
pub(crate) fn switch(lower: &mut impl Lower, subject: Node, cases: Node, out: &mut Vec<Stmt>) {
    let (subject, binding) = Subject::new(lower, subject);
    out.extend(binding.map(Stmt::Expr));
    let outer = std::mem::replace(&mut lower.state().in_switch, true);
    let (mut arms, mut otherwise) = (Vec::new(), Vec::new());
    let (mut labels, mut is_default) = (Vec::new(), false);
    for case in cases.children() {
        match case.field(F::Value).present() {
            Some(label) => labels.push(label),
            None => is_default |= case.kind() != K::Error,
        }
        let mut statements = case.children().filter(|child| child.role() != F::Value).peekable();
        if statements.peek().is_none() {
            continue;
        }
        lower.nested(arms.len().min(MAX_ARMS), |lower| {
            let mut body = Vec::new();
            statements.for_each(|statement| lower.statement(statement, &mut body));
            if is_default || labels.is_empty() {
                otherwise.extend(body);
            } else {
                arms.push((subject.equals_any(lower, &labels), body));
            }
        });
        labels.clear();
        is_default = false;
    }
    lower.state().in_switch = outer;
    push_chain(arms, otherwise, out);
}

pub(crate) fn push_chain(mut arms: Vec<Arm>, mut otherwise: Vec<Stmt>, out: &mut Vec<Stmt>) {
    let start = out.len();
    loop {
        for (condition, then) in arms.drain(arms.len().saturating_sub(MAX_ARMS)..).rev() {
            otherwise = vec![Stmt::If(Box::new(If { condition, then, otherwise }))];
        }
        out.splice(start..start, std::mem::take(&mut otherwise));
        if arms.is_empty() {
            return;
        }
    }
}

/// What a `switch` or `match` compares its labels with.
pub(crate) struct Subject<'t> {
    node: Node<'t>,
    /// Holds a subject that must be evaluated only once.
    variable: Option<Name>,
}

impl<'t> Subject<'t> {
    /// Also gives the assignment that must come before the comparisons.
    pub fn new(lower: &mut impl Lower, node: Node<'t>) -> (Self, Option<Expr>) {
        let node = unbracketed(node);
        let is_plain = |node: Node| !matches!(node.kind(), K::Arguments | K::ArgumentList | K::Token);
        if node.kind() == K::Boolean
            || node.descendants().len() <= MAX_PLAIN_SUBJECT && node.descendants().all(is_plain)
        {
            return (Subject { node, variable: None }, None);
        }
        let name = subject_variable(node.line());
        (Subject { node, variable: Some(name) }, Some(assign(Pattern::Name(name), lower.expr(node))))
    }

    pub fn value(&self, lower: &mut impl Lower) -> Expr {
        self.variable.map_or_else(|| lower.expr(self.node), Expr::Name)
    }

    pub fn equals_any(&self, lower: &mut impl Lower, labels: &[Node]) -> Condition {
        let compare = |label: &Node| binary(Operator::Equal, self.value(lower), lower.expr(*label));
        self.condition(fold(Operator::Or, labels.iter().map(compare).collect()), labels)
    }

    pub fn condition(&self, test: Expr, labels: &[Node]) -> Condition {
        Condition { test, text: case_text(self.node.text(), labels.iter().map(|label| label.text())) }
    }
}

/// No source can spell this name.
pub(crate) fn subject_variable(line: Line) -> Name {
    Name::from(&format!("subject@{line}"))
}

pub(crate) fn case_text<'t>(subject: &'t str, labels: impl Iterator<Item = &'t str>) -> Arc<str> {
    one_line(labels.flat_map(|label| [" || ", subject, " == ", label]).skip(1))
}
