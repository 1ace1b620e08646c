//! Reads `NAME` or `NAME.field`.

use std::sync::Arc;

use cr_graph::{Fact, Family, Label};
use cr_insight::{Error as LookupError, Filter};

use crate::{Effect, Error, Impact, Web, fields, web::name};

/// A whole name wins over a field, as channels have dots in their names; but a field wins over a method of that name.
pub fn find(web: &Web, given: &str, filter: &Filter) -> Result<(Arc<Fact>, Option<String>), Error> {
    let whole = match look_up(web, given, filter, &[]) {
        Ok(node) if node.label().is_some_and(|label| label.family() != Family::Structural) => return Ok((node, None)),
        whole => whole,
    };
    let is_taken = matches!(&whole, Ok(node) if name(node) == given || node.urns().any(|urn| urn.as_str() == given));
    if !is_taken && !matches!(whole, Err(LookupError::AmbiguousName { .. })) {
        for (dot, _) in given.rmatch_indices('.').filter(|(dot, _)| dot + 1 < given.len()) {
            let labels = [Label::DataContainer, Label::MessageChannel, Label::DataStructure];
            match look_up(web, &given[..dot], filter, &labels) {
                Ok(node) => return Ok((node, Some(given[dot + 1..].to_owned()))),
                Err(LookupError::UnknownName { .. }) => {}
                Err(error) => return Err(error.into()),
            }
        }
    }
    Ok((whole?, None))
}

/// `service:orders` tells the service from the table of that name.
fn look_up(web: &Web, given: &str, filter: &Filter, labels: &[Label]) -> Result<Arc<Fact>, LookupError> {
    let kind_and_name = |label: &Label| Some((vec![*label], given.strip_prefix(label.urn_kind())?.strip_prefix(':')?));
    match (look_up_among(web, given, filter, labels), Label::ALL.iter().find_map(kind_and_name)) {
        (Err(LookupError::UnknownName { .. }), Some((labels, name))) => look_up_among(web, name, filter, &labels),
        (found, _) => found,
    }
}

/// The filters are meant for the dependents, and bear on the name only where it is ambiguous.
fn look_up_among(web: &Web, given: &str, filter: &Filter, labels: &[Label]) -> Result<Arc<Fact>, LookupError> {
    let open = Filter { labels: labels.to_vec(), history: filter.history, ..Filter::default() };
    let found = match cr_insight::find(web.store, given, &open) {
        Err(ambiguous @ LookupError::AmbiguousName { .. }) => {
            let labels = if labels.is_empty() { filter.labels.clone() } else { open.labels };
            cr_insight::find(web.store, given, &Filter { labels, ..filter.clone() }).map_err(|_| ambiguous)
        }
        found => found,
    };
    Ok(Arc::new(found?.fact))
}

/// A field that no known shape has, and that nobody is seen to use, is a slip of the keyboard.
pub fn check_field(web: &Web, subject: &Arc<Fact>, impact: &Impact) -> Result<(), Error> {
    let Some(given) = &impact.field else { return Ok(()) };
    let mut known: Vec<_> =
        fields::shapes(web, subject)?.iter().flat_map(|it| fields::of(it)).map(|it| it.name).collect();
    known.sort();
    known.dedup();
    let is_used = impact.filtered_out > 0 || impact.dependents.iter().any(|it| it.effect == Effect::Breaks);
    if known.is_empty() || is_used || known.iter().any(|field| fields::overlap(subject, field, given)) {
        return Ok(());
    }
    Err(Error::UnknownField { holder: name(subject).to_owned(), given: given.clone(), fields: known })
}
