//! Merges the properties of one thing's observations.

use std::collections::BTreeSet;

use cr_grounding::{Clash, Quality, Source};

use crate::{Observation, Properties, Value};

/// The branches under which a fact holds.
const CONDITIONS: &str = "conditions";
/// The kinds of job that are sent to a queue, or taken from it.
const JOBS: &str = "jobs";
const DIRECTION: &str = "direction";
/// Identity fixes these, or they have a rule of their own, so a difference in them contradicts nothing.
const NEVER_CLASH: [&str; 4] = [CONDITIONS, JOBS, DIRECTION, "path"];

/// Each property takes its value from the first of the supporting observations that has it.
pub(crate) fn properties(support: &[&Observation]) -> Properties {
    let all = || support.iter().filter_map(|observation| observation.subject.properties());
    let mut merged = all().next().cloned().unwrap_or_default();
    for (key, value) in all().skip(1).flatten() {
        if !merged.contains_key(key) {
            merged.insert(key.clone(), value.clone());
        }
    }

    // These narrow a fact, so one observation without them lifts them.
    for key in [CONDITIONS, JOBS] {
        let lists = merged.remove(key).and_then(|_| {
            all()
                .map(|own| own.get(key).map(Value::items).filter(|items| !items.is_empty()))
                .collect::<Option<Vec<_>>>()
        });
        if let Some(lists) = lists {
            let distinct: BTreeSet<_> = lists.into_iter().flatten().cloned().collect();
            merged.insert(key.into(), Value::List(distinct.into_iter().collect()));
        }
    }

    // An endpoint is outbound only while nobody is seen to serve it.
    if let Some(inbound) = all().filter_map(|own| own.get(DIRECTION)).find(|value| value.as_str() == Some("inbound")) {
        merged.insert(DIRECTION.into(), inbound.clone());
    }
    merged
}

/// Whether a declaration gives a property another value than an exact observation does.
pub(crate) fn clash(observations: &[&Observation]) -> Option<Clash> {
    let exact = || observations.iter().filter(|o| o.stance.supports() && o.grounding.quality() == Quality::Exact);
    let from = |source| exact().filter(move |observation| observation.grounding.source() == source);
    let differs_from = |source| from(Source::Declared).any(|ours| from(source).any(|theirs| differ(ours, theirs)));
    if differs_from(Source::Declared) {
        Some(Clash::BetweenDeclarations)
    } else {
        differs_from(Source::Ast).then_some(Clash::DeclarationAgainstCode)
    }
}

fn differ(a: &Observation, b: &Observation) -> bool {
    let share_env = a.env.as_ref().zip(b.env.as_ref()).is_none_or(|(a, b)| a == b);
    let Some((a, b)) = a.subject.properties().zip(b.subject.properties()) else { return false };
    share_env && a.iter().any(|(key, value)| !NEVER_CLASH.contains(&&**key) && b.get(key).is_some_and(|v| v != value))
}
