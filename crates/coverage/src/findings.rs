//! What a report points at: review items, disputes, blind spots and facts that lost a tier, all in one form.

use std::collections::HashMap;

use cr_graph::{Fact, FactKey};
use cr_grounding::ReviewCode;
use cr_insight::{Error, Filter, gaps};
use cr_review::Review;
use cr_store::{Selection, Store};
use serde::{Deserialize, Serialize};

use crate::Place;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub kind: Kind,
    /// The same in a later run, also when lines move.
    pub id: String,
    /// A review code, or the kind of blind spot.
    pub code: String,
    pub message: String,
    pub suggestion: Option<String>,
    #[serde(flatten)]
    pub place: Place,
    /// The ids of a review item's further places.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Review,
    Disputed,
    BlindSpot,
    Lowered,
}

/// A report has these among its blind spots, and so not among its review items.
const SPOTS_ONLY: [ReviewCode; 2] = [ReviewCode::UNREAD_FILE, ReviewCode::LIBRARY_WITHOUT_RULE];

impl Finding {
    /// An item is still the same when one of its places comes or goes.
    pub(crate) fn ids(&self) -> impl Iterator<Item = (Kind, &String)> {
        [&self.id].into_iter().chain(&self.also).map(|id| (self.kind, id))
    }

    /// Whether it is a blind spot that stands among the review items too.
    pub(crate) fn repeats_review(&self) -> bool {
        self.kind == Kind::BlindSpot
            && gaps::UNREAD.iter().any(|it| it.as_str() == self.code && !SPOTS_ONLY.contains(it))
    }
}

pub(crate) fn of_review(review: &Review) -> Vec<Finding> {
    let items = review.items.iter().flat_map(|entry| entry.concerns.iter().map(move |concern| (entry, concern)));
    let findings = items.filter(|(_, concern)| !SPOTS_ONLY.contains(&concern.code)).map(|(entry, concern)| Finding {
        kind: Kind::Review,
        id: concern.id.clone(),
        code: concern.code.to_string(),
        message: format!("{} ({}): {}", entry.title, entry.heading(), concern.advice.reason),
        suggestion: Some(concern.advice.suggestion.clone()),
        place: Place { repo: concern.repo.clone(), file: concern.file.clone(), line: concern.line },
        also: concern.also.iter().map(|it| it.id.clone()).collect(),
    });
    findings.collect()
}

/// Also the facts that a declaration rejected.
pub(crate) fn of_disputes(store: &dyn Store, filter: &Filter) -> Result<Vec<Finding>, Error> {
    let graph = store.facts(filter.repo.as_deref().map_or(Selection::Disputed, Selection::Repository))?;
    let facts = || graph.facts.iter().chain(&graph.rejected);
    let nodes: HashMap<_, _> = facts().filter_map(Fact::node).map(|node| (&node.urn, node)).collect();
    let finding = |fact: &Fact| {
        let (dispute, key) = (fact.verdict.dispute?, fact.key());
        let ends: Vec<_> = [key.anchor()].into_iter().chain(key.target()).filter_map(|urn| nodes.get(urn)).collect();
        let title = ends.iter().map(|node| node.name.as_str()).collect::<Vec<_>>().join(" → ");
        let (id, heading) = match key {
            FactKey::Node(urn) => (urn.to_string(), fact.label()?.as_str()),
            FactKey::Edge { from, kind, to, variant } => {
                ([from.as_str(), kind.as_str(), to.as_str(), variant.unwrap_or_default()].join(" "), kind.as_str())
            }
        };
        filter.accepts(fact, &ends.iter().map(|node| node.label).collect::<Vec<_>>()).then(|| Finding {
            kind: Kind::Disputed,
            id,
            code: "disputed".to_owned(),
            message: format!("{title} ({heading}): {}", dispute.describe()),
            suggestion: Some("`cr review disputed` shows both sides.".to_owned()),
            place: Place::of(fact, filter),
            also: Vec::new(),
        })
    };
    Ok(facts().filter_map(finding).collect())
}
