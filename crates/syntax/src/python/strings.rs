//! Strings: raw, formatted, and side by side.

use super::Python;
use crate::kind::{Kind as K, Role as F};
use crate::literal::{Escapes, Interpolation, decode};
use crate::lowering::{Lower, opaque};
use crate::summary::*;
use crate::tree::Node;

impl Python<'_> {
    pub(super) fn string(&mut self, node: Node) -> Expr {
        let mut string = Interpolation::default();
        match node.kind() {
            K::String => self.add_string(node, &mut string),
            _ => node.children().for_each(|part| self.add_string(part, &mut string)),
        }
        string.finish()
    }

    fn add_string(&mut self, node: Node, string: &mut Interpolation) {
        let (prefix, quoted) = node.text().split_at(node.text().find(['"', '\'']).unwrap_or(0));
        let quotes = if quoted.starts_with("\"\"\"") || quoted.starts_with("'''") { 3 } else { 1 };
        let escapes = if prefix.contains(['r', 'R']) { Escapes::Raw } else { Escapes::Python };
        let is_formatted = prefix.contains(['f', 'F', 't', 'T']);
        let add_text = |string: &mut Interpolation, range| match node.tree.text(range) {
            raw if is_formatted && raw.contains(['{', '}']) => {
                string.text(&decode(&raw.replace("{{", "{").replace("}}", "}"), escapes));
            }
            raw => string.text(&decode(raw, escapes)),
        };
        let mut at = node.start() + prefix.len() + quotes;
        for hole in node.all(K::Interpolation) {
            add_text(string, at..hole.start());
            let value = self.expr(hole.field(F::Expression));
            // `{a!r}`, `{a:>3}` and `{a=}` do not print the value as it is.
            let is_plain = hole.children_and_tokens().skip(1).all(|it| it.text() == "!s");
            string.hole(if is_plain { value } else { opaque([value, self.expr(hole.child(K::FormatSpecifier))]) });
            at = hole.end();
        }
        add_text(string, at..node.end().saturating_sub(quotes));
    }
}
