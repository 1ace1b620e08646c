//! Tokens of any SQL dialect and any driver's placeholders. It never fails.

use std::borrow::Cow;

use super::HOLE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A keyword or a bare name. A placeholder is the word [`HOLE`].
    Word,
    /// A name in any kind of quotes.
    Quoted,
    /// A string, also in dollar quotes.
    Text,
    Number,
    Symbol,
    /// The end of a statement.
    Delimiter,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    /// Without its quotes.
    pub text: Cow<'a, str>,
    pub line: u32,
}

impl Token<'_> {
    /// Whether it is this keyword or symbol.
    pub fn is(&self, word: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Symbol) && self.text.eq_ignore_ascii_case(word)
    }

    /// `words` are separated by spaces.
    pub fn is_any(&self, words: &str) -> bool {
        let (text, words) = (self.text.as_bytes(), words.as_bytes());
        let Some(first) = text.first().filter(|_| matches!(self.kind, Kind::Word | Kind::Symbol)) else { return false };
        let stands_at = |at: usize| {
            (at == 0 || words[at - 1] == b' ')
                && words.get(at + text.len()).is_none_or(|it| *it == b' ')
                && words.get(at..at + text.len()).is_some_and(|it| it.eq_ignore_ascii_case(text))
        };
        memchr::memchr2_iter(first.to_ascii_uppercase(), first.to_ascii_lowercase(), words).any(stands_at)
    }

    pub fn is_name(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Quoted)
    }
}

/// Keywords and symbols that many tokens are compared with, as a hash table that the compiler builds.
pub(super) struct Words([u128; Words::SLOTS]);

impl Words {
    const SLOTS: usize = 128;

    /// The words of each list are separated by spaces.
    pub const fn new(lists: &[&str]) -> Self {
        let (mut words, mut list) = (Self([0; Self::SLOTS]), 0);
        while list < lists.len() {
            let (bytes, mut start, mut at) = (lists[list].as_bytes(), 0, 0);
            while at <= bytes.len() {
                if at == bytes.len() || bytes[at] == b' ' {
                    let word = packed(bytes.split_at(at).0.split_at(start).1).expect("a keyword is short");
                    words.0[words.slot_of(word)] = word;
                    start = at + 1;
                }
                at += 1;
            }
            list += 1;
        }
        words
    }

    pub fn has(&self, token: &Token) -> bool {
        matches!(token.kind, Kind::Word | Kind::Symbol)
            && packed(token.text.as_bytes()).is_some_and(|word| self.0[self.slot_of(word)] != 0)
    }

    /// Where the word is, or would be put.
    const fn slot_of(&self, word: u128) -> usize {
        let mut slot = ((word as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize % Self::SLOTS;
        while self.0[slot] != 0 && self.0[slot] != word {
            slot = (slot + 1) % Self::SLOTS;
        }
        slot
    }
}

/// The letters of a short word in upper case.
const fn packed(word: &[u8]) -> Option<u128> {
    let (mut letters, mut at) = ([0; 16], 0);
    if word.len() > letters.len() {
        return None;
    }
    while at < word.len() {
        letters[at] = word[at].to_ascii_uppercase();
        at += 1;
    }
    Some(u128::from_le_bytes(letters))
}

pub(super) struct Lexer<'a> {
    rest: &'a str,
    line: u32,
    at_line_start: bool,
    /// The last token is a value that touches the next one, as in `tags[1]`.
    after_value: bool,
    delimiter: &'a str,
    /// A backtick has been seen, so a backslash escapes and `#` starts a comment.
    is_mysql: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, line: u32) -> Self {
        Self { rest: text, line, at_line_start: true, after_value: false, delimiter: ";", is_mysql: false }
    }

    /// Takes the rest of the line as what ends statements from here on.
    pub fn read_delimiter(&mut self) {
        self.delimiter = self.take(self.line_length()).split_whitespace().next().unwrap_or(";");
    }

    pub fn has_own_delimiter(&self) -> bool {
        self.delimiter != ";"
    }

