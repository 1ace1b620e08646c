//! What `analyze code` prints.

use std::collections::{BTreeMap, BTreeSet};

use cr_engine::{Analysis, RepositoryReport};
use cr_grounding::ReviewCode;
use cr_insight::{GroundingRow, ServiceSummary};
use serde::Serialize;

use super::{
    grounding,
    text::{BOLD, CYAN, DIM, count, escape, page, paint, short_commit},
};

/// How many characters of examples follow a count.
const EXAMPLES_WIDTH: usize = 64;

#[derive(Debug, Serialize)]
pub struct Overview<'a> {
    repositories: &'a [RepositoryReport],
    services: Vec<ServiceSummary>,
    /// How many review items have each code.
    review: BTreeMap<&'a ReviewCode, usize>,
    next: Vec<String>,
    grounding: Vec<GroundingRow>,
}

impl<'a> Overview<'a> {
    pub fn new(analysis: &'a Analysis, next: Vec<String>) -> Self {
        let mut review = BTreeMap::new();
        for places in cr_insight::by_cause(&analysis.facts) {
            *review.entry(&places[0].1.flag.code).or_default() += 1;
        }
        let (services, grounding) =
            (cr_insight::services(&analysis.facts), cr_insight::grounding_counts(&analysis.facts));
        Self { repositories: &analysis.repositories, services, review, next, grounding }
    }
}

pub fn overview(overview: &Overview, show_skipped: bool) -> String {
    let mut lines: Vec<_> = overview.repositories.iter().map(headline).collect();
    let mut section = |title, body: Vec<String>| {
        lines.extend([String::new(), paint(BOLD, title)]);
        lines.extend(body.iter().map(|line| format!("  {line}")));
    };
    section("SERVICES", services(overview));
    section("NOT SEEN", blind_spots(overview, show_skipped));
    section("NEXT", overview.next.iter().map(|command| paint(CYAN, command)).collect());
    if !overview.grounding.is_empty() {
        lines.push(String::new());
        lines.extend(grounding::table(&overview.grounding));
    }
    page(lines)
}

fn headline(report: &RepositoryReport) -> String {
    let mut line = format!("Analysed {}", paint(BOLD, &report.name));
    if !report.analysed_path.is_empty() {
        line += &format!(" under {}", escape(&report.analysed_path));
    }
    if let Some(commit) = &report.commit {
        line += &format!(" at {}", escape(&short_commit(commit)));
    }
    line += &format!(": {}", count(report.source_files, "source file"));
    if report.retracted > 0 {
        line += &format!(", {} retracted", count(report.retracted, "fact"));
    }
    line
}

fn services(overview: &Overview) -> Vec<String> {
    let mut lines = Vec::new();
    for service in &overview.services {
        let mut place = Vec::new();
        if overview.repositories.len() > 1 && service.repo != service.name {
            place.push(service.repo.as_str());
        }
        if !["", ".", &service.name].contains(&service.path.as_str()) {
            place.push(&service.path);
        }
        let place = if place.is_empty() { String::new() } else { format!("  {}", paint(DIM, &place.join(" "))) };
        let holdings = [
            ("serves", "endpoint", &service.endpoints),
            ("stores", "table", &service.tables),
            ("uses", "channel", &service.channels),
            ("depends on", "service", &service.dependencies),
        ];
        let is_bare = holdings.iter().all(|(_, _, names)| names.is_empty());
        let note = match &service.unread {
            Some(reason) => paint(DIM, &format!("  not seen inside: {reason}")),
            None if is_bare => paint(DIM, "  no endpoints, tables or channels found"),
            None => String::new(),
        };
        lines.push(format!("{}{place}{note}", paint(BOLD, &service.name)));
        for (verb, noun, names) in holdings.into_iter().filter(|(_, _, names)| !names.is_empty()) {
            lines.push(format!("  {verb} {}: {}", count(names.len(), noun), examples(names)));
        }
    }
    if lines.is_empty() {
        lines.push("None found. `cr` reads TypeScript, JavaScript, PHP, Python, Go and Java.".to_owned());
    }
    lines
}

