//! The pieces of a job's summary.

use super::text::{escape, page};

/// For each list. GitHub drops a summary of more than 1 MiB.
const MAX_ROWS: usize = 100;
const MAX_CHARS: usize = 300;

pub fn bounded<T>(items: &[T], line: impl Fn(&T) -> String) -> String {
    let mut lines: Vec<_> = items.iter().take(MAX_ROWS).map(line).collect();
    if items.len() > MAX_ROWS {
        lines.extend([
            String::new(),
            format!("{} more are left out; the other formats list them.", items.len() - MAX_ROWS),
        ]);
    }
    page(lines)
}

/// Keeps a name from becoming markup, a link or a table's border.
pub fn literal(text: &str) -> String {
    let mut literal = String::new();
    for (position, character) in escape(text).chars().enumerate() {
        if position == MAX_CHARS {
            literal.push('…');
            break;
        }
        literal.extend("\\`*_[]<>|&~$#!@".contains(character).then_some('\\'));
        literal.push(character);
    }
    literal
}