    /// Skips the rows after `COPY … FROM stdin`.
    pub fn skip_copy_data(&mut self) {
        self.take(self.rest.find("\n\\.").map_or(self.rest.len(), |end| end + 3));
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at_checked(length).unwrap_or((self.rest, ""));
        self.line = self.line.saturating_add(taken.bytes().filter(|byte| *byte == b'\n').count() as u32);
        self.rest = rest;
        taken
    }

    fn line_length(&self) -> usize {
        self.rest.find('\n').unwrap_or(self.rest.len())
    }

    fn skip_trivia(&mut self) {
        loop {
            let length = match self.rest.as_bytes() {
                [b'\n', ..] => {
                    self.at_line_start = true;
                    1
                }
                [space, ..] if space.is_ascii_whitespace() => 1,
                [b'-', b'-', ..] => self.line_length(),
                [b'/', b'*', ..] => self.rest[2..].find("*/").map_or(self.rest.len(), |end| end + 4),
                // A command of the psql client.
                [b'\\', ..] if self.at_line_start => self.line_length(),
                [b'#', next, ..] if self.is_mysql || (self.at_line_start && b" #\n\r\t".contains(next)) => {
                    self.line_length()
                }
                _ => return,
            };
            self.after_value = false;
            self.take(length);
        }
    }

    fn token(&mut self) -> Option<(Kind, Cow<'a, str>)> {
        let is_go = || {
            self.rest.get(..2).is_some_and(|go| go.eq_ignore_ascii_case("GO"))
                && self.rest[2..self.line_length()].trim().is_empty()
        };
        if self.rest.bytes().next() == self.delimiter.bytes().next() && self.rest.starts_with(self.delimiter) {
            return Some((Kind::Delimiter, self.take(self.delimiter.len()).into()));
        } else if self.at_line_start && is_go() {
            return Some((Kind::Delimiter, self.take(2).into()));
        }
        if let Some(tag) = dollar_tag(self.rest) {
            self.take(tag.len());
            let body = self.take(self.rest.find(tag).unwrap_or(self.rest.len()));
            self.take(tag.len());
            return Some((Kind::Text, body.into()));
        }
        Some(match self.rest.as_bytes() {
            [] => return None,
            [b'\'', ..] => (Kind::Text, self.quoted(b'\'', self.is_mysql)),
            [prefix @ (b'E' | b'e' | b'N' | b'n'), b'\'', ..] => {
                self.take(1);
                (Kind::Text, self.quoted(b'\'', self.is_mysql || prefix.eq_ignore_ascii_case(&b'e')))
            }
            [quote @ (b'"' | b'`'), ..] => {
                self.is_mysql |= *quote == b'`';
                (Kind::Quoted, with_holes(self.quoted(*quote, self.is_mysql)))
            }
            [b'[', ..] if !self.after_value && is_bracketed_name(self.rest) => (Kind::Quoted, self.quoted(b']', false)),
            [b':', b':', ..] | [b'@', b'@' | b'>', ..] | [b'%', b'%', ..] => (Kind::Symbol, self.take(2).into()),
            [first, ..] if is_word_byte(*first) || placeholder(self.rest).is_some() => self.word(),
            [b'#', next, ..] if next.is_ascii_alphabetic() => {
                self.take(1);
                (Kind::Quoted, format!("#{}", self.word().1).into())
            }
            _ => {
                let is_operator = |byte: &u8| b"<>=!|&~".contains(byte);
                let arrow = usize::from(self.rest.starts_with("->") || self.rest.starts_with("#>"));
                let length = arrow + self.rest.bytes().skip(arrow).take_while(is_operator).count();
                (Kind::Symbol, self.take(length.max(1)).into())
            }
        })
    }

