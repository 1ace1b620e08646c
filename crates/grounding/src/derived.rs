//! The tier of an edge that follows from other facts.

use serde::{Deserialize, Serialize};

use crate::Quality;

/// The best path behind a derived edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Derivation {
    weakest: Quality,
    footing: Footing,
}

/// How the host or broker that joins the two ends is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Footing {
    Assumed,
    Resolved,
}

impl Derivation {
    /// Each path is the tiers of the facts along it. Returns `None` when no path has a fact.
    pub fn best_of<P: IntoIterator<Item = Quality>>(paths: impl IntoIterator<Item = (P, Footing)>) -> Option<Self> {
        paths
            .into_iter()
            .filter_map(|(tiers, footing)| Some(Self { weakest: tiers.into_iter().min()?, footing }))
            .max_by_key(|path| (path.quality(), *path))
    }

    pub fn describe(self) -> String {
        let footing = match self.footing {
            Footing::Resolved => "known, which allows Strong",
            Footing::Assumed => "assumed, which allows Probable",
        };
        format!(
            "derived from other facts. Its weakest step is {}, and the host or broker is {footing}",
            self.weakest.shown()
        )
    }

    pub fn quality(self) -> Quality {
        self.weakest.min(match self.footing {
            Footing::Resolved => Quality::High,
            Footing::Assumed => Quality::Medium,
        })
    }
}
