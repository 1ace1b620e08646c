//! An answer as short lines of text, the most important first. Its size is bounded, and it counts what it leaves out.

use std::collections::BTreeSet;

use cr_graph::Fact;
use cr_grounding::Quality;
use cr_impact::{Gap, Place};
use cr_scores::wording::escape;
use cr_store::Store;

use crate::{Failure, arguments::Page, freshness};

/// Sizes are bytes within a JSON string. With the result around it, an answer stays under 4,000.
pub const MAX_ANSWER: usize = 3800;
/// These leave room for one row with its heading, however long its names are.
const MAX_SUMMARY: usize = 1500;
const MAX_HEADING: usize = 300;
const MAX_TEXT: usize = 440;
const MAX_PLACES: usize = 300;
/// Kept free for the warning of a stale analysis, the line on the other repositories, and the count of what is not shown.
const MAX_STALE: usize = 240;
const MAX_FRESH: usize = 160;
const MAX_FOOTER: usize = 240;

const MAX_FILES: usize = 3;
const MAX_LINES: usize = 10;
/// Of a list that must not crowd out the main one.
const LEADING_ROWS: usize = 2;

pub struct Compact {
    page: Page,
    /// Stands on every page.
    summary: Vec<Line>,
    rows: Vec<Row>,
    /// These follow all the others.
    last_rows: Vec<Row>,
}

#[derive(Clone, Default)]
pub struct Line {
    text: String,
    tier: Option<Quality>,
    places: Vec<Place>,
}

pub struct Row {
    /// Shown above the first of the rows that share it.
    heading: String,
    /// What the count of rows that are not shown calls it, and for how many things it stands.
    kind: &'static str,
    things: usize,
    line: Line,
}

impl Compact {
    pub fn new(page: Page) -> Self {
        Self { page, summary: Vec::new(), rows: Vec::new(), last_rows: Vec::new() }
    }

    pub fn say(&mut self, line: impl Into<Line>) {
        self.summary.push(line.into());
    }

    pub fn add(&mut self, rows: impl IntoIterator<Item = Row>) {
        self.rows.extend(rows);
    }

    /// The first few come now, and the rest at the very end.
    pub fn add_a_few(&mut self, rows: impl IntoIterator<Item = Row>) {
        let mut rows = rows.into_iter();
        self.rows.extend(rows.by_ref().take(LEADING_ROWS));
        self.last_rows.extend(rows);
    }

    pub fn add_gaps<'g>(&mut self, heading: &str, gaps: impl IntoIterator<Item = &'g Gap>) {
        let row = |gap: &Gap| {
            let is_file = gap.place.as_ref().is_some_and(|it| it.file.as_ref() == Some(&gap.name));
            let name = if is_file { String::new() } else { format!(" {}", gap.name) };
            let accepted = match &gap.accepted {
                Some(_) if !gap.is_open() => ", accepted as hiding nothing",
                Some(_) => ", accepted",
                None => "",
            };
            Line::from(format!("{}{name}{accepted}: {}", gap.kind.shown(), gap.reason))
                .at(gap.place.clone())
                .under(heading, "gaps")
        };
        let mut gaps = Vec::from_iter(gaps);
        gaps.sort_by_key(|it| !it.is_open());
        self.add_a_few(gaps.into_iter().map(row));
    }

    pub fn text(mut self, store: &dyn Store) -> Result<String, Failure> {
        self.rows.append(&mut self.last_rows);
        let names_repo = store.repository_count()? > 1;
        let share = MAX_SUMMARY / self.summary.len().max(1);
        let mut lines: Vec<_> = self.summary.iter().map(|it| it.shown(names_repo, share)).collect();
        let mut size = MAX_STALE + MAX_FRESH + MAX_FOOTER + lines.iter().map(|it| bytes(it)).sum::<usize>();

        let rows = self.rows.get(self.page.offset..).unwrap_or_default();
        let (mut shown, mut heading) = (0, "");
        for row in rows {
            let above = (row.heading != heading).then(|| clipped(&escape(&row.heading), MAX_HEADING) + ":");
            let own = Vec::from_iter(above.into_iter().chain([row.line.shown(names_repo, MAX_TEXT + MAX_PLACES)]));
            size += own.iter().map(|it| bytes(it)).sum::<usize>();
            if self.page.limit.map_or(size > MAX_ANSWER && shown > 0, |limit| shown == limit) {
                break;
            }
            lines.extend(own);
            (shown, heading) = (shown + 1, &row.heading);
        }
        let (shown, left) = rows.split_at(shown);
        if !left.is_empty() {
            lines.push(footer(left, self.page.offset + shown.len()));
        } else if shown.is_empty() && !self.rows.is_empty() {
            lines.push(format!("The offset is past the last of {} rows.", self.rows.len()));
        }

        let places = self.summary.iter().chain(shown.iter().map(|it| &it.line)).flat_map(|it| &it.places);
        let cited = places.map(|it| (it.repo.as_str(), it.file.as_deref())).collect();
        let [stale, fresh] = freshness::in_words(&freshness::of(store, &cited)?);
        let within = |line: Option<String>, size| line.map(|it| clipped(&escape(&it), size));
        let all = within(stale, MAX_STALE).into_iter().chain(lines).chain(within(fresh, MAX_FRESH));
        Ok(Vec::from_iter(all).join("\n"))
    }
}

