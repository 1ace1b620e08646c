//! What `policy` prints.

use cr_policy::{Level, Outcome, Report, SHIPPED, Verdict, Violation};
use serde_json::{Value, json};

use super::annotations::{self, Gate, Mark, Marks};
use super::markdown::{bounded, literal};
use super::text::{BOLD, DIM, ERROR, Places, TIER_WIDTH, WARNING, count, escape, page, paint, tier};

/// In a terminal, for each policy. Violations are never cut there.
const MAX_UNKNOWN: usize = 10;

pub struct Shown<'a> {
    pub report: &'a Report,
    /// The repository that the report is about, whose places need not name it.
    pub repo: Option<&'a str>,
}

impl Shown<'_> {
    /// The verdict comes last, where a CI log ends.
    pub fn table(&self) -> String {
        let mut lines = Vec::new();
        for outcome in &self.report.policies {
            let word = format!("{:8}", self.word(outcome));
            let word = match self.gate_level(outcome) {
                annotations::Level::Error => paint(ERROR, &word),
                annotations::Level::Warning => paint(WARNING, &word),
                annotations::Level::Note => word,
            };
            let origin = self.origin(outcome).map(|it| format!("  {}", paint(DIM, &it))).unwrap_or_default();
            lines.push(format!("{word}  {}: {}{origin}", paint(BOLD, &outcome.id), self.tally(outcome)));
            let (violations, unknown) = (new(&outcome.violations), new(&outcome.unknown));
            let mut body =
                Vec::from_iter(outcome.because.iter().filter(|_| !violations.is_empty()).map(|it| escape(it)));
            let doubts = unknown.iter().take(MAX_UNKNOWN).map(|it| (it, "? Unknown"));
            for (violation, otherwise) in violations.iter().map(|it| (it, "- No tier")).chain(doubts) {
                let trust = violation.tier.map_or_else(|| format!("{otherwise:10}"), |it| tier(it, TIER_WIDTH));
                body.push(format!("{trust}  {}", escape(&violation.message)));
                body.push(format!("{:10}  {}", "", paint(DIM, &self.whereabouts(violation))));
            }
            if unknown.len() > MAX_UNKNOWN {
                body.push(format!("{} more are unknown; --format json lists them.", unknown.len() - MAX_UNKNOWN));
            }
            body.extend(outcome.notes.iter().map(|note| escape(note)));
            lines.extend(body.iter().map(|line| format!("  {line}")));
            lines.extend((!body.is_empty()).then(String::new));
        }
        lines.extend(lines.last().is_some_and(|it| !it.is_empty()).then(String::new));
        lines.push(if self.report.passed { self.conclusion() } else { paint(ERROR, &self.conclusion()) });
        page(lines)
    }

    pub fn markdown(&self) -> String {
        let mut blocks = vec![format!("## Architecture policies\n\n{}\n", self.conclusion())];
        let row = |it: &Outcome| format!("| {} | {} | {} |", self.word(it), literal(&it.id), self.tally(it));
        blocks.push(format!(
            "| Verdict | Policy | Found |\n| --- | --- | --- |\n{}",
            bounded(&self.report.policies, row)
        ));
        for outcome in &self.report.policies {
            let (violations, unknown) = (new(&outcome.violations), new(&outcome.unknown));
            if violations.is_empty() && unknown.is_empty() && outcome.notes.is_empty() {
                continue;
            }
            blocks.push(format!("### {}\n", literal(&outcome.id)));
            blocks.extend(outcome.because.iter().chain(&outcome.notes).map(|it| format!("{}\n", literal(it))));
            for (all, otherwise) in [(violations, "No tier"), (unknown, "Unknown")].iter().filter(|it| !it.0.is_empty())
            {
                blocks.push(bounded(all, |it| {
                    let trust = it.tier.map_or(*otherwise, |tier| tier.shown());
                    format!("- {trust}: {} ({})", literal(&it.message), literal(&self.whereabouts(it)))
                }));
            }
        }
        blocks.join("\n")
    }

    pub fn marks(&self) -> Marks {
        let (mut gates, mut marks) = (Vec::new(), Vec::new());
        for outcome in &self.report.policies {
            let message = format!("{}: {}. {}", outcome.id, self.tally(outcome), outcome.notes.join(" "));
            let level = self.gate_level(outcome);
            gates.push(Gate { title: "cr policy".to_owned(), level, message: message.trim_end().to_owned() });
            let violations = new(&outcome.violations);
            let of_unknown = if !outcome.passed && violations.is_empty() { level } else { annotations::Level::Note };
            let violations = violations.into_iter().map(|it| (it, level, it.tier.map_or("Violation", |it| it.shown())));
            for (it, level, trust) in
                violations.chain(new(&outcome.unknown).into_iter().map(|it| (it, of_unknown, "Unknown")))
            {
                // A line of another repository cannot be marked in this one.
                let is_elsewhere = self.repo.is_some() && it.repo.is_some() && it.repo.as_deref() != self.repo;
                let whose = it.team.as_ref().map(|team| format!(", team {team}")).unwrap_or_default();
                let place = if is_elsewhere { format!(", at {}", self.place(it)) } else { String::new() };
                marks.push(Mark {
                    level,
                    rule: outcome.id.clone(),
                    id: it.id.clone(),
                    message: format!("{} ({trust}{whose}{place})", it.message),
                    cure: outcome.because.clone(),
                    repo: it.repo.clone().unwrap_or_default(),
                    file: it.file.clone().filter(|_| !is_elsewhere),
                    line: it.line.filter(|_| !is_elsewhere),
                });
            }
        }
        Marks::new(gates, marks, if self.repo.is_some() { Places::InOneRepository } else { Places::AcrossRepositories })
    }

    fn word(&self, outcome: &Outcome) -> &'static str {
        match outcome.verdict {
            _ if !outcome.passed => "FAIL",
            Verdict::Fail if outcome.level == Level::Warning && !new(&outcome.violations).is_empty() => "warning",
            _ if !new(&outcome.unknown).is_empty() => "unknown",
            Verdict::Fail => "no new",
            Verdict::Unknown if !outcome.unknown.is_empty() => "no new",
            Verdict::Unknown => "unknown",
            Verdict::MatchesNothing => "no match",
            Verdict::Pass => "pass",
        }
    }

    fn gate_level(&self, outcome: &Outcome) -> annotations::Level {
        match self.word(outcome) {
            "FAIL" => annotations::Level::Error,
            "pass" | "no new" => annotations::Level::Note,
            _ => annotations::Level::Warning,
        }
    }

    fn tally(&self, outcome: &Outcome) -> String {
        let (violations, unknown) = (new(&outcome.violations).len(), new(&outcome.unknown).len());
        let first = match (violations, outcome.verdict) {
            (_, Verdict::MatchesNothing) => "matches nothing".to_owned(),
            (0, Verdict::Pass) => "no violation".to_owned(),
            (0, _) => format!("no {}violation found", if self.report.has_baseline { "new " } else { "" }),
            _ => count(violations, if self.report.has_baseline { "new violation" } else { "violation" }),
        };
        let known = outcome.violations.len() + outcome.unknown.len() - violations - unknown;
        let others = [(unknown, "unknown"), (known, "in the baseline"), (outcome.excepted.len(), "excepted")];
        others.iter().filter(|it| it.0 > 0).fold(first, |text, (number, what)| format!("{text}, {number} {what}"))
    }

    fn conclusion(&self) -> String {
        let words = [
            ("FAIL", "failed"),
            ("warning", "with warnings"),
            ("unknown", "unknown"),
            ("no match", "matched nothing"),
            ("no new", "with nothing new"),
            ("pass", "passed"),
        ];
        let counted = |(word, said): &(&str, &str)| {
            let number = self.report.policies.iter().filter(|it| self.word(it) == *word).count();
            (number > 0).then(|| format!("{number} {said}"))
        };
        match words.iter().filter_map(counted).collect::<Vec<_>>() {
            counts if counts.is_empty() => "No policy holds for this repository.".to_owned(),
            counts => format!("Policies: {}.", counts.join(", ")),
        }
    }

    fn origin(&self, outcome: &Outcome) -> Option<String> {
        let repo = outcome.repo.as_ref().filter(|it| Some(it.as_str()) != self.repo);
        Some(outcome.written_at.clone()? + &repo.map(|it| format!(" in {it}")).unwrap_or_default())
    }

    fn place(&self, violation: &Violation) -> String {
        let line = violation.line.map(|line| format!(":{line}")).unwrap_or_default();
        let repo = violation.repo.as_ref().filter(|it| Some(it.as_str()) != self.repo || violation.file.is_none());
        violation.file.iter().map(|file| format!("{file}{line}")).chain(repo.cloned()).collect::<Vec<_>>().join(" in ")
    }

    fn whereabouts(&self, violation: &Violation) -> String {
        let service = violation.service.as_ref().map(|service| format!("service {service}"));
        let team = violation.team.as_ref().map_or("no team".to_owned(), |team| format!("team {team}"));
        let parts = [self.place(violation)].into_iter().filter(|it| !it.is_empty()).chain(service);
        parts.chain([team]).collect::<Vec<_>>().join(", ")
    }
}

fn new(all: &[Violation]) -> Vec<&Violation> {
    all.iter().filter(|it| it.is_new).collect()
}

pub fn shipped() -> String {
    page(SHIPPED.iter().flat_map(|it| [paint(BOLD, it.name), format!("  {}", it.checks())]).collect())
}

pub fn shipped_as_json() -> Value {
    let each = SHIPPED
        .iter()
        .map(|it| json!({ "id": it.name, "checks": it.checks(), "because": it.because(), "query": it.query }));
    json!({ "policies": Vec::from_iter(each) })
}
