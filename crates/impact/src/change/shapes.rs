//! The payload fields that a change removes, renames or retypes.

use std::sync::Arc;

use cr_graph::{EdgeType as E, Fact, Label};
use cr_insight::Direction::{In, Out};

use super::{LossKind, Removal, Versions};
use crate::{
    Effect, Error,
    fields::{self, Field},
    graph::{in_same_service, urn},
    steps::{self, Flow, Step},
};

pub fn changes(versions: &Versions) -> Result<Vec<Removal>, Error> {
    for side in [versions.before, versions.after] {
        versions.read_ahead(side, E::HasShape, |edge| &edge.from)?;
    }
    let mut all: Vec<Removal> = Vec::new();
    for edge in versions.before.repository(versions.repo)?.iter().filter_map(|it| it.edge()) {
        if edge.kind != E::HasShape {
            continue;
        }
        let (Some(holder), Some(old)) = (versions.before.node(&edge.from)?, versions.before.node(&edge.to)?) else {
            continue;
        };
        for subject in versions.successors(&holder)?.into_iter().filter(|it| it.label() != Some(Label::DataContainer)) {
            for (field, kind) in changes_to(versions, &subject, &holder, &old)? {
                if !all.iter().any(|it| urn(&it.subject) == urn(&subject) && it.field == field && it.kind == kind) {
                    let users = users(versions, &subject, field.as_deref(), &kind)?;
                    let users = users.into_iter().map(|step| step.coming_from(urn(&old))).collect();
                    all.push(Removal { subject: subject.clone(), field, kind, users });
                }
            }
        }
    }
    Ok(all)
}

/// `holder` had the shape `old`, and has become `subject`.
fn changes_to(
    versions: &Versions,
    subject: &Fact,
    holder: &Fact,
    old: &Fact,
) -> Result<Vec<(Option<String>, LossKind)>, Error> {
    let earlier = versions.before.links(urn(holder), Out, &[E::HasShape])?;
    let mut shapes = versions.after.links(urn(subject), Out, &[E::HasShape])?;
    shapes.retain(|it| in_same_service(urn(&it.other), urn(old)));
    let same = shapes.iter().find(|it| urn(&it.other) == urn(old));
    let new = same.or_else(|| shapes.iter().find(|it| earlier.iter().all(|known| urn(&known.other) != urn(&it.other))));
    if let Some(new) = new {
        let changes = compare(&fields::of(old), &fields::of(&new.other));
        return Ok(changes.into_iter().map(|(field, kind)| (Some(field), kind)).collect());
    }
    let sources = versions.after.links(urn(subject), In, &[E::PublishesTo, E::Defines])?;
    let is_still_given = shapes.is_empty() && sources.iter().any(|it| in_same_service(urn(&it.other), urn(old)));
    Ok(Vec::from_iter(is_still_given.then_some((None, LossKind::ShapeUnknown))))
}

fn users(versions: &Versions, subject: &Arc<Fact>, field: Option<&str>, kind: &LossKind) -> Result<Vec<Step>, Error> {
    let flow = if subject.label() == Some(Label::MessageChannel) { Flow::Downstream } else { Flow::Both };
    let mut users = steps::from(versions.after, subject, flow)?;
    if let Some(field) = field {
        users = fields::narrow(versions.after, subject, field, users)?;
    }
    let is_mild = match kind {
        // As from `varchar(80)` to `varchar(200)`.
        LossKind::Retyped { from, to } => from.split('(').next() == to.split('(').next(),
        kind => *kind == LossKind::ShapeUnknown,
    };
    users.iter_mut().filter(|_| is_mild).for_each(|step| step.effect = Effect::MayBreak);
    Ok(users)
}

/// A field counts as renamed where a new one of its type has its position, or each is the only one of its kind.
fn compare(old: &[Field], new: &[Field]) -> Vec<(String, LossKind)> {
    let lacks = |fields: &[Field], name: &str| fields.iter().all(|it| it.name != name);
    let is_own_change = |others: &[Field], it: &Field| {
        lacks(others, &it.name) && it.name.rsplit_once('.').is_none_or(|(outer, _)| !lacks(others, outer))
    };
    let gone: Vec<_> = old.iter().enumerate().filter(|(_, it)| is_own_change(new, it)).collect();
    let come: Vec<_> = new.iter().enumerate().filter(|(_, it)| is_own_change(old, it)).collect();
    let mut changes = Vec::new();
    for &(position, field) in &gone {
        let is_pair = gone.len() == 1 && come.len() == 1;
        let heir = come.iter().find(|(at, it)| it.kind == field.kind && (is_pair || *at == position));
        changes.push((
            field.name.clone(),
            heir.map_or(LossKind::Removed, |(_, it)| LossKind::Renamed { to: it.name.clone() }),
        ));
    }
    for field in old.iter().filter(|it| !it.kind.is_empty()) {
        let retyped = new.iter().find(|it| it.name == field.name && !it.kind.is_empty() && it.kind != field.kind);
        let kind = retyped.map(|it| LossKind::Retyped { from: field.kind.clone(), to: it.kind.clone() });
        changes.extend(kind.map(|kind| (field.name.clone(), kind)));
    }
    changes
}
