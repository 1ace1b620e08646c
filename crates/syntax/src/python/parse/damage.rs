//! Where the syntax errors are. With a part of it lost, what remains of a value beside one would be wrong.

use ruff_python_ast::token::{Token, TokenKind as T};
use ruff_python_parser::{ParseError, ParseErrorType};
use ruff_text_size::{Ranged, TextRange, TextSize};

/// For each error, in order, the text from the token before it to the token after it.
pub(in crate::python) struct Damage(Vec<TextRange>);

impl Damage {
    pub(super) fn new<'e>(errors: impl Iterator<Item = &'e ParseError>, tokens: &[Token]) -> Self {
        let mut errors = errors.peekable();
        if errors.peek().is_none() {
            return Damage(Vec::new());
        }
        let code: Vec<_> = tokens.iter().filter(|token| !token.kind().is_trivia()).collect();
        let is_layout = |token: &Token| matches!(token.kind(), T::Newline | T::Indent | T::Dedent);
        let around = |error: &ParseError| {
            let (at, position) = (error.start(), code.partition_point(|token| token.end() <= error.start()));
            let before = code[..position].last().filter(|token| !is_layout(token));
            // What is wrong where a statement begins is mostly its place, and not its values.
            if before.is_none() && !matches!(error.error, ParseErrorType::Lexical(_)) {
                return None;
            }
            let after = code.get(position).filter(|token| !is_layout(token)).and(code.get(position + 1));
            Some(TextRange::new(before.map_or(at, |it| it.end().min(at)), after.map_or(at, |it| it.start().max(at))))
        };
        let mut ranges: Vec<_> = errors.filter_map(around).collect();
        ranges.sort_unstable_by_key(|range| (range.start(), range.end()));
        Damage(ranges)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether an error lies between two places, or next to one of them.
    pub fn is_between(&self, start: TextSize, end: TextSize) -> bool {
        self.0.get(self.0.partition_point(|range| range.end() < start)).is_some_and(|range| range.start() <= end)
    }

    /// Whether an error lies next to its first or its last token.
    pub fn is_beside(&self, node: impl Ranged) -> bool {
        !self.is_empty() && [node.start(), node.end()].into_iter().any(|at| self.is_between(at, at))
    }
}
