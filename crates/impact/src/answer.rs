//! What an answer is made of. Its JSON is read by other people's tools.

use std::sync::Arc;

use cr_graph::{Fact, Label, Urn};
use cr_grounding::Quality;
use cr_insight::Acceptance;
use serde::Serialize;

use crate::{
    Home,
    graph::{name, urn},
};

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Impact {
    pub subject: Thing,
    pub field: Option<String>,
    pub verdict: Verdict,
    /// The best tier among the dependents that break.
    pub quality: Option<Quality>,
    /// Nearest first.
    pub dependents: Vec<Dependent>,
    /// How many dependents the filters left out.
    pub filtered_out: usize,
    /// Whether more dependents lie beyond the depth that was asked for.
    pub goes_further: bool,
    /// What could hide a dependent.
    pub gaps: Vec<Gap>,
}

/// What a walk from the subject has found.
pub(crate) struct Reach {
    pub dependents: Vec<Dependent>,
    pub filtered_out: usize,
    pub goes_further: bool,
}

impl Impact {
    pub(crate) fn new(subject: Thing, field: Option<&str>, reach: Reach, gaps: Vec<Gap>) -> Self {
        let Reach { dependents, filtered_out, goes_further } = reach;
        let quality = dependents.iter().filter(|it| it.effect == Effect::Breaks).map(|it| it.quality).max();
        let verdict = match quality {
            Some(_) => Verdict::Breaks,
            None if dependents.is_empty() && !gaps.iter().any(Gap::is_open) && filtered_out == 0 => Verdict::NoneFound,
            None => Verdict::Unknown,
        };
        let field = field.map(str::to_owned);
        Self { subject, field, verdict, quality, dependents, filtered_out, goes_further, gaps }
    }
}

/// Greater is worse. There is no "safe": an analysis can only fail to find a dependent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    NoneFound,
    Unknown,
    Breaks,
}

impl Verdict {
    pub const fn shown(self) -> &'static str {
        match self {
            Self::NoneFound => "none found",
            Self::Unknown => "unknown",
            Self::Breaks => "breaks",
        }
    }
}

/// Greater is less certain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    Breaks,
    MayBreak,
}

impl Effect {
    pub const fn shown(self) -> &'static str {
        match self {
            Self::Breaks => "breaks",
            Self::MayBreak => "may break",
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Dependent {
    #[serde(flatten)]
    pub thing: Thing,
    /// 1 for a direct dependent.
    pub depth: usize,
    /// The subject, or the dependent before it on the path.
    pub parent: Urn,
    /// What it does with `on`, such as `reads`.
    pub relation: &'static str,
    pub on: Thing,
    /// The functions and channels between the parent and it.
    pub through: Vec<String>,
    #[serde(flatten)]
    pub home: Home,
    pub places: Vec<Place>,
    /// That of the path's weakest step.
    pub quality: Quality,
    pub effect: Effect,
    /// How its use of a field is known, or why its path is in doubt.
    pub note: Option<&'static str>,
    /// The last step of the path.
    #[serde(skip)]
    pub edge: Arc<Fact>,
    #[serde(skip)]
    pub node: Arc<Fact>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Thing {
    pub urn: Urn,
    pub label: Option<Label>,
    pub name: String,
}

impl Thing {
    pub(crate) fn of(node: &Fact) -> Self {
        Self { urn: urn(node).clone(), label: node.label(), name: name(node).to_owned() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Place {
    pub repo: String,
    pub file: Option<String>,
    pub line: Option<u32>,
}

impl Place {
    /// Those of its supporting witnesses, best first.
    pub fn all_of(fact: &Fact) -> Vec<Self> {
        let mut places = Vec::new();
        for witness in fact.witnesses.iter().filter(|witness| witness.stance.supports()) {
            let place = Self { repo: witness.repo.clone(), file: witness.file.clone(), line: witness.line };
            if !places.contains(&place) {
                places.push(place);
            }
        }
        places
    }
}

/// Something that the analysis could not see through.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Gap {
    pub kind: GapKind,
    pub name: String,
    pub reason: String,
    pub place: Option<Place>,
    /// That of its review item, if it is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted: Option<Acceptance>,
}

impl Gap {
    pub fn new(kind: GapKind, name: &str, reason: String, place: Option<Place>) -> Self {
        Self { kind, name: name.to_owned(), reason, place, id: None, accepted: None }
    }

    /// Whether it keeps an answer unknown: it does unless it is accepted as hiding nothing.
    pub fn is_open(&self) -> bool {
        !self.accepted.as_ref().is_some_and(|it| it.hides_nothing)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum GapKind {
    UnresolvedCall,
    UnresolvedChannel,
    UnresolvedTable,
    UnreadCode,
    UnreadService,
    /// The graph has more such places than one answer examines.
    Unexamined,
}

impl GapKind {
    pub const fn shown(self) -> &'static str {
        match self {
            Self::UnresolvedCall => "unresolved call",
            Self::UnresolvedChannel => "unresolved channel",
            Self::UnresolvedTable => "unresolved table",
            Self::UnreadCode => "unread code",
            Self::UnreadService => "unread service",
            Self::Unexamined => "not examined",
        }
    }
}
