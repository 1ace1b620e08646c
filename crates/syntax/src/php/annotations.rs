//! Doctrine's annotations in doc comments, as the calls that attributes would be.

use std::ops::Range;

use super::Php;
use super::expressions::array_of;
use super::names::Scope;
use crate::literal;
use crate::lowering::{entry, member};
use crate::summary::*;

const MAX_DEPTH: usize = 32;

impl Php<'_> {
    pub(super) fn annotations(&mut self, doc: Range<usize>) -> Vec<Expr> {
        let mut reader = Reader { end: doc.end, rest: self.slice(doc), php: self };
        let mut found = Vec::new();
        while let Some((before, rest)) = reader.rest.split_once('@') {
            reader.rest = rest;
            if before.ends_with([' ', '\t', '\n', '*']) {
                found.extend(reader.annotation(0));
            }
        }
        found
    }
}

struct Reader<'a, 's> {
    php: &'a mut Php<'s>,
    /// The offset in the file at which `rest` ends.
    end: usize,
    rest: &'a str,
}

impl<'a> Reader<'a, '_> {
    /// Reads from just after the `@`.
    fn annotation(&mut self, depth: usize) -> Option<Expr> {
        let (line, name) = (self.line(), self.word());
        // `@method` is a plain tag even where a class `Method` is imported.
        let is_imported =
            name.starts_with(char::is_uppercase) && self.php.scope.imported(GlobalKind::Class, name).is_some();
        // The annotation of a plugin needs no import. It starts with the plugin's id, and gets no namespace.
        let first = self.rest.strip_prefix('(').map(|it| it.trim_start_matches([' ', '\t', '\r', '\n', '*']));
        let is_plugin = !is_imported && first.is_some_and(|it| it.starts_with("id =") || it.starts_with("id="));
        if depth == 0 && !is_imported && !is_plugin && !name.contains('\\') {
            return None;
        }
        let mut arguments = Vec::new();
        if self.eat('(') {
            for (key, value) in self.elements(')', depth)? {
                arguments.push(match key {
                    Some(Expr::Text(name)) => Argument::Named(Name::from(&name), value),
                    _ => Argument::Positional(value),
                });
            }
        }
        let is_global = depth == 0 && is_plugin && !name.contains('\\');
        let class = if is_global { Scope::default().class(name) } else { self.php.scope.class(name) };
        Some(Expr::Call(self.php.state.call(CallKind::New, class, arguments, line)))
    }

    fn elements(&mut self, closer: char, depth: usize) -> Option<Vec<(Option<Expr>, Expr)>> {
        let mut elements = Vec::new();
        while !self.eat(closer) {
            let value = self.value(depth + 1)?;
            let is_key = self.eat('=') || self.eat(':');
            elements.push(if is_key { (Some(value), self.value(depth + 1)?) } else { (None, value) });
            self.eat(',');
        }
        Some(elements)
    }

    fn value(&mut self, depth: usize) -> Option<Expr> {
        if depth > MAX_DEPTH {
            None
        } else if self.eat('"') {
            self.string()
        } else if self.eat('@') {
            self.annotation(depth)
        } else if self.eat('{') {
            let entries = self.elements('}', depth)?.into_iter().map(|(key, value)| match key {
                Some(key) => entry(key, value),
                None => Entry::Positional(value),
            });
            Some(array_of(entries.collect()))
        } else {
            self.bare_value()
        }
    }

    /// A quotation mark is escaped by another.
    fn string(&mut self) -> Option<Expr> {
        let mut text = String::new();
        loop {
            let (piece, rest) = self.rest.split_once('"')?;
            text.push_str(piece);
            self.rest = rest.strip_prefix('"').unwrap_or(rest);
            if self.rest.len() == rest.len() {
                return Some(Expr::Text(text.into()));
            }
            text.push('"');
        }
    }

    /// A number, a constant, or the name of a key.
    fn bare_value(&mut self) -> Option<Expr> {
        self.rest = self.after_space();
        let (line, word) = (self.line(), self.word());
        Some(if word.is_empty() {
            return None;
        } else if word.starts_with(|it: char| it.is_ascii_digit() || it == '-') {
            literal::number(word, Language::Php)
        } else if let Some(rest) = self.rest.strip_prefix("::") {
            self.rest = rest;
            match (self.php.scope.class(word), self.word()) {
                (class, "class") => class,
                (class, name) => member(class, name.into(), line),
            }
        } else if self.after_space().starts_with(['=', ':']) {
            Expr::Text(word.into())
        } else {
            self.php.constant(word)
        })
    }

    fn word(&mut self) -> &'a str {
        let end = self.rest.find(|it: char| !it.is_alphanumeric() && !matches!(it, '_' | '\\' | '-' | '.'));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        word
    }

    fn eat(&mut self, token: char) -> bool {
        self.after_space().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn after_space(&self) -> &'a str {
        self.rest.trim_start_matches(|it: char| it.is_whitespace() || it == '*')
    }

    fn line(&self) -> Line {
        self.php.lines.at((self.end - self.rest.len()) as u32)
    }
}
