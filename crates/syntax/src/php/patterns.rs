//! The targets of assignments.

use super::Php;
use crate::kind::Kind as K;
use crate::lowering::{Lower, key_name, place};
use crate::summary::*;
use crate::tree::Node;

impl Php<'_> {
    pub(super) fn pattern(&mut self, node: Node) -> Pattern {
        self.nested(1, |this| match node.kind() {
            K::SubscriptExpression if node.nth(1).present().is_none() => Pattern::Append(this.boxed(node.first())),
            K::ListLiteral | K::ArrayCreationExpression => this.destructuring(node),
            _ => place(this.expr(node)),
        })
        .unwrap_or(Pattern::Ignore)
    }

    fn destructuring(&mut self, node: Node) -> Pattern {
        let mut parts = Vec::new();
        for child in node.children_and_tokens() {
            match child.kind() {
                K::ArrayElementInitializer => parts.extend(child.children_and_tokens()),
                K::Token if !matches!(child.text(), "," | "=>") => {}
                _ => parts.push(child),
            }
        }
        let (mut items, mut entries) = (Vec::new(), Vec::new());
        for element in parts.split_inclusive(|part| part.text() == ",") {
            match *element {
                [key, arrow, target, ..] if arrow.text() == "=>" => {
                    let key = key_name(&self.expr(key)).unwrap_or_else(|| key.name());
                    entries.push((key, self.pattern(target)));
                }
                [target, ..] if target.kind() != K::Token => items.push(self.pattern(target)),
                _ => items.push(Pattern::Ignore),
            }
        }
        if entries.is_empty() { Pattern::List { items, rest: None } } else { Pattern::Object { entries, rest: None } }
    }
}
