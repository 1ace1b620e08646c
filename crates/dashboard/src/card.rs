//! What the page knows of every fact that it names: enough to draw it, to tell it from its namesakes, and to filter it.

use std::collections::BTreeSet;

use cr_graph::{Fact, Label};
use cr_grounding::{Quality, Source};
use cr_impact::{GraphView, Place};
use serde::Serialize;

use crate::Error;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Card {
    is_node: bool,
    /// A label or an edge type.
    kind: &'static str,
    name: String,
    /// Several, for what was welded.
    services: BTreeSet<String>,
    teams: Vec<String>,
    /// That of its best witness.
    place: Option<Place>,
    shows_tier: bool,
    needs_review: bool,
    pub state: State,
    /// One word that a list shows: an endpoint's `auth`, a dependency's `via`, or why a service was not read.
    #[serde(skip_serializing_if = "Option::is_none")]
    remark: Option<String>,
    #[serde(flatten)]
    facets: Facets,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Standing,
    Rejected,
    Retracted,
}

/// What the filters look at.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Facets {
    labels: Vec<Label>,
    quality: Quality,
    source: Source,
    repos: BTreeSet<String>,
    extractors: Vec<String>,
    envs: BTreeSet<Option<String>>,
}

impl Card {
    pub fn new(graph: &GraphView, fact: &Fact, needs_review: bool) -> Result<Self, Error> {
        let (key, place) = (fact.key(), Place::all_of(fact).into_iter().next());
        let (mut names, mut labels) =
            (Vec::from_iter(fact.node().map(|it| it.name.clone())), Vec::from_iter(fact.label()));
        for urn in fact.edge().into_iter().flat_map(|edge| [&edge.from, &edge.to]) {
            let node = graph.node(urn)?;
            let node = node.as_deref().and_then(Fact::node);
            names.push(node.map_or_else(|| urn.name().into_owned(), |it| it.name.clone()));
            labels.extend(node.map(|it| it.label));
        }
        let home = graph.home(key.anchor(), place.as_ref().and_then(|it| it.file.as_deref()))?;
        let mut services = BTreeSet::from_iter(home.service);
        for urn in fact.urns().skip(1) {
            services.extend(graph.service_of(&urn)?.and_then(|it| Some(it.node()?.name.clone())));
        }
        let remark = ["auth", "via", "unread"].iter().find_map(|key| fact.properties().get(key)?.as_str());
        Ok(Self {
            is_node: fact.node().is_some(),
            kind: fact.edge().map(|edge| edge.kind.as_str()).or(fact.label().map(Label::as_str)).unwrap_or_default(),
            name: names.join(" → "),
            // What several services share is no one team's.
            teams: if services.len() > 1 { Vec::new() } else { home.teams },
            services,
            place,
            shows_tier: cr_insight::shows_tier(fact),
            needs_review,
            state: if fact.verdict.is_rejected() { State::Rejected } else { State::Standing },
            remark: remark.map(str::to_owned),
            facets: Facets::new(fact, labels),
        })
    }
}

impl Facets {
    pub fn new(fact: &Fact, labels: Vec<Label>) -> Self {
        let support = || fact.witnesses.iter().filter(|witness| witness.stance.supports());
        Self {
            labels,
            quality: fact.verdict.quality,
            source: fact.verdict.source,
            repos: support().map(|witness| witness.repo.clone()).collect(),
            extractors: fact.evidence.extractors.iter().map(ToString::to_string).collect(),
            envs: support().map(|witness| witness.env.clone()).collect(),
        }
    }
}

/// A node's URN; for an edge, its start, type, end and variant, with spaces between.
pub fn id(fact: &Fact) -> String {
    match fact.edge() {
        Some(edge) => format!("{} {} {} {}", edge.from, edge.kind, edge.to, edge.variant().unwrap_or_default()),
        None => fact.key().anchor().to_string(),
    }
    .trim_end()
    .to_owned()
}
