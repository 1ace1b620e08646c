//! The `match` statement.

use super::Python;
use super::types::dotted_path;
use crate::branches::{MAX_ARMS, Subject, push_chain};
use crate::kind::{Kind as K, Role as F};
use crate::lowering::{Lower, assign, binary, fold, signed};
use crate::summary::*;
use crate::tree::Node;

impl Python<'_> {
    pub(super) fn match_statement(&mut self, node: Node, out: &mut Vec<Stmt>) {
        let is_tuple = node.has_token(",");
        node.fields(F::Subject).skip(1).for_each(|other| self.effect(other, out));
        let (subject, binding) = Subject::new(self, node.field(F::Subject));
        out.extend(binding.map(Stmt::Expr));
        let (mut arms, mut otherwise) = (Vec::new(), Vec::new());
        for case in node.field(F::Body).all(K::CaseClause) {
            self.nested(arms.len().min(MAX_ARMS), |this| {
                let (pattern, is_tuple) = (case.first(), is_tuple || case.has_token(","));
                let takes_all = !case.has_token(",") && (pattern.text() == "_" || is_capture(pattern.first()));
                let mut body = Vec::new();
                for name in case.all(K::CasePattern).flat_map(captures) {
                    let value = if takes_all && !is_tuple { subject.value(this) } else { Expr::Unknown };
                    body.push(Stmt::Expr(assign(Pattern::Name(name), value)));
                }
                let test = if is_tuple { Expr::Unknown } else { this.test(&subject, pattern) };
                let guard = this.optional(case.field(F::Guard).first());
                this.statements(case.field(F::Consequence), &mut body);
                match guard {
                    None if takes_all => otherwise = body,
                    None => arms.push((subject.condition(test, &[pattern]), body)),
                    Some(guard) => arms.push((subject.condition(binary(Operator::And, test, guard), &[pattern]), body)),
                }
            });
        }
        push_chain(arms, otherwise, out);
    }

    fn test(&mut self, subject: &Subject, pattern: Node) -> Expr {
        let holder = pattern.child(K::UnionPattern).or(pattern);
        let tests = holder.children().map(|option| {
            let value = match option.kind() {
                K::DottedName if !is_capture(option) => dotted_path(option.text(), option.line()),
                K::Integer | K::Float if option.tree.text(0..option.start()).trim_end().ends_with('-') => {
                    signed("-", self.expr(option))
                }
                K::String | K::ConcatenatedString | K::Integer | K::Float | K::True | K::False | K::None => {
                    self.expr(option)
                }
                _ => return Expr::Unknown,
            };
            binary(Operator::Equal, subject.value(self), value)
        });
        fold(Operator::Or, tests.collect())
    }
}

fn is_capture(node: Node) -> bool {
    node.kind() == K::DottedName && !node.text().contains('.')
}

fn captures(pattern: Node) -> impl Iterator<Item = Name> {
    let bound = std::iter::once(pattern).chain(pattern.descendants()).filter_map(|node| match node.kind() {
        K::CasePattern | K::KeywordPattern => Some(node.last()).filter(|last| is_capture(*last)),
        K::AsPattern | K::SplatPattern => node.last().present(),
        _ => None,
    });
    bound.map(Node::name)
}
