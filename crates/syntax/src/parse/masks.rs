//! Valid code that the grammars get wrong, overwritten with code of the same length that they get right.

use std::borrow::Cow;

use memchr::memmem;

use super::Syntax;
use crate::Language;
use crate::brackets::{closer_of, code_only, is_word};

/// How far to look for the other end of a construct, so that no input takes quadratic time.
const REACH: usize = 2_000;

/// Masks what is misread without an error. It runs on every file.
pub(super) fn misread(syntax: Syntax, text: &str) -> Cow<'_, [u8]> {
    let source = text.as_bytes();
    let mut mask = Cow::Borrowed(source);
    match syntax {
        // `type(x).a = 1` would be a type alias.
        Syntax::Python => {
            if has_long_comment(text) {
                blank_comment_lines(text, mask.to_mut());
            }
            for at in memmem::find_iter(source, b"type(") {
                let before = source[..at].iter().rfind(|byte| !matches!(byte, b' ' | b'\t'));
                if matches!(before, None | Some(b'\n' | b';' | b':')) {
                    mask.to_mut()[at] = b'_';
                }
            }
        }
        Syntax::Php => {}
    }
    mask
}

/// After each comment line, the Python scanner reads all those that follow to find the next indentation.
fn has_long_comment(source: &str) -> bool {
    const LINES: usize = 64;
    let mut run = 0;
    memchr::memchr_iter(b'#', source.as_bytes()).nth(LINES).is_some()
        && source.lines().map(str::trim_start).filter(|line| !line.is_empty()).any(|line| {
            run = if line.starts_with('#') { run + 1 } else { 0 };
            run > LINES
        })
}

fn blank_comment_lines(source: &str, mask: &mut [u8]) {
    let (code, mut start) = (code_only(Language::Python, source), 0);
    for line in code.split(|byte| *byte == b'\n') {
        if line.iter().all(u8::is_ascii_whitespace) {
            mask[start..start + line.len()].copy_from_slice(line);
        }
        start += line.len() + 1;
    }
}

/// Adds to a mask what is rejected with an error. It runs only on files that have one.
pub(super) fn rejected(syntax: Syntax, source: &str, mask: &[u8]) -> Vec<u8> {
    let mut mask = mask.to_vec();
    match syntax {
        Syntax::Php => php(&code_only(Language::Php, source), &mut mask),
        Syntax::Python => python(&code_only(Language::Python, source), &mut mask),
    }
    mask
}

fn php(code: &[u8], mask: &mut [u8]) {
    // In a string, the property of `$a->class` is taken for the keyword.
    for at in 2..mask.len() {
        if mask[..at].ends_with(b"->") && mask[at].is_ascii_alphabetic() {
            mask[at] = b'_';
        }
    }
    // A group of imports may end in a comma.
    for end in memchr::memchr_iter(b'}', code) {
        let before = code[..end].trim_ascii_end();
        if before.ends_with(b",") {
            mask[before.len() - 1] = b' ';
        }
    }
    for Word { at, text, before, after } in words(code) {
        if text.eq_ignore_ascii_case(b"void") && before.ends_with(b"(") && after.trim_ascii_start().starts_with(b")") {
            mask[before.len() - 1..=code.len() - after.trim_ascii_start().len()].fill(b' ');
        }
        // `final` means nothing to a summary, wherever it is a modifier.
        if text.eq_ignore_ascii_case(b"final") && !matches!(before.last(), Some(b'>' | b':' | b'\\')) {
            let next = after.trim_ascii_start();
            if starts_word(next) || next.starts_with(b"?") || next.starts_with(b"\\") {
                mask[at..at + text.len()].fill(b' ');
            }
        }
    }
}

fn python(code: &[u8], mask: &mut [u8]) {
    for Word { at, text, before, after } in words(code) {
        // The keyword moves to the left, to keep the indentation.
        for keyword in [&b"import "[..], b"from "] {
            if text == b"lazy" && after.strip_prefix(b" ").is_some_and(|rest| rest.starts_with(keyword)) {
                mask[at..at + "lazy ".len() + keyword.len()].fill(b' ');
                mask[at..at + keyword.len()].copy_from_slice(keyword);
            }
        }
        // Type parameters, which may have defaults.
        let last_word = before.rsplit(|byte| !is_word(*byte)).next().unwrap_or_default();
        if after.starts_with(b"[")
            && matches!(last_word, b"def" | b"class" | b"type")
            && !code[before.len()..at].contains(&b'\n')
        {
            let start = at + text.len();
            mask[start..start + group_length(after).unwrap_or(0)].fill(b' ');
        }
    }
    // Inside brackets, a line that follows a dot or an operator may be indented less than its block.
    let (mut open, mut previous) = (0usize, 0);
    for (at, &byte) in code.iter().enumerate().filter(|(_, byte)| !byte.is_ascii_whitespace()) {
        if open > 0 && b".+-*/%|&=".contains(&code[previous]) && code[previous..at].contains(&b'\n') {
            mask[previous + 1..at].fill(b' ');
        }
        open += usize::from(closer_of(byte).is_some());
        open = open.saturating_sub(usize::from(matches!(byte, b')' | b']' | b'}')));
        previous = at;
    }
}

struct Word<'s> {
    at: usize,
    text: &'s [u8],
    /// Without the white space at its end.
    before: &'s [u8],
    after: &'s [u8],
}

fn words(source: &[u8]) -> impl Iterator<Item = Word<'_>> {
    let mut end = 0;
    source.chunk_by(|a, b| is_word(*a) == is_word(*b)).filter_map(move |text| {
        let at = end;
        end += text.len();
        starts_word(text).then(|| Word { at, text, before: source[..at].trim_ascii_end(), after: &source[end..] })
    })
}

fn starts_word(text: &[u8]) -> bool {
    text.first().is_some_and(|&byte| is_word(byte))
}

/// The length of the bracketed group that the text starts with.
fn group_length(text: &[u8]) -> Option<usize> {
    let opener = *text.first()?;
    let closer = closer_of(opener)?;
    let mut open = 0;
    let end = text.iter().take(REACH).position(|&byte| {
        open += i32::from(byte == opener) - i32::from(byte == closer);
        open == 0
    })?;
    Some(end + 1)
}
