//! The overview that follows an analysis.

use std::collections::{BTreeMap, BTreeSet};

use cr_graph::{EdgeType, Fact, Label, Urn, Value};
use cr_grounding::Quality;
use serde::Serialize;

/// One row for each inferred label, even at zero. Empty when no inferred node exists.
pub fn grounding_counts(facts: &[Fact]) -> Vec<GroundingRow> {
    let row = |label| {
        let nodes = || facts.iter().filter(move |fact| fact.label() == Some(label));
        let at = |quality| (quality, nodes().filter(|fact| fact.verdict.quality == quality).count());
        GroundingRow { label, tiers: Quality::ALL.map(at).into(), review: nodes().filter(|f| f.needs_review()).count() }
    };
    let rows: Vec<_> = Label::inferred().map(row).collect();
    if rows.iter().flat_map(|row| row.tiers.values()).all(|&count| count == 0) { Vec::new() } else { rows }
}

#[derive(Debug, Serialize)]
pub struct GroundingRow {
    pub label: Label,
    #[serde(flatten)]
    pub tiers: BTreeMap<Quality, usize>,
    pub review: usize,
}

/// Sorted by repository and path. A folder that holds facts and is no service, such as a library, has a row too.
pub fn services(facts: &[Fact]) -> Vec<ServiceSummary> {
    let mut services = BTreeMap::new();
    for fact in facts {
        let Some(node) = fact.node().filter(|node| !node.urn.service_path().is_empty()) else { continue };
        let is_served = node.properties.get("direction").and_then(Value::as_str) == Some("inbound");
        if !(is_served || matches!(node.label, Label::Service | Label::DataContainer | Label::MessageChannel)) {
            continue;
        }
        for urn in fact.urns() {
            let (repo, path) = (urn.repo().into_owned(), urn.service_path().into_owned());
            let service = services.entry((repo.clone(), path.clone())).or_insert_with(|| {
                let name = if matches!(path.as_str(), "" | ".") { &repo } else { &path }.clone();
                ServiceSummary { name, repo, path, ..ServiceSummary::default() }
            });
            match node.label {
                Label::Service => {
                    service.name.clone_from(&node.name);
                    service.unread = node.properties.get("unread").and_then(Value::as_str).map(str::to_owned);
                }
                Label::DataContainer => service.tables.extend([node.name.clone()]),
                Label::MessageChannel => service.channels.extend([node.name.clone()]),
                Label::ApiEndpoint => service.endpoints.extend([node.name.clone()]),
                _ => {}
            }
        }
    }
    for edge in facts.iter().filter_map(Fact::edge).filter(|edge| edge.kind == EdgeType::DependsOn) {
        let key = |urn: &Urn| (urn.repo().into_owned(), urn.service_path().into_owned());
        let name = services.get(&key(&edge.to)).map_or_else(|| name_in(&edge.to), |other| other.name.clone());
        if let Some(service) = services.get_mut(&key(&edge.from)) {
            service.dependencies.insert(format!("{name} ({})", edge.variant().unwrap_or_default()));
        }
    }
    services.into_values().collect()
}

/// The name of a service that is not among the facts at hand.
fn name_in(urn: &Urn) -> String {
    let name = if urn.name() == "." { urn.repo() } else { urn.name() };
    name.rsplit('/').next().unwrap_or_default().to_owned()
}

#[derive(Debug, Default, Serialize)]
pub struct ServiceSummary {
    pub name: String,
    pub repo: String,
    pub path: String,
    /// Those that it serves.
    pub endpoints: BTreeSet<String>,
    pub tables: BTreeSet<String>,
    pub channels: BTreeSet<String>,
    /// Each as `name (via)`.
    pub dependencies: BTreeSet<String>,
    /// Why its code could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unread: Option<String>,
}
