//! Indentation that the parser cannot compare: Python 2's mix of tabs and spaces, and a line that matches no block.
//! After either, it would leave the rest of the file in the wrong block.

use ruff_python_ast::token::{Token, TokenKind as T};
use ruff_text_size::Ranged;

use crate::Line;
use crate::lines::Lines;

const TAB_COLUMNS: usize = 8;

/// The text with one space for each level, and the lines that had to be moved to the nearest one.
pub(super) fn align(source: &str, tokens: &[Token]) -> (String, Vec<Line>) {
    let (mut text, mut moved, lines) = (String::with_capacity(source.len()), Vec::new(), Lines::new(source));
    let (mut levels, mut copied, mut is_first) = (vec![0], 0, true);
    for token in tokens {
        is_first |= token.kind() == T::Newline;
        let start = token.start().to_usize();
        if !is_first || token.kind().is_trivia() || start < copied || source[token.range()].trim().is_empty() {
            continue;
        }
        is_first = false;
        let before = source[copied..start].trim_end_matches([' ', '\t', '\x0c']);
        let column = source[copied + before.len()..start].bytes().fold(0, |column, byte| match byte {
            b' ' => column + 1,
            b'\t' => usize::next_multiple_of(column + 1, TAB_COLUMNS),
            _ => 0,
        });
        if levels.last().is_some_and(|innermost| column > *innermost) {
            levels.push(column);
        }
        while matches!(levels[..], [.., outer, inner] if 2 * column <= outer + inner) {
            levels.pop();
        }
        if levels.last() != Some(&column) {
            moved.push(lines.at(token.start().to_u32()));
        }
        text.push_str(before);
        text.extend(std::iter::repeat_n(' ', levels.len() - 1));
        copied = start;
    }
    text.push_str(&source[copied..]);
    (text, moved)
}
