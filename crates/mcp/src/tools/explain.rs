//! The explain tool.

use cr_graph::Witness;
use cr_impact::Place;
use cr_insight::{Direction, Explanation, Neighbour, ShownWitness, SourceLine};
use cr_scores::{Brief, Scope, Scorer};
use cr_store::{Selection, Store};
use serde_json::json;

use super::{Answer, review};
use crate::Failure;
use crate::arguments::{self, Page, filter};
use crate::compact::{Compact, Line, place};

/// The long lists that the shape tool shows, or that only an impact reads.
const FIELD_LISTS: [&str; 9] =
    ["takes", "requires", "returns", "requestTypes", "responseTypes", "outline", "fields", "uses", "consumes"];

pub(super) fn answer(store: &dyn Store, given: arguments::Explain) -> Result<Answer, Failure> {
    let filter = filter(&given.repo, &None)?.resolved(store)?;
    let explanation = cr_insight::explain(store, &given.name, &filter)?;
    let (fact, page) = (&explanation.entry.fact, given.page());
    let scorer = if given.scores { Some(Scorer::new(store, Scope::new(store, &filter, None)?)?) } else { None };
    let scores = scorer.map(|it| it.score(fact, None)).transpose()?;
    if !given.is_full() {
        let mut compact = compact(&explanation, page);
        if let Some(scores) = scores {
            let figures = Vec::from_iter(scores.rows().iter().map(|(name, value)| format!("{name}: {value}")));
            compact.say(format!("Corroboration. {}", figures.join("; ")));
        }
        return Ok(Answer::Compact(compact));
    }
    let urn = fact.key().anchor();
    let mut edges = store.facts(Selection::Around(urn))?.facts;
    edges.retain(|it| it.edge().is_some_and(|edge| &edge.from == urn || &edge.to == urn));
    edges.sort_by_key(|it| it.edge().map(|edge| (edge.kind.is_structural(), edge.kind)));
    let mut answer = json!({
        "fact": Brief::of(fact),
        "rule": explanation.rule,
        "properties": fact.properties(),
        "concerns": page.of(&explanation.entry.concerns, |it| json!(it)),
        "witnesses": page.of(&explanation.witnesses_shown, |it| json!(it)),
        "edges": page.of(&edges, Brief::of),
    });
    if let Some(scores) = scores {
        answer["scores"] = json!(scores);
    }
    Ok(Answer::Full(answer))
}

fn compact(Explanation { entry, rule, dispute, witnesses_shown, edges }: &Explanation, page: Page) -> Compact {
    let (mut compact, fact) = (Compact::new(page), &entry.fact);
    compact.say(Line::about(format!("{} {}  {}", entry.heading(), entry.title, fact.key().anchor()), fact));
    compact.say(dispute.iter().fold(format!("Rule: {rule}"), |rule, it| format!("{rule}; disputed: {it}")));
    let (lists, plain): (Vec<_>, Vec<_>) =
        fact.properties().iter().partition(|(key, _)| FIELD_LISTS.contains(&&***key));
    let values = plain.iter().map(|(key, value)| format!("{key}: {value}")).filter(|it| !it.ends_with(": "));
    let values =
        Vec::from_iter(values.chain((!lists.is_empty()).then(|| "fields: see `shape`, or detail \"full\"".into())));
    if !values.is_empty() {
        compact.say(values.join("; "));
    }
    compact.add_a_few(entry.concerns.iter().map(|it| review::concern(fact, it)));
    // One that contradicts is what a reader would miss most.
    let mut witnesses = Vec::from_iter(witnesses_shown);
    witnesses.sort_by_key(|it| it.witness.stance.supports());
    compact.add_a_few(witnesses.into_iter().map(|it| witness(it).under("Witnesses", "witnesses")));
    compact.add(edges.iter().map(|it| {
        let Neighbour { direction, kind, name, quality, witnesses, .. } = it;
        let heading = format!("{kind} {}", if *direction == Direction::Out { "to" } else { "from" });
        Line::from(name).tier(*quality).at(witnesses.first().and_then(place_of)).under(heading, "edges")
    }));
    compact
}

fn witness(ShownWitness { witness, how, code }: &ShownWitness) -> Line {
    let against = if witness.stance.supports() { "" } else { "contradicts: " };
    let code = match code {
        Some(SourceLine::Current(code)) => format!(": {code}"),
        Some(SourceLine::Changed) => "; the file has changed since".to_owned(),
        Some(SourceLine::Gone) | None => String::new(),
    };
    Line::from(format!("{against}{how}{code}")).tier(witness.grounding.quality()).at(place_of(witness))
}

fn place_of(witness: &Witness) -> Option<Place> {
    place(&witness.repo, &witness.file, witness.line)
}
