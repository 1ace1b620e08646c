//! The five tiers and the seven sources.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// A trust tier. Greater is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    Speculative,
    Low,
    Medium,
    High,
    Exact,
}

impl Quality {
    /// Best first.
    pub const ALL: [Self; 5] = [Self::Exact, Self::High, Self::Medium, Self::Low, Self::Speculative];

    pub const fn as_str(self) -> &'static str {
        self.words().0
    }

    /// The name that people see, such as `Verified`.
    pub const fn shown(self) -> &'static str {
        self.words().1
    }

    pub const fn meaning(self) -> &'static str {
        self.words().2
    }

    const fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Exact => ("exact", "Verified", "the code or a contract states it"),
            Self::High => ("high", "Strong", "independent analyses agree"),
            Self::Medium => ("medium", "Probable", "one plausible source"),
            Self::Low => ("low", "Weak", "indirect evidence"),
            Self::Speculative => ("speculative", "Guess", "no direct evidence"),
        }
    }

    pub(crate) const fn one_below(self) -> Self {
        match self {
            Self::Exact => Self::High,
            Self::High => Self::Medium,
            Self::Medium => Self::Low,
            Self::Low | Self::Speculative => Self::Speculative,
        }
    }

    pub(crate) const fn one_above(self) -> Self {
        match self {
            Self::Exact | Self::High => Self::Exact,
            Self::Medium => Self::High,
            Self::Low => Self::Medium,
            Self::Speculative => Self::Low,
        }
    }
}

/// The kind of analysis that produced a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Ast,
    Heuristic,
    Llm,
    Composite,
    Declared,
    Infra,
    Runtime,
}

impl Source {
    pub const ALL: [Self; 7] =
        [Self::Ast, Self::Heuristic, Self::Llm, Self::Composite, Self::Declared, Self::Infra, Self::Runtime];

    pub const fn as_str(self) -> &'static str {
        self.words().0
    }

    /// The name that people see, such as `Static code analysis`.
    pub const fn shown(self) -> &'static str {
        self.words().1
    }

    pub const fn meaning(self) -> &'static str {
        self.words().2
    }

    const fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Ast => ("ast", "Static code analysis", "a deterministic read of source, contract or config"),
            Self::Heuristic => ("heuristic", "Naming heuristic", "a pattern in a file or symbol name"),
            Self::Llm => ("llm", "LLM inference", "a language model, with no static confirmation"),
            Self::Composite => ("composite", "Cross-verified", "several independent analyses"),
            Self::Declared => ("declared", "Declared in catalog", "coderadius.yaml or a service catalog"),
            Self::Infra => ("infra", "Infrastructure match", "a snapshot of a broker, cluster or Terraform state"),
            Self::Runtime => ("runtime", "Runtime trace", "an observed span"),
        }
    }
}

/// A word outside a closed vocabulary. Its message names the valid choices.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown {what} `{given}`; choose from {}", choices.join(", "))]
pub struct UnknownChoice {
    pub what: &'static str,
    pub given: String,
    pub choices: Vec<&'static str>,
}

impl FromStr for Quality {
    type Err = UnknownChoice;

    /// Takes either name of a tier: `exact` or `Verified`.
    fn from_str(text: &str) -> Result<Self, UnknownChoice> {
        let is_named = |tier: &Self| [tier.as_str(), tier.shown()].iter().any(|name| name.eq_ignore_ascii_case(text));
        Self::ALL.into_iter().find(is_named).ok_or_else(|| UnknownChoice {
            what: "tier",
            given: text.to_owned(),
            choices: Self::ALL.map(Self::as_str).to_vec(),
        })
    }
}

impl FromStr for Source {
    type Err = UnknownChoice;

    fn from_str(text: &str) -> Result<Self, UnknownChoice> {
        Self::ALL.into_iter().find(|source| source.as_str().eq_ignore_ascii_case(text)).ok_or_else(|| UnknownChoice {
            what: "source",
            given: text.to_owned(),
            choices: Self::ALL.map(Self::as_str).to_vec(),
        })
    }
}

impl fmt::Display for Quality {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.as_str())
    }
}
