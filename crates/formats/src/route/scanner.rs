//! Reads a pattern from left to right.

/// Brackets that nest deeper than this are taken as text, which bounds the readers' recursion.
const MAX_NESTING: usize = 32;

pub(super) struct Scanner<'a> {
    pub rest: &'a str,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text }
    }

    pub fn take(&mut self) -> Option<char> {
        let first = self.rest.chars().next()?;
        self.rest = &self.rest[first.len_utf8()..];
        Some(first)
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(|char| !wanted(char)).unwrap_or(self.rest.len()));
        taken
    }

    pub fn name(&mut self) -> &'a str {
        self.take_while(|char| char.is_alphanumeric() || char == '_')
    }

    /// What stands between the bracket that opens here and its partner.
    pub fn enclosed(&mut self, open: char, close: char) -> Option<&'a str> {
        let inside = self.rest.strip_prefix(open)?;
        let mut ahead = Self::new(inside);
        let mut depth = 1;
        while (1..=MAX_NESTING).contains(&depth) {
            match ahead.take()? {
                '\\' => drop(ahead.take()),
                '[' if open == '(' => drop(ahead.class()),
                char if char == open => depth += 1,
                char if char == close => depth -= 1,
                _ => {}
            }
        }
        (depth == 0).then(|| {
            self.rest = ahead.rest;
            &inside[..inside.len() - ahead.rest.len() - 1]
        })
    }

    /// The members of a regular expression's class whose `[` has been taken.
    pub fn class(&mut self) -> String {
        let mut members = String::new();
        while let Some(char) = self.take().filter(|char| *char != ']') {
            match (char == '\\').then(|| self.take()).flatten() {
                Some(escaped) if !escaped.is_alphanumeric() => members.push(escaped),
                escaped => members.extend([char].into_iter().chain(escaped)),
            }
        }
        members
    }
}
