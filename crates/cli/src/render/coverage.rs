//! What `coverage` prints.

mod markdown;

use cr_coverage::{Coverage, Finding, Kind, Known, Place};
use cr_grounding::Quality;

pub use self::markdown::markdown;
use super::annotations::{Gate, Level, Mark, Marks};
use super::text::{BOLD, ERROR, Places, TIER_WIDTH, YELLOW, column_width, count, escape, page, paint, tier};

const NO_BLIND_SPOTS: &str = "None: no file was skipped, and no language, library or call was left unread.";

/// The verdict comes last, where a CI log ends.
pub fn table(coverage: &Coverage, places: Places) -> String {
    let mut sections: Vec<_> = by_category(coverage).map(|facts| category(facts, places)).collect();
    if sections.is_empty() {
        sections.push("No facts match.\n".to_owned());
    }
    let mut section = |title: &str, body: Vec<String>| {
        sections.push(page([paint(BOLD, title)].into_iter().chain(body.iter().map(|it| format!("  {it}"))).collect()));
    };
    section("TIERS", tiers(coverage));
    let spots = coverage.blind_spots.iter().map(|spot| escape(&with_repository(spot, places))).collect();
    section("BLIND SPOTS", if coverage.blind_spots.is_empty() { vec![NO_BLIND_SPOTS.to_owned()] } else { spots });
    section("REVIEW", vec![queues(coverage)]);
    if let Some(worse) = coverage.worse.as_ref().filter(|worse| !worse.is_empty()) {
        let line = |it: &Finding| format!("{}  {}", escape(&it.message), place(&it.place, places));
        section("WORSE THAN THE BASELINE", worse.iter().map(line).collect());
    }
    if !coverage.gates.is_empty() {
        let verdict = |passed| if passed { "pass".to_owned() } else { paint(ERROR, "FAIL") };
        section("GATES", coverage.gates.iter().map(|it| format!("{}  {}", verdict(it.passed), it.message)).collect());
    }
    sections.join("\n")
}

pub fn marks(coverage: &Coverage, places: Places) -> Marks {
    let mark = |finding: &Finding| {
        let (message, Place { repo, file, line }) = (finding.message.clone(), finding.place.clone());
        let level = match finding.kind {
            _ if coverage.fails_on(finding) => Level::Error,
            Kind::BlindSpot => Level::Note,
            _ => Level::Warning,
        };
        let cure = finding.suggestion.clone();
        Mark { level, rule: finding.code.clone(), id: finding.id.clone(), message, cure, repo, file, line }
    };
    let gates = coverage.gates.iter().map(|it| Gate {
        title: format!("cr coverage --{}", it.gate),
        level: if it.passed { Level::Note } else { Level::Error },
        message: it.message.clone(),
    });
    Marks::new(gates.collect(), coverage.findings().into_iter().map(mark).collect(), places)
}

fn by_category(coverage: &Coverage) -> impl Iterator<Item = &[Known]> {
    coverage.facts.chunk_by(|a, b| a.category == b.category)
}

fn category(facts: &[Known], places: Places) -> String {
    let width = column_width(facts.iter().map(|fact| fact.name.as_str()));
    let mut lines = vec![paint(BOLD, &format!("{} ({})", facts[0].category.shown(), facts.len()))];
    for fact in facts {
        let (tier, source, name) = (tier(fact.quality, TIER_WIDTH), fact.source, escape(&fact.name));
        let marks = fact.needs_review.then_some("needs review").into_iter().chain(fact.past.map(|it| it.as_str()));
        let marks: String = marks.map(|mark| format!("  {}", paint(YELLOW, mark))).collect();
        lines.push(format!("  {tier}  {source:9}  {name:width$}  {}{marks}", place(&fact.place, places)));
    }
    page(lines)
}

fn tiers(coverage: &Coverage) -> Vec<String> {
    let row = |title: &str, cell: &dyn Fn(Quality) -> String| {
        format!("{title:18}{}", Quality::ALL.map(|tier| format!("{:>10}", cell(tier))).concat())
    };
    let rows = coverage.summary.iter().map(|it| row(it.category.shown(), &|tier| it.tiers[&tier].to_string()));
    [row("", &|tier| tier.shown().to_owned())].into_iter().chain(rows).collect()
}

fn queues(coverage: &Coverage) -> String {
    let (pending, disputed) = (count(coverage.review.len(), "item"), count(coverage.disputed.len(), "fact"));
    format!("{pending} pending, {} accepted, {disputed} disputed.", coverage.accepted)
}

fn place(Place { repo, file, line }: &Place, places: Places) -> String {
    places.show(repo, file.as_deref(), *line)
}

fn with_repository(finding: &Finding, places: Places) -> String {
    match places {
        Places::InOneRepository => finding.message.clone(),
        Places::AcrossRepositories => format!("{}: {}", finding.place.repo, finding.message),
    }
}
