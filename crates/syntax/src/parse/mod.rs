//! Runs tree-sitter on PHP and Python, again if need be, until the tree is as sound as it can get.
//!
//! The parser reads a *mask* of the source: a copy of the same length in which what the grammar gets wrong is
//! overwritten. Text and lines always come from the source, so a mask that strikes inside a string does no harm.

mod garbage;
mod masks;

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::OnceLock;

use tree_sitter::{ParseOptions, ParseState, Parser};

use crate::kind::Vocabulary;
use crate::tree::{Node, Tree};
use crate::{Language, MAX_GARBLED_BYTES, Refusal, brackets};

const GRAMMARS: usize = Syntax::Python as usize + 1;
const CHUNK: usize = 4_096;
/// How many times the lexer may read each chunk, on average.
const MAX_READINGS: usize = 200;

thread_local! {
    static PARSERS: RefCell<[Option<Parser>; GRAMMARS]> = const { RefCell::new([const { None }; GRAMMARS]) };
}

/// A language that tree-sitter reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Php,
    Python,
}

impl Syntax {
    pub fn language(self) -> Language {
        match self {
            Syntax::Php => Language::Php,
            Syntax::Python => Language::Python,
        }
    }

    fn tree_sitter(self) -> tree_sitter::Language {
        match self {
            Syntax::Php => tree_sitter_php::LANGUAGE_PHP,
            Syntax::Python => tree_sitter_python::LANGUAGE,
        }
        .into()
    }
}

pub(crate) fn parse(syntax: Syntax, source: &str) -> Result<Tree<'_>, Refusal> {
    if brackets::nest_too_deeply(source) {
        return Err(Refusal::TooDeep);
    }
    let mask = masks::misread(syntax, source);
    let mut best = attempt(syntax, &mask, Cow::Borrowed(source))?;
    if best.errors.is_empty() {
        return Ok(best);
    }

    if mask.len() > MAX_GARBLED_BYTES && damage(&best) * 2 > mask.len() && garbage::is_garbage(syntax, &mask) {
        return Err(Refusal::Garbled);
    }

    // The second candidate serves where the mask itself is the fault.
    let candidates = [masks::rejected(syntax, source, &mask), masks::rejected(syntax, source, source.as_bytes())];
    let mut tried = &*mask;
    for candidate in &candidates {
        if candidate != tried {
            tried = candidate;
            if keeps_errors(syntax, candidate, &best) {
                continue;
            }
            let tree = attempt(syntax, candidate, Cow::Borrowed(source))?;
            if tree.errors.is_empty() {
                return Ok(tree);
            }
            if damage(&tree) < damage(&best) {
                best = tree;
            }
        }
    }

    if let Some((closed, openers)) = brackets::close(syntax.language(), source) {
        let mask = masks::rejected(syntax, &closed, &masks::misread(syntax, &closed));
        if keeps_errors(syntax, &mask, &best) {
            return Ok(best);
        }
        let mut tree = attempt(syntax, &mask, Cow::Owned(closed))?;
        if damage(&tree) < damage(&best) {
            tree.errors.extend(openers.into_iter().map(|at| at..at));
            return Ok(tree);
        }
    }
    Ok(best)
}

/// Whether the start of a long text shows all the errors of `best` again, so that parsing the rest would gain nothing.
fn keeps_errors(syntax: Syntax, mask: &[u8], best: &Tree) -> bool {
    if mask.len() <= MAX_GARBLED_BYTES {
        return false;
    }
    // Between two statements, a cut is no error. The parser must not see it while it recovers from the last one.
    let earliest = best.errors.last().map_or(0, |last| last.end) + CHUNK;
    let cut = best.root().children().map(Node::start).find(|start| *start > earliest);
    let start = cut.filter(|cut| *cut < mask.len() / 2).map(|cut| attempt(syntax, &mask[..cut], Cow::Borrowed("")));
    matches!(start, Some(Ok(start)) if start.errors.starts_with(&best.errors))
}

fn attempt<'s>(syntax: Syntax, mask: &[u8], source: Cow<'s, str>) -> Result<Tree<'s>, Refusal> {
    static VOCABULARIES: [OnceLock<Vocabulary>; GRAMMARS] = [const { OnceLock::new() }; GRAMMARS];
    let vocabulary = VOCABULARIES[syntax as usize].get_or_init(|| Vocabulary::of(&syntax.tree_sitter()));
    let parsed = match run_parser(syntax, mask, mask.len() > MAX_GARBLED_BYTES)? {
        Some(parsed) => parsed,
        None if garbage::is_garbage(syntax, mask) => return Err(Refusal::Garbled),
        None => run_parser(syntax, mask, false)?.ok_or(Refusal::NoParser)?,
    };
    Tree::copy(&parsed, mask, source, syntax.language(), vocabulary)
}

/// Some garbage makes the lexer read the rest of the file again for each token. The text is handed over in chunks,
/// so that this can be counted and stopped at the same point on every machine.
///
/// With `stops_at_error`, text that has one gives no tree.
fn run_parser(syntax: Syntax, text: &[u8], stops_at_error: bool) -> Result<Option<tree_sitter::Tree>, Refusal> {
    let mut chunks_left = (text.len() / CHUNK + 16) * MAX_READINGS;
    let mut read = |at: usize, _| {
        chunks_left = chunks_left.saturating_sub(1);
        text.get(at..text.len().min(at + CHUNK)).filter(|_| chunks_left > 0).unwrap_or_default()
    };
    let parsed = PARSERS.with_borrow_mut(|parsers| {
        let slot = &mut parsers[syntax as usize];
        if slot.is_none() {
            let mut parser = Parser::new();
            parser.set_language(&syntax.tree_sitter()).ok()?;
            *slot = Some(parser);
        }
        let mut progress = |state: &ParseState| {
            if stops_at_error && state.has_error() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let parser = slot.as_mut()?;
        // It would otherwise resume a parse that was stopped.
        parser.reset();
        Some(parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut progress))))
    });
    if chunks_left == 0 { Err(Refusal::Garbled) } else { parsed.ok_or(Refusal::NoParser) }
}

/// A missing token weighs as much as a line, because the parser may have put it far from where it belongs.
fn damage(tree: &Tree) -> usize {
    tree.errors.iter().map(|error| error.len() + 40).sum()
}