/// The shortest names say the most about a service.
fn examples(names: &BTreeSet<String>) -> String {
    let mut names: Vec<_> = names.iter().map(String::as_str).collect();
    names.sort_by_key(|name| name.split_once(' ').map_or(name.len(), |(_, path)| path.len()));
    let mut width = 0;
    let fits = |name: &&&str| {
        width += name.len() + 2;
        width <= EXAMPLES_WIDTH
    };
    let shown = names.iter().take_while(fits).count().max(1);
    let more = if shown < names.len() { ", …" } else { "" };
    names.truncate(shown);
    format!("{}{more}", escape(&names.join(", ")))
}

fn blind_spots(overview: &Overview, show_skipped: bool) -> Vec<String> {
    let mut lines = Vec::new();
    for report in overview.repositories {
        let prefix = if overview.repositories.len() > 1 { format!("{}: ", report.name) } else { String::new() };
        lines.extend(unread(report, show_skipped).iter().map(|line| escape(&format!("{prefix}{line}"))));
    }
    if !overview.review.is_empty() {
        let total = count(overview.review.values().sum(), "item");
        lines.push(escape(&format!("{total} left for review: {}", tally(&overview.review))));
    }
    if lines.is_empty() {
        lines.push("No file was skipped, and nothing needs review.".to_owned());
    }
    lines
}

fn unread(report: &RepositoryReport, show_skipped: bool) -> Vec<String> {
    let mut lines = Vec::new();
    if !report.unmodelled.is_empty() {
        lines.push(format!("No rules for {}", report.unmodelled.join(", ")));
    }
    for (language, &files) in &report.unsupported_languages {
        lines.push(format!("{} in {language}, which `cr` does not parse", count(files, "file")));
    }
    if !report.skipped.is_empty() {
        let hint = if show_skipped { ":" } else { "; --show-skipped says why" };
        lines.push(format!("{} skipped{hint}", count(report.skipped.len(), "file")));
        let listed = report.skipped.iter().filter(|_| show_skipped);
        lines.extend(listed.map(|skipped| format!("  {}: {}", skipped.file, skipped.reason)));
    }
    if !report.excluded.is_empty() {
        let total = count(report.excluded.values().sum(), "file");
        lines.push(format!("{total} left out on purpose: {}", tally(&report.excluded)));
    }
    lines
}

fn tally(counts: &BTreeMap<impl std::fmt::Display, usize>) -> String {
    counts.iter().map(|(kind, number)| format!("{number} {kind}")).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use cr_graph::{Label, Origin, Scope, Urn, fold};
    use cr_grounding::{Basis, ExtractorId, Grounding};

    use super::*;

    fn printed(facts: Vec<cr_graph::Fact>) -> String {
        let analysis = Analysis { facts, ..Analysis::default() };
        anstream::adapter::strip_str(&overview(&Overview::new(&analysis, Vec::new()), false)).to_string()
    }

    #[test]
    fn it_ends_with_a_row_for_each_inferred_label() {
        let origin = Origin { repo: "shop".into(), commit: None };
        let channel = |(name, basis)| {
            let urn = Urn::channel(Scope { repo: "shop", service: "." }, None, name);
            origin.node(urn, Label::MessageChannel, name, Grounding::observed(ExtractorId::new("t@v1"), basis, &[]))
        };
        let observations = [("a", Basis::Stated), ("b", Basis::Stated), ("c", Basis::Untagged)].map(channel);
        let text = printed(fold(&observations).to_graph().facts);
        let expected = "\
GROUNDING
──────────────────────────────────────────────────────────────────────────
Entity          │ exact │ high │ medium │ low │ speculative │ review
MessageChannel  │     2 │    0 │      0 │   0 │           1 │      1
DataContainer   │     0 │    0 │      0 │   0 │           0 │      0
";
        let table = &text[text.find(expected).expect(&text)..];
        assert_eq!(table.lines().count(), 3 + 9);
        assert!(text.contains("shop\n    uses 3 channels: a, b, c\n"), "{text}");
    }

    #[test]
    fn without_inferred_nodes_there_is_no_table() {
        assert!(!printed(Vec::new()).contains("GROUNDING"));
    }
}
