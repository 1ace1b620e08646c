//! oxc gives no tree for a text with a syntax error. So the text is edited there until it parses, keeping its lines.
//!
//! Step by step, the edit is taken that lets the parser get furthest. A wrong one leads to many more, so each step also
//! tries to leave out the block around the error, and of all the texts that parse, the one that has lost least wins.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Fault, line_at, parse};
use crate::brackets::{self, closer_of, is_word};
use crate::{Grammar, Language, Line, MAX_GARBLED_BYTES, Refusal};

/// White space that marks each edit, so that the front end can distrust the values beside it.
pub(crate) const BLANK: char = '\x0c';
/// All attempts together may read this much, and the text this many times more.
const BASE_BUDGET_BYTES: usize = 32 << 20;
const READINGS: usize = 16;
/// What an edited line counts as lost, as it may now say something else.
const BROKEN_LINE_BYTES: usize = 100;
/// So many count as nothing.
const LINES_OF_ONE_ERROR: usize = 3;
const MAX_CLOSERS: usize = 64;
const MAX_EDITS_IN_A_LINE: usize = 6;

/// A text that parses, and the lines that were edited or left out.
pub(super) fn repair(grammar: Grammar, source: &str, fault: Fault) -> Result<(String, Vec<Line>), Refusal> {
    let budget = BASE_BUDGET_BYTES.saturating_add(source.len().saturating_mul(READINGS));
    let is_flow = source.contains("@flow");
    let mut repair = Repair { grammar, is_flow, budget, sound: String::new(), lines_before: 0 };
    let mut draft = Draft { text: source.to_owned(), fault: Some(fault), broken: Vec::new() };
    draft = repair.without_conflict_markers(&draft).unwrap_or(draft);
    let mut best: Option<Repaired> = None;
    while best.as_ref().is_none_or(|best| repair.worth(&draft) > best.worth) {
        if draft.fault.is_none() {
            best = Some(repair.whole(&draft));
            break;
        }
        repair.set_aside_sound_start(&mut draft);
        let mended = repair.mend(&draft);
        let is_mended = mended.as_ref().is_some_and(|it| it.fault.is_none());
        let shortened = if is_mended { None } else { repair.without_block(&draft) };
        if let Some(shortened) = shortened.as_ref().filter(|it| it.fault.is_none())
            && best.as_ref().is_none_or(|best| repair.worth(shortened) > best.worth)
        {
            best = Some(repair.whole(shortened));
        }
        draft = mended.or(shortened).unwrap_or_else(|| {
            let broken = [&draft.broken[..], &[repair.lines_before + draft.reach().0]].concat();
            Draft { text: String::new(), fault: None, broken }
        });
    }
    let Repaired { text, mut broken, .. } = best.ok_or(Refusal::Garbled)?;
    if repair.budget == 0 && source.len() > MAX_GARBLED_BYTES && text.len() < source.len() / 2 {
        return Err(Refusal::Garbled);
    }
    broken.sort_unstable();
    broken.dedup();
    Ok((text, broken))
}

struct Repair {
    grammar: Grammar,
    /// Flow's annotations give one error after another, though no edit was wrong.
    is_flow: bool,
    budget: usize,
    /// The statements before the draft, which need not be parsed again with each attempt.
    sound: String,
    lines_before: Line,
}

struct Draft {
    text: String,
    fault: Option<Fault>,
    broken: Vec<Line>,
}

struct Repaired {
    text: String,
    broken: Vec<Line>,
    worth: isize,
}

type Attempt<'a> = &'a dyn Fn(&mut Repair) -> Option<Draft>;

/// What is taken out, and what is put in its place.
type Edit = (Range<usize>, String);

impl Draft {
    /// The token at the fault, no further than the end of its line.
    fn token(&self) -> Range<usize> {
        let Range { start, end } = self.fault.as_ref().map_or(0..0, |fault| fault.token.clone());
        let start = self.text.len() - self.text[self.text.floor_char_boundary(start)..].trim_start().len();
        start..self.text.ceil_char_boundary(end.max(start + 1)).min(line_around(&self.text, start).end)
    }

    /// The line up to which it parses, and the bytes left from there. Edits before the fault change neither.
    fn reach(&self) -> (Line, Reverse<usize>) {
        let at = self.token().start;
        if self.fault.is_some() {
            (line_at(&self.text, at), Reverse(self.text.len() - at))
        } else {
            (Line::MAX, Reverse(0))
        }
    }

    /// The last that is not blank, if the text ends too early.
    fn faulty_line(&self) -> Range<usize> {
        line_around(&self.text, self.token().start.min(self.text.trim_end().len()))
    }

