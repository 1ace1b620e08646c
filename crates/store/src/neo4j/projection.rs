//! The facts as the nodes and relationships that people query.

use std::collections::BTreeMap;

use cr_graph::{Entity, Fact, Ruling, index_name};
use serde_json::{Map, Value, json};

use super::writes::text;
use crate::tables::{Anchor, FactRow, Refolded, hash, search_name};

/// The `$rows` of each statement. A fact that looks as it did is in none.
#[derive(Default)]
pub(super) struct Changes {
    pub gone_edges: Vec<Value>,
    pub gone_nodes: Vec<Value>,
    pub new_anchors: Vec<Value>,
    pub nodes: Vec<Value>,
    pub changed_edges: Vec<Value>,
    pub new_edges: Vec<Value>,
    pub rejected: Vec<Value>,
}

#[derive(PartialEq)]
struct Projected {
    /// A label, or a relationship's type.
    kind: String,
    target: Option<Anchor>,
    properties: Map<String, Value>,
}

impl Changes {
    pub fn of(refolded: &[Refolded]) -> Self {
        let mut changes = Self::default();
        for Refolded { anchor, was, is } in refolded {
            let (mut before, after) = (standing(was), standing(is));
            for (key, new) in after {
                match before.remove(&key) {
                    Some(old) if old == new => {}
                    old => changes.save(*anchor, old, new),
                }
            }
            for (key, Projected { kind, target, properties }) in before {
                match target {
                    Some(target) => changes.gone_edges.push(json!({ "from": anchor, "to": target, "key": key })),
                    None => {
                        let keys = Vec::from_iter(properties.keys());
                        changes.gone_nodes.push(json!({ "anchor": anchor, "label": kind, "keys": keys }));
                    }
                }
            }
            let facts = rejected(is);
            if facts != rejected(was) {
                changes.rejected.push(json!({ "anchor": anchor, "facts": facts }));
            }
        }
        changes
    }

    /// Properties that others added stay: only those that we wrote, and no longer have, are cleared.
    fn save(&mut self, anchor: Anchor, old: Option<Projected>, Projected { kind, target, mut properties }: Projected) {
        for key in old.iter().flat_map(|old| old.properties.keys()) {
            properties.entry(key).or_insert(Value::Null);
        }
        match target {
            Some(target) => {
                let rows = if old.is_some() { &mut self.changed_edges } else { &mut self.new_edges };
                rows.push(json!({ "from": anchor, "to": target, "type": kind, "properties": properties }));
            }
            None => {
                self.new_anchors.extend(old.is_none().then(|| json!(anchor)));
                let stale = Vec::from_iter(old.map(|old| old.kind).filter(|old| *old != kind));
                self.nodes
                    .push(json!({ "anchor": anchor, "label": kind, "staleLabels": stale, "properties": properties }));
            }
        }
    }
}

/// By the key of each relationship; the node has none.
fn standing(rulings: &[&Ruling]) -> BTreeMap<Option<i64>, Projected> {
    let project = |ruling: &&Ruling| {
        let (fact, FactRow { class, target, marks, .. }) = (ruling.to_fact(), FactRow::of(ruling));
        let own = fact.properties().iter().map(|(key, value)| (key.to_string(), property(value)));
        let mut properties: Map<_, _> = own.chain(grounding(&fact)).collect();
        let (key, identity) = match &fact.entity {
            Entity::Node(node) => {
                let identity = vec![
                    ("urn", json!(node.urn)),
                    ("name", json!(node.name)),
                    ("crAnchor", json!(Anchor::of(&node.urn))),
                    ("crName", json!(hash(&index_name(&node.name)))),
                    ("crSearch", json!(search_name(&node.name))),
                    ("crMarks", json!(marks)),
                ];
                (None, identity)
            }
            Entity::Edge(edge) => {
                let key = hash(&text(&(edge.kind, &edge.to, edge.variant())));
                (Some(key), vec![("crKey", json!(key))])
            }
        };
        properties.extend(identity.into_iter().map(|(key, value)| (key.to_owned(), value)));
        properties.retain(|_, value| !value.is_null());
        (key, Projected { kind: class.kind, target, properties })
    };
    rulings.iter().filter(|ruling| !ruling.verdict().is_rejected()).map(project).collect()
}

/// These are no part of the property graph, and only the query `disputed` shows them.
fn rejected(rulings: &[&Ruling]) -> Vec<Value> {
    let describe = |ruling: &&Ruling| {
        let (FactRow { class, name, .. }, key) = (FactRow::of(ruling), ruling.key());
        let ends = || format!("{} → {}", key.anchor().name(), key.target().map(|urn| urn.name()).unwrap_or_default());
        json!({ "kind": class.kind, "title": name.unwrap_or_else(ends), "crSource": class.source, "crQuality": class.quality })
    };
    rulings.iter().filter(|ruling| ruling.verdict().is_rejected()).map(describe).collect()
}

/// The lists of evidence are texts, as Cypher's `CONTAINS` silently matches nothing on a list.
fn grounding(fact: &Fact) -> [(String, Value); 9] {
    let evidence = &fact.evidence;
    let words = |words: Vec<&str>| json!(words.join(" "));
    [
        ("source", json!(fact.verdict.source)),
        ("quality", json!(fact.verdict.quality)),
        ("needsReview", json!(fact.needs_review())),
        ("disputed", json!(fact.verdict.dispute.is_some())),
        ("lastSeenCommit", json!(fact.last_seen_commit())),
        ("evidence_extractors", words(evidence.extractors.iter().map(|it| it.as_str()).collect())),
        ("evidence_llmCalls", json!(evidence.llm_calls.iter().map(text).collect::<Vec<_>>().join(" "))),
        ("evidence_fallbacksApplied", words(evidence.fallbacks_applied.iter().map(|it| it.as_str()).collect())),
        ("evidence_mergedFrom", json!(evidence.merged_from.join(" "))),
    ]
    .map(|(key, value)| (key.to_owned(), value))
}

/// Neo4j takes no map and no mixed list, so those become JSON text.
fn property(value: &cr_graph::Value) -> Value {
    match value {
        cr_graph::Value::Map(_) => text(value).into(),
        cr_graph::Value::List(items) if items.iter().any(|item| item.as_str().is_none()) => text(value).into(),
        _ => json!(value),
    }
}
