//! Strings: raw, formatted, and side by side.

use ruff_python_ast::{self as py, ConversionFlag, Expr as E, InterpolatedStringElement};
use ruff_text_size::Ranged;

use super::Python;
use crate::literal::{Escapes, Interpolation, decode};
use crate::lowering::{Lower, opaque};
use crate::summary::*;

impl Python<'_> {
    pub(super) fn string(&mut self, node: &E) -> Expr {
        let mut string = Interpolation::default();
        match node {
            E::StringLiteral(it) => it.value.iter().for_each(|part| self.add_string(part, &[], &mut string)),
            E::BytesLiteral(it) => it.value.iter().for_each(|part| self.add_string(part, &[], &mut string)),
            E::TString(it) => it.value.iter().for_each(|part| self.add_string(part, &part.elements, &mut string)),
            E::FString(it) => it.value.iter().for_each(|part| match part {
                py::FStringPart::Literal(part) => self.add_string(part, &[], &mut string),
                py::FStringPart::FString(part) => self.add_string(part, &part.elements, &mut string),
            }),
            _ => return Expr::Unknown,
        }
        let is_damaged = self.damage.is_between(node.start(), node.end());
        if is_damaged { opaque([string.finish()]) } else { string.finish() }
    }

    fn add_string(&mut self, node: impl Ranged, elements: &[InterpolatedStringElement], string: &mut Interpolation) {
        let (source, text) = (self.source, self.text(node.range()));
        let (prefix, quoted) = text.split_at(text.find(['"', '\'']).unwrap_or(0));
        let quotes = if quoted.starts_with("\"\"\"") || quoted.starts_with("'''") { 3 } else { 1 };
        let escapes = if prefix.contains(['r', 'R']) { Escapes::Raw } else { Escapes::Python };
        let is_formatted = prefix.contains(['f', 'F', 't', 'T']);
        let add_text = |string: &mut Interpolation, start, end| match source.get(start..end).unwrap_or_default() {
            raw if is_formatted && raw.contains(['{', '}']) => {
                string.text(&decode(&raw.replace("{{", "{").replace("}}", "}"), escapes));
            }
            raw => string.text(&decode(raw, escapes)),
        };
        let mut at = node.start().to_usize() + prefix.len() + quotes;
        for hole in elements.iter().filter_map(InterpolatedStringElement::as_interpolation) {
            add_text(string, at, hole.start().to_usize());
            string.hole(self.hole(hole));
            at = hole.end().to_usize();
        }
        add_text(string, at, node.end().to_usize().saturating_sub(quotes));
    }

    /// `{a!r}`, `{a:>3}` and `{a=}` do not print the value as it is.
    fn hole(&mut self, hole: &py::InterpolatedElement) -> Expr {
        let value = self.expr(&hole.expression);
        let is_plain = matches!(hole.conversion, ConversionFlag::None | ConversionFlag::Str);
        if is_plain && hole.format_spec.is_none() && hole.debug_text.is_none() {
            return value;
        }
        let inner = hole.format_spec.iter().flat_map(|format| format.elements.interpolations());
        opaque([value].into_iter().chain(inner.filter_map(|inner| self.nested(1, |this| this.hole(inner)))))
    }
}