    fn is_cut_short(&self) -> bool {
        self.fault.is_some() && self.token().start == self.text.len()
    }
}

impl Repair {
    /// The fewer bytes are lost, the higher.
    fn worth(&self, draft: &Draft) -> isize {
        let doubtful =
            if self.is_flow { 0 } else { draft.broken.len().saturating_sub(LINES_OF_ONE_ERROR) * BROKEN_LINE_BYTES };
        (self.sound.len() + draft.text.len()).cast_signed() - doubtful.cast_signed()
    }

    fn whole(&self, draft: &Draft) -> Repaired {
        Repaired { text: [&*self.sound, &draft.text].concat(), broken: draft.broken.clone(), worth: self.worth(draft) }
    }

    /// A draft that parses beyond the line of this one's fault, by a small edit.
    fn mend(&mut self, draft: &Draft) -> Option<Draft> {
        let is_further = |next: &Draft| next.reach().0 > draft.reach().0;
        if self.is_flow
            && let Some(next) = self.with_tokens_edited(draft, MAX_EDITS_IN_A_LINE).filter(is_further)
        {
            return Some(next);
        }
        let (text, line) = (draft.text.as_str(), draft.faulty_line());
        let without = |this: &mut Self, line: Option<Range<usize>>| this.furthest(draft, line_edits(text, line?));
        let has_open_quote = |line: &Range<usize>| text[line.clone()].matches('"').count() % 2 == 1;
        let attempts: [Attempt; 7] = [
            &|this| this.closed(draft),
            &|this| without(this, stray_closer(text, line.end)),
            &|this| this.with_tokens_edited(draft, MAX_EDITS_IN_A_LINE),
            &|this| without(this, Some(line.clone())),
            &|this| without(this, lines_before(text, line.start).next()),
            // In JSX, a string goes on over the end of its line.
            &|this| without(this, lines_before(text, line.start).filter(has_open_quote).last()),
            &|this| this.completed(draft),
        ];
        furthest(attempts.iter().filter_map(|attempt| attempt(self))).filter(is_further)
    }

    /// A text that was cut off, without its last line, and with the closers that the parser takes. Unlike the
    /// indentation, the parser knows the open elements of JSX.
    fn completed(&mut self, draft: &Draft) -> Option<Draft> {
        let line = Some(draft.faulty_line()).filter(|line| draft.text[line.end..].trim_start().is_empty())?;
        let mut next = self.edited(draft, (line, String::new()))?;
        for _ in 0..MAX_CLOSERS {
            if !next.is_cut_short() {
                break;
            }
            let mut with = |closer: &str| self.parsed([&next.text, closer].concat(), next.broken.clone());
            // The error for a wrong closing tag names the right one.
            let opener = with("</>")?.fault.and_then(|fault| next.text.get(fault.opener?));
            let tag = format!("</{}>", opener.unwrap_or_default());
            let mut longer = [&*tag, "}", ")", "]", "/>", ":_"].into_iter().filter_map(with);
            next = longer.find(|it| it.fault.is_none() || it.is_cut_short())?;
        }
        next.fault.is_none().then_some(next)
    }

    /// Without the least block that makes the text parse, or else the least that helps, or else its first statement.
    fn without_block(&mut self, draft: &Draft) -> Option<Draft> {
        let (text, mut helpful) = (draft.text.as_str(), None);
        for block in blocks_around(text, draft.faulty_line()) {
            let next = self.edited(draft, (block, String::new()))?;
            if next.fault.is_none() {
                return Some(next);
            }
            helpful = helpful.or(Some(next).filter(|next| next.reach().0 > draft.reach().0));
        }
        helpful.or_else(|| {
            let end = statement_starts(text).next().unwrap_or(text.len());
            self.edited(draft, (text.len() - text.trim_start().len()..end, String::new()))
        })
    }

    fn with_tokens_edited(&mut self, draft: &Draft, edits: usize) -> Option<Draft> {
        let flow = if self.is_flow { flow_edits(draft) } else { Vec::new() };
        let next = self.furthest(draft, [flow, token_edits(draft)].concat())?;
        let goes_on = edits > 1 && next.reach().0 == draft.reach().0;
        if goes_on && next.reach() > draft.reach() { self.with_tokens_edited(&next, edits - 1) } else { Some(next) }
    }

