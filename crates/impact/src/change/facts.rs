//! The facts that a change adds, removes, or moves to another tier.

use std::{collections::BTreeMap, sync::Arc};

use cr_graph::{EdgeType as E, Fact, Family, Label, Urn};
use cr_grounding::Quality;
use serde::Serialize;

use super::Versions;
use crate::{
    Error, GraphView, Place,
    graph::{name, text, urn},
};

#[derive(Debug, Serialize)]
pub struct FactChange {
    pub change: Movement,
    /// A label or an edge type.
    pub kind: &'static str,
    /// A node's name; for an edge, the service that acts and what it acts on.
    pub name: String,
    pub before: Option<Quality>,
    pub after: Option<Quality>,
    /// In the merge base, for a fact that was removed.
    pub place: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Movement {
    Removed,
    Added,
    TierChanged,
}

impl Movement {
    pub const fn shown(self) -> &'static str {
        match self {
            Self::Removed => "removed",
            Self::Added => "added",
            Self::TierChanged => "tier changed",
        }
    }
}

/// An edge is known by its service, not by its function, so that moving code about changes nothing.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    kind: &'static str,
    service: Option<String>,
    target: Urn,
    via: String,
}

/// The best fact under a key, on one side.
struct Stated<'a> {
    graph: &'a GraphView<'a>,
    fact: Arc<Fact>,
}

pub fn changes(versions: &Versions) -> Result<Vec<FactChange>, Error> {
    let mut pairs: BTreeMap<Key, [Option<Stated>; 2]> = BTreeMap::new();
    for (side, graph) in [versions.before, versions.after].into_iter().enumerate() {
        for fact in graph.repository(versions.repo)?.iter() {
            let Some(key) = key_of(graph, fact, versions.repo)? else { continue };
            let best = &mut pairs.entry(key).or_default()[side];
            if best.as_ref().is_none_or(|best| best.fact.verdict.quality < fact.verdict.quality) {
                *best = Some(Stated { graph, fact: fact.clone() });
            }
        }
    }
    let mut changes = Vec::new();
    for (key, [old, new]) in pairs {
        let [before, after] = [&old, &new].map(|side| side.as_ref().map(|it| it.fact.verdict.quality));
        let (change, Stated { graph, fact }) = match (old, new) {
            (Some(old), None) => (Movement::Removed, old),
            (None, Some(new)) => (Movement::Added, new),
            (Some(_), Some(new)) if before != after => (Movement::TierChanged, new),
            _ => continue,
        };
        let name = name_of(graph, &fact, versions.repo)?;
        let place = Place::all_of(&fact).into_iter().find(|place| place.repo == versions.repo);
        changes.push(FactChange { change, kind: key.kind, name, before, after, place });
    }
    changes.sort_by_key(|it| it.change);
    Ok(changes)
}

fn key_of(graph: &GraphView, fact: &Fact, repo: &str) -> Result<Option<Key>, Error> {
    // A weld can change which URN survives, and leaves the repository's own.
    let own_urn = |node: &Fact| node.urns().filter(|it| it.repo() == repo).min().unwrap_or_else(|| urn(node).clone());
    let via = text(fact, "via").to_owned();
    Ok(match (fact.label(), fact.edge()) {
        (Some(label), _) if is_architecture(label) => {
            Some(Key { kind: label.as_str(), service: None, target: own_urn(fact), via })
        }
        (_, Some(edge))
            if [E::Calls, E::Reads, E::Writes, E::PublishesTo, E::ListensTo, E::DependsOn].contains(&edge.kind) =>
        {
            let target = graph.node(&edge.to)?.filter(|it| it.label().is_some_and(is_architecture));
            let service = || Some(edge.from.service_path().into_owned());
            target.map(|target| Key { kind: edge.kind.as_str(), service: service(), target: own_urn(&target), via })
        }
        _ => None,
    })
}

fn name_of(graph: &GraphView, fact: &Fact, repo: &str) -> Result<String, Error> {
    let Some(edge) = fact.edge() else { return Ok(name(fact).to_owned()) };
    let (service, target, via) = (graph.service_of(&edge.from)?, graph.node(&edge.to)?, text(fact, "via"));
    let how = if via.is_empty() { String::new() } else { format!(" ({via})") };
    Ok(format!("{} → {}{how}", service.as_deref().map_or(repo, name), target.as_deref().map_or("", name)))
}

/// Structures are compared field by field instead.
fn is_architecture(label: Label) -> bool {
    label == Label::Service || label.family() != Family::Structural && label != Label::DataStructure
}
