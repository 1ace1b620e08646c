//! The calls that no longer arrive at an endpoint which is still served: because of an ingress, a proxy, a manifest's
//! variable, or the URL that the caller builds.

use std::{collections::BTreeSet, sync::Arc};

use cr_graph::{EdgeType as E, Fact, Label};
use cr_grounding::Quality;
use cr_insight::Direction::Out;

use super::{LossKind, Removal, Versions};
use crate::{
    Effect, Error, Link, Place,
    graph::{text, urn},
    likeness::is_public_host,
    steps::{self, Flow, Step},
};

const ASTRAY: &str = "its address no longer leads there";

pub fn find(versions: &Versions) -> Result<Vec<Removal>, Error> {
    let mut all: Vec<Removal> = Vec::new();
    for repo in BTreeSet::from_iter(versions.relinked.iter().map(String::as_str).chain([versions.repo])) {
        let mut calls = Vec::new();
        for call in versions.before.repository(repo)?.iter() {
            let Some(edge) = call.edge().filter(|it| it.kind == E::Calls) else { continue };
            let Some(route) = versions.before.node(&edge.to)?.filter(|it| steps::is_served(it)) else { continue };
            calls.push((call.clone(), route));
        }
        let actors: Vec<_> = calls.iter().map(|(call, _)| urn(call).clone()).collect();
        for side in [versions.before, versions.after] {
            side.read_ahead(&actors, &[E::Calls])?;
        }
        for (call, route) in calls {
            let Some(route) = versions.after.node(urn(&route))?.filter(|it| steps::is_served(it)) else { continue };
            let Some(step) = astray(versions, &call, &route)? else { continue };
            match all.iter_mut().find(|it| urn(&it.subject) == urn(&route)) {
                Some(removal) => removal.users.push(step),
                None => all.push(Removal {
                    subject: route,
                    field: None,
                    kind: LossKind::NoLongerReached,
                    users: vec![step],
                }),
            }
        }
        for dependency in
            versions.before.repository(repo)?.iter().filter(|it| it.edge().is_some_and(|it| it.kind == E::DependsOn))
        {
            all.extend(unread_service(versions, dependency)?);
        }
    }
    Ok(all)
}

/// The endpoints of a service whose code is not read are not known, so the service itself is what calls have lost.
fn unread_service(versions: &Versions, dependency: &Fact) -> Result<Option<Removal>, Error> {
    let Some(edge) = dependency.edge().filter(|_| ["http", "grpc", "graphql"].contains(&text(dependency, "via")))
    else {
        return Ok(None);
    };
    let Some(subject) = versions.after.node(&edge.to)?.or(versions.before.node(&edge.to)?) else { return Ok(None) };
    if text(&subject, "unread").is_empty() {
        return Ok(None);
    }
    let sure_places = |it: &Fact| {
        let sure = it.witnesses.iter().filter(|it| it.grounding.quality() >= Quality::High);
        Vec::from_iter(sure.map(|it| Place { repo: it.repo.clone(), file: it.file.clone(), line: it.line }))
    };
    let (later, mut lost) = (versions.after.links(&edge.from, Out, &[E::DependsOn])?, sure_places(dependency));
    let kept: Vec<_> =
        later.iter().filter(|it| urn(&it.other) == urn(&subject)).flat_map(|it| sure_places(&it.edge)).collect();
    lost.retain(|it| {
        !kept.contains(it) && !versions.changed_files.iter().any(|file| is_code_of(file, std::slice::from_ref(it)))
    });
    let (elsewhere, mut users): (Vec<_>, _) = (later.iter().flat_map(|it| sure_places(&it.edge)).collect(), Vec::new());
    for call in versions.after.repository(&edge.from.repo())?.iter().filter(|_| !lost.is_empty()) {
        let Some(ends) = call.edge().filter(|it| it.kind == E::Calls) else { continue };
        let Some(place) = Place::all_of(call).into_iter().find(|it| lost.contains(it)) else { continue };
        let (Some(other), Some(target)) = (versions.after.node(&ends.from)?, versions.after.node(&ends.to)?) else {
            continue;
        };
        if target.label() == Some(Label::ApiEndpoint) {
            let is_certain = !elsewhere.contains(&place) && !is_public_host(text(&target, "host"));
            let step = Step::new(&subject, Link { edge: call.clone(), other }, Some("calls"), Flow::Both);
            let effect = if is_certain { Effect::Breaks } else { Effect::MayBreak };
            users.push(Step { effect, quality: dependency.verdict.quality, note: Some(ASTRAY), ..step });
        }
    }
    Ok((!users.is_empty()).then_some(Removal { subject, field: None, kind: LossKind::NoLongerReached, users }))
}

