//! The graph as a picture can hold it: services, and the tables, channels and outside APIs that they touch.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use cr_graph::{EdgeType, Fact, Label, Node, Scope, Urn, Value};
use cr_grounding::Quality;
use cr_store::{Selection, Store};

use crate::{Error, Filter, find, find_if_any};

/// A diagram with more nodes or more arrows is hard to read.
const MAX_NODES: usize = 40;
const MAX_ARROWS: usize = 80;

/// In the order in which a name that several of them have is meant.
const DRAWN: [Label; 5] =
    [Label::Service, Label::DataContainer, Label::MessageChannel, Label::ApiInterface, Label::ApiEndpoint];
const ROUTES_TO: &str = "routes to";

#[derive(Debug)]
pub struct Diagram {
    /// Sorted by URN.
    pub nodes: Vec<Node>,
    pub arrows: Vec<Arrow>,
    /// The position of the node that it is drawn around.
    pub centre: Option<usize>,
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
                EdgeType::RoutesTo => (Some(start), &end.urn, ROUTES_TO),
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
        Ok(Self { arrows, nodes: urns.iter().map(|urn| nodes[urn].clone()).collect(), centre: None })
    }

    /// What is at most `depth` arrows from the named node. Bindings between channels do not count as arrows.
    pub fn around(mut self, store: &dyn Store, name: &str, depth: usize) -> Result<Self, Error> {
        let node = drawn_node(store, name)?;
        let centre = self.nodes.partition_point(|it| it.urn < node.urn);
        if self.nodes.get(centre).is_none_or(|it| it.urn != node.urn) {
            if !DRAWN[..3].contains(&node.label) {
                return Err(Error::NotDrawn(name.to_owned()));
            }
            return Ok(Self { nodes: vec![node], arrows: Vec::new(), centre: Some(0) });
        }
        let (mut inner, mut reached) = (BTreeSet::new(), BTreeSet::from([centre]));
        for _ in 0..depth {
            inner = self.with_bound_channels(&reached);
            let touching = self.arrows.iter().filter(|it| inner.contains(&it.from) || inner.contains(&it.to));
            reached.extend(touching.flat_map(|it| [it.from, it.to]));
        }
        // What a neighbour does with the same table or channel explains its dependency. Its other ones only add lines.
        let nodes = &self.nodes;
        self.arrows
            .retain(|it| inner.contains(&it.from) || inner.contains(&it.to) || nodes[it.to].label != Label::Service);
        self.centre = Some(centre);
        Ok(self.keeping(|position, _| reached.contains(&position)))
    }

    pub fn is_large(&self) -> bool {
        self.nodes.len() > MAX_NODES || self.arrows.len() > MAX_ARROWS
    }

    /// The centre stays, whatever it is.
    pub fn services_only(self) -> Self {
        let centre = self.centre.map(|it| self.with_bound_channels(&BTreeSet::from([it]))).unwrap_or_default();
        self.keeping(|position, node| node.label == Label::Service || centre.contains(&position))
    }

    /// With the channels that route to these, and those that these route to.
    fn with_bound_channels(&self, start: &BTreeSet<usize>) -> BTreeSet<usize> {
        let mut all = BTreeSet::new();
        for is_forward in [true, false] {
            let bindings = self.arrows.iter().filter(|it| it.verb == ROUTES_TO);
            let steps: Vec<_> =
                bindings.map(|it| if is_forward { (it.from, it.to) } else { (it.to, it.from) }).collect();
            let (mut seen, mut pending) = (start.clone(), Vec::from_iter(start.iter().copied()));
            while let Some(at) = pending.pop() {
                pending.extend(steps.iter().filter(|it| it.0 == at && seen.insert(it.1)).map(|it| it.1));
            }
            all.extend(seen);
        }
        all
    }

    fn keeping(self, is_kept: impl Fn(usize, &Node) -> bool) -> Self {
        let kept = self.nodes.into_iter().enumerate().filter(|(position, node)| is_kept(*position, node));
        let (positions, nodes): (Vec<_>, Vec<_>) = kept.unzip();
        let moved = |position: usize| positions.binary_search(&position).ok();
        let arrows =
            self.arrows.into_iter().filter_map(|it| Some(Arrow { from: moved(it.from)?, to: moved(it.to)?, ..it }));
        Self { arrows: arrows.collect(), nodes, centre: self.centre.and_then(moved) }
    }
}

/// `table:orders` tells the table from the service of that name.
fn drawn_node(store: &dyn Store, given: &str) -> Result<Node, Error> {
    for label in DRAWN {
        let name = given.strip_prefix(label.urn_kind()).and_then(|it| it.strip_prefix(':')).unwrap_or(given);
        let found = find_if_any(store, name, &Filter { labels: vec![label], ..Filter::default() })?;
        if let Some(node) = found.as_ref().and_then(|it| it.fact.node()) {
            return Ok(node.clone());
        }
    }
    find(store, given, &Filter::default())?;
    Err(Error::NotDrawn(given.to_owned()))
}
