//! The tools. Each asks one library function, and cuts its answer down to a page.

use std::{sync::Arc, time::SystemTime};

use cr_coverage::Coverage;
use cr_graph::Fact;
use cr_insight::{Checkouts, Concern, Filter};
use cr_review::{review_disputed, review_pending};
use cr_scores::{Brief, Scope, Scorer};
use cr_store::{Selection, Store};
use cr_verify::{Index, Verifier, claims};
use rmcp::model::{JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::arguments::{self, Queue, filter};
use crate::{Compare, Failure, freshness, impact};

/// A search looks at no more nodes than this, the shortest names first.
const MAX_MATCHES: usize = 2000;
const MAX_CANDIDATES: usize = 20;

pub struct Tool {
    pub name: &'static str,
    about: &'static str,
    schema: fn() -> JsonObject,
    run: fn(&dyn Store, Value, &Compare) -> Result<Value, Failure>,
}

pub static ALL: [Tool; 6] = [
    Tool {
        name: "search",
        about: "Find services, endpoints, channels, tables and functions by a part of their name.",
        schema: schema::<arguments::Search>,
        run: |store, given, _| search(store, parsed(given)?),
    },
    Tool {
        name: "explain",
        about: "Show one fact: its tier, the rule that gave it, its witnesses with their lines of code, and its edges.",
        schema: schema::<arguments::Explain>,
        run: |store, given, _| explain(store, parsed(given)?),
    },
    Tool {
        name: "impact",
        about: "Show what a change will break, and how sure that is: for a named thing, or for the edits in a working \
                tree. `none-found` does not mean safe.",
        schema: schema::<arguments::Impact>,
        run: |store, given, compare| impact::answer(store, parsed(given)?, compare),
    },
    Tool {
        name: "review",
        about: "List what the analysis could not settle, with the cure for each, or the facts that are disputed.",
        schema: schema::<arguments::Review>,
        run: |store, given, _| review(store, parsed(given)?),
    },
    Tool {
        name: "coverage",
        about: "Count the known tables, channels and endpoints by tier, and list the disputes and what could not be seen.",
        schema: schema::<arguments::Coverage>,
        run: |store, given, _| coverage(store, parsed(given)?),
    },
    Tool {
        name: "verify",
        about: "Check claims of the form `A calls|depends on|reads|writes|publishes to|listens to|serves B`. Each is \
                supported, contradicted, outdated, ambiguous or unknown. Unknown does not mean false.",
        schema: schema::<arguments::Verify>,
        run: |store, given, _| verify(store, parsed(given)?),
    },
];

impl Tool {
    pub fn described(&self) -> rmcp::model::Tool {
        let annotations = ToolAnnotations::new().read_only(true).open_world(false);
        rmcp::model::Tool::new(self.name, self.about, Arc::new((self.schema)())).with_annotations(annotations)
    }

    /// An error is advice for the agent.
    pub fn call(&self, store: &dyn Store, given: JsonObject, compare: &Compare) -> Result<Value, String> {
        let mut answer = (self.run)(store, Value::Object(given), compare).map_err(|failure| self.advice(&failure))?;
        answer["analysed"] = json!(freshness::of(store, &answer).map_err(|error| error.to_string())?);
        Ok(answer)
    }

    fn advice(&self, failure: &Failure) -> String {
        let inner = match failure.downcast_ref() {
            Some(cr_impact::Error::Insight(error)) => Some(error),
            _ => failure.downcast_ref(),
        };
        match inner {
            Some(cr_insight::Error::AmbiguousName { candidates, .. }) => {
                let lines = candidates.iter().take(MAX_CANDIDATES).map(|it| format!("\n{} {}", it.label, it.urn));
                format!("{failure}:{}", String::from_iter(lines))
            }
            Some(cr_insight::Error::UnknownName { given, near }) if near.is_empty() => {
                format!("nothing is named `{given}`; find its name with the `search` tool")
            }
            _ if failure.is::<serde_json::Error>() => {
                let takes = (self.schema)().remove("properties").unwrap_or_default();
                format!("bad arguments: {failure}. `{}` takes {takes}", self.name)
            }
            _ => failure.to_string(),
        }
    }
}

fn schema<T: JsonSchema>() -> JsonObject {
    schemars::schema_for!(T).as_object().cloned().unwrap_or_default()
}

fn parsed<T: DeserializeOwned>(given: Value) -> Result<T, Failure> {
    Ok(serde_json::from_value(given)?)
}

fn search(store: &dyn Store, given: arguments::Search) -> Result<Value, Failure> {
    let labels = Vec::from_iter(given.label.as_deref().map(str::parse).transpose()?);
    let filter = Filter { labels, ..filter(&given.repo, &given.quality_at_least)? }.resolved(store)?;
    let mut facts = store.search(given.query.trim(), MAX_MATCHES)?;
    let note = (facts.len() >= MAX_MATCHES).then_some("More names match than were looked at; give a longer query.");
    facts.retain(|fact| !fact.verdict.is_rejected() && filter.accepts(fact, fact.label().as_slice()));
    facts.sort_by_key(|fact| fact.label().is_some_and(|it| it > cr_graph::Label::Service));
    Ok(json!({ "facts": given.page().of(&facts, Brief::of), "note": note }))
}

fn explain(store: &dyn Store, given: arguments::Explain) -> Result<Value, Failure> {
    let filter = filter(&given.repo, &None)?.resolved(store)?;
    let explanation = cr_insight::explain(store, &given.name, &filter)?;
    let (fact, page) = (&explanation.entry.fact, given.page());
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
    if given.scores {
        answer["scores"] = json!(Scorer::new(store, Scope::new(store, &filter, None)?)?.score(fact, None)?);
    }
    Ok(answer)
}

fn review(store: &dyn Store, given: arguments::Review) -> Result<Value, Failure> {
    let (filter, page) = (filter(&given.repo, &None)?, given.page());
    Ok(match given.queue {
        Queue::Pending => {
            let review = review_pending(store, &filter, SystemTime::now())?;
            let items: Vec<_> =
                review.items.iter().flat_map(|entry| entry.concerns.iter().map(move |it| (&entry.fact, it))).collect();
            let show = |(fact, it): &(&Fact, &Concern)| json!({ "fact": Brief::of(fact), "concern": it });
            json!({ "pending": page.of(&items, show), "accepted": review.accepted })
        }
        Queue::Disputed => {
            let disputes = review_disputed(store, &filter)?;
            json!({ "disputed": page.of(&disputes, |it| json!({ "fact": Brief::of(&it.entry.fact), "suggestion": it.suggestion })) })
        }
    })
}

fn coverage(store: &dyn Store, given: arguments::Coverage) -> Result<Value, Failure> {
    let (filter, page) = (filter(&given.repo, &None)?, given.page());
    let coverage = Coverage::of(store, &filter, SystemTime::now())?;
    let disputed: Vec<Fact> = review_disputed(store, &filter)?.into_iter().map(|it| it.entry.fact).collect();
    Ok(json!({
        "summary": coverage.summary,
        "pendingReview": coverage.review.len(),
        "disputed": page.of(&disputed, Brief::of),
        "blindSpots": page.of(&coverage.blind_spots, |it| json!(it)),
    }))
}

fn verify(store: &dyn Store, given: arguments::Verify) -> Result<Value, Failure> {
    let index = Index::load(store)?;
    let mut verifier =
        Verifier { index: &index, checkouts: Checkouts::new(store)?, model: None, now: SystemTime::now() };
    let (report, page) = (verifier.verify(claims::from_arguments(&given.claims, &index)), given.page());
    Ok(json!({
        "summary": report.summary,
        "claims": page.of(&report.claims, |it| json!(it)),
        "unparsed": page.of(&report.unparsed, |it| json!(it)),
        "forms": report.forms,
    }))
}
