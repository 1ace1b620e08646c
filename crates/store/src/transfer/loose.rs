//! Facts that arrive without the observations that would ground them.

use cr_graph::{EdgeType, Label, Observation, Origin, Properties, Subject, Urn};
use cr_grounding::{Basis, ExtractorId, Grounding};
use serde::Deserialize;
use serde_json::{Map, Value};

/// Whatever else it says of itself, such as a tier, nothing supports.
#[derive(Deserialize)]
pub(super) struct LooseNode {
    urn: Urn,
    label: Label,
    name: Option<String>,
    #[serde(default)]
    properties: Map<String, Value>,
}

#[derive(Deserialize)]
pub(super) struct LooseEdge {
    #[serde(rename = "type")]
    kind: EdgeType,
    from: Urn,
    to: Urn,
    #[serde(default)]
    properties: Map<String, Value>,
}

impl LooseNode {
    pub fn observed(self, repo: &str) -> Observation {
        let own_name = Some(self.urn.name().into_owned()).filter(|name| !name.is_empty());
        let name = self.name.or(own_name).unwrap_or_else(|| self.urn.to_string());
        let node = cr_graph::Node { urn: self.urn, label: self.label, name, properties: properties(self.properties) };
        untagged(repo, Subject::Node(node))
    }
}

impl LooseEdge {
    pub fn observed(self, repo: &str) -> Observation {
        let Self { kind, from, to, properties: given } = self;
        untagged(repo, Subject::Edge(cr_graph::Edge { kind, from, to, properties: properties(given) }))
    }
}

pub(crate) fn untagged(repo: &str, subject: Subject) -> Observation {
    let origin = Origin { repo: repo.to_owned(), commit: None };
    let grounding = Grounding::observed(ExtractorId::UNTAGGED, Basis::Untagged, &[]);
    Observation { subject, ..origin.node(Urn::repository(repo), Label::Repository, repo, grounding) }
}

/// A null is left out, and what else a property cannot hold, such as a fraction, becomes text.
pub(crate) fn properties(given: Map<String, Value>) -> Properties {
    let convert = |value: Value| cr_graph::Value::deserialize(&value).unwrap_or_else(|_| value.to_string().into());
    given.into_iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (key.into(), convert(value))).collect()
}
