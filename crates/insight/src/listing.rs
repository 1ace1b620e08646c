//! Lists of facts.

use std::collections::HashMap;

use cr_graph::secrets::mask_credentials;
use cr_graph::{Entity, Fact, Family, Label, Node, ReviewItem, Urn};
use cr_grounding::{Advice, GapContext, Quality, ReviewCode};
use cr_store::{Ending, Selection, Store};
use serde::Serialize;

use crate::{Cure, Error, Filter, Raised};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listed {
    Nodes,
    /// Structural edges are among them only when flagged or below exact.
    Edges,
}

/// Without a label, structural nodes other than services are listed only when flagged or below exact.
pub fn list(store: &dyn Store, filter: &Filter, listed: Listed) -> Result<Vec<Entry>, Error> {
    let by_label = listed == Listed::Nodes && !filter.labels.is_empty();
    let widest = filter.extractor.as_deref().map_or(Selection::All, Selection::Extractor);
    let selection = if by_label { Selection::Labelled(&filter.labels) } else { widest };
    let is_asked_for = !filter.labels.is_empty() || filter.extractor.is_some();
    entries(store, filter, selection, |fact| match &fact.entity {
        Entity::Node(node) => {
            listed == Listed::Nodes && (is_asked_for || node.label == Label::Service || shows_tier(fact))
        }
        Entity::Edge(_) => listed == Listed::Edges && shows_tier(fact),
    })
}

/// A fact, ready to be shown. As JSON it is the exported fact with a few more keys.
#[derive(Debug, Serialize)]
pub struct Entry {
    #[serde(flatten)]
    pub fact: Fact,
    /// A node's name, or an edge's two ends.
    pub title: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub concerns: Vec<Concern>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub past: Option<Past>,
}

/// A review item in words.
#[derive(Debug, Serialize)]
pub struct Concern {
    pub id: String,
    pub code: ReviewCode,
    #[serde(flatten)]
    pub advice: Advice,
    /// Lines for `coderadius.yaml` that answer it.
    pub paste: Option<String>,
    /// Its owners, where they were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub teams: Vec<String>,
    pub repo: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    /// In the queue: the other places that have its cause.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<FurtherPlace>,
    /// In the queue: about how many facts an answer would add or settle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<usize>,
}

#[derive(Debug, Serialize)]
pub struct FurtherPlace {
    /// It names the whole item too.
    pub id: String,
    pub urn: Urn,
    /// The fact's name, or for a file the function that acts.
    pub name: Option<String>,
    pub file: Option<String>,
    pub line: Option<u32>,
}

impl Concern {
    /// `places` have one cause, and there is at least one.
    pub fn of(places: &[Raised]) -> Self {
        let item = places[0].1;
        let advice = item.flag.advice(item.file.as_deref());
        let function = |item: &ReviewItem| item.flag.context.function.clone().filter(|it| it != GapContext::TOP_LEVEL);
        let further = |&(fact, item): &Raised| FurtherPlace {
            id: item.id.clone(),
            urn: fact.key().anchor().clone(),
            name: fact.node().filter(|it| it.label != Label::SourceFile).map(|it| it.name.clone()).or(function(item)),
            file: item.file.clone(),
            line: item.line,
        };
        Self {
            id: item.id.clone(),
            code: item.flag.code.clone(),
            advice: Advice { reason: mask_credentials(&advice.reason), ..advice },
            paste: Cure::of(places, &[], "").map(|it| it.lines.to_string()),
            teams: Vec::new(),
            repo: item.repo.clone(),
            file: item.file.clone(),
            line: item.line,
            function: function(item),
            also: places[1..].iter().map(further).collect(),
            weight: None,
        }
    }

    /// Its own first.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        [&self.id].into_iter().chain(self.also.iter().map(|it| &it.id)).map(String::as_str)
    }
}

/// How and when a fact stopped standing as it is shown.
#[derive(Debug, Serialize)]
pub struct Past {
    pub ending: Ending,
    pub commit: Option<String>,
}

impl Entry {
    pub fn new(fact: Fact, title: String, past: Option<Past>) -> Self {
        let concerns = fact.review.iter().map(|item| Concern::of(&[(&fact, item)])).collect();
        Self { concerns, fact, title, past }
    }

    /// The label or edge type under which it is listed.
    pub fn heading(&self) -> &'static str {
        match &self.fact.entity {
            Entity::Node(node) => node.label.as_str(),
            Entity::Edge(edge) => edge.kind.as_str(),
        }
    }

    pub fn shows_tier(&self) -> bool {
        shows_tier(&self.fact)
    }
}

/// A structural node or edge is shown with a tier only when it is flagged or below exact.
pub fn shows_tier(fact: &Fact) -> bool {
    let is_structural = match &fact.entity {
        Entity::Node(node) => node.label.family() == Family::Structural,
        Entity::Edge(edge) => edge.kind.is_structural(),
    };
    !is_structural || fact.needs_review() || fact.verdict.quality < Quality::Exact
}

/// The selected facts, and with `--history` the past ones too.
pub(crate) fn load(
    store: &dyn Store,
    filter: &Filter,
    selection: Selection,
) -> Result<Vec<(Fact, Option<Past>)>, Error> {
    let mut facts: Vec<_> = store.facts(selection)?.facts.into_iter().map(|fact| (fact, None)).collect();
    if filter.history {
        let past = store.history()?.into_iter();
        facts.extend(past.map(|past| (past.fact, Some(Past { ending: past.ending, commit: past.commit }))));
    }
    Ok(facts)
}

/// Sorted by heading, then by title.
pub fn entries(
    store: &dyn Store,
    filter: &Filter,
    selection: Selection,
    is_wanted: impl Fn(&Fact) -> bool,
) -> Result<Vec<Entry>, Error> {
    let filter = filter.resolved(store)?;
    // A past edge may end at any standing node.
    let narrowest = filter.repo.as_deref().map_or(selection, Selection::Repository);
    let facts = load(store, &filter, if filter.history { Selection::All } else { narrowest })?;
    let nodes: HashMap<&Urn, &Node> = facts.iter().rev().filter_map(|(f, _)| f.node()).map(|n| (&n.urn, n)).collect();

    let title_if_listed = |fact: &Fact| {
        let key = fact.key();
        let ends: Vec<_> = [key.anchor()].into_iter().chain(key.target()).filter_map(|urn| nodes.get(urn)).collect();
        let labels: Vec<_> = ends.iter().map(|node| node.label).collect();
        let title = || match fact.node() {
            Some(node) => node.name.clone(),
            None => ends.iter().map(|node| node.name.as_str()).collect::<Vec<_>>().join(" → "),
        };
        (is_wanted(fact) && filter.accepts(fact, &labels)).then(title)
    };
    let titles: Vec<_> = facts.iter().map(|(fact, _)| title_if_listed(fact)).collect();
    let mut entries: Vec<_> = facts
        .into_iter()
        .zip(titles)
        .filter_map(|((fact, past), title)| Some(Entry::new(fact, title?, past)))
        .collect();

    // Endpoints read best by path.
    entries.sort_by_cached_key(|entry| {
        let path = entry.fact.properties().get("path").cloned();
        (entry.fact.edge().map(|edge| edge.kind), entry.fact.label(), path, entry.title.clone())
    });
    Ok(entries)
}
