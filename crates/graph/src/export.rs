//! The export format. Other people's tools read it, so its keys and their meaning are frozen.

use serde::{Serialize, Serializer, ser::SerializeMap};

use crate::{Entity, Fact, ReviewItem, Witness};

/// The same facts always serialise to the same bytes.
#[derive(Debug, Serialize)]
pub struct Export<'a> {
    version: u32,
    nodes: Vec<&'a Fact>,
    edges: Vec<&'a Fact>,
}

impl<'a> Export<'a> {
    pub fn new(facts: impl IntoIterator<Item = &'a Fact>) -> Self {
        let (mut nodes, mut edges): (Vec<_>, Vec<_>) = facts.into_iter().partition(|fact| fact.node().is_some());
        nodes.sort_by_key(|fact| fact.key());
        edges.sort_by_key(|fact| fact.edge().map(|edge| (edge.kind.as_str(), &edge.from, &edge.to, edge.variant())));
        Self { version: 1, nodes, edges }
    }
}

impl Serialize for Fact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match &self.entity {
            Entity::Node(node) => {
                map.serialize_entry("urn", &node.urn)?;
                map.serialize_entry("label", &node.label)?;
                map.serialize_entry("name", &node.name)?;
            }
            Entity::Edge(edge) => {
                map.serialize_entry("type", &edge.kind)?;
                map.serialize_entry("from", &edge.from)?;
                map.serialize_entry("to", &edge.to)?;
            }
        }
        map.serialize_entry("properties", self.properties())?;
        map.serialize_entry("source", &self.verdict.source)?;
        map.serialize_entry("quality", &self.verdict.quality)?;
        map.serialize_entry("needsReview", &self.needs_review())?;
        map.serialize_entry("lastSeenCommit", &self.last_seen_commit())?;
        map.serialize_entry("disputed", &self.verdict.dispute.is_some())?;
        map.serialize_entry("review", &self.review)?;
        map.serialize_entry("evidence", &self.evidence)?;
        map.serialize_entry("witnesses", &self.witnesses)?;
        map.end()
    }
}

impl Serialize for ReviewItem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", &self.id)?;
        map.serialize_entry("code", &self.flag.code)?;
        map.serialize_entry("file", &self.file)?;
        map.serialize_entry("line", &self.line)?;
        map.end()
    }
}

impl Serialize for Witness {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("extractor", self.grounding.extractor())?;
        map.serialize_entry("source", &self.grounding.source())?;
        map.serialize_entry("quality", &self.grounding.quality())?;
        map.serialize_entry("stance", &self.stance)?;
        map.serialize_entry("repo", &self.repo)?;
        map.serialize_entry("commit", &self.commit)?;
        map.serialize_entry("file", &self.file)?;
        map.serialize_entry("line", &self.line)?;
        map.end()
    }
}
