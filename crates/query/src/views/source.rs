//! The graph from which the views are filled, and the columns that they share.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::SystemTime;

use cr_graph::{EdgeType, Fact, Label, Urn, Witness};
use cr_grounding::Quality;
use cr_impact::{GraphView, Link};
use cr_insight::{Direction, Filter};
use cr_store::Store;
use serde::Serialize;

use super::{Cells, cells};
use crate::Error;

pub struct Source<'a> {
    pub graph: GraphView<'a>,
    pub filter: Filter,
    pub now: SystemTime,
    /// Sorted by URN, whatever the filter says.
    pub all_nodes: Vec<Arc<Fact>>,
}

impl<'a> Source<'a> {
    pub fn new(store: &'a dyn Store, filter: &Filter, now: SystemTime) -> Result<Self, Error> {
        let (filter, graph) = (filter.resolved(store)?, GraphView::whole(store)?);
        Ok(Self { all_nodes: graph.nodes(), graph, filter, now })
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Arc<Fact>> {
        self.all_nodes.iter().filter(|node| self.filter.accepts(node, node.label().as_slice()))
    }

    pub fn labelled(&self, label: Label) -> impl Iterator<Item = &Arc<Fact>> {
        self.nodes().filter(move |node| node.label() == Some(label))
    }

    /// Each with the node at its start.
    pub fn edges(&self, kinds: &[EdgeType]) -> Result<Vec<(&Arc<Fact>, Link)>, Error> {
        let mut edges = Vec::new();
        for node in &self.all_nodes {
            edges.extend(self.links(node, kinds)?.into_iter().map(|link| (node, link)));
        }
        Ok(edges)
    }

    pub fn links(&self, from: &Fact, kinds: &[EdgeType]) -> Result<Vec<Link>, Error> {
        let mut links = self.graph.links(urn(from), Direction::Out, kinds)?;
        links.retain(|link| self.accepts(from, link));
        Ok(links)
    }

    pub fn accepts(&self, from: &Fact, link: &Link) -> bool {
        self.filter.accepts(&link.edge, &Vec::from_iter(from.label().into_iter().chain(link.other.label())))
    }

    /// A row of `own` cells, then those of [`super::View::TRUST`] and [`super::View::PLACE`].
    pub fn row(&self, own: Cells, fact: &Fact) -> Result<Cells, Error> {
        self.row_at(own, fact, fact.verdict.quality, urn(fact))
    }

    /// The same for a fact that is the end of a path of that tier, in the service of `holder`.
    pub fn row_at(&self, mut own: Cells, fact: &Fact, tier: Quality, holder: &Urn) -> Result<Cells, Error> {
        own.extend(cells![tier.as_str(), rank(tier), fact.verdict.source.as_str(), json(&fact.evidence.extractors)]);
        let (repo, mut support) = (holder.repo(), fact.witnesses.iter().filter(|it| it.stance.supports()));
        let witness = support.clone().find(|it| it.repo == repo).or_else(|| support.next());
        let (file, line) = witness.map_or((None, None), |it| (it.file.as_deref(), it.line));
        self.placed(own, holder, witness.map_or(&repo, |it| &it.repo), file, line)
    }

    /// A row of `own` cells, then those of [`super::View::PLACE`].
    pub fn placed(
        &self,
        mut own: Cells,
        holder: &Urn,
        repo: &str,
        file: Option<&str>,
        line: Option<u32>,
    ) -> Result<Cells, Error> {
        let (service, home) = (self.graph.service_of(holder)?, self.graph.home(holder, file)?);
        let teams = (!home.teams.is_empty()).then(|| home.teams.join(", "));
        own.extend(cells![repo, home.service, service.as_deref().map(urn), teams, file, line]);
        Ok(own)
    }

    /// What a column of names holds, and all that it can.
    pub fn names_in(&self, column: &str) -> Result<Option<(&'static str, Vec<String>)>, Error> {
        let named = |labels: &[Label]| {
            let nodes = self.all_nodes.iter().filter(|node| node.label().is_some_and(|it| labels.contains(&it)));
            nodes.map(|node| name(node).to_owned()).collect()
        };
        Ok(match column {
            "service" | "depends_on" => Some(("service", named(&[Label::Service, Label::Library]))),
            "team" => Some(("team", named(&[Label::Team]))),
            "repo" => Some(("repository", self.graph.store.repositories()?.into_iter().map(|it| it.name).collect())),
            "name" | "entry" => Some(("node", named(Label::ALL))),
            "file" => Some(("file", self.of_witnesses(|it| it.file.as_deref())?)),
            _ => None,
        })
    }

    pub fn environments(&self) -> Result<Vec<String>, Error> {
        self.of_witnesses(|it| it.env.as_deref())
    }

    /// The values that witnesses have for a part of theirs, whatever the filter says.
    fn of_witnesses(&self, part: fn(&Witness) -> Option<&str>) -> Result<Vec<String>, Error> {
        let mut values = BTreeSet::new();
        for node in &self.all_nodes {
            let links = self.graph.links(urn(node), Direction::Out, EdgeType::ALL)?;
            let facts = [node].into_iter().chain(links.iter().map(|link| &link.edge));
            values.extend(facts.flat_map(|it| &it.witnesses).filter_map(part).map(str::to_owned));
        }
        Ok(Vec::from_iter(values))
    }
}

pub fn urn(fact: &Fact) -> &Urn {
    fact.key().anchor()
}

pub fn name(fact: &Fact) -> &str {
    fact.node().map_or("", |node| &node.name)
}

pub fn label(fact: &Fact) -> Option<&'static str> {
    fact.label().map(Label::as_str)
}

pub fn property<'a>(fact: &'a Fact, key: &str) -> Option<&'a str> {
    fact.properties().get(key)?.as_str()
}

pub fn rank(tier: Quality) -> u32 {
    tier as u32 + 1
}

pub fn json(value: &impl Serialize) -> Option<String> {
    serde_json::to_string(value).ok()
}
