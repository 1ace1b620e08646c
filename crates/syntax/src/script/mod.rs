//! Runs oxc on TypeScript and JavaScript, and hands its tree to the front end.

mod component;
mod nesting;
mod repair;
mod template;

use std::cell::RefCell;
use std::ops::Range;

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser, ParserReturn};
use oxc_span::{GetSpan, SourceType};

use self::component::Component;
pub(crate) use self::repair::BLANK;
use crate::{Grammar, Language, Line, Refusal, Summary, brackets, typescript};

/// A thread gives back an arena that has grown beyond this.
const MAX_IDLE_ARENA_BYTES: usize = 2 << 20;

/// How the messages of errors start after which oxc goes on, though it no longer reads the text as it was meant.
/// Its other errors leave a whole tree, and are the compiler's business.
const MISREADINGS: [&str; 6] = [
    "Unterminated",
    "Unexpected end",
    "Unexpected token",
    "Invalid Character",
    "Invalid Unicode",
    "Expected corresponding",
];

thread_local!(static ARENA: RefCell<Allocator> = RefCell::default());

pub(crate) fn summarize(grammar: Grammar, source: &str) -> Result<Summary, Refusal> {
    let Some(component) = Component::read(grammar, source) else { return summarize_code(grammar, source) };
    let mut template_fault = None;
    if let Some(whole) = component.scripts_and_template() {
        let lower = |program: &Program| typescript::lower(program, Vec::new());
        match nesting::guarded(&whole, || parse(component.grammar, &whole, lower))? {
            Ok(summary) => return summary,
            Err(fault) => template_fault = Some(line_at(&whole, fault.token.start)),
        }
    }
    // A fault in the template must not cost the scripts.
    let mut summary = summarize_code(component.grammar, &component.scripts())?;
    if summary.broken.is_empty() {
        summary.broken.extend(template_fault);
    }
    Ok(summary)
}

/// The scripts of a Vue or Svelte file, each on its own lines, and their grammar. Nothing for another kind of file.
pub fn component_scripts(grammar: Grammar, source: &str) -> Option<(Grammar, String)> {
    Component::read(grammar, source).map(|component| (component.grammar, component.scripts()))
}

fn summarize_code(grammar: Grammar, source: &str) -> Result<Summary, Refusal> {
    nesting::guarded(source, || {
        let lower = |program: &Program| typescript::lower(program, Vec::new());
        let fault = match parse(grammar, source, lower) {
            Ok(summary) => return summary,
            Err(fault) => fault,
        };
        // An old script may use a word that modules or TypeScript reserve.
        if grammar == Grammar::Tsx
            && let Ok(summary) = parse_as(SourceType::script().with_jsx(true), source, lower)
        {
            return summary;
        }
        let (text, broken) = repair::repair(grammar, source, fault)?;
        parse(grammar, &text, |program| typescript::lower(program, broken)).unwrap_or(Err(Refusal::Garbled))
    })?
}

/// Where oxc stopped making sense of a text.
#[derive(Clone)]
struct Fault {
    token: Range<usize>,
    /// The bracket, or the name of the element, that it was waiting to see closed.
    opener: Option<Range<usize>>,
}

/// JavaScript is read as TypeScript, which covers most of Flow's annotations too.
fn parse<T>(grammar: Grammar, text: &str, read: impl FnOnce(&Program) -> T) -> Result<T, Fault> {
    parse_as(SourceType::ts().with_module(true).with_jsx(grammar == Grammar::Tsx), text, read)
}

fn parse_as<T>(source_type: SourceType, text: &str, read: impl FnOnce(&Program) -> T) -> Result<T, Fault> {
    let options =
        ParseOptions { allow_return_outside_function: true, enable_ident_hashes: false, ..ParseOptions::default() };
    ARENA.with_borrow_mut(|arena| {
        let outcome = {
            let parsed = Parser::new(arena, text, source_type).with_options(options).parse();
            first_fault(&parsed, text).map_or_else(|| Ok(read(&parsed.program)), Err)
        };
        if arena.capacity() > MAX_IDLE_ARENA_BYTES {
            *arena = Allocator::default();
        }
        arena.reset();
        outcome
    })
}

fn first_fault(parsed: &ParserReturn, text: &str) -> Option<Fault> {
    if parsed.diagnostics.is_empty() && !parsed.panicked {
        return None;
    }
    let faults = parsed.diagnostics.iter().map(|error| {
        let range = |is_primary: bool| {
            let span = error.labels.iter().find(|label| label.primary() == is_primary)?.span();
            Some(span.start as usize..span.end as usize)
        };
        let (token, opener) = match (range(true), range(false)) {
            (Some(token), opener) => (token, opener),
            (None, Some(token)) => (token, None),
            // oxc takes a file with this letter in its code for binary, and names no place.
            (None, None) => return (true, Fault { token: replacement_letter(text), opener: None }),
        };
        (MISREADINGS.iter().any(|start| error.message.starts_with(start)), Fault { token, opener })
    });
    let start = |(_, fault): &(bool, Fault)| fault.token.start;
    let misread = faults.clone().filter(|(is_misread, _)| *is_misread).min_by_key(start);
    let last = faults.max_by_key(start).filter(|_| parsed.panicked || ends_early(&parsed.program));
    misread.into_iter().chain(last).min_by_key(start).map(|(_, fault)| fault)
}

fn replacement_letter(text: &str) -> Range<usize> {
    let code = brackets::code_only(Language::TypeScript, text);
    let letter = "\u{fffd}".as_bytes();
    memchr::memmem::find(&code, letter).map_or(text.len()..text.len(), |at| at..at + letter.len())
}

/// At a token that it cannot make out, oxc may end the program as if the file ended there.
fn ends_early(program: &Program) -> bool {
    let Some(last) = program.body.last() else { return true };
    let rest = program.source_text.get(last.span().end as usize..).unwrap_or_default();
    !brackets::code_only(Language::TypeScript, rest).trim_ascii().is_empty()
}

fn line_at(text: &str, offset: usize) -> Line {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count() as Line + 1
}
