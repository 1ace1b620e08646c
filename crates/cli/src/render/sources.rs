//! What `analyze infra` and `analyze traces` print.

pub mod model;

use std::collections::{BTreeMap, BTreeSet};

use cr_graph::{EdgeType, Fact};
use serde::Serialize;

use super::text::{BOLD, DIM, YELLOW, column_width, count, escape, page, paint};

#[derive(Debug, Serialize)]
pub struct SourceReport {
    pub name: String,
    pub formats: BTreeSet<&'static str>,
    pub env: Option<String>,
    pub spans: Option<u64>,
    /// By label, and for dependencies.
    pub facts: BTreeMap<&'static str, Tally>,
    /// How many facts it contradicts.
    pub contradicts: usize,
}

#[derive(Debug, Default, Serialize)]
pub struct Tally {
    /// Facts that have another witness too.
    pub confirmed: usize,
    pub new: usize,
}

impl SourceReport {
    /// Counts the facts in which the source has a part.
    pub fn tally(&mut self, facts: &[Fact]) {
        for fact in facts {
            let support = || fact.witnesses.iter().filter(|it| it.stance.supports());
            self.contradicts +=
                usize::from(fact.witnesses.iter().any(|it| it.repo == self.name && !it.stance.supports()));
            let dependency = fact.edge().map(|edge| edge.kind).filter(|kind| *kind == EdgeType::DependsOn);
            let heading = fact.label().map(|label| label.as_str()).or(dependency.map(EdgeType::as_str));
            if let Some(heading) = heading.filter(|_| support().any(|it| it.repo == self.name)) {
                let tally = self.facts.entry(heading).or_default();
                *if support().any(|it| it.repo != self.name) { &mut tally.confirmed } else { &mut tally.new } += 1;
            }
        }
    }
}

pub fn sources(reports: &[SourceReport]) -> String {
    reports.iter().map(source).collect::<Vec<_>>().join("\n")
}

fn source(report: &SourceReport) -> String {
    let mut about: Vec<String> = report.formats.iter().map(|format| (*format).to_owned()).collect();
    about.extend(report.spans.map(|spans| count(spans as usize, "span")));
    about.extend(report.env.as_ref().map(|env| format!("in {env}")));
    let mut lines = vec![format!("Read {}: {}", paint(BOLD, &report.name), escape(&about.join(", ")))];
    let width = column_width(report.facts.keys().copied());
    lines.push(paint(
        DIM,
        &match report.facts.is_empty() {
            true => "  It holds no service, channel, table or database.".to_owned(),
            false => format!("  {:width$}  confirmed    new", ""),
        },
    ));
    lines
        .extend(report.facts.iter().map(|(label, it)| format!("  {label:width$}  {:>9}  {:>5}", it.confirmed, it.new)));
    if report.contradicts > 0 {
        lines.push(paint(
            YELLOW,
            &format!("  It contradicts {}: see `cr review disputed`.", count(report.contradicts, "fact")),
        ));
    }
    page(lines)
}
