//! Finds the strings, regular expressions and comments of a text. What it cannot close counts as a literal.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    /// Also Prisma and protobuf.
    Script,
    Php,
    /// Also GraphQL.
    Python,
    Sql,
}

#[derive(Clone, Debug)]
pub(super) struct Literal {
    /// Without its quotes or comment marks. A string that holds code has one literal for each piece.
    pub span: Range<usize>,
    pub is_comment: bool,
}

impl Syntax {
    /// Nothing for a file of settings or data.
    pub fn of(path: &str) -> Option<Self> {
        Some(match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "ts" | "tsx" | "mts" | "cts" | "js" | "jsx" | "mjs" | "cjs" | "vue" | "svelte" | "prisma" | "proto"
            | "go" | "java" => Self::Script,
            "php" => Self::Php,
            "py" | "graphql" | "gql" => Self::Python,
            "sql" => Self::Sql,
            _ => return None,
        })
    }
}

/// In order.
pub(super) fn literals(text: &str, syntax: Syntax) -> Vec<Literal> {
    let mut lexer = Lexer { text: text.as_bytes(), syntax, at: 0, found: Vec::new(), open: Vec::new() };
    while lexer.at < text.len() {
        lexer.step();
    }
    lexer.found
}

#[derive(Clone, Copy)]
struct Quote {
    mark: &'static [u8],
    /// What starts code inside the string.
    hole: Option<&'static [u8]>,
    spans_lines: bool,
}

struct Lexer<'a> {
    text: &'a [u8],
    syntax: Syntax,
    at: usize,
    found: Vec<Literal>,
    /// The strings whose code is being read, each with the braces that this code has opened.
    open: Vec<(Quote, usize)>,
}

impl Lexer<'_> {
    fn step(&mut self) {
        let rest = &self.text[self.at..];
        let line_comment: &[&[u8]] = match self.syntax {
            Syntax::Script => &[b"//"],
            Syntax::Php if rest.starts_with(b"#[") => &[],
            Syntax::Php => &[b"//", b"#"],
            Syntax::Python if !self.open.is_empty() => &[],
            Syntax::Python => &[b"#"],
            Syntax::Sql => &[b"--", b"#"],
        };
        if let Some(mark) = line_comment.iter().find(|mark| rest.starts_with(mark)) {
            self.until(mark.len(), b"\n", true);
        } else if self.syntax != Syntax::Python && rest.starts_with(b"/*") {
            self.until(2, b"*/", true);
        } else if self.syntax == Syntax::Sql && rest.starts_with(b"$$") {
            self.until(2, b"$$", false);
        } else if self.syntax == Syntax::Php && rest.starts_with(b"<<<") {
            self.heredoc();
        } else if let Some(quote) = self.quote() {
            self.at += quote.mark.len();
            self.string(quote);
        } else if self.syntax == Syntax::Script && rest[0] == b'/' && self.expects_value() {
            self.at += 1;
            self.string(Quote { mark: b"/", hole: None, spans_lines: false });
        } else {
            self.at += 1;
            match (rest[0], self.open.last_mut()) {
                (b'{', Some((_, braces))) => *braces += 1,
                (b'}', Some(&mut (quote, 0))) => {
                    self.open.pop();
                    self.string(quote);
                }
                (b'}', Some((_, braces))) => *braces -= 1,
                _ => {}
            }
        }
    }

    fn quote(&self) -> Option<Quote> {
        let (before, rest) = self.text.split_at(self.at);
        let marks: &[&'static [u8]] =
            if self.syntax == Syntax::Python { &[b"\"\"\"", b"'''", b"\"", b"'"] } else { &[b"\"", b"'", b"`"] };
        let mark = *marks.iter().find(|mark| rest.starts_with(mark))?;
        let prefix = before.iter().rev().take(3).take_while(|it| it.is_ascii_alphabetic());
        let is_formatted = prefix.clone().count() < 3 && prefix.clone().any(|it| it.eq_ignore_ascii_case(&b'f'));
        let hole: Option<&'static [u8]> = match self.syntax {
            Syntax::Script if mark == b"`" => Some(b"${"),
            Syntax::Php if mark == b"\"" => Some(b"{$"),
            Syntax::Python if is_formatted => Some(b"{"),
            _ => None,
        };
        let spans_lines = matches!(self.syntax, Syntax::Php | Syntax::Sql) || mark.len() == 3 || mark == b"`";
        Some(Quote { mark, hole, spans_lines })
    }

    /// Reads on to the end of the string, or to the code in it.
    fn string(&mut self, quote: Quote) {
        let (start, mut is_in_class) = (self.at, false);
        while let Some(rest) = self.text.get(self.at..).filter(|rest| !rest.is_empty()) {
            let hole = quote.hole.filter(|hole| rest.starts_with(hole));
            if rest[0] == b'\\' || hole.is_some() && rest.starts_with(b"{{") {
                self.at += 2;
            } else if let Some(hole) = hole {
                self.open.push((quote, 0));
                return self.close(start, hole.len(), false);
            } else if rest.starts_with(quote.mark) && !is_in_class {
                return self.close(start, quote.mark.len(), false);
            } else if rest[0] == b'\n' && !quote.spans_lines {
                break;
            } else {
                is_in_class = quote.mark == b"/" && (rest[0] == b'[' || is_in_class && rest[0] != b']');
                self.at += 1;
            }
        }
        self.close(start, 0, false);
    }

    fn heredoc(&mut self) {
        let text = self.text;
        let mut lines = text[self.at + 3..].split_inclusive(|it| *it == b'\n');
        let head = lines.next().unwrap_or_default();
        let label: Vec<u8> = head.iter().copied().filter(|it| it.is_ascii_alphanumeric() || *it == b'_').collect();
        let start = self.at + 3 + head.len();
        self.at =
            start + lines.take_while(|it| !it.trim_ascii_start().starts_with(&label)).map(<[u8]>::len).sum::<usize>();
        self.close(start, 0, false);
    }

    fn until(&mut self, opening: usize, end: &[u8], is_comment: bool) {
        let start = self.at + opening;
        let length = self.text[start..].windows(end.len()).position(|it| it == end);
        self.at = length.map_or(self.text.len(), |length| start + length);
        self.close(start, end.len(), is_comment);
    }

    fn close(&mut self, start: usize, closing: usize, is_comment: bool) {
        self.found.push(Literal { span: start..self.at.min(self.text.len()), is_comment });
        self.at += closing;
    }

    /// Then a slash starts a regular expression, and does not divide.
    fn expects_value(&self) -> bool {
        let before = self.text[..self.at].trim_ascii_end();
        before.last().is_none_or(|it| b"(,=:[!&|?;{".contains(it))
            || before.ends_with(b"=>")
            || before.ends_with(b"return")
    }
}
