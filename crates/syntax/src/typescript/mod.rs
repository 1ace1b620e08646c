//! The front end for TypeScript and JavaScript. It lowers oxc's tree.

mod classes;
mod expressions;
mod functions;
mod jsx;
mod modules;
mod patterns;
mod statements;
mod switch;
mod types;

use oxc_ast::ast as js;
use oxc_span::Span;

use crate::lines::Lines;
use crate::lowering::{Lower, State};
use crate::script::BLANK;
use crate::{Language, Line, Name, Refusal, Summary, intern};

/// `broken` are the lines that had to be edited before the text would parse.
pub(crate) fn lower(program: &js::Program, broken: Vec<Line>) -> Result<Summary, Refusal> {
    let source = program.source_text;
    let state = State::new(source.len() / 4 + 1);
    let mut lowering =
        TypeScript { state, source, lines: Lines::new(source), is_repaired: !broken.is_empty(), yields: false };
    let body = lowering.statements(&program.body);
    lowering.state.finish(Language::TypeScript, body, broken)
}

struct TypeScript<'s> {
    state: State,
    source: &'s str,
    lines: Lines,
    is_repaired: bool,
    /// Whether the function being lowered has a `yield` so far.
    yields: bool,
}

impl Lower for TypeScript<'_> {
    fn state(&mut self) -> &mut State {
        &mut self.state
    }
}

impl<'s> TypeScript<'s> {
    /// The line on which it starts.
    fn line(&self, span: Span) -> Line {
        self.lines.at(span.start)
    }

    fn text(&self, span: Span) -> &'s str {
        self.source.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    fn name(&self, span: Span) -> Name {
        intern(self.text(span))
    }

    /// Whether nothing but white space and commas stands between it and an edit before it, and one after it.
    fn edits_beside(&self, span: Span) -> (bool, bool) {
        let is_gap = |it: &char| it.is_whitespace() || *it == ',';
        let (before, after) = (&self.source[..span.start as usize], &self.source[span.end as usize..]);
        (
            before.chars().rev().take_while(is_gap).any(|it| it == BLANK),
            after.chars().take_while(is_gap).any(|it| it == BLANK),
        )
    }
}
