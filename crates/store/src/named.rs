//! The named queries of `queries/`, as functions. The tier breakdown is [`Store::tier_breakdown`].

use cr_graph::Fact;
use cr_grounding::ExtractorId;

use crate::{COVERED, Error, Selection, Store};

/// The flagged nodes and edges, also those whose items a team has accepted.
pub fn find_review_pending(store: &dyn Store) -> Result<Vec<Fact>, Error> {
    standing(store, Selection::NeedsReview, Fact::needs_review)
}

/// Those that stand, then those that a declaration rejected.
pub fn find_disputed(store: &dyn Store) -> Result<Vec<Fact>, Error> {
    let graph = store.facts(Selection::Disputed)?;
    Ok(graph.facts.into_iter().chain(graph.rejected).filter(|fact| fact.verdict.dispute.is_some()).collect())
}

/// Tables, channels, endpoints, interfaces and datastores.
pub fn find_coverage(store: &dyn Store) -> Result<Vec<Fact>, Error> {
    standing(store, Selection::Coverage, |fact| fact.label().is_some_and(|label| COVERED.contains(&label)))
}

pub fn find_untagged(store: &dyn Store) -> Result<Vec<Fact>, Error> {
    standing(store, Selection::Untagged, |fact| fact.evidence.extractors.contains(&ExtractorId::UNTAGGED))
}

/// `extractor` is `name@v1`, or `name` for all its versions.
pub fn find_by_extractor(store: &dyn Store, extractor: &str) -> Result<Vec<Fact>, Error> {
    let is_named = |id: &ExtractorId| id.as_str() == extractor || id.name() == extractor;
    standing(store, Selection::Extractor(extractor), |fact| fact.evidence.extractors.iter().any(is_named))
}

fn standing(store: &dyn Store, selection: Selection, is_wanted: impl Fn(&Fact) -> bool) -> Result<Vec<Fact>, Error> {
    Ok(store.facts(selection)?.facts.into_iter().filter(is_wanted).collect())
}