    /// Both sides of each conflict stay, unless only one of them alone parses.
    fn without_conflict_markers(&mut self, draft: &Draft) -> Option<Draft> {
        memchr::memmem::find(draft.text.as_bytes(), b"\n>>>>>>>")?;
        let mut without = |dropped: &[&str]| {
            let (mut text, mut broken, mut side) = (String::new(), Vec::new(), "");
            for (number, line) in (1..).zip(draft.text.split_inclusive('\n')) {
                let marker = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].into_iter().find(|it| line.starts_with(it));
                side = marker.unwrap_or(side);
                broken.extend(marker.map(|_| number));
                if marker.is_some() || dropped.contains(&side) {
                    text.extend([BLANK, '\n'])
                } else {
                    text.push_str(line)
                }
            }
            self.parsed(text, broken)
        };
        let both = without(&["|||||||"])?;
        if both.fault.is_none() {
            return Some(both);
        }
        let mut alone = ["=======", "<<<<<<<"].into_iter().filter_map(|side| without(&["|||||||", side]));
        alone.find(|it| it.fault.is_none()).or(Some(both))
    }

    fn set_aside_sound_start(&mut self, draft: &mut Draft) {
        let at = draft.token().start;
        let starts: Vec<_> = statement_starts(&draft.text).take_while(|start| *start < at).collect();
        let mut is_sound = |end: &usize| self.spend(*end) && parse(self.grammar, &draft.text[..*end], |_| ()).is_ok();
        let count =
            if starts.last().is_some_and(&mut is_sound) { starts.len() } else { starts.partition_point(is_sound) };
        let Some(&end) = starts[..count].last() else { return };
        self.lines_before += line_at(&draft.text, end) - 1;
        self.sound.extend(draft.text.drain(..end));
        // After an edit, the draft may begin with a bracket, which would continue the statement before.
        self.sound.push(';');
        let moved = |range: &Range<usize>| range.start.saturating_sub(end)..range.end.saturating_sub(end);
        draft.fault =
            draft.fault.as_ref().map(|it| Fault { token: moved(&it.token), opener: it.opener.as_ref().map(moved) });
    }

    fn furthest(&mut self, draft: &Draft, edits: Vec<Edit>) -> Option<Draft> {
        furthest(edits.into_iter().filter_map(|edit| self.edited(draft, edit)))
    }

    fn edited(&mut self, draft: &Draft, (range, insertion): Edit) -> Option<Draft> {
        let mut text = [&draft.text[..range.start], &insertion].concat();
        text.push(BLANK);
        text.extend(draft.text[range.clone()].matches('\n'));
        text.push_str(&draft.text[range.end..]);
        let line = self.lines_before + line_at(&text, range.start);
        let next = self.parsed(text, [&draft.broken[..], &[line]].concat())?;
        let closed = next.is_cut_short().then(|| self.closed(&next)).flatten();
        closed.filter(|it| it.fault.is_none()).or(Some(next))
    }

    fn closed(&mut self, draft: &Draft) -> Option<Draft> {
        let (text, openers) =
            self.spend(draft.text.len()).then(|| brackets::close(Language::TypeScript, &draft.text)).flatten()?;
        let first = self.lines_before + line_at(&text, openers.into_iter().min()?);
        self.parsed(text, [&draft.broken[..], &[first]].concat())
    }

    fn parsed(&mut self, text: String, broken: Vec<Line>) -> Option<Draft> {
        // Copying a text is far quicker than parsing it.
        self.spend(text.len() / 64 + 256).then_some(())?;
        let fault = parse(self.grammar, &text, |_| ()).err();
        self.spend(fault.as_ref().map_or(text.len(), |fault| fault.token.end));
        Some(Draft { text, fault, broken })
    }

    fn spend(&mut self, bytes: usize) -> bool {
        self.budget = self.budget.saturating_sub(bytes);
        self.budget > 0
    }
}

/// Of equals, the first.
fn furthest(drafts: impl Iterator<Item = Draft>) -> Option<Draft> {
    let mut best: Option<Draft> = None;
    for draft in drafts {
        if draft.fault.is_none() {
            return Some(draft);
        }
        if best.as_ref().is_none_or(|best| draft.reach() > best.reach()) {
            best = Some(draft);
        }
    }
    best
}

/// Flow has `(f(): A)`, `<T: A>` and `(a: A)`. The last is read as the start of a function.
fn flow_edits(draft: &Draft) -> Vec<Edit> {
    let token = draft.token();
    match &draft.text[token.clone()] {
        ":" => vec![(token.clone(), " as".to_owned()), (token, " extends".to_owned())],
        _ => vec![(token.start..token.start, "=>_".to_owned())],
    }
}

