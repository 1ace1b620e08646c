//! The fields that a change takes from a response or from a listener's declared type, and those that it comes to
//! require of a request.

use std::sync::Arc;

use cr_graph::{EdgeType as E, Fact};
use cr_grounding::Quality;
use cr_insight::Direction::In;

use super::{LossKind, Removal, Versions};
use crate::{
    Effect, Error,
    consumers::{self, Body, Consumption, parent},
    graph::{in_same_service, urn},
    steps::{self, Flow, Step},
};

pub fn add_changes(versions: &Versions, removals: &mut Vec<Removal>) -> Result<(), Error> {
    for old in versions.before.repository(versions.repo)?.iter() {
        if steps::is_served(old) {
            let is_changed = |new: &Arc<Fact>| {
                ["returns", "takes", "requires"]
                    .iter()
                    .any(|key| old.properties().get(*key) != new.properties().get(*key))
            };
            if let Some(new) = versions.after.node(urn(old))?.filter(|it| steps::is_served(it) && is_changed(it)) {
                let callers = steps::from(versions.after, &new, Flow::Both)?;
                removals.extend(of_response(old, &new, &callers));
                removals.extend(of_request(versions, old, &new, &callers));
            }
        } else if old.properties().contains_key("consumes") {
            of_listener(versions, old, removals)?;
        }
    }
    Ok(())
}

fn of_response(old: &Fact, new: &Arc<Fact>, callers: &[Step]) -> Vec<Removal> {
    let (before, after) = (Body::of(old, "returns"), Body::of(new, "returns"));
    let removal = |(field, kind): (String, LossKind)| {
        let mut users: Vec<_> =
            callers.iter().filter_map(|it| consumers::reader(it.clone(), &before, &field)).collect();
        users.iter_mut().filter(|_| kind == LossKind::ShapeUnknown).for_each(|it| it.effect = Effect::MayBreak);
        // Beside fields that are not known, this one may still be there.
        let is_open = after.rest_of(parent(&field)).is_some();
        users.iter_mut().filter(|_| is_open).for_each(|it| it.quality = it.quality.min(Quality::Medium));
        Removal { subject: new.clone(), field: Some(field).filter(|it| !it.is_empty()), kind, users }
    };
    differences(&before, &after).into_iter().map(removal).collect()
}

/// The outermost fields that are gone, and the levels that can no longer be compared.
fn differences(before: &Body, after: &Body) -> Vec<(String, LossKind)> {
    let only_in = |ours: &Body, theirs: &Body| -> Vec<String> {
        let is_own = |it: &&str| !theirs.has(it) && (parent(it).is_empty() || theirs.has(parent(it)));
        ours.fields().filter(is_own).map(str::to_owned).collect()
    };
    let (gone, come, mut changes) = (only_in(before, after), only_in(after, before), Vec::new());
    for field in &gone {
        let level = parent(field);
        let beside = |all: &'_ [String]| Vec::from_iter(all.iter().filter(|it| parent(it) == level).cloned());
        let change = match (&beside(&gone)[..], &beside(&come)[..]) {
            _ if !after.knows_inside(level) => (level.to_owned(), LossKind::ShapeUnknown),
            _ if after.rest_of(level).is_some() && before.rest_of(level).is_none() => {
                (field.clone(), LossKind::ShapeUnknown)
            }
            ([_], [to]) => (field.clone(), LossKind::Renamed { to: to.clone() }),
            _ => (field.clone(), LossKind::Removed),
        };
        changes.extend((!changes.contains(&change)).then_some(change));
    }
    let is_changed = |level: &&str| after.has(level) && after.rest_of(level) != before.rest_of(level);
    changes.extend(before.cut_levels().filter(is_changed).map(|it| (it.to_owned(), LossKind::ShapeUnknown)));
    changes
}

