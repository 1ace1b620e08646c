//! The filter that every listing shares.

use cr_graph::{Fact, Label};
use cr_grounding::{Quality, Source};
use cr_store::{Repository, Store};

use crate::Error;

/// How many repositories an error lists.
const MAX_CHOICES: usize = 10;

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
        Ok(Self { repo: Some(repository_called(store, given)?.name), ..self.clone() })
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
            && (self.env.is_none() || support().any(|it| it.env.as_ref().is_none_or(|own| self.names_env(own))))
    }

    /// `prod` also names `production`.
    pub fn names_env(&self, own: &str) -> bool {
        self.env.as_ref().is_some_and(|env| env == own || cr_config::environment(env) == own)
    }
}

/// `given` is a repository's name, or its last parts where they are unambiguous.
pub fn repository_called(store: &dyn Store, given: &str) -> Result<Repository, Error> {
    let candidates = match <[_; 1]>::try_from(store.repositories_called(given)?) {
        Ok([only]) => return Ok(only),
        Err(none) if none.is_empty() => store.repositories()?,
        Err(several) => several,
    };
    let mut choices: Vec<_> = candidates.into_iter().map(|repository| repository.name).collect();
    if choices.len() > MAX_CHOICES {
        choices.sort_by_cached_key(|name| strsim::levenshtein(name, given));
        choices.truncate(MAX_CHOICES);
        choices.push("and the others that `cr repos` lists".to_owned());
    }
    Err(Error::UnknownRepository { given: given.to_owned(), choices })
}
