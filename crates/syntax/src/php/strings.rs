//! Quoted strings, heredocs and nowdocs. Their text is decoded from the source, as in the other languages.

use std::borrow::Cow;
use std::ops::Range;

use php_ast::{self as php, ExprKind as E, Span};

use super::Php;
use crate::literal::{Escapes, Interpolation, decode, unquoted};
use crate::lowering::index;
use crate::summary::*;

impl Php<'_> {
    pub(super) fn string(&mut self, span: Span, parts: &[php::StringPart]) -> Expr {
        let quoted = self.text(span).trim_start_matches(['b', 'B']);
        let end = span.end as usize;
        let (content, indent, escapes) = match quoted.as_bytes() {
            [b'\'', ..] => return Expr::Text(decode(unquoted(quoted), Escapes::PhpSingle).into()),
            [b'"', ..] => (end - quoted.len() + 1..end - 1, "", Escapes::PhpDouble),
            _ => {
                let (content, indent) = document_body(quoted, end - quoted.len());
                let is_nowdoc = quoted.trim_start_matches(['<', ' ', '\t']).starts_with('\'');
                (content, indent, if is_nowdoc { Escapes::Raw } else { Escapes::PhpHeredoc })
            }
        };
        let (mut string, mut at) = (Interpolation::default(), content.start);
        let text = |string: &mut Interpolation, raw: &str, at: usize| {
            let raw = if at == content.start { raw.strip_prefix(indent).unwrap_or(raw) } else { raw };
            let raw =
                if indent.is_empty() { Cow::Borrowed(raw) } else { raw.replace(&["\n", indent].concat(), "\n").into() };
            string.text(&decode(&raw, escapes));
        };
        for hole in holes(parts) {
            let (before, end) = (self.slice(at..hole.span.start as usize), hole.span.end as usize);
            let is_unescaped = |rest: &&str| (rest.len() - rest.trim_end_matches('\\').len()).is_multiple_of(2);
            let braced = before.strip_suffix('{').filter(is_unescaped);
            text(&mut string, braced.unwrap_or(before), at);
            string.value(if braced.is_some() { self.expr(hole) } else { self.simple_hole(hole) });
            let closer = braced.and_then(|_| self.file.code.get(end..content.end)?.find('}'));
            at = end + closer.map_or(0, |it| it + 1);
        }
        text(&mut string, self.slice(at..content.end), at);
        string.finish()
    }

    /// In `"$a[b]"`, `b` is a string without quotation marks.
    fn simple_hole(&mut self, node: &php::Expr) -> Expr {
        match node.kind {
            E::ArrayAccess(php::ArrayAccessExpr { array, index: Some(key), .. })
                if matches!(key.kind, E::String(_)) && !self.text(node.span).starts_with("${") =>
            {
                index(self.expr(array), Expr::Text(self.text(key.span).into()), self.line(node.span))
            }
            _ => self.expr(node),
        }
    }
}

pub(super) fn holes<'n>(parts: &'n [php::StringPart<'n, 'n>]) -> impl Iterator<Item = &'n php::Expr<'n, 'n>> {
    parts.iter().filter_map(|part| if let php::StringPart::Expr(hole) = part { Some(hole) } else { None })
}

/// The lines between a heredoc's labels, and the indentation of the closing one.
fn document_body(text: &str, start: usize) -> (Range<usize>, &str) {
    let (first, last) = (text.find('\n').unwrap_or(0), text.rfind('\n').unwrap_or(0));
    let closing = text.get(last + 1..).unwrap_or_default();
    let end = text[..last].trim_end_matches('\r').len();
    (start + first + 1..start + end, &closing[..closing.len() - closing.trim_start().len()])
}
