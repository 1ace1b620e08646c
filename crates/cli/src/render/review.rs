//! What `cr review` prints of the queue, and of an answer.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cr_insight::{Concern, Entry};
use cr_review::{Review, StaleService};
use cr_store::LibraryChange;
use cr_workflows::{ToAnalyse, Triaged};

use super::listing::marks;
use super::text::{BOLD, CYAN, DIM, Places, YELLOW, count, escape, page, paint};
use crate::args::GroupBy;

type Item<'a> = (&'a Entry, &'a Concern);

const MAX_PLACES: usize = 5;
/// Of lines for `coderadius.yaml`. An item with many places has an entry for each.
const MAX_LINES: usize = 16;
const HOW_TO_ANSWER: &str =
    "Answer an item with `cr review apply ID --value TEXT`, or `cr review accept ID --because TEXT`.\n";

pub fn review(review: &Review, group_by: Option<GroupBy>, places: Places) -> String {
    let mut sections: Vec<String> =
        groups(review, group_by).iter().map(|(name, items)| group(name, items, places)).collect();
    if !review.stale.is_empty() {
        let heading = paint(BOLD, &format!("NEEDS A NEW SYNC ({})", review.stale.len()));
        sections.push(page([heading].into_iter().chain(review.stale.iter().map(stale)).collect()));
    }
    if sections.is_empty() {
        sections.push("Nothing needs review.\n".to_owned());
    }
    if !review.shortcuts.is_empty() {
        let mut lines = vec![paint(BOLD, "CLEARS THE MOST")];
        for shortcut in &review.shortcuts {
            let place = places.show(&shortcut.repo, Some("coderadius.yaml"), None);
            lines.push(format!("  {}, with this in {place}", count(shortcut.clears, "item")));
            lines.extend(shortcut.paste.lines().map(|line| format!("    {}", paint(CYAN, line))));
        }
        sections.push(page(lines));
    }
    if review.accepted > 0 {
        sections.push(format!("{} accepted in coderadius.yaml.\n", count(review.accepted, "item")));
    }
    sections.extend((!review.items.is_empty()).then(|| HOW_TO_ANSWER.to_owned()));
    sections.join("\n")
}

/// `command` gives the command line that analyses a folder.
pub fn triaged(done: &Triaged, command: impl Fn(&ToAnalyse) -> String) -> String {
    let mut lines = Vec::from_iter(done.items.is_empty().then(|| "No pending item has that cause.".to_owned()));
    for file in &done.files {
        let path = escape(&file.path.to_string_lossy());
        lines.push(if file.changed { format!("Wrote to {path}:") } else { format!("{path} has this already:") });
        lines.extend(yaml(&file.lines, "the file has").map(|line| format!("  {line}")));
    }
    for it in &done.to_analyse {
        let first = if it.shared {
            "The store is shared, so commit the file, and then run"
        } else {
            "To bring the graph up to date, run"
        };
        lines.extend([format!("{first}:"), format!("  {}", escape(&command(it)))]);
    }
    if !done.also_answered.is_empty() {
        lines.push(format!("These have left the queue too: {}.", done.also_answered.join(", ")));
    }
    if !done.still_pending.is_empty() {
        lines.push(format!("Still open, in whole or in part: {}.", done.still_pending.join(", ")));
    }
    if !done.analysed.is_empty() {
        let left = match done.pending {
            0 => "Nothing needs review".to_owned(),
            number => format!("{} left", count(number, "item")),
        };
        lines.push(format!("Analysed {} again. {left}.", escape(&done.analysed.join(", "))));
    }
    page(lines)
}

pub fn concern(concern: &Concern, places: Places) -> Vec<String> {
    let place = places.show(&concern.repo, concern.file.as_deref(), concern.line);
    let mut lines = vec![
        format!("{} {}", paint(YELLOW, "→"), escape(&concern.advice.reason)),
        format!("  {place}  {}", paint(DIM, &format!("id {}  {}", concern.id, concern.code))),
    ];
    for it in concern.also.iter().take(MAX_PLACES) {
        let name = it.name.as_deref().map(|name| format!("  {}", paint(DIM, name))).unwrap_or_default();
        lines.push(format!("  also {}{name}", places.show(&concern.repo, it.file.as_deref(), it.line)));
    }
    if let more @ 1.. = concern.also.len().saturating_sub(MAX_PLACES) {
        lines.push(format!("  and {more} more, which --format json lists"));
    }
    lines.push(format!("  {}", escape(&concern.advice.suggestion)));
    lines.extend(
        concern.paste.iter().flat_map(|it| yaml(it, "`cr review apply` writes")).map(|line| format!("    {line}")),
    );
    lines
}

/// `holder` starts a sentence about the lines that are left out.
fn yaml(text: &str, holder: &str) -> impl Iterator<Item = String> {
    let more = text.lines().count().saturating_sub(MAX_LINES);
    let rest = (more > 0).then(|| paint(DIM, &format!("… {holder} {}", count(more, "more line"))));
    text.lines().take(MAX_LINES).map(|line| paint(CYAN, line)).chain(rest)
}

fn stale(StaleService { service, repo, library, change }: &StaleService) -> String {
    let change = match change {
        LibraryChange::Arrived => "has reached the graph",
        LibraryChange::Changed => "has changed",
        LibraryChange::Gone => "has left the graph",
    };
    format!("  {}", escape(&format!("{service}: the library {library} {change}; run `cr analyze code` on {repo}")))
}

/// The weightiest item comes first, and so does its group. Teams are sorted by name.
fn groups(review: &Review, group_by: Option<GroupBy>) -> Vec<(String, Vec<Item<'_>>)> {
    let mut items: Vec<Item> =
        review.items.iter().flat_map(|entry| entry.concerns.iter().map(move |it| (entry, it))).collect();
    items.sort_by_key(|(_, concern)| Reverse(concern.weight));
    let mut groups: BTreeMap<(bool, String), Vec<Item>> = BTreeMap::new();
    for (entry, concern) in items {
        let key = match group_by {
            None => (false, "PENDING".to_owned()),
            Some(GroupBy::Label) => (false, entry.heading().to_owned()),
            Some(GroupBy::Cause) => (false, concern.code.to_string()),
            Some(GroupBy::Team) if concern.teams.is_empty() => (true, "No owner".to_owned()),
            Some(GroupBy::Team) => (false, concern.teams.join(", ")),
        };
        groups.entry(key).or_default().push((entry, concern));
    }
    let mut groups: Vec<_> = groups.into_iter().map(|((_, name), items)| (name, items)).collect();
    if group_by != Some(GroupBy::Team) {
        groups.sort_by_key(|(_, items)| Reverse(items[0].1.weight));
    }
    groups
}

fn group(name: &str, items: &[Item], places: Places) -> String {
    let mut lines = vec![paint(BOLD, &format!("{name} ({})", items.len()))];
    for items in items.chunk_by(|a, b| std::ptr::eq(a.0, b.0)) {
        let entry = items[0].0;
        let grounding = format!("{}  {}/{}", entry.heading(), entry.fact.verdict.source, entry.fact.verdict.quality);
        lines.push(format!("  {}  {}{}", escape(&entry.title), paint(DIM, &grounding), marks(entry)));
        lines.extend(items.iter().flat_map(|(_, it)| concern(it, places)).map(|line| format!("    {line}")));
    }
    page(lines)
}
