//! Reads the rows of a query as violations.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use cr_graph::{Fact, Label, Urn, canonical_name};
use cr_impact::{GraphView, Place};
use cr_query::Row;
use serde_json::Value;

use crate::names::{forms, names_of};
use crate::{Error, Violation};

/// Columns that change while the violation stays the same one.
const INCIDENTAL: &str = "line tier rank source extractors properties disputed needs_review team message reason unknown \
    also_in middleware hides pattern";
/// Columns that change when its code is moved or renamed.
const OF_CODE: &str = "file code from_urn handler";
/// Columns that say whose code acts.
const OF_ACTOR: &str = "service service_urn from_urn";
/// Columns that are shown in their own right, or say nothing to a reader.
const SHOWN_APART: &str = "name urn service service_urn team repo file line tier rank source extractors properties key \
    unknown also_in from_urn to_urn entry_urn disputed needs_review";

/// Completes what a row leaves out, from the nodes that it names.
pub struct Reader {
    /// Services and files by their names, unless several have one.
    by_name: HashMap<(Label, String), Option<Urn>>,
}

impl Reader {
    pub fn new(graph: &GraphView) -> Self {
        let mut by_name = HashMap::new();
        for node in graph.nodes().iter().filter_map(|fact| fact.node()) {
            if matches!(node.label, Label::Service | Label::SourceFile) {
                by_name
                    .entry((node.label, node.name.clone()))
                    .and_modify(|it| *it = None)
                    .or_insert(Some(node.urn.clone()));
            }
        }
        Self { by_name }
    }

    /// `are_nodes` says that each row stands for the node in its `urn`, whose tier and place are then its own.
    pub fn violations<'r>(
        &self,
        graph: &GraphView,
        policy: &str,
        rows: impl Iterator<Item = Row<'r>>,
        are_nodes: bool,
    ) -> Result<Vec<Violation>, Error> {
        let (mut seen, mut counts, mut found) = (HashSet::new(), HashMap::new(), Vec::new());
        for row in rows {
            let mut violation = self.violation(graph, row, are_nodes)?;
            violation.fingerprint = digest(&[policy, &identity(graph, row)?]);
            let id = digest(&[&violation.fingerprint, &whereabouts(row)]);
            if seen.insert((id.clone(), violation.urn.clone(), violation.line, violation.message.clone())) {
                // Rows that differ only in their lines are told apart by their order.
                let count: &mut usize = counts.entry(id.clone()).or_default();
                *count += 1;
                found.push(Violation { id: digest(&[&id, &count.to_string()]), ..violation });
            }
        }
        Ok(found)
    }

    fn violation(&self, graph: &GraphView, row: Row, are_nodes: bool) -> Result<Violation, Error> {
        let text = |column: &str| row.get(column).map(plain);
        let node_in = |column: &str| row.text(column).map_or(Ok(None), |urn| graph.node(&Urn::verbatim(urn)));
        let named = |label, column| self.by_name.get(&(label, text(column)?))?.clone();
        let node = node_in("urn")?;
        let own = node.as_ref().filter(|_| are_nodes);
        let own_place = own.and_then(|it| Place::all_of(it).into_iter().next()).filter(|_| row.get("file").is_none());
        let file = text("file").or_else(|| own_place.as_ref()?.file.clone());
        let holder = (row.text("service_urn").or(row.text("from_urn")).map(Urn::verbatim))
            .or_else(|| named(Label::Service, "service").or_else(|| named(Label::SourceFile, "file")))
            .or_else(|| node.as_ref().map(|it| it.key().anchor().clone()));
        let home = holder.as_ref().map(|urn| graph.home(urn, file.as_deref())).transpose()?.unwrap_or_default();
        let repo = text("repo").or_else(|| Some(holder.as_ref()?.repo().into_owned()));

        let ends = [node.clone(), node_in("from_urn")?, node_in("to_urn")?];
        let mut repositories: BTreeSet<_> =
            ends.iter().flatten().flat_map(repositories_of).chain(repo.clone()).collect();
        repositories.extend(row.text("also_in").into_iter().flat_map(|it| it.split(',')).map(str::to_owned));
        let name = (text("name").or_else(|| Some(node.as_ref()?.node()?.name.clone())))
            .or_else(|| row.cells().next().map(|(_, cell)| plain(cell)))
            .unwrap_or_default();
        let is_unknown = row.get("unknown").is_some_and(|it| *it != 0);
        let line = row.get("line").and_then(|it| u32::try_from(it.as_u64()?).ok());
        let service = text("service").or(home.service);
        let service_names = match (&service, &holder) {
            (Some(name), Some(holder)) => forms(Label::Service, name, holder),
            _ => Vec::from_iter(service.clone()),
        };
        Ok(Violation {
            other_names: node.as_ref().map(|it| other_names(it, &name, service.as_deref())).unwrap_or_default(),
            urns: node.iter().flat_map(|it| it.urns()).map(|urn| urn.as_str().to_owned()).collect(),
            service_names,
            message: text("message").or(text("reason")).unwrap_or_else(|| described(&name, row)),
            name,
            urn: text("urn"),
            tier: row
                .text("tier")
                .and_then(|it| it.parse().ok())
                .or(own.map(|it| it.verdict.quality))
                .filter(|_| !is_unknown),
            service,
            team: text("team").or_else(|| (!home.teams.is_empty()).then(|| home.teams.join(", "))),
            repo,
            line: line.or_else(|| own_place?.line),
            file,
            is_new: true,
            is_unknown,
            label: node.and_then(|it| it.label()),
            repositories,
            ..Violation::default()
        })
    }
}

