//! The targets of assignments.

use php_ast::{self as php, ExprKind as E};

use super::Php;
use crate::lowering::{Lower, key_name, place};
use crate::summary::*;

impl Php<'_> {
    pub(super) fn pattern(&mut self, node: &php::Expr) -> Pattern {
        self.nested(1, |this| match &node.kind {
            E::ArrayAccess(access) if access.index.is_none() => Pattern::Append(this.boxed(access.array)),
            E::Array(elements) => this.destructuring(elements),
            _ => place(this.expr(node)),
        })
        .unwrap_or(Pattern::Ignore)
    }

    fn destructuring(&mut self, elements: &[php::ArrayElement]) -> Pattern {
        let (mut items, mut entries) = (Vec::new(), Vec::new());
        for element in elements {
            match &element.key {
                Some(key) => {
                    let key = key_name(&self.expr(key)).unwrap_or_else(|| self.text(key.span).into());
                    entries.push((key, self.pattern(element.value())));
                }
                None => items.push(self.pattern(element.value())),
            }
        }
        if entries.is_empty() { Pattern::List { items, rest: None } } else { Pattern::Object { entries, rest: None } }
    }
}
