//! Quoted strings, heredocs and nowdocs.

use std::borrow::Cow;
use std::ops::Range;

use super::Php;
use crate::kind::{Kind as K, Role as F};
use crate::literal::{Escapes, Interpolation, decode, unquoted};
use crate::lowering::{Lower, index};
use crate::summary::*;
use crate::tree::Node;

impl Php<'_> {
    pub(super) fn string(&mut self, node: Node) -> Expr {
        let quoted = node.text().trim_start_matches(['b', 'B']);
        let (content, indent, escapes) = match node.kind() {
            K::String => return Expr::Text(decode(unquoted(quoted), Escapes::PhpSingle).into()),
            K::EncapsedString => (node.end() - quoted.len() + 1..node.end().saturating_sub(1), "", Escapes::PhpDouble),
            kind => {
                let (content, indent) = document_body(node);
                (content, indent, if kind == K::Nowdoc { Escapes::Raw } else { Escapes::PhpHeredoc })
            }
        };
        let (mut string, mut at) = (Interpolation::default(), content.start);
        let text = |string: &mut Interpolation, range: Range<usize>| {
            let raw = node.tree.text(range.clone());
            let raw = if range.start == content.start { raw.strip_prefix(indent).unwrap_or(raw) } else { raw };
            let raw =
                if indent.is_empty() { Cow::Borrowed(raw) } else { raw.replace(&["\n", indent].concat(), "\n").into() };
            string.text(&decode(&raw, escapes));
        };
        let holder = if node.kind() == K::EncapsedString { node } else { node.field(F::Value) };
        for hole in holder.children().filter(|it| !matches!(it.kind(), K::StringContent | K::EscapeSequence | K::Other))
        {
            let is_braced = node.tree.text(at..hole.start()).ends_with('{');
            text(&mut string, at..hole.start() - usize::from(is_braced));
            string.value(if is_braced { self.expr(hole) } else { self.simple_hole(hole) });
            let after = node.tree.text(hole.end()..content.end);
            at = hole.end() + if is_braced { after.find('}').map_or(0, |it| it + 1) } else { 0 };
        }
        text(&mut string, at..content.end);
        string.finish()
    }

    /// In `"$a[b]"` and `"${b}"`, `b` is no constant.
    fn simple_hole(&mut self, node: Node) -> Expr {
        let word = node.last();
        match (node.kind(), word.kind()) {
            (K::SubscriptExpression, K::Name) => {
                index(self.expr(node.first()), Expr::Text(word.text().into()), node.line())
            }
            (K::DynamicVariableName, K::Name) => Expr::Name(word.name()),
            _ => self.expr(node),
        }
    }
}

/// The lines between a heredoc's labels, and the indentation of the closing one.
fn document_body(node: Node<'_>) -> (Range<usize>, &str) {
    let text = node.text();
    let (first, last) = (text.find('\n').unwrap_or(0), text.rfind('\n').unwrap_or(0));
    let closing = text.get(last + 1..).unwrap_or_default();
    let end = text[..last].trim_end_matches('\r').len();
    (node.start() + first + 1..node.start() + end, &closing[..closing.len() - closing.trim_start().len()])
}
