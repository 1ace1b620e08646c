//! Nodes and relationships with our labels and types that others wrote, in their own Cypher.
//!
//! Finding them takes a scan of the graph. Neo4j counts nodes and relationships for free, so the scan is left out while
//! the numbers of those that are not ours are as they were at the last one.

use cr_graph::{Edge, EdgeType, Label, Node, Observation, Properties, Subject, Urn};
use cr_queries::cypher;
use serde::Deserialize;
use serde_json::{Value, json};

use super::connection::Statements;
use crate::{
    Error, FOREIGN_REPOSITORY,
    transfer::{properties, untagged},
};

/// What a writer says in these counts for nothing.
const NOT_PROPERTIES: [&str; 10] = [
    "urn",
    "name",
    "source",
    "quality",
    "needsReview",
    "disputed",
    "lastSeenCommit",
    "claimedSource",
    "claimedQuality",
    "claimedExtractors",
];
const OWN_PROPERTIES: [&str; 4] = ["crAnchor", "crName", "crSearch", "crMarks"];

struct Census {
    /// Of the nodes and relationships that are not ours.
    counts: Vec<i64>,
    has_changed: bool,
    has_tagged: bool,
}

fn census(db: &Statements) -> Result<Census, Error> {
    let rows = db.rows(cypher::CENSUS, vocabulary(), |row| {
        Ok(Census {
            counts: row.get("counts")?,
            has_changed: row.get("hasChanged")?,
            has_tagged: row.get("hasTagged")?,
        })
    });
    Ok(rows?.pop().unwrap_or(Census { counts: Vec::new(), has_changed: true, has_tagged: false }))
}

/// Gives each the grounding of an untagged fact, where Cypher can see it.
pub(super) fn tag(db: &Statements) -> Result<(), Error> {
    let census = census(db)?;
    if !census.has_changed {
        return Ok(());
    }
    let mut parameters = vocabulary();
    parameters["counts"] = census.counts.into();
    parameters["grounding"] = grounding();
    db.run(cypher::TAG_FOREIGN, parameters)
}

fn grounding() -> Value {
    json!({
        "source": "heuristic",
        "quality": "speculative",
        "needsReview": true,
        "evidence_extractors": "untagged@v1",
        "evidence_llmCalls": "",
        "evidence_fallbacksApplied": "",
        "evidence_mergedFrom": "",
    })
}

pub(super) fn observations(db: &Statements, search: bool) -> Result<Vec<Observation>, Error> {
    let Census { has_changed, has_tagged, .. } = census(db)?;
    let finder = match search || has_changed {
        true => cypher::FIND_FOREIGN,
        false if has_tagged => cypher::FIND_TAGGED,
        false => return Ok(Vec::new()),
    };
    let found = db.rows(&[finder, cypher::DESCRIBE_FOREIGN].concat(), vocabulary(), |row| {
        Ok(serde_json::from_value::<Found>(row.get("found")?)?)
    })?;
    Ok(found.into_iter().filter_map(Found::subject).map(|it| untagged(FOREIGN_REPOSITORY, it)).collect())
}

fn vocabulary() -> Value {
    json!({ "labels": Label::ALL, "types": EdgeType::ALL })
}

/// A node, or a relationship and its two ends.
#[derive(Deserialize)]
struct Found {
    #[serde(rename = "type")]
    kind: Option<EdgeType>,
    ends: Vec<End>,
    properties: Vec<(String, Value)>,
}

#[derive(Deserialize)]
struct End {
    label: Option<Label>,
    urn: Option<String>,
    name: Option<String>,
    id: String,
}

impl Found {
    fn subject(self) -> Option<Subject> {
        let is_own =
            |key: &str| key.starts_with("evidence_") || NOT_PROPERTIES.contains(&key) || OWN_PROPERTIES.contains(&key);
        let properties: Properties = properties(self.properties.into_iter().filter(|(key, _)| !is_own(key)).collect());
        match (self.kind, &self.ends[..]) {
            (Some(kind), [from, to]) => {
                Some(Subject::Edge(Edge { kind, from: from.urn()?, to: to.urn()?, properties }))
            }
            (None, [node]) => {
                let urn = node.urn()?;
                let name = node.name.clone().unwrap_or_else(|| urn.to_string());
                Some(Subject::Node(Node { urn, label: node.label?, name, properties }))
            }
            _ => None,
        }
    }
}

impl End {
    fn urn(&self) -> Option<Urn> {
        let made_up = format!("untagged:{}:{}", self.label?.urn_kind(), self.name.as_ref().unwrap_or(&self.id));
        Some(Urn::verbatim(self.urn.as_ref().unwrap_or(&made_up)))
    }
}
