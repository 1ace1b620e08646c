//! Loose ends: what is sent and never heard, served and never called, or written from several versions.

use std::{collections::BTreeMap, sync::Arc};

use cr_graph::{EdgeType, Fact, Label};
use cr_grounding::Quality;
use cr_insight::{Direction, Filter};
use cr_store::Store;
use serde::Serialize;

use crate::{
    Error, GraphView, Home, Place, Thing, gaps,
    graph::{name, text, urn},
    steps,
};

#[derive(Debug, Serialize)]
pub struct Orphans {
    /// By kind, then by service.
    pub orphans: Vec<Orphan>,
}

#[derive(Debug, Serialize)]
pub struct Orphan {
    pub kind: OrphanKind,
    #[serde(flatten)]
    pub thing: Thing,
    #[serde(flatten)]
    pub home: Home,
    pub quality: Quality,
    pub places: Vec<Place>,
    /// For a table, the services that write it.
    pub writers: Vec<String>,
    /// How many unresolved or unread places could be its missing end.
    pub gaps: usize,
    #[serde(skip)]
    pub node: Arc<Fact>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum OrphanKind {
    NoListener,
    NoPublisher,
    SeveralWriters,
    NoCaller,
}

impl OrphanKind {
    pub const fn shown(self) -> &'static str {
        match self {
            Self::NoListener => "Channels with no listener",
            Self::NoPublisher => "Channels with no publisher",
            Self::SeveralWriters => "Tables with several writing services",
            Self::NoCaller => "Endpoints that nothing known calls",
        }
    }
}

pub fn orphans(store: &dyn Store, filter: &Filter) -> Result<Orphans, Error> {
    let filter = filter.resolved(store)?;
    let graph = if filter.repo.is_some() { GraphView::new(store) } else { GraphView::whole(store)? };
    let nodes = match &filter.repo {
        Some(repo) => graph.repository(repo)?.to_vec(),
        None => graph.nodes(),
    };
    let mut orphans = Vec::new();
    for node in nodes.iter().filter(|node| filter.accepts(node, node.label().as_slice())) {
        let writers = writers(&graph, node)?;
        for kind in kinds(&graph, node, writers.len())? {
            let places = Place::all_of(node);
            orphans.push(Orphan {
                kind,
                thing: Thing::of(node),
                home: graph.home(urn(node), places.first().and_then(|place| place.file.as_deref()))?,
                quality: node.verdict.quality,
                places,
                writers: writers.clone(),
                gaps: if kind == OrphanKind::SeveralWriters {
                    0
                } else {
                    gaps::around(&graph, node)?.iter().filter(|it| it.is_open()).count()
                },
                node: node.clone(),
            });
        }
    }
    orphans.sort_by_cached_key(|it| (it.kind, it.home.service.clone(), text(&it.node, "path").to_owned()));
    Ok(Orphans { orphans })
}

fn kinds(graph: &GraphView, node: &Arc<Fact>, writers: usize) -> Result<Vec<OrphanKind>, Error> {
    let mut kinds = Vec::new();
    if writers > 1 {
        kinds.push(OrphanKind::SeveralWriters);
    }
    if steps::is_served(node) && graph.links(urn(node), Direction::In, &[EdgeType::Calls])?.is_empty() {
        kinds.push(OrphanKind::NoCaller);
    }
    if node.label() == Some(Label::MessageChannel) {
        let ends = (is_used(graph, node, EdgeType::PublishesTo)?, is_used(graph, node, EdgeType::ListensTo)?);
        // An exchange is used through its routing keys, which are channels of their own.
        if ends != (false, false) || text(node, "kind") != "exchange" {
            kinds.extend((!ends.0).then_some(OrphanKind::NoPublisher));
            kinds.extend((!ends.1).then_some(OrphanKind::NoListener));
        }
    }
    Ok(kinds)
}

/// Whether anyone publishes to or listens to the channel, directly or by way of another.
pub(crate) fn is_used(graph: &GraphView, channel: &Arc<Fact>, kind: EdgeType) -> Result<bool, Error> {
    let direction = if kind == EdgeType::ListensTo { Direction::Out } else { Direction::In };
    for (channel, _) in steps::routed(graph, channel, direction)? {
        if !graph.links(urn(&channel), Direction::In, &[kind])?.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

fn writers(graph: &GraphView, node: &Arc<Fact>) -> Result<Vec<String>, Error> {
    let mut writers = BTreeMap::new();
    if node.label() == Some(Label::DataContainer) {
        for step in steps::from_subject(graph, node)?.iter().filter(|it| it.link.kind() == Some(EdgeType::Writes)) {
            let service = graph.service_of(urn(&step.link.other))?.filter(|it| it.label() == Some(Label::Service));
            writers.extend(service.map(|it| (urn(&it).clone(), name(&it).to_owned())));
        }
    }
    Ok(writers.into_values().collect())
}
