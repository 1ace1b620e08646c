//! Facts that no longer stand as they did.

use cr_graph::{Fact, FactKey, Folded, Observation, Origin, Ruling, Urn};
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct HistoryRow {
    pub ending: Ending,
    pub repo: String,
    pub commit: Option<String>,
    anchor: Urn,
    target: Option<Urn>,
    pub(crate) observations: Vec<Observation>,
}

impl HistoryRow {
    pub(crate) fn new(ruling: &Ruling, ending: Ending, ended_by: &Origin) -> Self {
        Self {
            ending,
            repo: ended_by.repo.clone(),
            commit: ended_by.commit.clone(),
            anchor: ruling.key().anchor().clone(),
            target: ruling.key().target().cloned(),
            observations: ruling.observations().iter().copied().cloned().collect(),
        }
    }

    pub(crate) fn node(&self) -> Option<&Urn> {
        self.target.is_none().then_some(&self.anchor)
    }

    pub(crate) fn to_past_fact(&self) -> Option<PastFact> {
        let is_edge = |o: &'_ Observation| FactKey::of(&o.subject).map(|key| key.target().is_some());
        let first = self.observations.first()?;
        let key = FactKey::of(&first.subject)?.moved(&self.anchor, self.target.as_ref());
        let alike = self.observations.iter().filter(|o| is_edge(o) == is_edge(first));
        let fact = Ruling::new(key, alike.collect())?.to_fact();
        Some(PastFact { fact, ending: self.ending, repo: self.repo.clone(), commit: self.commit.clone() })
    }
}
