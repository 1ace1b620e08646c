//! Which review items have one cause, and so are one item.

use std::collections::HashMap;

use cr_graph::{Fact, Label, ReviewItem};
use cr_grounding::ReviewCode as Code;

/// A review item with the fact that has it.
pub type Raised<'a> = (&'a Fact, &'a ReviewItem);

/// The items of these facts, those with one cause together. The first of a group gives it its id and its place.
pub fn by_cause<'a>(facts: impl IntoIterator<Item = &'a Fact>) -> Vec<Vec<Raised<'a>>> {
    let (mut groups, mut positions) = (Vec::<Vec<Raised>>::new(), HashMap::new());
    for fact in facts {
        for item in &fact.review {
            let own = explained_by(fact, item).unwrap_or(item);
            let position = *positions.entry((&own.repo, &own.flag.code, cause(fact, own))).or_insert(groups.len());
            groups.resize_with(groups.len().max(position + 1), Vec::new);
            groups[position].push((fact, item));
        }
    }
    for group in &mut groups {
        group.sort_by_cached_key(|&(fact, item)| {
            (explained_by(fact, item).is_some(), !is_in_wrapper(item), &item.file, item.line, &item.id)
        });
    }
    groups
}

/// Another item at the same place, whose answer is this one's too.
pub(crate) fn explained_by<'a>(fact: &'a Fact, item: &ReviewItem) -> Option<&'a ReviewItem> {
    let explains = |other: &&ReviewItem| {
        (&item.flag.code, &other.flag.code) == (&Code::UNMOUNTED_ROUTER, &Code::UNRESOLVED_PATH)
            && (&other.file, other.line) == (&item.file, item.line)
    };
    fact.review.iter().find(explains)
}

/// What tells an item from others of its repository and code.
fn cause(fact: &Fact, item: &ReviewItem) -> String {
    let (code, detail, file) = (&item.flag.code, &item.flag.detail, item.file.as_deref().unwrap_or_default());
    let (is, urn) = (|codes: &[Code]| codes.contains(code), fact.key().anchor());
    match item.flag.context.cause.as_deref() {
        // Its details only say whether the table is read or written.
        Some(cause) if is(&[Code::UNRESOLVED_TABLE]) => format!("at {cause}"),
        Some(cause) => format!("at {cause} {detail}"),
        None if is(&[Code::LIBRARY_WITHOUT_RULE, Code::UNCONFIRMED_BROKER]) => detail.clone(),
        None if is(&[Code::UNKNOWN_OPTION]) => format!("{} {detail}", urn.service_path()),
        None if fact.label() == Some(Label::SourceFile) || fact.node().is_none() => item.id.clone(),
        None if let Some(variable) = variable_in(detail) => format!("${variable}"),
        None if is(&[Code::UNRESOLVED_CHANNEL]) => detail.clone(),
        None if is(&[Code::UNMOUNTED_ROUTER]) => format!("{file} {detail}"),
        None if is(&[Code::UNRESOLVED_PATH]) && around_hole(fact).is_some() && detail.contains("{?") => {
            format!("{file} {detail}")
        }
        None => format!("{urn} {detail}"),
    }
}

/// The wrapper outlasts its callers, so an id from there holds longest.
fn is_in_wrapper(item: &ReviewItem) -> bool {
    let cause = item.flag.context.cause.as_deref().and_then(|it| it.rsplit_once(':'));
    cause.is_some_and(|(file, _)| item.file.as_deref() == Some(file))
}

/// The first `{$NAME}`.
pub(crate) fn variable_in(text: &str) -> Option<&str> {
    Some(text.split_once("{$")?.1.split_once('}')?.0)
}

/// What stands before and after the one unknown part of a node's name.
pub(crate) fn around_hole(fact: &Fact) -> Option<(&str, &str)> {
    let (before, rest) = fact.node()?.name.split_once("{?")?;
    Some((before, rest.split_once('}')?.1)).filter(|(_, after)| !after.contains("{?"))
}
