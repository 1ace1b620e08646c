//! What `list` prints.

use cr_insight::{Entry, Past};

use super::text::{BOLD, Places, TIER_WIDTH, YELLOW, column_width, escape, page, paint, short_commit, tier};

pub fn list(entries: &[Entry], places: Places) -> String {
    grouped(entries, "No facts match.", |group| {
        let width = column_width(group.iter().map(|entry| entry.title.as_str()));
        let no_tier = if group.iter().any(Entry::shows_tier) { " ".repeat(TIER_WIDTH + 4) } else { String::new() };
        let line = |entry: &Entry| {
            let tier = entry.shows_tier().then(|| format!("{}  ", tier(entry.fact.verdict.quality, TIER_WIDTH)));
            let place = entry.fact.witnesses.first().map(|witness| places.of_witness(witness)).unwrap_or_default();
            let review = if entry.fact.needs_review() { paint(YELLOW, "  needs review") } else { String::new() };
            let title = escape(&entry.title);
            format!("  {}{title:width$}  {place}{review}{}", tier.as_ref().unwrap_or(&no_tier), marks(entry))
        };
        group.iter().map(line).collect()
    })
}

/// Says that a fact is disputed, or past.
pub fn marks(entry: &Entry) -> String {
    let disputed = entry.fact.verdict.dispute.map(|_| "disputed".to_owned());
    let past = entry.past.as_ref().map(|Past { ending, commit }| match commit {
        Some(commit) => format!("{} in {}", ending.as_str(), short_commit(commit)),
        None => ending.as_str().to_owned(),
    });
    disputed.into_iter().chain(past).map(|mark| format!("  {}", paint(YELLOW, &mark))).collect()
}

fn grouped(entries: &[Entry], when_empty: &str, body: impl Fn(&[Entry]) -> Vec<String>) -> String {
    if entries.is_empty() {
        return format!("{when_empty}\n");
    }
    let section = |group: &[Entry]| {
        let heading = paint(BOLD, &format!("{} ({})", group[0].heading(), group.len()));
        page([vec![heading], body(group)].concat())
    };
    entries.chunk_by(|a, b| a.heading() == b.heading()).map(section).collect::<Vec<_>>().join("\n")
}
