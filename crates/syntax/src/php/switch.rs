//! `switch` and `match`, as chains of conditions.

use php_ast::{self as php, BinaryOp, ExprKind as E, StmtKind as S};

use super::Php;
use super::expressions::unbracketed;
use crate::branches::{MAX_ARMS, MAX_PLAIN_SUBJECT, case_text, push_chain, subject_variable};
use crate::lowering::{Lower, assign, binary, fold, opaque};
use crate::summary::*;

/// What the labels are compared with.
struct Subject<'n> {
    node: &'n php::Expr<'n, 'n>,
    /// Holds a subject that must be evaluated only once.
    variable: Option<Name>,
}

impl Php<'_> {
    /// Labels that share a body share an arm.
    pub(super) fn switch(&mut self, switch: &php::SwitchStmt, out: &mut Vec<Stmt>) {
        let (subject, binding) = self.subject(&switch.expr);
        out.extend(binding.map(Stmt::Expr));
        let outer = std::mem::replace(&mut self.state.in_switch, true);
        let (mut arms, mut otherwise) = (Vec::new(), Vec::new());
        let (mut labels, mut is_default) = (Vec::new(), false);
        for case in switch.body.cases.iter() {
            labels.extend(&case.value);
            is_default |= case.value.is_none();
            if case.body.iter().all(|statement| matches!(statement.kind, S::InlineHtml(_) | S::Nop)) {
                continue;
            }
            self.nested(arms.len().min(MAX_ARMS), |this| {
                let body = this.block(&case.body);
                if is_default { otherwise.extend(body) } else { arms.push((this.equals_any(&subject, &labels), body)) }
            });
            labels.clear();
            is_default = false;
        }
        self.state.in_switch = outer;
        push_chain(arms, otherwise, out);
    }

    pub(super) fn match_expression(&mut self, node: &php::MatchExpr) -> Expr {
        let (subject, binding) = self.subject(node.subject);
        let (mut arms, mut otherwise) = (Vec::new(), Expr::Unknown);
        for arm in node.arms.iter() {
            self.nested(arms.len().min(MAX_ARMS), |this| match &arm.conditions {
                Some(labels) => {
                    arms.push((this.equals_any(&subject, &Vec::from_iter(labels.iter())), this.expr(&arm.body)));
                }
                None => otherwise = this.expr(&arm.body),
            });
        }
        if arms.len() > MAX_ARMS {
            otherwise = opaque(arms.drain(MAX_ARMS..).map(|(_, value)| value).chain([otherwise]));
        }
        let choose = |otherwise, (condition, then)| Expr::Choice(Box::new(Choice { condition, then, otherwise }));
        let chain = arms.into_iter().rfold(otherwise, choose);
        match binding {
            Some(binding) => Expr::Sequence([binding, chain].into()),
            None => chain,
        }
    }

    /// Also gives the assignment that must come before the comparisons.
    fn subject<'n>(&mut self, node: &'n php::Expr<'n, 'n>) -> (Subject<'n>, Option<Expr>) {
        let node = unbracketed(node);
        if self.is_plain(node, &mut (MAX_PLAIN_SUBJECT + 1)) {
            return (Subject { node, variable: None }, None);
        }
        let name = subject_variable(self.line(node.span));
        (Subject { node, variable: Some(name) }, Some(assign(Pattern::Name(name), self.expr(node))))
    }

    /// Whether it only reads, and has no more nodes than are left.
    fn is_plain(&self, node: &php::Expr, nodes_left: &mut usize) -> bool {
        let Some(left) = nodes_left.checked_sub(1) else { return false };
        *nodes_left = left;
        let mut is_plain = |node| self.is_plain(node, nodes_left);
        match &node.kind {
            E::Variable(_) | E::Identifier(_) | E::MagicConst(_) | E::Int(_) | E::Float(_) | E::Bool(_) | E::Null => {
                true
            }
            E::String(_) => self.text(node.span).ends_with('\''),
            E::Name(name) => matches!(self.scope.class(self.text(name.span())), Expr::Global(_)),
            E::Parenthesized(inner) => is_plain(inner),
            E::PropertyAccess(it) => is_plain(it.object) && is_plain(it.property),
            E::StaticPropertyAccess(it) | E::ClassConstAccess(it) => is_plain(it.class) && is_plain(it.member),
            E::ArrayAccess(it) => is_plain(it.array) && it.index.is_none_or(is_plain),
            E::Binary(it) if it.op == BinaryOp::Concat => is_plain(it.left) && is_plain(it.right),
            _ => false,
        }
    }

    fn equals_any(&mut self, subject: &Subject, labels: &[&php::Expr]) -> Condition {
        let compare = |label: &&php::Expr| {
            let value = subject.variable.map_or_else(|| self.expr(subject.node), Expr::Name);
            binary(Operator::Equal, value, self.expr(label))
        };
        let test = fold(Operator::Or, labels.iter().map(compare).collect());
        Condition { test, text: case_text(self.text(subject.node.span), labels.iter().map(|it| self.text(it.span))) }
    }
}
