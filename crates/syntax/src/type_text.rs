//! Types that are written inside text: PHP's doc comments and Python's quoted annotations.

use crate::lowering::{index, list, union};
use crate::{Expr, Line};

const MAX_DEPTH: usize = 16;

/// Reads the type at the start of a text, and gives what follows it. `name` lowers each possibly qualified name.
pub(crate) fn parse<'t>(text: &'t str, line: Line, name: &dyn Fn(&str) -> Expr) -> Option<(Expr, &'t str)> {
    let mut reader = Reader { rest: text, line, name };
    Some((reader.alternatives(0)?, reader.rest))
}

struct Reader<'t, 'n> {
    rest: &'t str,
    line: Line,
    name: &'n dyn Fn(&str) -> Expr,
}

impl Reader<'_, '_> {
    fn alternatives(&mut self, depth: usize) -> Option<Expr> {
        let mut types = vec![self.single(depth)?];
        while self.eat_after_space('|') || !self.rest.starts_with("&$") && self.eat("&") {
            types.push(self.single(depth)?);
        }
        Some(union(types))
    }

    fn single(&mut self, mut depth: usize) -> Option<Expr> {
        self.eat_after_space('?');
        self.rest = self.rest.trim_start();
        let mut found = if depth > MAX_DEPTH {
            return None;
        } else if self.eat("(") {
            let inner = self.alternatives(depth + 1)?;
            self.eat_after_space(')').then_some(inner)?
        } else if self.rest.starts_with(['"', '\'']) {
            let (text, rest) = self.rest[1..].split_once(['"', '\''])?;
            self.rest = rest;
            Expr::Text(text.into())
        } else {
            self.applied(depth)?
        };
        while depth <= MAX_DEPTH && self.eat("[]") {
            found = list([found]);
            depth += 1;
        }
        Some(found)
    }

    fn applied(&mut self, depth: usize) -> Option<Expr> {
        let after = self.rest.strip_prefix("$this").unwrap_or_else(|| {
            self.rest.trim_start_matches(|it: char| it.is_alphanumeric() || matches!(it, '_' | '\\' | '.' | '-'))
        });
        let word = &self.rest[..self.rest.len() - after.len()];
        self.rest = after;
        if word.is_empty() {
            return None;
        }
        let base = (self.name)(word);
        if self.rest.starts_with('{') {
            self.skip_shape()?;
        } else if !self.rest.starts_with("[]") && (self.eat("<") || self.eat("[")) {
            let mut arguments = vec![self.alternatives(depth + 1)?];
            while self.eat_after_space(',') {
                arguments.push(self.alternatives(depth + 1)?);
            }
            let is_closed = self.eat_after_space('>') || self.eat_after_space(']');
            return is_closed.then(|| index(base, list(arguments), self.line));
        }
        Some(base)
    }

    /// The keys of `array{a: int}`.
    fn skip_shape(&mut self) -> Option<()> {
        let mut open = 0;
        let end = self.rest.bytes().position(|byte| {
            open += i32::from(byte == b'{') - i32::from(byte == b'}');
            open == 0
        })?;
        self.rest = &self.rest[end + 1..];
        Some(())
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn eat_after_space(&mut self, token: char) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }
}