/// The caller, if it still makes the call and that goes elsewhere now.
fn astray(versions: &Versions, call: &Arc<Fact>, route: &Arc<Fact>) -> Result<Option<Step>, Error> {
    let Some(actor) = versions.after.node(urn(call))? else { return Ok(None) };
    let earlier = versions.before.links(urn(call), Out, &[E::Calls])?;
    let mut later = versions.after.links(urn(call), Out, &[E::Calls])?;
    later.retain(|it| it.other.label() == Some(Label::ApiEndpoint));
    let is_edited =
        |place: &Place| place.repo == versions.repo && place.file.iter().any(|it| versions.changed_files.contains(it));
    let (places, is_routed) = (Place::all_of(call), |call: &Fact| call.properties().contains_key("routed"));
    let is_untouched = !places.iter().any(is_edited);
    let step = |edge: &Arc<Fact>, effect, note| {
        let step = Step::new(route, Link { edge: edge.clone(), other: actor.clone() }, Some("calls"), Flow::Both);
        Some(Step { effect, quality: call.verdict.quality, note: Some(note), ..step })
    };
    if let Some(same) = later.iter().find(|it| urn(&it.other) == urn(route)) {
        let is_lost = is_routed(call) && !is_routed(&same.edge) || loses_environment(call, &same.edge);
        // Code that builds its URL in a new way may only have become harder to follow.
        let has_code_changed = versions.changed_files.iter().any(|it| is_code_of(it, &places));
        let effect = if is_untouched && !has_code_changed { Effect::Breaks } else { Effect::MayBreak };
        return Ok(is_lost.then(|| step(&same.edge, effect, ASTRAY)).flatten());
    }
    let is_new = |it: &&Link| earlier.iter().all(|known| urn(&known.other) != urn(&it.other));
    let is_same_call = |it: &&Link| match is_untouched {
        true => Place::all_of(&it.edge).iter().any(|place| places.contains(place)),
        false => !steps::is_served(&it.other),
    };
    let Some(Link { edge, other: target }) = later.iter().filter(is_new).find(is_same_call) else { return Ok(None) };
    let host = text(target, "host");
    Ok(match steps::is_served(target) {
        // The route that it reaches now may be a copy that takes over, or a constant that both ends share has changed.
        true if text(target, "path") == text(route, "path") => {
            step(edge, Effect::MayBreak, "it now reaches another service")
        }
        true => None,
        false if is_public_host(host) || host.contains('{') || edge.verdict.quality < Quality::High => {
            step(edge, Effect::MayBreak, "it is no longer seen to reach any endpoint")
        }
        false => step(edge, Effect::Breaks, "it now reaches no endpoint"),
    })
}

/// Whether the call still exists in some environment, and only there has lost its way.
fn loses_environment(before: &Fact, after: &Fact) -> bool {
    let is_sure = |call: &Fact, env: &Option<String>| {
        call.witnesses.iter().any(|it| (it.env == *env || it.env.is_none()) && it.grounding.quality() >= Quality::High)
    };
    after.witnesses.iter().any(|it| it.env.is_some() && is_sure(before, &it.env) && !is_sure(after, &it.env))
}

/// Whether a file is in the language of these places.
fn is_code_of(file: &str, places: &[Place]) -> bool {
    let language = |file: &str| crate::relevance::language_of(file);
    language(file).is_some()
        && places.iter().filter_map(|it| it.file.as_deref()).any(|it| language(it) == language(file))
}