fn repositories_of(node: &Arc<Fact>) -> Vec<String> {
    node.urns().map(|urn| urn.repo().into_owned()).filter(|repo| !repo.is_empty()).collect()
}

/// Those of the node, if the row is named after it. A dependency on it is also `a -> b`.
fn other_names(node: &Fact, name: &str, service: Option<&str>) -> Vec<String> {
    let mut names = Some(names_of(node)).filter(|names| names.iter().any(|it| it == name)).unwrap_or_default();
    if node.label() == Some(Label::Service) && !names.is_empty() {
        names.extend(service.filter(|it| *it != name).map(|service| format!("{service} -> {name}")));
    }
    names
}

/// What a violation is, wherever its code lies. A name counts only where no URN stands for it, as a URN outlives the
/// renaming of a service or a parameter.
fn identity(graph: &GraphView, row: Row) -> Result<String, Error> {
    let is_replaced = |column: &str| match column {
        "name" | "path" => row.get("urn").is_some(),
        "service" => row.get("service_urn").is_some(),
        _ => false,
    };
    let counts = |column: &str| !is_among(column, INCIDENTAL) && !is_among(column, OF_CODE) && !is_replaced(column);
    let cells = row.cells().filter(|(column, _)| counts(column)).map(|(column, cell)| match cell.as_str() {
        Some(urn) if is_among(column, "urn to_urn") => lasting_name(graph, urn),
        _ => Ok(plain(cell)),
    });
    Ok(match &cells.collect::<Result<Vec<_>, _>>()?[..] {
        [] => row.text("message").or(row.text("file")).unwrap_or_default().to_owned(),
        cells => cells.join("\0"),
    })
}

/// What services share has the URN of one of them, which changes as others start or stop to use it.
fn lasting_name(graph: &GraphView, urn: &str) -> Result<String, Error> {
    Ok(match graph.node(&Urn::verbatim(urn))?.as_ref().and_then(|it| it.node()) {
        Some(node) if matches!(node.label, Label::DataContainer | Label::MessageChannel | Label::Database) => {
            format!("{} {}", node.label.as_str(), canonical_name(&node.name))
        }
        _ => urn.to_owned(),
    })
}

/// Tells apart violations of one identity: by their code, and by their URNs where no service acts.
fn whereabouts(row: Row) -> String {
    let has_actor = row.cells().any(|(column, cell)| is_among(column, OF_ACTOR) && !cell.is_null());
    let counts = |column: &str| is_among(column, OF_CODE) || !has_actor && is_among(column, "urn to_urn");
    row.cells().filter(|(column, _)| counts(column)).map(|(_, cell)| plain(cell)).collect::<Vec<_>>().join("\0")
}

fn described(name: &str, row: Row) -> String {
    let others = row.cells().filter(|(column, cell)| !is_among(column, SHOWN_APART) && !cell.is_null());
    let others: Vec<_> =
        others.filter(|(_, cell)| *cell != name).map(|(key, cell)| format!("{key}: {}", plain(cell))).collect();
    if others.is_empty() { name.to_owned() } else { format!("{name} ({})", others.join(", ")) }
}

fn is_among(column: &str, names: &str) -> bool {
    names.split_whitespace().any(|it| it.eq_ignore_ascii_case(column))
}

fn plain(cell: &Value) -> String {
    match cell {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        number => number.to_string(),
    }
}

fn digest(parts: &[&str]) -> String {
    blake3::hash(parts.join("\0").as_bytes()).to_hex()[..12].to_owned()
}
