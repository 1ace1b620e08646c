//! Facts that no longer stand as they did.

use std::borrow::Cow;

use cr_graph::{Fact, FactKey, Folded, Observation, Ruling, Urn};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PastFact {
    /// As it last stood.
    pub fact: Fact,
    pub ending: Ending,
    /// The repository whose sync ended it, and that sync's commit.
    pub repo: String,
    pub commit: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    /// It lost its last witness, or a declaration rejected it.
    Retracted,
    /// It still stands, but an extractor or extractor version that supported it no longer does.
    Superseded,
}

impl Ending {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Retracted => "retracted",
            Self::Superseded => "superseded",
        }
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        [Self::Retracted, Self::Superseded].into_iter().find(|ending| ending.as_str() == text)
    }

    /// How a sync ends a fact, if it does.
    pub(crate) fn of(before: &Ruling, after: &Folded) -> Option<Self> {
        if before.verdict().is_rejected() {
            return None;
        }
        let Some(now) = after.find(before.key()).filter(|now| !now.verdict().is_rejected()) else {
            return Some(Self::Retracted);
        };
        let remains =
            |old: &Observation| now.support().any(|new| new.grounding.extractor() == old.grounding.extractor());
        (!before.support().all(remains)).then_some(Self::Superseded)
    }
}

/// The stored form of a past fact. Like a standing one, it gets its tier from its observations when it is read.
#[derive(Serialize, Deserialize)]
pub(crate) struct Record<'a> {
    anchor: Urn,
    target: Option<Urn>,
    observations: Vec<Cow<'a, Observation>>,
}

impl<'a> Record<'a> {
    pub fn of(ruling: &Ruling<'a>) -> Self {
        Self {
            anchor: ruling.key().anchor().clone(),
            target: ruling.key().target().cloned(),
            observations: ruling.observations().iter().copied().map(Cow::Borrowed).collect(),
        }
    }

    pub fn to_fact(&self) -> Option<Fact> {
        let is_edge = |o: &'_ Observation| FactKey::of(&o.subject).map(|key| key.target().is_some());
        let first = self.observations.first()?;
        let key = FactKey::of(&first.subject)?.moved(&self.anchor, self.target.as_ref());
        let alike = self.observations.iter().map(|o| &**o).filter(|o| is_edge(o) == is_edge(first));
        Some(Ruling::new(key, alike.collect())?.to_fact())
    }
}
