//! The trace tool.

use std::cmp::Reverse;
use std::collections::VecDeque;

use cr_graph::{Label, Urn};
use cr_impact::{Action, DEFAULT_TRACE_DEPTH, Error, GraphView, TraceStep};
use cr_scores::Brief;
use cr_store::Store;
use serde_json::json;

use super::Answer;
use crate::Failure;
use crate::arguments::{self, filter};
use crate::compact::{Compact, Line, Row, tally};

const MAX_TABLES_IN_ROW: usize = 8;

pub(super) fn answer(store: &dyn Store, given: arguments::Trace) -> Result<Answer, Failure> {
    let graph = if given.writes { GraphView::of_writes(store) } else { GraphView::new(store) };
    let (page, depth) = (given.page(), given.depth.unwrap_or(DEFAULT_TRACE_DEPTH).clamp(1, 100));
    let filter = filter(&None, &given.quality_at_least)?;
    let trace = cr_impact::trace(&graph, &given.name, &filter, depth).or_else(|error| match only_actor(&error) {
        Some(urn) => cr_impact::trace(&graph, urn.as_str(), &filter, depth),
        None => Err(error),
    })?;
    let subject = graph.node(&trace.subject.urn)?.ok_or("the graph has changed meanwhile; call again")?;
    if given.is_full() {
        return Ok(Answer::Full(json!({
            "subject": Brief::of(&subject),
            "steps": page.of(&trace.steps, |it| json!(it)),
            "goesFurther": trace.goes_further,
            "gaps": page.of(&trace.gaps, |it| json!(it)),
        })));
    }

    // Breadth first, so that what it does itself comes before what others do for it.
    let (mut pending, mut rows) = (VecDeque::from([("It".to_owned(), &trace.steps)]), Vec::new());
    let mut counts = Vec::new();
    while let Some((actor, steps)) = pending.pop_front() {
        let mut steps = Vec::from_iter(steps);
        steps.sort_by_key(|it| {
            (it.action == Action::Reads, it.action != Action::Writes, it.action, Reverse(it.quality), file(it))
        });
        counts.extend(steps.iter().map(|it| (it.action.shown(), 1)));
        let same_row = |a: &&TraceStep, b: &&TraceStep| {
            matches!(a.action, Action::Reads | Action::Writes)
                && (a.action, a.quality, file(a)) == (b.action, b.quality, file(b))
        };
        rows.extend(steps.chunk_by(same_row).flat_map(|it| it.chunks(MAX_TABLES_IN_ROW)).map(|it| row(&actor, it)));
        pending.extend(steps.iter().filter(|it| !it.steps.is_empty()).map(|it| (named(it), &it.steps)));
    }

    let mut compact = Compact::new(page);
    let service = trace.home.service.iter().filter(|_| trace.subject.label != Some(Label::Service));
    let title = service.fold(format!("Trace of {}", trace.subject.name), |title, it| format!("{title} in {it}"));
    let auth = subject.properties().get("auth").map(|it| format!(", auth {it}")).unwrap_or_default();
    compact.say(Line::about(title + &auth, &subject));
    if counts.is_empty() {
        compact.say("It is not seen to reach any such table, channel or service.");
    }
    let method = subject.properties().get("method").and_then(|it| it.as_str());
    let only_reads = !counts.is_empty() && counts.iter().all(|it| it.0 == Action::Reads.shown());
    if let Some(method @ ("PUT" | "PATCH" | "DELETE")) = method.filter(|_| only_reads) {
        compact.say(format!(
            "No write is seen, which is odd for a {method}: it may write in a way that was not followed."
        ));
    }
    counts.extend((!trace.gaps.is_empty()).then_some(("gaps", trace.gaps.len())));
    if !counts.is_empty() {
        let further = if trace.goes_further { " More lies further out; raise depth." } else { "" };
        compact.say(format!("In all: {}.{further}", tally(counts)));
    }
    compact.add_gaps("Gaps in the files on the way", &trace.gaps);
    compact.add(rows);
    Ok(Answer::Compact(compact))
}

/// Of the things that an ambiguous name means, the only one that runs code. A repository does not, nor does a call.
fn only_actor(error: &Error) -> Option<&Urn> {
    let Error::Insight(cr_insight::Error::AmbiguousName { candidates, .. }) = error else { return None };
    let is_call = |urn: &Urn| urn.as_str().starts_with("cr:outbound-endpoint:");
    let mut actors = candidates.iter().filter(|it| it.label != Label::Repository && !is_call(&it.urn));
    actors.next().filter(|_| actors.next().is_none()).map(|it| &it.urn)
}

fn row(actor: &str, steps: &[&TraceStep]) -> Row {
    let (first, names) = (steps[0], Vec::from_iter(steps.iter().map(|it| named(it))).join(", "));
    let places = steps.iter().filter_map(|it| it.places.first().cloned());
    let action = first.action.shown();
    Line::from(names)
        .tier(first.quality)
        .at(places)
        .under(format!("{actor} {action}"), action)
        .standing_for(steps.len())
}

fn named(step: &TraceStep) -> String {
    let service = step.home.service.iter().filter(|_| matches!(step.action, Action::Calls | Action::IsHeardBy));
    service.fold(step.thing.name.clone(), |name, service| format!("{name} in {service}"))
}

fn file(step: &TraceStep) -> Option<(&String, &Option<String>)> {
    step.places.first().map(|it| (&it.repo, &it.file))
}
