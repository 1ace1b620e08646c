//! A response whose shape is not wholly known cannot be compared. Its outline still shows that it may have changed, and
//! at which keys.

use std::{collections::BTreeMap, sync::Arc};

use cr_graph::Fact;
use cr_grounding::Quality;

use super::{LossKind, Removal, Versions};
use crate::{
    Effect, Error, Gap, GapKind, Place,
    columns::are_alike,
    consumers::{self, Body, ENVELOPES, last, parent},
    graph::{name, texts, urn},
    steps::{self, Flow, Step},
};

/// Stands for the whole response.
const WHOLE: &str = "*";

/// A key that is written in another way, or at fewer places.
struct Changed<'f> {
    name: &'f str,
    /// The keys that it was seen inside.
    outer: Vec<&'f str>,
    is_gone: bool,
}

/// Gives a gap for each endpoint that answers in another form, and of which no caller is known.
pub fn add_changes(versions: &Versions, removals: &mut Vec<Removal>) -> Result<Vec<Gap>, Error> {
    let mut gaps = Vec::new();
    let has_outline = |it: &&Arc<Fact>| steps::is_served(it) && it.properties().contains_key("outline");
    for old in versions.before.repository(versions.repo)?.iter().filter(has_outline) {
        let differs = |new: &Arc<Fact>| old.properties().get("outline") != new.properties().get("outline");
        let Some(new) = versions.after.node(urn(old))?.filter(|it| steps::is_served(it) && differs(it)) else {
            continue;
        };
        let bodies = [Body::of(old, "returns"), Body::of(&new, "returns")];
        let changes = changes(old, &new);
        let is_open = bodies.iter().any(|it| it.is_unknown() || it.rest_of("").is_some());
        let mut callers = steps::from(versions.after, &new, Flow::Both)?;
        if is_open && callers.is_empty() && changes.iter().any(|it| it.name == WHOLE) {
            let reason = "What it returns is made in another way, and has no shape to compare".to_owned();
            let place = Place::all_of(&new).into_iter().next();
            gaps.push(Gap::new(GapKind::UnreadCode, name(&new), reason, place));
        }
        let own = removals.iter().filter(|it| urn(&it.subject) == urn(&new) && it.kind != LossKind::Required);
        let listed = Vec::from_iter(own.flat_map(|it| &it.users).map(|it| it.link.edge.key()));
        callers.retain(|it| !listed.contains(&it.link.edge.key()));
        let mut users: BTreeMap<Option<&str>, Vec<Step>> = BTreeMap::new();
        for (field, step) in callers.into_iter().filter_map(|it| reader(it, &changes, &bodies)) {
            users.entry(field).or_default().push(step);
        }
        removals.extend(users.into_iter().map(|(field, users)| Removal {
            subject: new.clone(),
            field: field.map(str::to_owned),
            kind: LossKind::MayDiffer,
            users,
        }));
    }
    Ok(gaps)
}

/// What only comes to an outline takes nothing away.
fn changes<'f>(old: &'f Fact, new: &Fact) -> Vec<Changed<'f>> {
    let (mut later, mut changes) = (keys(new), Vec::new());
    for (name, (mut outer, mut digests)) in keys(old) {
        let (_, kept) = later.remove(name).unwrap_or_default();
        let is_gone = kept.len() < digests.len();
        digests.retain(|it| !kept.contains(it));
        outer.retain(|it| !it.is_empty());
        changes.extend((!digests.is_empty() || is_gone).then_some(Changed { name, outer, is_gone }));
    }
    changes
}

/// The outer keys and the digests of each key. An entry is stored as `outer.key digest…`.
fn keys(endpoint: &Fact) -> BTreeMap<&str, (Vec<&str>, Vec<&str>)> {
    let mut keys: BTreeMap<_, (Vec<_>, Vec<_>)> = BTreeMap::new();
    for (path, digests) in texts(endpoint, "outline").filter_map(|it| it.split_once(' ')) {
        let (outer, all) = keys.entry(last(path)).or_default();
        outer.push(parent(path));
        all.extend(digests.split(' '));
    }
    keys
}

/// The caller, if the changes may bear on it, with the first key that it reads by name.
fn reader<'f>(caller: Step, changes: &[Changed<'f>], bodies: &[Body; 2]) -> Option<(Option<&'f str>, Step)> {
    let mut uncompared = consumers::reads(&caller);
    uncompared.retain(|(path, _)| !bodies.iter().any(|it| it.has(path)));
    let reads = |test: &dyn Fn(&Changed<'f>, &str) -> bool, change: &Changed<'f>| {
        Vec::from_iter(uncompared.iter().filter(|it| test(change, it.0)).map(|it| it.1.clone()))
    };
    let by_name = changes.iter().map(|it| (it.name, reads(&Changed::is_named_in, it)));
    let (names, places): (Vec<_>, Vec<_>) = by_name.filter(|(_, places)| !places.is_empty()).unzip();
    // What lies inside a field that is still there has a digest of its own.
    let may_lie_in = |change: &Changed<'f>, path: &str| {
        change.may_lie_in(path) && (change.name != WHOLE || !bodies[1].has(path.split('.').next().unwrap_or(path)))
    };
    let within = || changes.iter().flat_map(|it| reads(&may_lie_in, it)).collect();
    let (mut places, note): (Vec<_>, _) = match () {
        () if !names.is_empty() => (places.concat(), "reads that name"),
        () if consumers::is_followed(&caller) => (within(), "uses a part that has no known shape"),
        () if changes.iter().any(|it| it.may_lie_in(WHOLE)) => (caller.places.clone(), "its use of it is not known"),
        () => return None,
    };
    places.sort();
    places.dedup();
    let (field, quality) = (names.first().copied(), caller.quality.min(Quality::Medium));
    (!places.is_empty())
        .then_some((field, Step { places, quality, effect: Effect::MayBreak, note: Some(note), ..caller }))
}

impl Changed<'_> {
    /// A key that stays is still there for whoever reads no more than that.
    fn is_named_in(&self, path: &str) -> bool {
        let read = if self.is_gone { path } else { parent(path.trim_end_matches(".*")) };
        self.name != WHOLE && read.split('.').any(|it| are_alike(it, self.name))
    }

    /// Whether it may be in what a path leads to, where that is lost or has changed as a whole.
    fn may_lie_in(&self, path: &str) -> bool {
        let holder = last(parent(path));
        let is_all = holder.is_empty() || ENVELOPES.contains(&holder);
        match self.name {
            WHOLE => true,
            _ if last(path) != WHOLE => false,
            name if self.is_gone => is_all || self.outer.contains(&holder) || name == holder,
            name => is_all && ENVELOPES.contains(&name),
        }
    }
}