    /// A word takes in the placeholders that format it, as in `events_%s`.
    fn word(&mut self) -> (Kind, Cow<'a, str>) {
        let mut word = Cow::Borrowed("");
        loop {
            let is_part = |(at, byte): &(usize, u8)| {
                (is_word_byte(*byte) || (*byte == b'$' && *at > 0 && !self.rest[*at..].starts_with("${")))
                    && !(self.delimiter.as_bytes().first() == Some(byte)
                        && self.rest.as_bytes()[*at..].starts_with(self.delimiter.as_bytes()))
            };
            let part = self.take(self.rest.bytes().enumerate().take_while(is_part).count());
            word += part;
            let is_glued = word.is_empty() || self.rest.starts_with(['%', '{', '$']);
            let Some(length) = placeholder(self.rest).filter(|_| is_glued) else { break };
            self.take(length);
            word += HOLE;
        }
        (if word.bytes().all(|byte| byte.is_ascii_digit()) { Kind::Number } else { Kind::Word }, word)
    }

    fn quoted(&mut self, close: u8, backslash_escapes: bool) -> Cow<'a, str> {
        self.take(1);
        let (bytes, mut at, mut has_doubled) = (self.rest.as_bytes(), 0, false);
        loop {
            at += match bytes.get(at..).unwrap_or_default() {
                [] => break,
                // In standard SQL `'\'` is a whole string. What follows it tells which is meant.
                [b'\\', quote, after @ ..] if *quote == close && !backslash_escapes => {
                    if after.first().is_none_or(|next| b" \n\r\t,);|:".contains(next)) { 1 } else { 2 }
                }
                [b'\\', ..] => 2,
                [first, second, ..] if *first == close && *second == close => {
                    has_doubled = true;
                    2
                }
                [first, ..] if *first == close => break,
                _ => 1,
            };
        }
        let text = self.take(at);
        self.take(1);
        if !has_doubled {
            return text.into();
        }
        let close = char::from(close).to_string();
        text.replace(&close.repeat(2), &close).into()
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.skip_trivia();
        let line = self.line;
        let (kind, text) = self.token()?;
        self.at_line_start = false;
        self.after_value = matches!(kind, Kind::Word | Kind::Quoted) || text == ")" || text == "]";
        Some(Token { kind, text, line })
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn word_length(text: &str) -> usize {
    text.bytes().take_while(|byte| is_word_byte(*byte)).count()
}

/// The length of the placeholder that the text starts with.
fn placeholder(text: &str) -> Option<usize> {
    let through = |end: &[u8]| Some(text.as_bytes().windows(end.len()).take(200).position(|it| it == end)? + end.len());
    match text.as_bytes() {
        [b'?', b'?', ..] => Some(2),
        [b'?', ..] => Some(1 + text[1..].bytes().take_while(u8::is_ascii_digit).count()),
        [b'$' | b':' | b'@', next, ..] if is_word_byte(*next) => Some(1 + word_length(&text[1..])),
        [b'%', b's' | b'd' | b'I' | b'L', ..] => Some(2),
        [b'%', b'(', ..] => through(b")s"),
        [b'{', b'{', ..] => through(b"}}"),
        [b'{', ..] | [b'$' | b'#', b'{', ..] => through(b"}"),
        _ => None,
    }
}

/// A quoted name may still be formatted, as in `"events_%s"`.
fn with_holes(name: Cow<str>) -> Cow<str> {
    let hole = name.match_indices(['%', '{', '$']).find_map(|(at, _)| {
        Some((at, placeholder(&name[at..]).filter(|_| !name[at..].starts_with('$') || name[at..].starts_with("${"))?))
    });
    hole.map_or(name.clone(), |(at, length)| format!("{}{HOLE}{}", &name[..at], &name[at + length..]).into())
}

fn dollar_tag(text: &str) -> Option<&str> {
    let name = text.strip_prefix('$').filter(|name| !name.starts_with(|first: char| first.is_ascii_digit()))?;
    text.get(..word_length(name) + 2).filter(|tag| tag.ends_with('$'))
}

fn is_bracketed_name(text: &str) -> bool {
    let length = text.bytes().skip(1).take_while(|byte| is_word_byte(*byte) || b" -".contains(byte)).count();
    length > 0 && text.as_bytes().get(length + 1) == Some(&b']')
}