fn footer(left: &[Row], offset: usize) -> String {
    let counts = tally(left.iter().map(|row| (row.kind, row.things)));
    format!("Not shown: {counts}. Call again with offset {offset} for more, or detail \"full\" for JSON.")
}

/// As `reads 3, writes 2`, in the order in which they first come.
pub fn tally<'k>(things: impl IntoIterator<Item = (&'k str, usize)>) -> String {
    let mut counts: Vec<(&str, usize)> = Vec::new();
    for (kind, number) in things {
        match counts.iter_mut().find(|it| it.0 == kind) {
            Some(known) => known.1 += number,
            None => counts.push((kind, number)),
        }
    }
    Vec::from_iter(counts.iter().map(|(kind, number)| format!("{kind} {number}"))).join(", ")
}

impl<T: Into<String>> From<T> for Line {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl Line {
    /// With the fact's tier and first place, and what speaks against it.
    pub fn about(text: impl Into<String>, fact: &Fact) -> Self {
        let place = Place::all_of(fact).into_iter().next();
        Self::from(text.into() + doubts(fact)).tier(fact.verdict.quality).at(place)
    }

    pub fn tier(self, tier: impl Into<Option<Quality>>) -> Self {
        Self { tier: tier.into(), ..self }
    }

    pub fn at(self, places: impl IntoIterator<Item = Place>) -> Self {
        Self { places: places.into_iter().collect(), ..self }
    }

    pub fn under(self, heading: impl Into<String>, kind: &'static str) -> Row {
        Row { heading: heading.into(), kind, things: 1, line: self }
    }

    /// Only the text and the places are cut to fit, so the tier always stays.
    fn shown(&self, names_repo: bool, size: usize) -> String {
        let places = clipped(&escape(&places_in_words(&self.places, names_repo)), MAX_PLACES.min(size / 2));
        let tier = self.tier.map_or("", Quality::shown);
        let text = clipped(&escape(&self.text), size.saturating_sub(bytes(&places) + tier.len() + 2));
        Vec::from_iter([&text, tier, &places].into_iter().filter(|it| !it.is_empty())).join("  ")
    }
}

impl Row {
    pub fn standing_for(self, things: usize) -> Self {
        Self { things, ..self }
    }
}

pub fn doubts(fact: &Fact) -> &'static str {
    match (fact.verdict.dispute, fact.needs_review()) {
        (Some(_), _) => " (disputed)",
        (None, true) => " (needs review)",
        (None, false) => "",
    }
}

pub fn place(repo: &str, file: &Option<String>, line: Option<u32>) -> Option<Place> {
    Some(Place { repo: repo.to_owned(), file: file.clone(), line })
}

/// Each file once, with its lines.
pub fn places_in_words(places: &[Place], names_repo: bool) -> String {
    let mut files: Vec<(&Place, BTreeSet<u32>)> = Vec::new();
    for place in places {
        match files.iter_mut().find(|(it, _)| (&it.repo, &it.file) == (&place.repo, &place.file)) {
            Some((_, lines)) => lines.extend(place.line),
            None => files.push((place, place.line.into_iter().collect())),
        }
    }
    let mut more: usize = files.iter().skip(MAX_FILES).map(|it| it.1.len().max(1)).sum();
    let mut words = Vec::new();
    for (place, lines) in files.iter().take(MAX_FILES) {
        more += lines.len().saturating_sub(MAX_LINES);
        let numbers = Vec::from_iter(lines.iter().take(MAX_LINES).map(u32::to_string)).join(",");
        let colon = if numbers.is_empty() { "" } else { ":" };
        words.push(match &place.file {
            Some(file) if names_repo => format!("{file}{colon}{numbers} in {}", place.repo),
            Some(file) => format!("{file}{colon}{numbers}"),
            None => place.repo.clone(),
        });
    }
    words.extend((more > 0).then(|| format!("+{more} more")));
    words.join(", ")
}

/// Ends in `...` if it had to be cut.
pub fn clipped(text: &str, size: usize) -> String {
    if bytes(text) <= size {
        return text.to_owned();
    }
    let mut left = size.saturating_sub(bytes("..."));
    let fits = |it: &char| left.checked_sub(width(*it)).inspect(|rest| left = *rest).is_some();
    String::from_iter(text.chars().take_while(fits)) + "..."
}

/// With its line end.
fn bytes(line: &str) -> usize {
    line.chars().chain(['\n']).map(width).sum()
}

fn width(character: char) -> usize {
    match character {
        '"' | '\\' | '\n' => 2,
        _ if character.is_control() => "\\u0000".len(),
        _ => character.len_utf8(),
    }
}