fn of_request(versions: &Versions, old: &Fact, new: &Arc<Fact>, callers: &[Step]) -> Vec<Removal> {
    let (took, takes, required) = (Body::of(old, "takes"), Body::of(new, "takes"), Body::of(old, "requires"));
    let removal =
        |field: &str, kind, users| Removal { subject: new.clone(), field: Some(field.to_owned()), kind, users };
    let mut removals = Vec::new();
    for field in Body::of(new, "requires").fields() {
        if !required.has(field) && (parent(field).is_empty() || took.knows_inside(parent(field))) {
            let is_new = !took.has(field) && !took.is_unknown() && took.rest_of(parent(field)).is_none();
            let users =
                callers.iter().filter_map(|it| sender_without(it, field, is_new && is_untouched(versions, it, new)));
            removals.push(removal(field, LossKind::Required, users.collect()));
        }
    }
    // What is still sent is passed over, or refused.
    for (field, kind) in differences(&took, &takes) {
        let sends = |it: &&Step| field.is_empty() || consumers::sends(it, &field);
        let users = callers.iter().filter(sends).map(|it| Step {
            effect: Effect::MayBreak,
            note: Some("sends the field"),
            ..it.clone()
        });
        let users: Vec<_> = users.collect();
        if !users.is_empty() {
            removals.push(Removal { field: Some(field).filter(|it| !it.is_empty()), ..removal("", kind, users) });
        }
    }
    removals
}

/// `cannot_know` says that the field is newer than all of the caller's code.
fn sender_without(step: &Step, field: &str, cannot_know: bool) -> Option<Step> {
    let mut bodies = consumers::bodies(step);
    bodies.retain(|body| parent(field).is_empty() || consumers::is_sent(body, parent(field)) != Some(false));
    let is_any = |answer| bodies.iter().any(|body| consumers::is_sent(body, field) == answer);
    let (effect, tier, note) = match () {
        () if is_any(Some(false)) => (Effect::Breaks, step.quality, "does not send the field"),
        () if !is_any(None) => return None,
        () if cannot_know && parent(field).is_empty() => (Effect::Breaks, Quality::Medium, "is older than the field"),
        () => (Effect::MayBreak, step.quality, "what it sends is not known"),
    };
    Some(Step { effect: effect.max(step.effect), quality: step.quality.min(tier), note: Some(note), ..step.clone() })
}

/// Whether the change leaves alone all code that could have taught this caller a new field. Another repository may have
/// learnt it beforehand.
fn is_untouched(versions: &Versions, caller: &Step, endpoint: &Fact) -> bool {
    let is_script = |file: &str| !file.ends_with(".py") && !file.ends_with(".php");
    let served_by_script = crate::Place::all_of(endpoint).iter().any(|it| it.file.as_deref().is_some_and(is_script));
    let (actor, changed) = (urn(&caller.link.other), versions.changed_files);
    let is_in = |folder: &str, file: &String| folder == "." || file.starts_with(&format!("{folder}/"));
    let is_servers = |file: &String| match caller.places.iter().filter_map(|it| it.file.as_ref()).next() {
        Some(own) if own == file => false,
        Some(own) if is_script(own) != served_by_script => is_script(file) == served_by_script,
        _ => changed.len() == 1 || !in_same_service(actor, urn(endpoint)) && is_in(&urn(endpoint).service_path(), file),
    };
    actor.repo() == versions.repo && changed.iter().all(is_servers)
}

/// A field may leave the type that publisher and listener share, and still be read.
fn of_listener(versions: &Versions, listener: &Arc<Fact>, removals: &mut Vec<Removal>) -> Result<(), Error> {
    let Some(new) = versions.after.node(urn(listener))?.filter(|it| it.properties() != listener.properties()) else {
        return Ok(());
    };
    for link in versions.after.links(urn(&new), cr_insight::Direction::Out, &[E::ListensTo])? {
        let channel = link.other;
        let own = |graph: &crate::GraphView| -> Result<_, Error> {
            Ok(graph.links(urn(&channel), In, &[E::ListensTo])?.into_iter().find(|it| urn(&it.other) == urn(&new)))
        };
        let (Some(earlier), Some(later)) = (own(versions.before)?, own(versions.after)?) else { continue };
        let [before, after] = [&earlier, &later].map(|link| {
            Consumption::all_of(link).iter().flatten().next().map(Consumption::expects).unwrap_or_default()
        });
        for (field, kind) in
            differences(&before, &after).into_iter().filter(|(_, kind)| *kind != LossKind::ShapeUnknown)
        {
            let step = Step::new(&channel, later.clone(), Some("listens to"), Flow::Both);
            let Some(user) = consumers::reader(step, &before, &field) else { continue };
            match removals.iter_mut().find(|it| urn(&it.subject) == urn(&channel) && it.field.as_ref() == Some(&field))
            {
                Some(known) if known.users.iter().any(|it| urn(&it.link.other) == urn(&new)) => {}
                Some(known) => known.users.push(user),
                None => {
                    removals.push(Removal { subject: channel.clone(), field: Some(field), kind, users: vec![user] })
                }
            }
        }
    }
    Ok(())
}
