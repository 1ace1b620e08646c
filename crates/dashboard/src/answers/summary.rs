//! The repositories, and how many nodes there are at each tier.

use std::collections::BTreeMap;

use cr_graph::{Family, Label};
use cr_store::Selection;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Responder, Wanted};
use crate::{Error, card::Facets};

impl Responder<'_> {
    /// Where no filter looks at witnesses, the store's tallies do, however large the graph is.
    pub(super) fn summary(&mut self, wanted: Wanted) -> Result<Value, Error> {
        let (store, labels) = (self.graph.store, usual_labels());
        let tally: Vec<_> = if wanted.is_coarse {
            let tallies = store.tier_breakdown()?.into_iter();
            let standing = tallies.filter(|(it, _)| labels.iter().any(|label| label.as_str() == it.kind));
            standing.map(|(it, count)| json!({ "labels": [it.kind], "quality": it.quality, "source": it.source, "count": count })).collect()
        } else {
            let mut counts: BTreeMap<Facets, usize> = BTreeMap::new();
            let facts = store.facts(wanted.repo.map_or(Selection::Labelled(&labels), Selection::Repository))?.facts;
            for fact in facts.iter().filter(|fact| fact.label().is_some_and(|it| labels.contains(&it))) {
                *counts.entry(Facets::new(fact, Vec::from_iter(fact.label()))).or_default() += 1;
            }
            counts.into_iter().map(|(facets, count)| json!(Counted { facets, count })).collect()
        };
        let repositories: Vec<_> = store.repositories()?.into_iter().map(|it| it.name).collect();
        Ok(json!({ "repositories": repositories, "tally": tally }))
    }
}

/// Those that are listed and counted without being asked for.
pub fn usual_labels() -> Vec<Label> {
    Label::ALL
        .iter()
        .copied()
        .filter(|label| label.family() != Family::Structural || *label == Label::Service)
        .collect()
}

#[derive(Serialize)]
struct Counted {
    #[serde(flatten)]
    facets: Facets,
    count: usize,
}
