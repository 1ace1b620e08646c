//! Reads `NAME` or `NAME.field`.

use std::sync::Arc;

use cr_graph::{Fact, Family, Label};
use cr_insight::{Error as LookupError, Filter, find_if_any};

use crate::{Effect, Error, GraphView, Impact, consumers::Body, fields, graph::name};

const HAVE_FIELDS: [Label; 4] = [Label::ApiEndpoint, Label::DataContainer, Label::MessageChannel, Label::DataStructure];

/// A whole name wins over a field, as channels have dots in their names; but a field wins over a method of that name.
pub fn find(graph: &GraphView, given: &str, filter: &Filter) -> Result<(Arc<Fact>, Option<String>), Error> {
    let whole = look_up(graph, given, filter, &[])?;
    let is_meant = |node: &Arc<Fact>| {
        let is_structural = node.label().is_some_and(|label| label.family() == Family::Structural);
        !is_structural || name(node) == given || node.urns().any(|urn| urn.as_str() == given)
    };
    if !whole.as_ref().is_some_and(is_meant) {
        for (dot, _) in given.rmatch_indices('.').filter(|(dot, _)| dot + 1 < given.len()) {
            if let Some(node) = look_up(graph, &given[..dot], filter, &HAVE_FIELDS)? {
                return Ok((node, Some(given[dot + 1..].to_owned())));
            }
        }
    }
    match whole {
        Some(node) => Ok((node, None)),
        None => Ok((Arc::new(cr_insight::find(graph.store, given, &Filter::default())?.fact), None)),
    }
}

/// `service:orders` tells the service from the table of that name.
fn look_up(
    graph: &GraphView,
    given: &str,
    filter: &Filter,
    labels: &[Label],
) -> Result<Option<Arc<Fact>>, LookupError> {
    let kind_and_name = |label: &Label| Some(([*label], given.strip_prefix(label.urn_kind())?.strip_prefix(':')?));
    let kinds = if labels.is_empty() { Label::ALL } else { labels };
    match (look_up_among(graph, given, filter, labels)?, kinds.iter().find_map(kind_and_name)) {
        (None, Some((labels, name))) => look_up_among(graph, name, filter, &labels),
        (found, _) => Ok(found),
    }
}

/// The filters are meant for the dependents, and bear on the name only where it is ambiguous.
fn look_up_among(
    graph: &GraphView,
    given: &str,
    filter: &Filter,
    labels: &[Label],
) -> Result<Option<Arc<Fact>>, LookupError> {
    let open = Filter { labels: labels.to_vec(), history: filter.history, ..Filter::default() };
    let found = match find_if_any(graph.store, given, &open) {
        Err(ambiguous @ LookupError::AmbiguousName { .. }) => {
            let labels = if labels.is_empty() { filter.labels.clone() } else { open.labels };
            let narrowed = find_if_any(graph.store, given, &Filter { labels, ..filter.clone() })?;
            Some(narrowed.ok_or(ambiguous)?)
        }
        found => found?,
    };
    Ok(found.map(|entry| Arc::new(entry.fact)))
}

/// A field that no known shape has, and that nobody is seen to use, is a slip of the keyboard.
pub fn check_field(graph: &GraphView, subject: &Arc<Fact>, impact: &Impact) -> Result<(), Error> {
    let Some(given) = &impact.field else { return Ok(()) };
    let mut known: Vec<_> =
        fields::shapes(graph, subject)?.iter().flat_map(|it| fields::of(it)).map(|it| it.name).collect();
    let bodies = ["takes", "returns"].map(|key| Body::of(subject, key));
    // An endpoint may return more than is known.
    if subject.label() == Some(Label::ApiEndpoint) && (bodies[1].is_unknown() || bodies[1].rest_of("").is_some()) {
        return Ok(());
    }
    known.extend(bodies.iter().flat_map(Body::fields).map(str::to_owned));
    known.sort();
    known.dedup();
    let is_used = impact.filtered_out > 0 || impact.dependents.iter().any(|it| it.effect == Effect::Breaks);
    if known.is_empty() || is_used || known.iter().any(|field| fields::overlap(subject, field, given)) {
        return Ok(());
    }
    Err(Error::UnknownField { holder: name(subject).to_owned(), given: given.clone(), fields: known })
}