/// A closer or a comma is missing, or the token or the one before it is too much.
fn token_edits(draft: &Draft) -> Vec<Edit> {
    let (text, token) = (draft.text.as_str(), draft.token());
    let before = text[..token.start].trim_end();
    let (end, mut edits) = (before.len(), Vec::new());
    let opener_range = draft.fault.as_ref().and_then(|it| it.opener.clone());
    let opener = opener_range.clone().and_then(|it| text.get(it)).unwrap_or_default();
    if let Some(tag) = before.strip_suffix("</").or(before.ends_with('<').then(|| &before[..end - 1])).map(str::len) {
        let tag_end = text[tag..].find('>').map_or(token.end, |length| tag + length + 1);
        edits.extend([(tag..tag, format!("</{opener}>")), (tag..tag_end, String::new())]);
    }
    if let (Some(closer), Some(opener)) = (opener.bytes().next().and_then(closer_of), opener_range) {
        let end_of = |code: &str| code.trim_end().trim_end_matches([',', ';']).len();
        let line_ends = [end, line_around(text, opener.start).end.min(end), line_around(text, end).start];
        let places = [end].into_iter().chain(line_ends.map(|at| end_of(&text[..at])));
        edits.extend(places.map(|at| (at..at, format!("{BLANK}{}", char::from(closer)))));
        edits.dedup();
    }
    edits.extend([(end..end, format!("{BLANK},")), (token, String::new())]);
    let word = before.bytes().rev().take_while(|byte| is_word(*byte)).count();
    edits.extend(end.checked_sub(word.max(1)).map(|start| (start..end, String::new())));
    edits
}

/// The line goes, but first without the braces that begin and end it.
fn line_edits(text: &str, line: Range<usize>) -> Vec<Edit> {
    let (start, code) = (line.start + indent(&text[line.clone()]), text[line.clone()].trim());
    let kept = match (code.starts_with('}'), code.ends_with('{')) {
        (true, true) => vec!["}{", "{", ""],
        (true, false) => vec!["", "}"],
        (false, true) => vec!["{", "_(){", ""],
        (false, false) if code.ends_with(',') => vec!["", ","],
        (false, false) => vec![""],
    };
    kept.into_iter().map(|kept| (start..line.end, kept.to_owned())).collect()
}

/// The last line before `end` that closes a bracket which, by the indentation, no line has opened.
fn stray_closer(text: &str, end: usize) -> Option<Range<usize>> {
    lines_before(text, end).filter(|line| text[line.clone()].trim_start().starts_with([')', ']', '}'])).find(|line| {
        let depth = indent(&text[line.clone()]);
        let head = lines_before(text, line.start).map(|it| &text[it]).find(|it| indent(it) <= depth);
        head.is_none_or(|head| indent(head) < depth || head.trim_end().ends_with([';', '}', ')', BLANK]))
    })
}

/// The line with those that are indented below it, then the block that it is in, and so on outwards.
fn blocks_around(text: &str, line: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut least = usize::MAX;
    let is_head = move |line: &Range<usize>| {
        let code = &text[line.clone()];
        let is_head = indent(code) < least && !closes(code);
        least = if is_head { indent(code) } else { least.min(indent(code) + 1) };
        is_head
    };
    lines_before(text, line.end).filter(is_head).map(move |head| {
        let depth = indent(&text[head.clone()]);
        let is_inside =
            |line: &&str| line.trim_start().is_empty() || indent(line) > depth || indent(line) == depth && closes(line);
        let below: usize = text[head.end..].split_inclusive('\n').take_while(is_inside).map(str::len).sum();
        head.start + depth..head.end + below
    })
}

/// Whether a line begins with the end of a bracket or an element.
fn closes(line: &str) -> bool {
    [")", "]", "}", "</", "/>", ">"].iter().any(|closer| line.trim_start().starts_with(closer))
}

/// Where a top-level statement seems to begin, after the first.
fn statement_starts(text: &str) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1).filter(|at| {
        let (before, rest) = text.split_at(*at);
        rest.starts_with(|it: char| it.is_ascii_alphabetic() || it == '@')
            && !["else", "catch", "finally", "while", "from", "as "].iter().any(|word| rest.starts_with(word))
            && (before.trim_end().ends_with([';', '}']) || before.ends_with("\n\n") || before.ends_with("\n\r\n"))
            && !before.trim_end().is_empty()
    })
}

/// Those that are not blank, from the last.
fn lines_before(text: &str, end: usize) -> impl Iterator<Item = Range<usize>> {
    let previous =
        move |end: usize| Some(text[..end].trim_end().len()).filter(|it| *it > 0).map(|it| line_around(text, it));
    std::iter::successors(previous(end), move |line| previous(line.start))
}

/// Without its line break.
fn line_around(text: &str, at: usize) -> Range<usize> {
    text[..at].rfind('\n').map_or(0, |it| it + 1)..text[at..].find('\n').map_or(text.len(), |it| at + it)
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}
