//! Runs Ruff's parser, again if need be, until the tree is as sound as it can get.
//!
//! The parser goes on after an error. It is given an edited text only where it would misread all that follows: at the
//! markers of a merge conflict, after an open bracket, at indentation that matches no block, and in Python 2.

mod cost;
mod damage;
mod indentation;
mod python2;

use std::borrow::Cow;

use ruff_python_ast::{self as py, PythonVersion};
use ruff_python_parser::{Mode, ParseError, ParseErrorType, ParseOptions, Parsed};
use ruff_text_size::Ranged;

pub(super) use self::damage::Damage;
use crate::lines::Lines;
use crate::{Language, Line, MAX_GARBLED_BYTES, Refusal, brackets};

/// A long text with more errors than one in so many bytes is no program.
const BYTES_PER_ERROR: usize = 64;
/// No repair, of which each takes another parse, is tried on one with more than this.
const BYTES_PER_ERROR_BEFORE_REPAIRS: usize = 8;

pub(super) struct Module<'s> {
    /// The source or a repair of it, with the same lines.
    pub text: Cow<'s, str>,
    tree: Parsed<py::Mod>,
    /// The lines whose errors the repair has removed.
    repaired: Vec<Line>,
}

pub(super) fn parse(source: &str) -> Result<Module<'_>, Refusal> {
    if cost::is_too_deep(source) {
        return Err(Refusal::TooDeep);
    }
    let (mut text, mut repaired) = (Cow::Borrowed(source), Vec::new());
    let mut best = Module::read(text.clone())?;
    for repair in [without_conflict_markers, with_brackets_closed] {
        if best.error_count() > 0
            && let Some((edited, lines)) = repair(&text)
        {
            let next = Module::read(Cow::Owned(edited.clone()))?;
            if next.error_count() < best.error_count() {
                (best, text) = (next, Cow::Owned(edited));
                repaired.extend(lines);
            }
        }
    }
    best.repaired.extend(repaired);
    if source.len() > MAX_GARBLED_BYTES && best.error_count() * BYTES_PER_ERROR > source.len() {
        return Err(Refusal::Garbled);
    }
    Ok(best)
}

/// Both sides of each conflict stay. A marker would end every block around it.
fn without_conflict_markers(source: &str) -> Option<(String, Vec<Line>)> {
    memchr::memmem::find(source.as_bytes(), b"\n>>>>>>>")?;
    let (mut text, mut markers) = (String::with_capacity(source.len()), Vec::new());
    for (number, line) in (1..).zip(source.split_inclusive('\n')) {
        let is_marker = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker));
        markers.extend(is_marker.then_some(number));
        text.push_str(if is_marker { "\n" } else { line });
    }
    Some((text, markers))
}

fn with_brackets_closed(source: &str) -> Option<(String, Vec<Line>)> {
    let (text, openers) = brackets::close(Language::Python, source)?;
    let lines = Lines::new(&text);
    Some((text, openers.into_iter().map(|at| lines.at(at as u32)).collect()))
}

impl<'s> Module<'s> {
    fn read(text: Cow<'s, str>) -> Result<Self, Refusal> {
        let mut module = Module { tree: run_parser(&text)?, text, repaired: Vec::new() };
        if module.text.len() > MAX_GARBLED_BYTES
            && module.error_count() * BYTES_PER_ERROR_BEFORE_REPAIRS > module.text.len()
        {
            return Err(Refusal::Garbled);
        }
        if module.error_count() > 0 {
            let (text, repaired) = indentation::align(&module.text, module.tree.tokens());
            module = Module { tree: run_parser(&text)?, text: Cow::Owned(text), repaired };
        }
        if module.error_count() > 0
            && let Some(mask) = python2::mask(&module.text, module.tree.tokens())
        {
            let tree = run_parser(&mask)?;
            if errors(&tree).count() < module.error_count() {
                module.tree = tree;
            }
        }
        Ok(module)
    }

    fn error_count(&self) -> usize {
        errors(&self.tree).count()
    }

    pub fn body(&self) -> &[py::Stmt] {
        self.tree.syntax().as_module().map_or(&[], |module| &module.body)
    }

    pub fn damage(&self) -> Damage {
        Damage::new(errors(&self.tree), self.tree.tokens())
    }

    pub fn broken_lines(&self, lines: &Lines) -> Vec<Line> {
        // An error at the end of the file belongs to its last line of code.
        let last = self.text.trim_end().len() as u32;
        let mut broken: Vec<_> = errors(&self.tree).map(|error| lines.at(error.start().to_u32().min(last))).collect();
        broken.extend(&self.repaired);
        broken.sort_unstable();
        broken.dedup();
        broken
    }
}

fn run_parser(text: &str) -> Result<Parsed<py::Mod>, Refusal> {
    if cost::repeats_too_much(text) {
        return Err(Refusal::TooDeep);
    }
    // For an older version of Python, the parser would also search each f-string for what that one lacks.
    let options = ParseOptions::from(Mode::Module).with_target_version(PythonVersion::latest());
    Ok(ruff_python_parser::parse_unchecked(text, options))
}

/// Without those that leave a whole tree. Some of them, such as `raise A, b`, were once valid.
fn errors(tree: &Parsed<py::Mod>) -> impl Iterator<Item = &ParseError> {
    tree.errors().iter().filter(|it| {
        !matches!(
            it.error,
            ParseErrorType::UnparenthesizedTupleExpression
                | ParseErrorType::UnparenthesizedGeneratorExpression
                | ParseErrorType::InvalidArgumentUnpackingOrder
                | ParseErrorType::InvalidLambdaExpressionUsage
                | ParseErrorType::NonDefaultParamAfterDefaultParam
                | ParseErrorType::PositionalAfterKeywordArgument
                | ParseErrorType::PositionalAfterKeywordUnpacking
        )
    })
}
