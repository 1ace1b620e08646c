//! The endpoints that a change opens to anonymous requests.

use std::sync::Arc;

use cr_graph::{EdgeType, Fact};
use cr_grounding::Quality;
use cr_insight::Direction::Out;

use super::{LossKind, Removal, Versions};
use crate::graph::{text, texts, urn};
use crate::steps::{self, Flow, Step};
use crate::{Effect, Error};

/// What breaks is the handler, which has relied on being guarded.
pub fn losses(versions: &Versions) -> Result<Vec<Removal>, Error> {
    let mut all = Vec::new();
    let could_lose = |it: &&Arc<Fact>| {
        steps::is_served(it) && (text(it, "auth") == "required" || !names(it, "refusedBy").is_empty())
    };
    for old in versions.before.repository(versions.repo)?.iter().filter(could_lose) {
        let Some(new) = versions.after.node(urn(old))?.filter(|it| steps::is_served(it)) else { continue };
        let Some((effect, quality)) = severity(old, &new) else { continue };
        let step = |link| {
            let step = Step::new(&new, link, Some("handles"), Flow::Both);
            Step { effect, quality: step.quality.min(quality), ..step }
        };
        let users = versions.after.links(urn(&new), Out, &[EdgeType::HandledBy])?.into_iter().map(step).collect();
        let kind = if effect == Effect::Breaks { LossKind::AuthRemoved } else { LossKind::AuthUnknown };
        all.push(Removal { subject: new, field: None, kind, users });
    }
    Ok(all)
}

fn severity(old: &Fact, new: &Fact) -> Option<(Effect, Quality)> {
    let (before, after) = (names(old, "middleware"), names(new, "middleware"));
    let guards = names(old, "refusedBy");
    // The guards are gone, and nothing has come in their place.
    let is_stripped =
        !guards.is_empty() && guards.iter().all(|it| !after.contains(it)) && after.iter().all(|it| before.contains(it));
    match (text(old, "auth"), text(new, "auth")) {
        (_, "required") => None,
        ("required", "none") => Some((Effect::Breaks, Quality::Exact)),
        (_, _) if is_stripped && names(new, "refusedBy").is_empty() => Some((Effect::Breaks, Quality::Medium)),
        ("required", _) | (_, "none") => Some((Effect::MayBreak, Quality::Medium)),
        _ => is_stripped.then_some((Effect::MayBreak, Quality::Medium)),
    }
}

fn names<'a>(endpoint: &'a Fact, property: &str) -> Vec<&'a str> {
    texts(endpoint, property).collect()
}
