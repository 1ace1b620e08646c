//! One pass of the lexer before the parser runs, which gives the parser a copy of the text that it reads well.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem;
use php_lexer::lexer::interpolation_end;
use php_lexer::{Lexer, TokenKind as T};

use super::cost::{Budget, Cost};
use crate::Refusal;
use crate::brackets::is_word;

/// As in the parser.
const MAX_NESTED_STRINGS: usize = 32;
/// The lexer calls itself after each control character in code.
const MAX_CONTROL_CHARACTERS: usize = 256;

pub(super) struct Scanned {
    /// The source, with `<?php ` for each short tag. All names, strings and lines come from here.
    pub text: String,
    /// What the parser reads, at the same offsets. It has no comments, as the parser would search all of them for each
    /// statement.
    pub code: String,
    /// The doc comments, each after the offset of the code that follows it.
    pub docs: Vec<(u32, Range<usize>)>,
}

pub(super) fn scan(source: &str, budget: &mut Budget) -> Result<Scanned, Refusal> {
    let is_control = |byte: u8| byte.is_ascii_control() && !matches!(byte, b'\t' | b'\n' | b'\r');
    let mut input = Cow::Borrowed(source);
    if source.bytes().filter(|byte| is_control(*byte)).count() > MAX_CONTROL_CHARACTERS {
        // This is as harmless in a string, and as wrong in code.
        input = source.replace(|it: char| u8::try_from(it).is_ok_and(is_control), ")").into();
    }
    let (code, cost) = (input.as_bytes().to_vec(), Cost::new(source.len(), budget));
    let mut scan = Scan { input: &input, code, docs: Vec::new(), doc: None, short_tags: Vec::new(), cost };
    let after_shebang = if source.starts_with("#!") { source.find('\n').unwrap_or(source.len()) } else { 0 };
    let mut html = Some(after_shebang);
    while let Some(start) = html.and_then(|at| scan.code_after(at)) {
        html = scan.tokens(start..source.len(), 0)?;
    }
    let Scan { code, docs, short_tags, cost, .. } = scan;
    cost.finish()?;
    if short_tags.is_empty() {
        let code = String::from_utf8(code).map_err(|_| Refusal::NoParser)?;
        return Ok(Scanned { text: source.to_owned(), code, docs });
    }
    let (mut text, mut copied) = (String::new(), 0);
    for (at, missing) in short_tags {
        text.extend([&source[copied..at], missing]);
        copied = at;
    }
    self::scan(&(text + &source[copied..]), budget)
}

struct Scan<'a> {
    input: &'a str,
    code: Vec<u8>,
    docs: Vec<(u32, Range<usize>)>,
    /// The doc comment that no code has followed yet.
    doc: Option<Range<usize>>,
    /// Where a tag lacks something, and what.
    short_tags: Vec<(usize, &'static str)>,
    cost: Cost<'a>,
}

impl Scan<'_> {
    /// Passes over HTML, and the tag that ends it.
    fn code_after(&mut self, html: usize) -> Option<usize> {
        let bytes = self.input.as_bytes();
        let is_before = |at: usize, word: &[u8]| bytes.get(at..at + 3).is_some_and(|it| it.eq_ignore_ascii_case(word));
        let at = memmem::find_iter(&bytes[html..], b"<?").map(|at| html + at + 2).find(|at| !is_before(*at, b"xml"))?;
        let (start, missing) = match bytes.get(at + 3).filter(|_| is_before(at, b"php")) {
            _ if bytes.get(at) == Some(&b'=') => return Some(at + 1),
            None if is_before(at, b"php") => return None,
            Some(b' ' | b'\t' | b'\n' | b'\r') => return Some(at + 3),
            Some(next) if !is_word(*next) => (at + 3, " "),
            _ => (at, "php "),
        };
        self.short_tags.push((start, missing));
        Some(start)
    }

    /// Reads code that stands inside this many strings. Gives the offset at which HTML follows.
    fn tokens(&mut self, range: Range<usize>, strings: usize) -> Result<Option<usize>, Refusal> {
        let mut lexer = Lexer::new_at(&self.input[..range.end], range.start);
        loop {
            let token = lexer.next_token();
            let place = token.span.start as usize..token.span.end as usize;
            let text = &self.input.as_bytes()[place.clone()];
            match token.kind {
                T::Eof => return Ok(None),
                // The parser has to see a comment that never ends.
                T::DocComment | T::BlockComment if !text[2..].ends_with(b"*/") => return Ok(None),
                kind if kind.is_comment() => {
                    self.code[place.clone()].fill(b' ');
                    if kind == T::DocComment && strings == 0 {
                        self.doc = Some(place);
                    }
                    continue;
                }
                T::CloseTag if strings == 0 => return self.cost.add(T::Semicolon, 1).map(|()| Some(place.end)),
                // What follows is data.
                T::HaltCompiler if strings == 0 && self.cost.is_between_statements() => {
                    self.code.truncate(place.start);
                    return Ok(None);
                }
                // The span of a class starts after these.
                T::Abstract | T::Final | T::Readonly => {}
                _ => self.docs.extend(self.doc.take().map(|doc| (token.span.start, doc))),
            }
            self.cost.add(token.kind, text.len())?;
            match token.kind {
                T::DoubleQuotedString | T::BacktickString | T::Heredoc => self.holes(place, strings + 1)?,
                // The lexer has searched the rest of the text for the end of a heredoc.
                T::ShiftLeft if self.input[place.end..].starts_with('<') => self.cost.spend(range.end - place.end)?,
                // The measure of the stack knows only keywords in lower case.
                T::And | T::Or | T::Xor | T::Instanceof => self.code[place].make_ascii_lowercase(),
                _ => {}
            }
        }
    }

    fn holes(&mut self, string: Range<usize>, strings: usize) -> Result<(), Refusal> {
        let (bytes, mut at) = (&self.input.as_bytes()[..string.end], string.start);
        let last_closer = memchr::memrchr(b']', &bytes[at..]).map_or(at, |it| at + it);
        while let Some(offset) = bytes.get(at..).and_then(|rest| memchr::memchr3(b'\\', b'{', b'$', rest)) {
            at += offset;
            at = match &bytes[at..] {
                [b'\\', ..] => at + 2,
                [b'{', b'$', ..] | [b'$', b'{', ..] if strings > MAX_NESTED_STRINGS => return Err(Refusal::TooDeep),
                [first @ b'{', b'$', ..] | [first @ b'$', b'{', ..] => {
                    let brace = at + usize::from(*first == b'$');
                    let end = interpolation_end(bytes, brace, true).unwrap_or(string.end);
                    self.cost.add(T::LeftBrace, 1)?;
                    self.tokens(brace + 1..end, strings)?;
                    end
                }
                [b'$', name @ ..] if at > last_closer => {
                    // After `$a[`, the parser searches the rest of the string for a closer.
                    let after = name.iter().find(|byte| !is_word(**byte) || **byte == b'$');
                    self.cost.spend(if after == Some(&b'[') { name.len() } else { 0 })?;
                    at + 1
                }
                _ => at + 1,
            };
        }
        Ok(())
    }
}
