//! Replaces one repository's observations, and folds again what they touch.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::SystemTime,
};

use cr_graph::{EdgeType, FactKey, Folded, Observation, Origin, Ruling, Subject, fold};
use rustc_hash::FxHashSet;

use crate::{
    Batch, Ending, Error, HistoryRow, Repository, Synced, contents, ledger, library,
    neighbourhood::Neighbourhood,
    tables::{Anchor, Class, Lookup, Refolded, Row, Tallies, Transaction, edge_type, is_summarised},
};

pub(crate) fn sync(store: &dyn Transaction, batch: &Batch) -> Result<Synced, Error> {
    let stored = store.repository(&batch.origin.repo)?;
    batch.check_against(stored.as_ref())?;
    let mut repository = stored.clone().unwrap_or_else(|| Repository::named(&batch.origin.repo));
    repository.record(batch);
    store.save_repository(&repository)?;
    library::shelve(store, stored.as_ref(), &repository, &batch.libraries)?;
    contents::record(store, batch)?;
    let (synced, history) = replace_observations(store, batch)?;
    store.append_history(&history)?;
    Ok(synced)
}

pub(crate) fn confirm(
    store: &dyn Transaction,
    repo: &str,
    digest: &str,
    at: SystemTime,
) -> Result<Option<Synced>, Error> {
    let Some(mut repository) = store.repository(repo)?.filter(|stored| stored.digest.as_deref() == Some(digest)) else {
        return Ok(None);
    };
    repository.analyses.values_mut().for_each(|analysed| analysed.at = Some(at));
    store.save_repository(&repository)?;

    let (mut nodes, mut starts, mut kinds) = (Vec::new(), Vec::new(), BTreeSet::new());
    for Row { observation: Observation { subject, .. }, .. } in store.observations(Lookup::NotableIn(repo))? {
        kinds.extend(edge_type(&subject));
        if edge_type(&subject).is_some() { &mut starts } else { &mut nodes }.push(Anchor::of(subject.anchor()));
    }
    let mut near = Neighbourhood::new(store, false);
    near.add_around(starts, &Vec::from_iter(kinds))?;
    near.add_nodes(nodes)?;
    let folded = fold(near.observations());
    let reported = folded.rulings().iter().filter(|ruling| is_reported(ruling, repo));
    Ok(Some(Synced { facts: reported.map(Ruling::to_fact).collect(), ..Synced::default() }))
}

/// Returns the rows for the history.
pub(crate) fn remove(store: &dyn Transaction, repo: &str) -> Result<(Synced, Vec<HistoryRow>), Error> {
    let origin = Origin { repo: repo.to_owned(), commit: None };
    let outcome = replace_observations(store, &Batch::new(origin, Vec::new()))?;
    store.replace_libraries(repo, &[])?;
    contents::replace(store, repo, None)?;
    store.remove_repository(repo)?;
    Ok(outcome)
}

/// The repository is saved already. Returns the rows for the history.
pub(crate) fn replace_observations(store: &dyn Transaction, batch: &Batch) -> Result<(Synced, Vec<HistoryRow>), Error> {
    let (mut stored, replaces) = (store.observations(Lookup::StatedBy(&batch.origin.repo))?, batch.replaces());
    let replaced: Vec<_> = stored.extract_if(.., |row| replaces(&row.observation)).collect();
    store.remove_observations(&replaced)?;
    let relinked = ledger::relink(store, batch)?;
    let old: Vec<_> = replaced.into_iter().map(|row| row.observation).chain(relinked.old).collect();
    let new = || batch.observations.iter().chain(&relinked.new);

    // The store now holds only what stays, and both folds share that.
    let mut near = Neighbourhood::new(store, stored.is_empty() && store.repository_count()? == 1);
    let (mut touched, mut targets) = (FxHashSet::default(), FxHashSet::default());
    for Observation { subject, .. } in old.iter().chain(new()) {
        touched.insert(subject.anchor());
        let set = if matches!(subject, Subject::Weld(_)) { &mut touched } else { &mut targets };
        set.extend(subject.target());
    }
    near.add_nodes(targets.union(&touched).copied().map(Anchor::of).collect())?;
    let mut touched = touched.into_iter().map(Anchor::of).collect();
    loop {
        near.add_with_edges(touched)?;
        let kept = near.observations();
        let (before, after) = (fold(kept.iter().chain(&old)), fold(kept.iter().chain(new())));

        // When a node appears, goes or is welded, other repositories' edges into it change too.
        let ends = kept.iter().chain(&old).chain(new()).filter(|o| !matches!(o.subject, Subject::Edge(_)));
        let moved = ends
            .flat_map(|o| [o.subject.anchor()].into_iter().chain(o.subject.target()))
            .filter(|urn| before.resolve(urn) != after.resolve(urn));
        touched = near.sources_of_edges_into(moved.map(Anchor::of))?;
        if !touched.is_empty() {
            continue;
        }

        let changes = refolded(&before, &after, |anchor| near.complete().contains(&anchor));
        store.add_observations(&batch.observations, false)?;
        store.add_observations(&relinked.new, true)?;
        store.replace_facts(&changes)?;
        store.add_tallies(&differences(&changes))?;

        let ended = |was: &&Ruling| Some(HistoryRow::new(was, Ending::of(was, &after)?, &batch.origin));
        let history: Vec<_> = changes.iter().flat_map(|change| &change.was).filter_map(ended).collect();
        let retracted = || history.iter().filter(|row| row.ending == Ending::Retracted);
        let (gone, retracted) = (retracted().filter_map(HistoryRow::node).cloned().collect(), retracted().count());
        let reported = changes.iter().flat_map(|change| &change.is).filter(|it| is_reported(it, &batch.origin.repo));
        return Ok((Synced { facts: reported.map(|ruling| ruling.to_fact()).collect(), retracted, gone }, history));
    }
}

/// The rulings whose anchors were loaded with all their edges.
pub(crate) fn refolded<'a>(
    before: &'a Folded,
    after: &'a Folded,
    is_complete: impl Fn(Anchor) -> bool,
) -> Vec<Refolded<'a>> {
    let mut changes = BTreeMap::new();
    for (folded, is_after) in [(before, false), (after, true)] {
        for rulings in folded.rulings().chunk_by(|a, b| a.key().anchor() == b.key().anchor()) {
            let anchor = Anchor::of(rulings[0].key().anchor());
            if is_complete(anchor) {
                let change = changes.entry(anchor).or_insert(Refolded { anchor, was: Vec::new(), is: Vec::new() });
                if is_after { &mut change.is } else { &mut change.was }.extend(rulings);
            }
        }
    }
    changes.into_values().collect()
}

fn differences(changes: &[Refolded]) -> Tallies {
    let mut tallies = Tallies::new();
    for (rulings, step) in changes.iter().flat_map(|change| [(&change.was, -1), (&change.is, 1)]) {
        for ruling in rulings.iter().filter(|ruling| !ruling.verdict().is_rejected()) {
            *tallies.entry(Class::of(ruling)).or_default() += step;
        }
    }
    tallies.retain(|_, difference| *difference != 0);
    tallies
}

fn is_reported(ruling: &Ruling, repo: &str) -> bool {
    let is_dependency = matches!(ruling.key(), FactKey::Edge { kind: EdgeType::DependsOn, .. });
    (ruling.node().is_some_and(|node| is_summarised(node.label)) || is_dependency || ruling.needs_review())
        && !ruling.verdict().is_rejected()
        && ruling.support().any(|observation| observation.repo == repo)
}
