//! `switch`, as a chain of conditions.

use oxc_ast::ast::{self as js, Expression as E};
use oxc_span::GetSpan;

use super::TypeScript;
use crate::branches::{MAX_ARMS, MAX_PLAIN_SUBJECT, case_text, push_chain, subject_variable};
use crate::lowering::{Lower, assign, binary, exact, fold};
use crate::summary::*;

impl TypeScript<'_> {
    /// Labels that share a body share an arm.
    pub(super) fn switch(&mut self, switch: &js::SwitchStatement, out: &mut Vec<Stmt>) {
        let subject = switch.discriminant.without_parentheses();
        let variable = (!is_plain(subject, MAX_PLAIN_SUBJECT / 2)).then(|| subject_variable(self.line(subject.span())));
        out.extend(variable.map(|name| Stmt::Expr(assign(Pattern::Name(name), self.expr(subject)))));
        let outer = std::mem::replace(&mut self.state.in_switch, true);
        let (mut arms, mut otherwise) = (Vec::new(), Vec::new());
        for cases in switch.cases.split_inclusive(|case| !case.consequent.is_empty()) {
            let Some(last) = cases.last().filter(|last| !last.consequent.is_empty()) else { break };
            self.nested(arms.len().min(MAX_ARMS), |this| {
                let body = this.statements(&last.consequent);
                match cases.iter().map(|case| case.test.as_ref()).collect::<Option<Vec<_>>>() {
                    Some(labels) => arms.push((this.equals_any(subject, variable, &labels), body)),
                    None => otherwise.extend(body),
                }
            });
        }
        self.state.in_switch = outer;
        push_chain(arms, exact(otherwise), out);
    }

    fn equals_any(&mut self, subject: &E, variable: Option<Name>, labels: &[&E]) -> Condition {
        let compare = |label: &&E| {
            binary(Operator::Equal, variable.map_or_else(|| self.expr(subject), Expr::Name), self.expr(label))
        };
        let test = fold(Operator::Or, labels.iter().map(compare).collect());
        Condition { test, text: case_text(self.text(subject.span()), labels.iter().map(|it| self.text(it.span()))) }
    }
}

/// Whether it may be evaluated again for each label: a name or a literal, with at most so many members.
fn is_plain(subject: &E, members: usize) -> bool {
    if matches!(subject, E::Identifier(_) | E::ThisExpression(_)) || subject.is_literal() {
        return true;
    }
    subject.as_member_expression().filter(|_| members > 0).is_some_and(|member| match member {
        js::MemberExpression::ComputedMemberExpression(it) if !is_plain(&it.expression, members / 2) => false,
        _ => is_plain(member.object(), members - 1),
    })
}
