//! What the parser takes much stack or quadratic time for is measured before it is parsed.

use ruff_python_ast::token::TokenKind as T;
use ruff_python_parser::Mode;

/// Far above what can be lowered, because a chain of operators is deep in the tree and flat in the summary.
const MAX_DEPTH: usize = 50_000;
/// Bytes copied, or lines read again. That many take a few seconds.
const MAX_REPEATED_WORK: usize = 400_000_000;

/// Each operator and keyword counts as a level, until a comma or the end of a statement.
pub(super) fn is_too_deep(text: &str) -> bool {
    if text.len() <= MAX_DEPTH {
        return false;
    }
    let mut lexer = ruff_python_parser::lexer::lex(text, Mode::Module);
    let (mut depth, mut list_depth, mut open) = (0, 0, Vec::new());
    while depth <= MAX_DEPTH {
        match lexer.next_token() {
            T::EndOfFile => return false,
            T::Name | T::String | T::Int | T::Float | T::Comment | T::NonLogicalNewline | T::Unknown => {}
            T::Newline | T::Semi => (depth, list_depth) = (0, 0),
            T::Comma => depth = list_depth,
            T::Lambda | T::Yield => (depth, list_depth) = (depth + 1, depth + 1),
            T::Lpar | T::Lsqb | T::Lbrace => {
                depth += 1;
                open.push((depth, std::mem::replace(&mut list_depth, depth)));
            }
            T::Rpar | T::Rsqb | T::Rbrace => (depth, list_depth) = open.pop().unwrap_or((depth, list_depth)),
            _ => depth += 1,
        }
    }
    true
}

/// After an error, the parser reads the blank lines and comments before it again for each open bracket. And it copies the
/// text of `{a=}` for each f-string around it. An error also moves the ends of strings, so neither count trusts a lexer.
pub(super) fn repeats_too_much(text: &str) -> bool {
    if text.len().saturating_mul(text.len()) <= MAX_REPEATED_WORK {
        return false;
    }
    let brackets = memchr::memchr3_iter(b'(', b'[', b'{', text.as_bytes()).count();
    brackets.saturating_mul(longest_gap(text)) > MAX_REPEATED_WORK
        || doubtful_strings(text.as_bytes()).nth(MAX_REPEATED_WORK / text.len()).is_some()
}

/// The most lines without code in a row. A long one counts for several.
fn longest_gap(text: &str) -> usize {
    let (mut longest, mut gap, mut start) = (0, 0, 0);
    for end in memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]) {
        let code = text[start..end].trim_ascii_start();
        let skipped = if code.starts_with(['#', '\\']) { end - start } else { end - start - code.len() };
        gap += 1 + skipped / 16;
        longest = longest.max(gap);
        if skipped < end - start {
            gap = 0;
        }
        start = end + 1;
    }
    longest
}

/// The quotation marks that may begin an f-string which holds others.
fn doubtful_strings(text: &[u8]) -> impl Iterator<Item = usize> {
    let mut read = 0;
    memchr::memchr2_iter(b'"', b'\'', text).filter(|at| has_format_prefix(&text[..*at])).filter(move |at| {
        let length = if *at < read { None } else { plain_length(&text[*at..]) };
        read = length.map_or(read, |length| at + length);
        length.is_none()
    })
}

fn has_format_prefix(before: &[u8]) -> bool {
    let length = before.iter().rev().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
    let word = &before[before.len() - length..];
    // A number needs no space after it, and `1.j` is one.
    let may_follow_number = matches!(
        before[(before.len() - length).saturating_sub(1)..],
        [b'0'..=b'9', ..] | [_, b'0'..=b'9', ..] | [b'.', b'j' | b'J' | b'e' | b'E', ..]
    );
    (length <= 2 || may_follow_number) && word.iter().rev().take(2).any(|letter| b"fFtT".contains(letter))
}

/// The length of the f-string that starts here, if it ends there or sooner whatever errors it has.
fn plain_length(text: &[u8]) -> Option<usize> {
    let closer = &text[..if text.starts_with(&[text[0]; 3]) { 3 } else { 1 }];
    let (mut at, mut depth) = (closer.len(), 0);
    loop {
        let rest = text.get(at..)?;
        at += match (depth, rest) {
            (0, _) if rest.starts_with(closer) => return Some(at + closer.len()),
            (0, [b'\n', ..]) if closer.len() == 1 => return Some(at),
            (_, [b'\\', b'N', ..]) | (1.., [b'\\' | b'#', ..]) | (1, [b')' | b']', ..]) => return None,
            (0, [b'\\', b'\r', b'\n', ..]) => 3,
            (0, [b'{', b'{', ..] | [b'\\', b'\\' | b'"' | b'\'' | b'\n', ..]) => 2,
            (0, [b'{', ..]) | (1.., [b'(' | b'[' | b'{', ..]) => {
                depth += 1;
                1
            }
            (1.., [b')' | b']' | b'}', ..]) => {
                depth -= 1;
                1
            }
            // A string that holds no sign reads the same if it is taken for code.
            (1.., [quote @ (b'"' | b'\''), inner @ ..]) => {
                let end = inner.iter().position(|byte| b"\"'()[]{}\\#\r\n".contains(byte))?;
                (inner[end] == *quote).then_some(end + 2)?
            }
            _ => 1,
        };
    }
}
