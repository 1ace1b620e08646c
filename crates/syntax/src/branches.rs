//! `switch`, `match` and `elif`, as chains of conditions.

use std::sync::Arc;

use crate::lowering::one_line;
use crate::summary::*;

/// Each arm nests inside the one before, so more than these start a new chain.
pub(crate) const MAX_ARMS: usize = 400;

/// A subject with more nodes is kept in a variable, rather than evaluated again for each label.
pub(crate) const MAX_PLAIN_SUBJECT: usize = 12;

pub(crate) type Arm = (Condition, Vec<Stmt>);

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

/// No source can spell this name.
pub(crate) fn subject_variable(line: Line) -> Name {
    Name::from(&format!("subject@{line}"))
}

pub(crate) fn case_text<'t>(subject: &'t str, labels: impl Iterator<Item = &'t str>) -> Arc<str> {
    one_line(labels.flat_map(|label| [" || ", subject, " == ", label]).skip(1))
}
