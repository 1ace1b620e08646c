//! Coverage for a job's summary.

use cr_coverage::{Coverage, Finding, Known, Place};
use cr_grounding::Quality;

use super::{NO_BLIND_SPOTS, by_category, place, queues, with_repository};
use crate::render::markdown::{bounded, literal};
use crate::render::text::{Places, page};

pub fn markdown(coverage: &Coverage, places: Places) -> String {
    let verdict = match coverage.passed {
        _ if coverage.gates.is_empty() => "",
        true => ": passed",
        false => ": failed",
    };
    let mut blocks = vec![format!("## Architecture coverage{verdict}\n")];
    if !coverage.gates.is_empty() {
        let word = |passed| if passed { "Pass" } else { "**Fail**" };
        blocks.push(page(coverage.gates.iter().map(|it| format!("- {}: {}", word(it.passed), it.message)).collect()));
    }
    let tiers = coverage.summary.iter().map(|summary| {
        let counts = Quality::ALL.map(|tier| summary.tiers[&tier].to_string());
        format!("| {} | {} |", summary.category.shown(), counts.join(" | "))
    });
    let header =
        [format!("| | {} |", Quality::ALL.map(Quality::shown).join(" | ")), format!("| --- |{}", " ---: |".repeat(5))];
    blocks.push(page(header.into_iter().chain(tiers).collect()));

    let at = |at: &Place| literal(&anstream::adapter::strip_str(&place(at, places)).to_string());
    let list = |findings: &[Finding]| bounded(findings, |it| format!("- {} ({})", literal(&it.message), at(&it.place)));
    if let Some(worse) = coverage.worse.as_ref().filter(|worse| !worse.is_empty()) {
        blocks.extend(["### Worse than the baseline\n".to_owned(), list(worse)]);
    }
    let spots = bounded(&coverage.blind_spots, |spot| format!("- {}", literal(&with_repository(spot, places))));
    blocks
        .extend(["### Blind spots\n".to_owned(), if spots.is_empty() { format!("{NO_BLIND_SPOTS}\n") } else { spots }]);
    blocks.push(format!("### Review\n\n{}\n", queues(coverage)));
    blocks.extend([&coverage.review, &coverage.disputed].into_iter().filter(|it| !it.is_empty()).map(|it| list(it)));

    for facts in by_category(coverage) {
        let row = |it: &Known| {
            let past = it.past.map(|ending| format!(" ({})", ending.as_str())).unwrap_or_default();
            format!(
                "| {}{past} | {} | {} | {} |",
                literal(&it.name),
                it.quality.shown(),
                it.source.shown(),
                at(&it.place)
            )
        };
        let (title, header) =
            (facts[0].category.shown(), "| Name | Tier | Source | Place |\n| --- | --- | --- | --- |");
        let rows = bounded(facts, row);
        blocks.push(format!("<details><summary>{title} ({})</summary>\n\n{header}\n{rows}\n</details>\n", facts.len()));
    }
    blocks.join("\n")
}
