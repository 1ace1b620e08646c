//! Brackets, found without a parser.

use memchr::memmem;

use crate::Language;

const MAX_OPEN: usize = 5_000;

/// Whether too many brackets are ever open at once, counting those in strings too.
pub(crate) fn nest_too_deeply(source: &str) -> bool {
    let mut open = 0usize;
    source.len() > MAX_OPEN
        && memchr::memchr3_iter(b'(', b'[', b'{', source.as_bytes()).nth(MAX_OPEN).is_some()
        && source.bytes().any(|byte| {
            open += usize::from(matches!(byte, b'(' | b'[' | b'{'));
            open = open.saturating_sub(usize::from(matches!(byte, b')' | b']' | b'}')));
            open > MAX_OPEN
        })
}

struct Open {
    closer: u8,
    /// Of the line that opens it.
    indent: usize,
    /// In the repaired text.
    at: usize,
}

/// Closes each bracket that the indentation shows to be left open, which would otherwise swallow the rest of the
/// file. Gives the new text, with the same lines, and the offsets in it of those brackets.
pub(crate) fn close(language: Language, source: &str) -> Option<(String, Vec<usize>)> {
    let code = code_only(language, source);
    let mut repair = Repair { source: source.as_bytes(), text: Vec::new(), copied: 0, unclosed: Vec::new() };
    let mut stack: Vec<Open> = Vec::new();
    let (mut line_start, mut code_end) = (0, 0);
    for line in code.split_inclusive(|&byte| byte == b'\n') {
        let indent = line.len() - line.trim_ascii_start().len();
        for (column, &byte) in line.iter().enumerate().filter(|(_, byte)| !byte.is_ascii_whitespace()) {
            let is_closer = matches!(byte, b')' | b']' | b'}');
            let is_left_open = |open: &mut Open| match byte {
                _ if is_closer => {
                    open.closer != byte && open.indent >= indent || open.indent > indent && column == indent
                }
                b'{' | b'.' | b',' | b'?' | b':' | b'>' => false,
                _ => column == indent && open.indent >= indent && !line[column..].starts_with(b"case "),
            };
            while let Some(open) = stack.pop_if(is_left_open) {
                repair.insert(code_end, &open);
                let ends_statement = column == indent && open.closer != b'}' && (!is_closer || byte == b'}');
                if language == Language::Php && ends_statement && stack.last().is_none_or(|it| it.closer == b'}') {
                    repair.text.push(b';');
                }
            }
            let at = line_start + column;
            if let Some(closer) = closer_of(byte) {
                stack.push(Open { closer, indent, at: at + repair.text.len() - repair.copied });
            } else if is_closer {
                stack.pop_if(|open| open.closer == byte);
            }
            if byte != b';' || stack.last().is_none_or(|open| open.closer == b'}') {
                code_end = at + 1;
            }
        }
        line_start += line.len();
    }
    while let Some(open) = stack.pop() {
        repair.insert(code_end, &open);
    }
    repair.text.extend_from_slice(&source.as_bytes()[repair.copied..]);
    let text = String::from_utf8(repair.text).ok()?;
    (!repair.unclosed.is_empty()).then_some((text, repair.unclosed))
}

struct Repair<'s> {
    source: &'s [u8],
    text: Vec<u8>,
    copied: usize,
    unclosed: Vec<usize>,
}

impl Repair<'_> {
    fn insert(&mut self, at: usize, open: &Open) {
        self.text.extend_from_slice(&self.source[self.copied..at]);
        self.copied = at;
        self.text.push(open.closer);
        self.unclosed.push(open.at);
    }
}

pub(crate) fn closer_of(byte: u8) -> Option<u8> {
    match byte {
        b'(' => Some(b')'),
        b'[' => Some(b']'),
        b'{' => Some(b'}'),
        _ => None,
    }
}

/// The source with spaces for its comments and quotation marks for its strings. It is a guess, which regular
/// expressions and markup can mislead, so whatever is built on it must be checked by parsing.
pub(crate) fn code_only(language: Language, source: &str) -> Vec<u8> {
    let (source, mut code) = (source.as_bytes(), source.as_bytes().to_vec());
    let mut at = 0;
    while at < source.len() {
        let rest = &source[at..];
        let through =
            |end: &[u8], from: usize| memmem::find(&rest[from..], end).map_or(rest.len(), |it| from + it + end.len());
        let line = || memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        let (length, filler) = match (language, rest) {
            (_, [b'\\', ..]) => {
                at += 2;
                continue;
            }
            (Language::Php, [b'#', b'[', ..]) => (1, b'#'),
            (Language::Php | Language::Python, [b'#', ..]) => (line(), b' '),
            (Language::Php | Language::TypeScript, [b'/', b'/', ..]) => (line(), b' '),
            (Language::Php | Language::TypeScript, [b'/', b'*', ..]) => (through(b"*/", 2), b' '),
            (Language::Php, [b'<', b'<', b'<', tail @ ..]) => {
                let label = tail.split(|byte| !is_word(*byte)).take(4).find(|word| !word.is_empty());
                (label.map_or(3, |label| through(label, line())), b'"')
            }
            (Language::Python, [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..]) => (through(&rest[..3], 3), b'"'),
            (_, [quote @ (b'"' | b'\'' | b'`'), ..]) => {
                (quoted(rest, language == Language::Php || *quote == b'`'), b'"')
            }
            _ => {
                at += 1;
                continue;
            }
        };
        code[at..at + length].fill(filler);
        at += length;
    }
    code
}

/// The length of the string that starts here, or 1 if it has no end.
pub(crate) fn quoted(text: &[u8], spans_lines: bool) -> usize {
    let mut at = 1;
    while let Some(byte) = text.get(at) {
        match byte {
            b'\\' => at += 1,
            b'\n' if !spans_lines => break,
            _ if Some(byte) == text.first() => return at + 1,
            _ => {}
        }
        at += 1;
    }
    1
}

pub(crate) fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}
