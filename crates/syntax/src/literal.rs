//! The values of numbers and strings.

use std::borrow::Cow;

use crate::{Expr, Language};

pub(crate) fn number(text: &str, language: Language) -> Expr {
    let digits = if text.contains('_') { Cow::Owned(text.replace('_', "")) } else { Cow::Borrowed(text) };
    let digits = digits.trim_end_matches('n');
    let integer = |from: usize, radix| u128::from_str_radix(&digits[from..], radix).ok().map(|it| it as f64);
    let value = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => integer(2, 16),
        [b'0', b'o' | b'O', ..] => integer(2, 8),
        [b'0', b'b' | b'B', ..] => integer(2, 2),
        [b'0', b'0'..=b'9', ..] if language != Language::Python => integer(1, 8).or_else(|| digits.parse().ok()),
        _ => digits.parse().ok(),
    };
    value.map_or(Expr::Unknown, Expr::Number)
}

/// What a backslash means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Escapes {
    Raw,
    Java,
    JavaScript,
    Python,
    PhpSingle,
    PhpDouble,
    PhpHeredoc,
}

/// The text between a string's first and last characters.
pub(crate) fn unquoted(text: &str) -> &str {
    text.get(1..text.len().saturating_sub(1)).unwrap_or_default()
}

pub(crate) fn decode(raw: &str, escapes: Escapes) -> Cow<'_, str> {
    if memchr::memchr2(b'\\', b'\r', raw.as_bytes()).is_none() {
        return Cow::Borrowed(raw);
    }
    let raw = raw.replace("\r\n", "\n");
    let (mut text, mut rest) = (String::with_capacity(raw.len()), raw.as_str());
    while let Some((plain, escaped)) = rest.split_once('\\') {
        text.push_str(plain);
        let (letter, length) = escape(escaped, escapes).unwrap_or((Some('\\'), 0));
        text.extend(letter);
        rest = escaped.get(length..).unwrap_or_default();
    }
    text.push_str(rest);
    Cow::Owned(text)
}

/// What the text after a backslash stands for, and how many bytes of it. `None` if the backslash is itself.
fn escape(text: &str, escapes: Escapes) -> Option<(Option<char>, usize)> {
    use Escapes::*;
    let first = text.chars().next()?;
    let letter = match (first, escapes) {
        (_, Raw) => return None,
        ('s', Java) => ' ',
        (_, Java) => return escape(text, JavaScript),
        ('\\', _) | ('\'', PhpSingle | Python) | ('"', PhpDouble | Python) | ('$', PhpDouble | PhpHeredoc) => first,
        (_, PhpSingle) => return None,
        ('\n', JavaScript | Python) => return Some((None, 1)),
        ('n', _) => '\n',
        ('r', _) => '\r',
        ('t', _) => '\t',
        ('v', _) => '\x0b',
        ('f', _) => '\x0c',
        ('b', JavaScript | Python) => '\x08',
        ('a', Python) => '\x07',
        ('e', PhpDouble | PhpHeredoc) => '\x1b',
        ('0'..='7', _) => return code_point(text, 0, 3, 8),
        ('x', _) => return code_point(text, 1, 2, 16),
        ('u', _) if text.starts_with("u{") => return code_point(text, 2, 8, 16).map(|(it, length)| (it, length + 1)),
        ('u', JavaScript | Python) => return surrogate_pair(text).or_else(|| code_point(text, 1, 4, 16)),
        ('U', Python) => return code_point(text, 1, 8, 16),
        (_, JavaScript) => first,
        _ => return None,
    };
    Some((Some(letter), first.len_utf8()))
}

fn code_point(text: &str, from: usize, most: usize, radix: u32) -> Option<(Option<char>, usize)> {
    let end = from + text.get(from..)?.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
    let code = u32::from_str_radix(&text[from..end], radix).ok()?;
    Some((Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)), end))
}

fn surrogate_pair(text: &str) -> Option<(Option<char>, usize)> {
    let high = u16::from_str_radix(text.get(1..5)?, 16).ok().filter(|unit| (0xd800..0xdc00).contains(unit))?;
    let low = u16::from_str_radix(text.get(5..11)?.strip_prefix("\\u")?, 16).ok()?;
    Some((Some(char::decode_utf16([high, low]).next()?.ok()?), 11))
}

/// Builds a string from texts and values, joining texts that meet.
#[derive(Default)]
pub(crate) struct Interpolation {
    parts: Vec<Expr>,
    pending: String,
}

impl Interpolation {
    pub fn text(&mut self, text: &str) {
        self.pending.push_str(text);
    }

    pub fn value(&mut self, value: Expr) {
        match value {
            Expr::Text(text) => self.text(&text),
            Expr::Concat(parts) => parts.into_iter().for_each(|part| self.value(part)),
            _ => self.hole(value),
        }
    }

    /// Adds a value that stays apart even if it is a text, as a tagged template's does.
    pub fn hole(&mut self, value: Expr) {
        self.flush();
        self.parts.push(value);
    }

    pub fn finish(mut self) -> Expr {
        if self.parts.is_empty() {
            return Expr::Text(self.pending.into());
        }
        self.flush();
        Expr::Concat(self.parts.into())
    }

    fn flush(&mut self) {
        if !self.pending.is_empty() {
            self.parts.push(Expr::Text(self.pending.as_str().into()));
            self.pending.clear();
        }
    }
}
