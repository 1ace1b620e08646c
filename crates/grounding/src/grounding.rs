//! The grounding of one observation, and the table that gives its tier.

use serde::{Deserialize, Serialize};

use crate::{Derivation, ExtractorId, Fallback, LlmCall, Quality, Source};

/// Who made an observation and how. The tier is never stored, so no stored form can claim another.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "Stored")]
pub struct Grounding {
    by: ExtractorId,
    basis: Basis,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fallbacks: Vec<Fallback>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    llm_calls: Vec<LlmCall>,
    #[serde(skip_serializing_if = "Option::is_none")]
    displaced: Option<Box<Displaced>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    completes_code: bool,
}

/// The static reading whose place a model's answer took.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Displaced {
    pub by: ExtractorId,
    pub basis: Basis,
    pub value: String,
}

impl Grounding {
    /// The only way to make one. A declaration takes no fallbacks, and an untagged fact names no extractor of its own.
    pub fn observed(by: ExtractorId, basis: Basis, fallbacks: &[Fallback]) -> Self {
        let by = if basis == Basis::Untagged { ExtractorId::UNTAGGED } else { by };
        let mut fallbacks = if basis == Basis::Declared { Vec::new() } else { fallbacks.to_vec() };
        fallbacks.sort();
        fallbacks.dedup();
        Self { by, basis, fallbacks, llm_calls: Vec::new(), displaced: None, completes_code: false }
    }

    /// Adds a model call behind the observation.
    #[must_use]
    pub fn with_llm_call(mut self, call: LlmCall) -> Self {
        self.llm_calls.push(call);
        self
    }

    /// For what an answer only implies, such as its channel's broker: that displaced nothing.
    #[must_use]
    pub fn without_displaced(self) -> Self {
        Self { displaced: None, ..self }
    }

    /// Records that this model's value took the place of a static one.
    /// Returns `None` unless this is a model's answer and `other` is a static reading of a lower tier.
    pub fn displacing(self, other: &Self, value: &str) -> Option<Self> {
        let is_static = matches!(other.basis, Basis::Stated | Basis::Registry(_) | Basis::Naming(_));
        let displaced = Displaced { by: other.by.clone(), basis: other.basis, value: value.to_owned() };
        (self.source() == Source::Llm && is_static && other.quality() < self.quality())
            .then(|| Self { displaced: Some(Box::new(displaced)), ..self })
    }

    /// Marks a declaration as filling a gap in some code, so that it is disputed once that code is gone.
    #[must_use]
    pub fn completing_code(self) -> Self {
        Self { completes_code: self.basis == Basis::Declared, ..self }
    }

    pub fn source(&self) -> Source {
        self.basis.tier().0
    }

    pub fn quality(&self) -> Quality {
        let quality = self.basis.tier().1;
        if self.fallbacks.is_empty() { quality } else { quality.one_below() }
    }

    pub fn extractor(&self) -> &ExtractorId {
        &self.by
    }

    pub fn basis(&self) -> Basis {
        self.basis
    }

    pub fn fallbacks(&self) -> &[Fallback] {
        &self.fallbacks
    }

    pub fn llm_calls(&self) -> &[LlmCall] {
        &self.llm_calls
    }

    pub fn displaced(&self) -> Option<&Displaced> {
        self.displaced.as_deref()
    }

    pub(crate) fn completes_code(&self) -> bool {
        self.completes_code
    }
}

/// How an observation was made. The tier follows from this, less one for any fallbacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// Read from source, a contract or committed framework config, also through constants or a framework's own rule.
    Stated,
    Declared,
    /// A static read completed by something that varies by deployment.
    Registry(RegistryKind),
    /// A naming pattern that nothing confirms.
    Naming(Looseness),
    Model(Anchoring),
    Snapshot,
    Trace,
    /// Follows from other facts, as a dependency between services does.
    Derived(Derivation),
    /// Arrived with no grounding.
    Untagged,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RegistryKind {
    Manifest,
    EnvFile,
    DiBinding,
    /// An entry of `coderadius.yaml` that gives a part of the value.
    Declaration,
    /// A snapshot that shows which broker the code uses.
    Snapshot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Looseness {
    Tight,
    Loose,
}

/// Whether a model's answer is tied to the code that it was shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Anchoring {
    Tied,
    Untied,
}

impl Basis {
    fn tier(self) -> (Source, Quality) {
        match self {
            Self::Stated => (Source::Ast, Quality::Exact),
            Self::Declared => (Source::Declared, Quality::Exact),
            Self::Registry(_) => (Source::Composite, Quality::High),
            Self::Naming(Looseness::Tight) => (Source::Heuristic, Quality::Medium),
            Self::Naming(Looseness::Loose) => (Source::Heuristic, Quality::Low),
            Self::Model(Anchoring::Tied) => (Source::Llm, Quality::Medium),
            Self::Model(Anchoring::Untied) => (Source::Llm, Quality::Low),
            Self::Snapshot => (Source::Infra, Quality::High),
            Self::Trace => (Source::Runtime, Quality::High),
            Self::Derived(derivation) => (Source::Composite, derivation.quality()),
            Self::Untagged => (Source::Heuristic, Quality::Speculative),
        }
    }

    /// How the observation was made, in words.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Stated => "read from the source",
            Self::Declared => "declared",
            Self::Registry(RegistryKind::Manifest) => "read from the source and completed by a manifest",
            Self::Registry(RegistryKind::EnvFile) => "read from the source and completed by an env file",
            Self::Registry(RegistryKind::DiBinding) => "read from the source and completed by a DI binding",
            Self::Registry(RegistryKind::Declaration) => "read from the source and completed by coderadius.yaml",
            Self::Registry(RegistryKind::Snapshot) => "read from the source and completed by a snapshot",
            Self::Naming(Looseness::Tight) => "a pattern that nothing confirms",
            Self::Naming(Looseness::Loose) => "a loose pattern that nothing confirms",
            Self::Model(Anchoring::Tied) => "a model's answer, tied to the code that it was shown",
            Self::Model(Anchoring::Untied) => "a model's answer, not tied to any code",
            Self::Snapshot => "found in an infrastructure snapshot",
            Self::Trace => "seen in a trace",
            Self::Derived(_) => "derived from other facts, at the lowest tier on its best path",
            Self::Untagged => "arrived with no grounding",
        }
    }
}

/// What is read back goes through the constructor again.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    by: ExtractorId,
    basis: Basis,
    #[serde(default)]
    fallbacks: Vec<Fallback>,
    #[serde(default)]
    llm_calls: Vec<LlmCall>,
    displaced: Option<Box<Displaced>>,
    #[serde(default)]
    completes_code: bool,
}

impl From<Stored> for Grounding {
    fn from(stored: Stored) -> Self {
        Self {
            llm_calls: stored.llm_calls,
            displaced: stored.displaced.filter(|_| matches!(stored.basis, Basis::Model(_))),
            completes_code: stored.completes_code && stored.basis == Basis::Declared,
            ..Self::observed(stored.by, stored.basis, &stored.fallbacks)
        }
    }
}
