//! The review queue: what is pending, what a team has accepted, and which declarations would clear the most.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::time::SystemTime;

use cr_graph::{EdgeType, Fact, Label, Urn};
use cr_insight::{Acceptances, Concern, Entry, Error, Filter, Owners, by_cause, entries};
use cr_store::{LibraryChange, Selection, StaleUse, Store};
use serde::Serialize;

use crate::weights::Weights;

const SHORTCUTS: usize = 3;

#[derive(Debug, Serialize)]
pub struct Review {
    pub items: Vec<Entry>,
    /// How many items are left out because `coderadius.yaml` accepts them.
    pub accepted: usize,
    pub shortcuts: Vec<Shortcut>,
    pub stale: Vec<StaleService>,
}

/// A service that needs a new sync, as an in-house library that it uses is not what it was.
#[derive(Debug, Serialize)]
pub struct StaleService {
    pub service: String,
    pub repo: String,
    pub library: String,
    pub change: LibraryChange,
}

/// One declaration that clears several items.
#[derive(Debug, Serialize)]
pub struct Shortcut {
    pub repo: String,
    pub paste: String,
    pub clears: usize,
}

/// The items that are not accepted at `now`, one for each cause, under the fact of its first place. The weightiest come first.
pub fn review_pending(store: &dyn Store, filter: &Filter, now: SystemTime) -> Result<Review, Error> {
    let mut items = entries(store, filter, Selection::NeedsReview, Fact::needs_review)?;
    let (groups, acceptances) = (by_cause(items.iter().map(|entry| &entry.fact)), Acceptances::new(store, now));
    let (weights, mut pending, mut accepted) = (Weights::load(store, &groups)?, HashMap::new(), 0);
    for places in &groups {
        let (fact, item) = places[0];
        match acceptances.of(fact, item)? {
            Some(_) => accepted += 1,
            None => drop(
                pending.insert(item.id.clone(), Concern { weight: Some(weights.of(places)), ..Concern::of(places) }),
            ),
        }
    }
    for entry in &mut items {
        entry.concerns = entry.fact.review.iter().filter_map(|item| pending.remove(&item.id)).collect();
        entry.concerns.sort_by_key(|it| Reverse(it.weight));
    }
    items.retain(|entry| !entry.concerns.is_empty());
    items.sort_by_key(|entry| Reverse(entry.concerns[0].weight));
    Ok(Review { shortcuts: shortcuts(&items), items, accepted, stale: stale_services(store, filter)? })
}

fn stale_services(store: &dyn Store, filter: &Filter) -> Result<Vec<StaleService>, Error> {
    let uses = store.stale_library_uses(filter.resolved(store)?.repo.as_deref())?;
    if uses.is_empty() {
        return Ok(Vec::new());
    }
    let urns: Vec<_> = uses.iter().map(|it| Urn::repository(&it.repo)).collect();
    let facts = store.facts(Selection::Edges { urns: &urns, kinds: &[EdgeType::Contains] })?.facts;
    let services: Vec<_> = facts.iter().filter_map(Fact::node).filter(|node| node.label == Label::Service).collect();
    let mut stale = Vec::new();
    for StaleUse { repo, path, library, change } in uses {
        let is_within = |urn: &Urn| urn.repo() == repo && Path::new(&*urn.service_path()).starts_with(&path);
        let mut names: Vec<_> = services.iter().filter(|it| is_within(&it.urn)).map(|it| it.name.clone()).collect();
        if names.is_empty() {
            names.push(repo.clone());
        }
        let entry = |service| StaleService { service, repo: repo.clone(), library: library.clone(), change };
        stale.extend(names.into_iter().map(entry));
    }
    Ok(stale)
}

/// Takes the items that are accepted at `now` out of the facts.
pub fn drop_accepted(store: &dyn Store, facts: &mut [Fact], now: SystemTime) -> Result<(), Error> {
    let acceptances = Acceptances::new(store, now);
    for fact in facts {
        let mut open = Vec::new();
        for item in std::mem::take(&mut fact.review) {
            open.extend(acceptances.of(fact, &item)?.is_none().then_some(item));
        }
        fact.review = open;
    }
    Ok(())
}

impl Review {
    /// Tells each item the teams that own its place.
    pub fn name_teams(&mut self, store: &dyn Store) -> Result<(), Error> {
        let owners = Owners::load(store)?;
        for Entry { fact, concerns, .. } in &mut self.items {
            concerns.iter_mut().for_each(|it| it.teams = owners.of(fact.key().anchor(), it.file.as_deref()));
        }
        Ok(())
    }
}

fn shortcuts(items: &[Entry]) -> Vec<Shortcut> {
    let mut counts: BTreeMap<(&str, &str), usize> = BTreeMap::new();
    for concern in items.iter().flat_map(|entry| &entry.concerns) {
        concern.paste.iter().for_each(|paste| *counts.entry((&concern.repo, paste)).or_default() += 1);
    }
    let mut best: Vec<_> = counts.into_iter().filter(|(_, clears)| *clears > 1).collect();
    best.sort_by_key(|(_, clears)| Reverse(*clears));
    let shortcut =
        |((repo, paste), clears): ((&str, &str), usize)| Shortcut { repo: repo.into(), paste: paste.into(), clears };
    best.into_iter().take(SHORTCUTS).map(shortcut).collect()
}
