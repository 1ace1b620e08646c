//! The policy tool.

use std::cmp::Reverse;
use std::time::SystemTime;

use cr_policy::{Error, Level, Options, Outcome, SHIPPED, Search, Verdict, Violation};
use cr_store::Store;
use serde_json::json;

use super::Answer;
use crate::Failure;
use crate::arguments::{self, filter};
use crate::compact::{Compact, Line, Row, place, tally};

const ONLY_SHIPPED: &str =
    "The team has written no policy, so these are all that cr ships; not each need be a rule here.";

pub fn about() -> String {
    format!(
        "Check the architecture's rules on the analysed code, and list the violations. By default these are the team's \
         own policies, or where it has none, those that cr ships: {}.",
        shipped().join(", ")
    )
}

pub(super) fn answer(store: &dyn Store, given: arguments::Policy) -> Result<Answer, Failure> {
    let options = Options { filter: filter(&given.repo, &None)?.resolved(store)?, ..Options::default() };
    let (here, about) = (std::env::current_dir().ok(), options.filter.repo.as_deref());
    let find =
        |names: &[String]| cr_policy::find(store, &Search { here: here.as_deref(), about, names, ..Search::default() });
    let (policies, note) = match find(&given.names) {
        Err(Error::NoPolicies) => (find(&shipped())?, Some(ONLY_SHIPPED)),
        found => (found?, None),
    };
    let (mut report, page) = (cr_policy::check(store, &policies, &options, SystemTime::now())?, given.page());
    report.policies.sort_by_key(|it| Reverse((it.verdict, it.level == Level::Error)));
    if given.is_full() {
        let outcome = |outcome: &Outcome| {
            let mut shown = json!(outcome);
            for (key, list) in
                [("violations", &outcome.violations), ("unknown", &outcome.unknown), ("excepted", &outcome.excepted)]
            {
                shown[key] = page.of(list, |it| json!(it));
            }
            shown
        };
        let policies = Vec::from_iter(report.policies.iter().map(outcome));
        return Ok(Answer::Full(
            json!({ "passed": report.passed, "verdict": report.verdict, "policies": policies, "note": note }),
        ));
    }

    let mut compact = Compact::new(page);
    compact.say(format!("Policies: {}.", tally(report.policies.iter().map(|it| (word(it), 1)))));
    note.into_iter().for_each(|it| compact.say(it));
    compact.add(report.policies.iter().map(|it| {
        let counts =
            [("violations", it.violations.len()), ("unknown", it.unknown.len()), ("excepted", it.excepted.len())];
        let mut parts = vec![format!("{}: {}", it.id, word(it)), tally(counts.into_iter().filter(|it| it.1 > 0))];
        parts.extend(it.notes.iter().cloned());
        parts.retain(|it| !it.is_empty());
        Line::from(parts.join("; ")).under("Verdicts", "policies")
    }));
    // A few of each, so that one policy with many violations does not hide the others.
    for it in &report.policies {
        let heading = it
            .because
            .iter()
            .fold(format!("Violates {}", it.id), |id, why| format!("{id}. {}", why.trim_end_matches('.')));
        compact.add_a_few(it.violations.iter().map(|it| row(it, &heading, "violations")));
    }
    for it in &report.policies {
        compact.add_a_few(it.unknown.iter().map(|found| row(found, &format!("Unknown for {}", it.id), "unknown")));
    }
    Ok(Answer::Compact(compact))
}

fn shipped() -> Vec<String> {
    SHIPPED.iter().map(|it| it.name.to_owned()).collect()
}

fn word(outcome: &Outcome) -> &'static str {
    match outcome.verdict {
        Verdict::Fail if outcome.level == Level::Warning => "warning",
        Verdict::Fail => "fail",
        Verdict::Unknown => "unknown",
        Verdict::MatchesNothing => "matches nothing",
        Verdict::Pass => "pass",
    }
}

fn row(violation: &Violation, heading: &str, kind: &'static str) -> Row {
    let text = violation.team.iter().fold(violation.message.clone(), |text, team| format!("{text}; team {team}"));
    let at = violation.repo.as_ref().and_then(|repo| place(repo, &violation.file, violation.line));
    Line::from(text).tier(violation.tier).at(at).under(heading, kind)
}
