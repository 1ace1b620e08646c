//! The graph as a picture can hold it: services, and the tables, channels and outside APIs that they touch.

use std::collections::{BTreeMap, HashMap};

use cr_graph::{EdgeType, Fact, Label, Node, Scope, Urn, Value};
use cr_grounding::Quality;
use cr_store::{Selection, Store};

use crate::{Error, Filter};

#[derive(Debug)]
pub struct Diagram {
    /// Sorted by URN.
    pub nodes: Vec<Node>,
    pub arrows: Vec<Arrow>,
}

/// All the edges of one kind between a service and one thing, at the best of their tiers.
#[derive(Debug)]
pub struct Arrow {
    /// Positions in `nodes`.
    pub from: usize,
    pub to: usize,
    pub verb: String,
    pub quality: Quality,
}

impl Diagram {
    pub fn of(store: &dyn Store, filter: &Filter) -> Result<Self, Error> {
        let filter = filter.resolved(store)?;
        let facts = store.facts(Selection::All)?.facts;
        let nodes: HashMap<_, _> = facts.iter().filter_map(Fact::node).map(|node| (&node.urn, node)).collect();
        let edges = || facts.iter().filter_map(|fact| Some((fact, fact.edge()?)));
        let interfaces: HashMap<_, _> =
            edges().filter(|(_, it)| it.kind == EdgeType::HasEndpoint).map(|(_, it)| (&it.to, &it.from)).collect();
        let holder = |urn: &Urn| {
            let scope = Scope { repo: &urn.repo(), service: &urn.service_path() };
            nodes.get(&Urn::service(scope)).copied()
        };
        let is_outbound = |node: &Node| node.properties.get("direction").and_then(Value::as_str) == Some("outbound");

        let mut best: BTreeMap<(&Urn, &Urn, String), Quality> = BTreeMap::new();
        for (fact, edge) in edges() {
            let (Some(&start), Some(&end)) = (nodes.get(&edge.from), nodes.get(&edge.to)) else { continue };
            let actor = if start.label == Label::Service { Some(start) } else { holder(&start.urn) };
            let (from, to, verb) = match edge.kind {
                EdgeType::DependsOn => (Some(start), &end.urn, edge.variant().unwrap_or("depends on")),
                EdgeType::RoutesTo => (Some(start), &end.urn, "routes to"),
                EdgeType::Reads => (actor, &end.urn, "reads"),
                EdgeType::Writes => (actor, &end.urn, "writes"),
                EdgeType::PublishesTo => (actor, &end.urn, "publishes"),
                EdgeType::ListensTo => (actor, &end.urn, "listens"),
                EdgeType::Calls if is_outbound(end) => (actor, *interfaces.get(&end.urn).unwrap_or(&&end.urn), "calls"),
                _ => continue,
            };
            let depends_on_ours = edge.kind == EdgeType::DependsOn && filter.repo.as_deref() == Some(&end.urn.repo());
            let narrowed = Filter { repo: filter.repo.clone().filter(|_| !depends_on_ours), ..filter.clone() };
            if let Some(from) = from.filter(|_| narrowed.accepts(fact, &[])) {
                let quality = best.entry((&from.urn, to, verb.to_owned())).or_insert(fact.verdict.quality);
                *quality = fact.verdict.quality.max(*quality);
            }
        }

        let by_repo = Filter { repo: filter.repo.clone(), ..Filter::default() };
        let services = facts.iter().filter(|it| it.label() == Some(Label::Service) && by_repo.accepts(it, &[]));
        let ends = best.keys().flat_map(|&(from, to, _)| [from, to]);
        let mut urns: Vec<_> = services.map(|fact| fact.key().anchor()).chain(ends).collect();
        urns.sort();
        urns.dedup();
        let position = |urn| urns.partition_point(|other| *other < urn);
        let arrow = |((from, to, verb), quality)| Arrow { from: position(from), to: position(to), verb, quality };
        let arrows = best.into_iter().map(arrow).collect();
        Ok(Self { arrows, nodes: urns.iter().map(|urn| nodes[urn].clone()).collect() })
    }
}
