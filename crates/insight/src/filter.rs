//! The filter that every listing shares.

use cr_graph::{Fact, Label};
use cr_grounding::{Quality, Source};
use cr_store::Store;

use crate::Error;

/// An empty list or `None` lets everything through.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// An edge passes when either of its ends does.
    pub labels: Vec<Label>,
    pub quality_at_least: Option<Quality>,
    pub sources: Vec<Source>,
    /// A repository's name, or its last parts where they are unambiguous.
    pub repo: Option<String>,
    /// A versioned identity, or a name alone for all its versions.
    pub extractor: Option<String>,
    /// Facts that belong to no environment hold in every one.
    pub env: Option<String>,
    /// Adds retracted facts, and facts as earlier extractor versions recorded them.
    pub history: bool,
}

impl Filter {
    /// The same filter with the repository's full name. A name that the graph lacks is an error, not an empty listing.
    pub fn resolved(&self, store: &dyn Store) -> Result<Self, Error> {
        let Some(given) = &self.repo else { return Ok(self.clone()) };
        let names: Vec<_> = store.repositories()?.into_iter().map(|repository| repository.name).collect();
        let by_suffix: Vec<_> = names.iter().filter(|name| name.ends_with(&format!("/{given}"))).collect();
        let name = match by_suffix[..] {
            _ if names.contains(given) => given,
            [only] => only,
            _ => return Err(Error::UnknownRepository { given: given.clone(), choices: names }),
        };
        Ok(Self { repo: Some(name.clone()), ..self.clone() })
    }

    /// `labels` are a node's own, or those of an edge's ends.
    pub fn accepts(&self, fact: &Fact, labels: &[Label]) -> bool {
        let support = || fact.witnesses.iter().filter(|witness| witness.stance.supports());
        let by_extractor = |id: &String| fact.evidence.extractors.iter().any(|e| e.as_str() == id || e.name() == id);
        (self.labels.is_empty() || labels.iter().any(|label| self.labels.contains(label)))
            && self.quality_at_least.is_none_or(|floor| fact.verdict.quality >= floor)
            && (self.sources.is_empty() || self.sources.contains(&fact.verdict.source))
            && self.repo.as_ref().is_none_or(|repo| support().any(|witness| &witness.repo == repo))
            && self.extractor.as_ref().is_none_or(by_extractor)
            && self.env.as_ref().is_none_or(|env| support().any(|w| w.env.as_ref().is_none_or(|own| own == env)))
    }
}
