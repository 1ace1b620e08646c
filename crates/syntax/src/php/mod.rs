//! The front end for PHP. It lowers the tree of php-rs-parser.
//!
//! `scan` prepares a text for the parser, `parse` runs it, and `repair` edits a text that has a syntax error.

mod annotations;
mod calls;
mod classes;
mod cost;
mod expressions;
mod functions;
mod names;
mod parse;
mod patterns;
mod repair;
mod scan;
mod statements;
mod strings;
mod switch;
mod types;

use std::ops::Range;

use php_ast::{self as php, Span};

use self::cost::Budget;
use self::parse::Faults;
use self::scan::Scanned;
use crate::lines::Lines;
use crate::lowering::{Lower, State};
use crate::{Language, Line, Name, Refusal, Summary};

pub(crate) fn summarize(source: &str) -> Result<Summary, Refusal> {
    let mut budget = Budget::default();
    let file = scan::scan(source, &mut budget)?;
    let first = parse::parse(&file, |program, faults| match faults.first() {
        None => Ok(lower(&file, program, faults, Vec::new())),
        Some(fault) => Err(fault),
    })?;
    first.unwrap_or_else(|fault| {
        let (file, edited) = repair::repair(file, fault, &mut budget);
        parse::parse(&file, |program, faults| lower(&file, program, faults, edited))?
    })
}

/// `broken` are the lines that were edited.
fn lower(file: &Scanned, program: &php::Program, faults: Faults, mut broken: Vec<Line>) -> Result<Summary, Refusal> {
    let (state, lines) = (State::new(file.text.len() / 4 + 1), Lines::new(&file.text));
    let gaps = faults.gaps(&file.code, !broken.is_empty());
    broken.extend(faults.places().map(|at| lines.at(at as u32)));
    broken.sort_unstable();
    broken.dedup();
    let mut lowering = Php { state, file, lines, gaps, scope: names::Scope::default(), frame: Frame::default() };
    let body = lowering.block(&program.stmts);
    lowering.state.finish(Language::Php, body, broken)
}

struct Php<'s> {
    state: State,
    file: &'s Scanned,
    lines: Lines,
    /// The space between two tokens, wherever it holds an error or an edit.
    gaps: Vec<Range<usize>>,
    scope: names::Scope,
    frame: Frame,
}

/// What the body of the function being lowered has shown so far.
#[derive(Default)]
struct Frame {
    yields: bool,
    outer_names: Vec<Name>,
}

impl Lower for Php<'_> {
    fn state(&mut self) -> &mut State {
        &mut self.state
    }
}

impl<'s> Php<'s> {
    /// The line on which it starts.
    fn line(&self, span: Span) -> Line {
        self.lines.at(span.start)
    }

    fn text(&self, span: Span) -> &'s str {
        self.slice(span.start as usize..span.end as usize)
    }

    fn slice(&self, range: Range<usize>) -> &'s str {
        self.file.text.get(range).unwrap_or_default()
    }

    /// The code up to the last token before an offset.
    fn code_before(&self, at: u32) -> &'s [u8] {
        self.file.code.as_bytes().get(..at as usize).unwrap_or_default().trim_ascii_end()
    }

    /// The last doc comment that stands before a declaration, or inside it before its name.
    fn doc(&self, start: u32, name: Span) -> Option<Range<usize>> {
        let docs = &self.file.docs;
        let (next, doc) = docs.get(docs.partition_point(|(next, _)| *next <= name.start).checked_sub(1)?)?;
        (*next >= start).then(|| doc.clone())
    }

    fn doc_text(&self, start: u32, name: Span) -> &'s str {
        self.doc(start, name).map_or("", |doc| self.slice(doc))
    }

    /// Whether there is a syntax error in it or beside it.
    fn is_damaged(&self, span: Span) -> bool {
        self.gaps.iter().any(|gap| gap.start <= span.end as usize && gap.end >= span.start as usize)
    }

    /// Whether there is one between the items of a list, or at its end.
    fn is_list_damaged(&self, list: Span, items: impl Iterator<Item = Span>) -> bool {
        if !self.is_damaged(list) || list.start >= list.end {
            return false;
        }
        let mut at = list.start + 1;
        for item in items {
            if self.is_damaged(Span::new(at, item.start)) {
                return true;
            }
            at = item.end;
        }
        let is_closed = at < list.end && matches!(self.code_before(list.end).last(), Some(b')' | b']'));
        self.is_damaged(Span::new(at, list.end - u32::from(is_closed)))
    }
}
