//! After an error the parser leaves the brackets that it is in, and so takes a callback from its call, or a method from
//! its class. A small edit at the error mostly avoids that. What no edit mends is left to the parser.

use std::ops::Range;

use php_lexer::{Lexer, TokenKind as T};

use super::cost::Budget;
use super::parse::parse;
use super::scan::{Scanned, scan};
use crate::lines::Lines;
use crate::script::BLANK;
use crate::{Language, Line, brackets};

const MAX_EDITS: usize = 8;
const MAX_REMOVED_BYTES: usize = 400;

struct Draft {
    file: Scanned,
    /// The offset of its first error.
    fault: Option<usize>,
}

/// The text with the same lines, and those of them that were edited.
pub(super) fn repair(file: Scanned, fault: usize, budget: &mut Budget) -> (Scanned, Vec<Line>) {
    let (mut draft, mut broken) = (Draft { file, fault: Some(fault) }, Vec::new());
    for _ in 0..MAX_EDITS {
        let Some((next, line)) = mend(&draft, budget) else { break };
        draft = next;
        broken.push(line);
    }
    (draft.file, broken)
}

/// The draft that parses furthest beyond the line of the error, and the line of its edit. Of equals, the first.
fn mend(draft: &Draft, budget: &mut Budget) -> Option<(Draft, Line)> {
    let (text, fault) = (draft.file.text.as_str(), draft.fault?);
    let closed =
        brackets::close(Language::Php, text).and_then(|(text, openers)| Some((text, openers.into_iter().min()?)));
    let edited = edits(&draft.file.code, fault).into_iter().map(|(range, insertion)| {
        let mut edited = format!("{}{BLANK}{insertion}", &text[..range.start]);
        edited.extend(text[range.clone()].matches('\n'));
        (edited + &text[range.end..], range.start)
    });
    let (mut best, mut reach) = (None, Lines::new(text).at(fault as u32));
    for (text, at) in closed.into_iter().chain(edited) {
        let Ok(file) = scan(&text, budget) else { continue };
        let Ok(fault) = parse(&file, |_, faults| faults.first()) else { continue };
        let next_reach = fault.map_or(Line::MAX, |fault| Lines::new(&file.text).at(fault as u32));
        if next_reach > reach {
            (best, reach) = (Some((Draft { file, fault }, Lines::new(&text).at(at as u32))), next_reach);
        }
        if fault.is_none() {
            break;
        }
    }
    best
}

/// What is taken out, and what is put in its place: a sign is missing, or a token or a line is too much.
fn edits(code: &str, fault: usize) -> Vec<(Range<usize>, &'static str)> {
    let (mut lexer, mut code_start, mut previous) = (Lexer::new(code), 0, 0..0);
    let token = loop {
        let token = lexer.next_token();
        let place = token.span.start as usize..token.span.end as usize;
        if place.end > fault || token.kind == T::Eof {
            break place;
        }
        code_start = if token.kind == T::OpenTag { place.end } else { code_start };
        previous = place;
    };
    let line = |at: usize| {
        let start = code[..at].rfind('\n').map_or(0, |it| it + 1).max(code_start);
        let rest = code[start..].split('\n').next().and_then(|it| it.split("?>").next()).unwrap_or_default();
        start + rest.len() - rest.trim_ascii_start().len()..start + rest.trim_ascii_end().len()
    };
    let insertions = [";", ",", ")", "]", "{"].map(|sign| (previous.end..previous.end, sign));
    // A string that lacks its quotation mark ends on a later line.
    let mut removals = vec![token.clone(), previous.clone(), line(token.start), line(previous.start)];
    removals.dedup();
    removals.retain(|it| it.start >= code_start && (1..=MAX_REMOVED_BYTES).contains(&it.len()));
    insertions.into_iter().chain(removals.into_iter().map(|range| (range, ""))).collect()
}
