//! How much an answer to a review item would add to the graph.

use std::collections::{HashMap, HashSet};

use cr_graph::{EdgeType as E, Fact, Label, Urn};
use cr_grounding::ReviewCode as Code;
use cr_insight::{Error, Raised};
use cr_store::{Selection, Store};

/// The edges that are in doubt as long as the node at one of their ends is.
const RESTING: [E; 7] = [E::Calls, E::Reads, E::Writes, E::PublishesTo, E::ListensTo, E::HasEndpoint, E::HostedOn];
/// An unresolved use hides a node, and an edge to it.
const OF_A_USE: usize = 2;
/// What unread code hides cannot be counted, so these only rank it.
const OF_UNREAD_CODE: usize = 4;
const OF_AN_UNREAD_SERVICE: usize = 20;
/// No declaration lifts a limit.
const OF_A_LIMIT: usize = 1;

/// How many edges each flagged node has.
pub(crate) struct Weights(HashMap<Urn, usize>);

impl Weights {
    pub fn load(store: &dyn Store, items: &[Vec<Raised>]) -> Result<Self, Error> {
        let nodes =
            items.iter().flatten().filter_map(|(fact, _)| fact.node()).filter(|it| it.label != Label::SourceFile);
        let mut edges: HashMap<_, _> = nodes.map(|it| (it.urn.clone(), 0)).collect();
        let urns: Vec<_> = edges.keys().cloned().collect();
        if !urns.is_empty() {
            let facts = store.facts(Selection::Edges { urns: &urns, kinds: &RESTING })?.facts;
            for end in facts.iter().filter_map(Fact::edge).flat_map(|it| [&it.from, &it.to]) {
                edges.get_mut(end).into_iter().for_each(|count| *count += 1);
            }
        }
        Ok(Self(edges))
    }

    /// About as many facts as an answer would add or settle.
    pub fn of(&self, places: &[Raised]) -> usize {
        let mut counted = HashSet::new();
        let of_place = |(fact, item): &Raised| match (fact.key().anchor(), &item.flag.code) {
            (urn, _) if let Some(edges) = self.0.get(urn) => usize::from(counted.insert(urn.clone())) * (1 + edges),
            (_, code) if *code == Code::ANALYSIS_LIMIT => OF_A_LIMIT,
            (_, code) if *code == Code::SERVICE_WITHOUT_FACTS => OF_AN_UNREAD_SERVICE,
            (_, code) if cr_insight::gaps::UNREAD.contains(code) => OF_UNREAD_CODE,
            _ => OF_A_USE,
        };
        places.iter().map(of_place).sum()
    }
}
