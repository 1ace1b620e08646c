//! Runs the parser, and tells syntax errors from what only the compiler minds.

use std::cell::RefCell;
use std::ops::Range;

use php_ast::Program;
use php_ast::bumpalo::Bump;
use php_rs_parser::diagnostics::{ForbiddenRule as Rule, ParseError, Phase};
use php_rs_parser::{ParseOptions, parse_arena_with};

use super::scan::Scanned;
use crate::script::BLANK;
use crate::{MAX_GARBLED_BYTES, Refusal, stack};

/// A thread gives back an arena that has grown beyond this.
const MAX_IDLE_ARENA_BYTES: usize = 2 << 20;
/// The parser reports no more.
const MAX_ERRORS: usize = 100;
/// Text with more errors than that is no program.
const BYTES_PER_ERROR: usize = 64;

/// What PHP 5 or 7 allowed. The parser reads it as it was meant.
const OLD_SYNTAX: [Rule; 7] = [
    Rule::CallTimePassByReference,
    Rule::CurlyOffsetAccess,
    Rule::KeywordAsDeclarationName,
    Rule::RealCast,
    Rule::ReferenceAssignNew,
    Rule::ReservedClassName,
    Rule::UnexpectedCast,
];

thread_local!(static ARENA: RefCell<Bump> = RefCell::default());

pub(super) fn parse<T: Send>(file: &Scanned, read: impl FnOnce(&Program, Faults) -> T + Send) -> Result<T, Refusal> {
    stack::guarded(&file.code, || {
        ARENA.with_borrow_mut(|arena| {
            let outcome = {
                let parsed = parse_arena_with(arena, &file.code, &ParseOptions::default().source_map(false));
                Faults::new(&parsed.errors, &file.code).map(|faults| read(&parsed.program, faults))
            };
            if arena.allocated_bytes() > MAX_IDLE_ARENA_BYTES {
                *arena = Bump::new();
            }
            arena.reset();
            outcome
        })
    })?
}

/// Where the syntax errors of a text are.
pub(super) struct Faults {
    /// In order.
    places: Vec<usize>,
    /// After this offset, there may be errors that were not reported.
    reported_to: Option<usize>,
}

impl Faults {
    fn new(errors: &[ParseError], code: &str) -> Result<Self, Refusal> {
        if errors.iter().any(|error| matches!(error, ParseError::NestingTooDeep { .. })) {
            return Err(Refusal::TooDeep);
        }
        let last_token_end = code.trim_ascii_end().len();
        let place = |error: &ParseError| last_token_end.min(error.span().start as usize);
        let is_fault = |error: &&ParseError| match error.forbidden_rule() {
            Some(Rule::UnexpectedCharacter) => !code[code.floor_char_boundary(place(error))..].starts_with(BLANK),
            rule => rule.is_none_or(|rule| !OLD_SYNTAX.contains(&rule)),
        };
        let syntax = errors.iter().filter(|error| error.phase() == Phase::Parse);
        let mut places: Vec<_> = syntax.clone().filter(is_fault).map(place).collect();
        // The lexer's errors come first, and may have taken the room of all others.
        let reported_to = syntax.clone().nth(MAX_ERRORS - 1).map(|last| match last.forbidden_rule() {
            Some(Rule::UnexpectedCharacter | Rule::InvalidNumericLiteral) => 0,
            _ => place(last),
        });
        places.sort_unstable();
        if let Some([first, .., last]) = places.get(..MAX_ERRORS)
            && code.len() > MAX_GARBLED_BYTES
            && last - first < MAX_ERRORS * BYTES_PER_ERROR
        {
            return Err(Refusal::Garbled);
        }
        Ok(Faults { places, reported_to })
    }

    pub fn first(&self) -> Option<usize> {
        self.places.first().copied()
    }

    pub fn places(&self) -> impl Iterator<Item = usize> {
        self.places.iter().copied().chain(self.reported_to.filter(|_| self.places.is_empty()))
    }

    /// The space between the tokens around each error, and around each edit.
    pub fn gaps(&self, code: &str, is_repaired: bool) -> Vec<Range<usize>> {
        let bytes = code.as_bytes();
        let edits = memchr::memchr_iter(BLANK as u8, if is_repaired { bytes } else { &[] });
        let gap = |at: usize| bytes[..at].trim_ascii_end().len()..bytes.len() - bytes[at..].trim_ascii_start().len();
        self.places.iter().copied().chain(edits).map(gap).chain(self.reported_to.map(|at| at..bytes.len())).collect()
    }
}
