//! One extractor's statement, at one place, in one commit.

use cr_grounding::{Flag, Grounding, ReviewCode, Stance};
use serde::{Deserialize, Serialize};

use crate::claim::Claim;
use crate::{EdgeType, Label, Properties, Urn, Value};

/// Built from an [`Origin`]: `origin.node(urn, label, name, grounding).at(file, line).with("method", "GET")`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Observation {
    pub subject: Subject,
    pub grounding: Grounding,
    #[serde(default, skip_serializing_if = "Stance::supports")]
    pub stance: Stance,
    pub repo: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// Relative to the repository, with forward slashes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The environment of the manifest, snapshot or trace behind it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub env: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<Flag>,
    /// Its flags raise no review item, nor do those that linking gives it: a declaration answers them, or no service runs
    /// its file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_moot: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    Node(Node),
    Edge(Edge),
    Weld(Weld),
    Claim(Box<Claim>),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Node {
    pub urn: Urn,
    pub label: Label,
    pub name: String,
    #[serde(default, skip_serializing_if = "Properties::is_empty")]
    pub properties: Properties,
}

/// An edge becomes a fact only while both its ends are nodes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Edge {
    #[serde(rename = "type")]
    pub kind: EdgeType,
    pub from: Urn,
    pub to: Urn,
    #[serde(default, skip_serializing_if = "Properties::is_empty")]
    pub properties: Properties,
}

/// A claim that `from` is the same thing as `to`. With a contradicting stance, the two are known to differ.
///
/// `to` need not be a node: repositories that never see each other can meet at the URN of a resolved host and name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Weld {
    pub from: Urn,
    pub to: Urn,
    /// Such as `same-broker-and-name`. Claims for one `from` and one reason compete when they lead to different things.
    pub reason: String,
}

/// The repository and commit that observations come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub repo: String,
    /// `None` outside git.
    pub commit: Option<String>,
}

impl Origin {
    pub fn node(&self, urn: Urn, label: Label, name: impl Into<String>, grounding: Grounding) -> Observation {
        self.observe(Subject::Node(Node { urn, label, name: name.into(), properties: Properties::new() }), grounding)
    }

    pub fn edge(&self, kind: EdgeType, from: Urn, to: Urn, grounding: Grounding) -> Observation {
        self.observe(Subject::Edge(Edge { kind, from, to, properties: Properties::new() }), grounding)
    }

    /// It welds only if `grounding` is Strong or better.
    pub fn weld(&self, from: Urn, to: Urn, reason: impl Into<String>, grounding: Grounding) -> Observation {
        self.observe(Subject::Weld(Weld { from, to, reason: reason.into() }), grounding)
    }

    pub fn claim(&self, claim: Claim, grounding: Grounding) -> Observation {
        self.observe(Subject::Claim(Box::new(claim)), grounding)
    }

    fn observe(&self, subject: Subject, grounding: Grounding) -> Observation {
        Observation {
            subject,
            grounding,
            stance: Stance::Supports,
            repo: self.repo.clone(),
            commit: self.commit.clone(),
            file: None,
            line: None,
            env: None,
            flags: Vec::new(),
            is_moot: false,
        }
    }
}

impl Observation {
    #[must_use]
    pub fn at(self, file: impl Into<String>, line: u32) -> Self {
        Self { line: Some(line), ..self.in_file(file) }
    }

    #[must_use]
    pub fn in_file(self, file: impl Into<String>) -> Self {
        Self { file: Some(file.into()), ..self }
    }

    #[must_use]
    pub fn in_env(self, env: impl Into<String>) -> Self {
        Self { env: Some(env.into()), ..self }
    }

    /// Sets a property of the node or edge.
    #[must_use]
    pub fn with(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        if let Subject::Node(Node { properties, .. }) | Subject::Edge(Edge { properties, .. }) = &mut self.subject {
            properties.insert(key.into(), value.into());
        }
        self
    }

    /// Sends the fact to review, at this observation's place.
    #[must_use]
    pub fn flagged(mut self, code: ReviewCode, detail: impl Into<String>) -> Self {
        self.flags.push(Flag::new(code, detail));
        self
    }

    #[must_use]
    pub fn contradicting(self) -> Self {
        Self { stance: Stance::Contradicts, ..self }
    }
}

impl Subject {
    /// The node itself, or where the edge or weld starts.
    pub fn anchor(&self) -> &Urn {
        match self {
            Self::Node(node) => &node.urn,
            Self::Claim(claim) => &claim.holder,
            Self::Edge(Edge { from, .. }) | Self::Weld(Weld { from, .. }) => from,
        }
    }

    /// Where the edge or weld ends.
    pub fn target(&self) -> Option<&Urn> {
        match self {
            Self::Node(_) | Self::Claim(_) => None,
            Self::Edge(Edge { to, .. }) | Self::Weld(Weld { to, .. }) => Some(to),
        }
    }

    pub fn properties(&self) -> Option<&Properties> {
        match self {
            Self::Node(Node { properties, .. }) | Self::Edge(Edge { properties, .. }) => Some(properties),
            Self::Weld(_) | Self::Claim(_) => None,
        }
    }
}

impl Edge {
    /// What sets apart edges of one type between the same ends: services have one dependency for each `via`.
    pub fn variant(&self) -> Option<&str> {
        self.properties.get("via").filter(|_| self.kind == EdgeType::DependsOn).and_then(Value::as_str)
    }
}
