//! The fields that a change takes from a response or a message, those that it comes to
//! require of a request, and those that it gives another type.

use std::collections::BTreeMap;
use std::sync::Arc;

use cr_graph::{EdgeType as E, Fact};
use cr_grounding::Quality;
use cr_insight::Direction::Out;

use super::{LossKind, Removal, Versions};
use crate::{
    Effect, Error, Link,
    consumers::{self, Body, Consumption, is_within, parent, plain},
    graph::{in_same_service, texts, urn},
    steps::{self, Flow, Step},
};

pub fn add_changes(versions: &Versions, removals: &mut Vec<Removal>) -> Result<(), Error> {
    for old in versions.before.repository(versions.repo)?.iter() {
        if steps::is_served(old) {
            let is_changed = |new: &Arc<Fact>| {
                ["returns", "takes", "requires", "requestTypes", "responseTypes"]
                    .iter()
                    .any(|key| old.properties().get(key) != new.properties().get(key))
            };
            if let Some(new) = versions.after.node(urn(old))?.filter(|it| steps::is_served(it) && is_changed(it)) {
                let callers = steps::from(versions.after, &new, Flow::Both)?;
                removals.extend(of_response(old, &new, &callers));
                removals.extend(of_request(versions, old, &new, &callers));
            }
        } else if old.properties().contains_key("consumes") {
            of_messages(versions, old, removals)?;
        }
    }
    Ok(())
}

fn of_response(old: &Fact, new: &Arc<Fact>, callers: &[Step]) -> Vec<Removal> {
    let (before, after) = (Body::of(old, "returns"), Body::of(new, "returns"));
    let mut removals = Vec::new();
    let retyped = retyped(old, new, "responseTypes", |from, to| !includes(from, to));
    for (field, kind) in differences(&before, &after).into_iter().chain(retyped) {
        let users = readers(callers, &before, &after, &field, &kind);
        removals.push(Removal { subject: new.clone(), field: named(field), kind, users });
    }
    removals
}

fn readers(consumers: &[Step], before: &Body, after: &Body, field: &str, kind: &LossKind) -> Vec<Step> {
    let is_gone = matches!(kind, LossKind::Removed | LossKind::Renamed { .. });
    let effect = if is_gone { Effect::Breaks } else { Effect::MayBreak };
    // Beside fields that are not known, this one may still be there.
    let tier = if after.rest_of(parent(field)).is_some() { Quality::Medium } else { Quality::Exact };
    // One that reads a field which only the new type has was written for that type.
    let is_new = |path: &str| after.fields().any(|it| parent(it) == field && !before.has(it) && is_within(path, it));
    let is_adapted = |step: &Step| {
        matches!(kind, LossKind::Retyped { .. }) && consumers::reads(step).iter().any(|(path, _)| is_new(path))
    };
    let readers = consumers.iter().filter(|it| !is_adapted(it));
    let readers = readers.filter_map(|it| consumers::reader(it.clone(), before, field));
    readers.map(|it| Step { effect: it.effect.max(effect), quality: it.quality.min(tier), ..it }).collect()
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

/// The fields whose types are known on both sides, and differ in a way that `matters`.
fn retyped(old: &Fact, new: &Fact, key: &str, matters: fn(&str, &str) -> bool) -> Vec<(String, LossKind)> {
    let types = |fact| -> BTreeMap<String, &str> {
        texts(fact, key).filter_map(|it| it.rsplit_once(' ')).map(|(path, types)| (plain(path), types)).collect()
    };
    let later = types(new);
    let change = |(path, from): (String, &str)| {
        let to = later.get(&path).filter(|to| matters(from, to))?;
        Some((path, LossKind::Retyped { from: from.to_owned(), to: (*to).to_owned() }))
    };
    types(old).into_iter().filter_map(change).collect()
}

/// Of sets of types, such as `number|string`.
fn includes(all: &str, some: &str) -> bool {
    some.split('|').all(|one| all.split('|').any(|it| it == one))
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
    let retyped = retyped(old, new, "requestTypes", |from, to| !includes(to, from));
    for (field, kind) in differences(&took, &takes).into_iter().chain(retyped) {
        let sender = |step: &Step| {
            let may_send = || consumers::bodies(step).iter().any(|it| consumers::is_sent(it, &field).is_none());
            let note = match kind {
                _ if field.is_empty() || consumers::sends(step, &field) => "sends the field",
                LossKind::Retyped { .. } if may_send() => "what it sends is not known",
                _ => return None,
            };
            Some(Step { effect: Effect::MayBreak, note: Some(note), ..step.clone() })
        };
        let users: Vec<_> = callers.iter().filter_map(sender).collect();
        if !users.is_empty() {
            removals.push(Removal { field: named(field), ..removal("", kind, users) });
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
    let is_script = |file: &str| ![".py", ".php", ".go", ".java"].iter().any(|it| file.ends_with(it));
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

/// A field may leave what a function publishes, requests with or replies, or the type that it declares for what it hears.
fn of_messages(versions: &Versions, old: &Arc<Fact>, removals: &mut Vec<Removal>) -> Result<(), Error> {
    let Some(new) = versions.after.node(urn(old))?.filter(|it| it.properties() != old.properties()) else {
        return Ok(());
    };
    for Link { edge, other: channel } in versions.after.links(urn(&new), Out, &[E::ListensTo, E::PublishesTo])? {
        let later = Link { edge, other: new.clone() };
        let earlier = versions.before.links(urn(old), Out, later.kind().as_slice())?;
        let Some(earlier) = earlier.into_iter().find(|it| urn(&it.other) == urn(&channel)) else { continue };
        let earlier = Link { edge: earlier.edge, other: old.clone() };
        let ways = match later.kind() {
            Some(E::PublishesTo) => vec![("sends", steps::from(versions.after, &channel, Flow::Downstream)?)],
            _ => vec![
                ("expects", vec![Step::new(&channel, later.clone(), Some("listens to"), Flow::Both)]),
                ("returns", steps::from(versions.after, &channel, Flow::Upstream)?),
            ],
        };
        for (key, consumers) in ways {
            let [before, after] = [&earlier, &later].map(|it| Consumption::body_of(it, key));
            let differences = differences(&before, &after).into_iter();
            for (field, kind) in differences.filter(|(_, kind)| key != "expects" || *kind != LossKind::ShapeUnknown) {
                let users =
                    readers(&consumers, &before, &after, &field, &kind).into_iter().map(|it| it.coming_from(urn(old)));
                add(removals, Removal { subject: channel.clone(), field: named(field), kind, users: users.collect() });
            }
        }
    }
    Ok(())
}

/// The comparison of the payload's structure may have found the same.
fn add(removals: &mut Vec<Removal>, mut new: Removal) {
    match removals.iter_mut().find(|it| urn(&it.subject) == urn(&new.subject) && it.field == new.field) {
        Some(known) => {
            new.users.retain(|user| known.users.iter().all(|it| it.link.edge.key() != user.link.edge.key()));
            known.users.append(&mut new.users);
        }
        None if new.users.is_empty() => {}
        None => removals.push(new),
    }
}

fn named(field: String) -> Option<String> {
    Some(field).filter(|it| !it.is_empty())
}
