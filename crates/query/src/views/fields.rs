//! The columns of tables, and the fields of messages, requests and responses.

use std::collections::{BTreeMap, HashMap};

use cr_graph::{EdgeType, Fact, Label};
use cr_impact::texts;
use cr_insight::Direction;

use super::facts::is_served;
use super::source::{label, name, urn};
use super::{Cells, Source, cells};
use crate::Error;

pub fn rows(source: &Source) -> Result<Vec<Cells>, Error> {
    let mut rows = Vec::new();
    for node in source.nodes() {
        let own = |part: &str, field: &str, kind: Option<&str>, is_required: Option<bool>| {
            cells![urn(node), label(node), name(node), part, field, kind, is_required]
        };
        if is_served(node) {
            for (part, key, types) in [("request", "takes", "requestTypes"), ("response", "returns", "responseTypes")] {
                let types: HashMap<_, _> = texts(node, types).filter_map(|it| it.split_once(' ')).collect();
                for field in texts(node, key).filter(|it| !it.contains('*')) {
                    let is_required = (part == "request").then(|| texts(node, "requires").any(|it| it == field));
                    rows.push(source.row(own(part, field, types.get(field).copied(), is_required), node)?);
                }
            }
            continue;
        }
        let part = match node.label() {
            Some(Label::DataContainer) => "column",
            Some(Label::MessageChannel) => "payload",
            _ => continue,
        };
        let shapes = source.graph.links(urn(node), Direction::Out, &[EdgeType::HasShape])?;
        let migrations = source.graph.links(urn(node), Direction::In, &[EdgeType::Migrates])?;
        let mut fields: BTreeMap<&str, (Option<&str>, &Fact)> = BTreeMap::new();
        for link in &shapes {
            for text in texts(&link.other, "fields").filter(|it| !it.starts_with('*')) {
                let (field, kind) = text.split_once(": ").map_or((text, None), |(field, kind)| (field, Some(kind)));
                fields.entry(field).or_insert((kind, &link.edge));
            }
        }
        for link in &migrations {
            texts(&link.edge, "columns").for_each(|column| _ = fields.entry(column).or_insert((None, &link.edge)));
        }
        for (field, (kind, edge)) in fields {
            rows.push(source.row(own(part, field, kind, None), edge)?);
        }
    }
    Ok(rows)
}
