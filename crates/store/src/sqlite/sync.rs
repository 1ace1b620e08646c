//! Replaces one repository's observations, and folds again what they touch.

use std::{path::Path, time::UNIX_EPOCH};

use cr_graph::{EdgeType, FactKey, Family, Folded, Label, Observation, Ruling, Subject, Urn, fold, index_name};
use cr_queries::sql;
use rusqlite::{Connection, OptionalExtension, params};
use rustc_hash::FxHashMap;

use super::{
    Fault, ledger,
    neighbourhood::{Anchor, Neighbourhood, decode},
};
use crate::{Batch, Ending, Synced, history::Record};

pub(super) fn sync(db: &Connection, batch: &Batch) -> Result<Synced, Fault> {
    let repo = save_repository(db, batch)?;
    let mut old = take_replaced(db, repo, batch)?;
    let relinked = ledger::relink(db, batch)?;
    old.extend(relinked.old);
    let new = || batch.observations.iter().chain(&relinked.new);
    let anchors = Anchors::of(old.iter().chain(new()));

    // The store now holds only what stays, and both folds share that.
    let mut near = Neighbourhood::new(db)?;
    let (mut touched, mut targets) = (Vec::new(), Vec::new());
    for Observation { subject, .. } in old.iter().chain(new()) {
        touched.push(anchors.get(subject.anchor()));
        let list = if matches!(subject, Subject::Weld(_)) { &mut touched } else { &mut targets };
        list.extend(subject.target().map(|urn| anchors.get(urn)));
    }
    near.add_nodes(targets)?;
    loop {
        near.add_with_edges(touched)?;
        let kept = near.observations();
        let (before, after) = (fold(kept.iter().chain(&old)), fold(kept.iter().chain(new())));

        // When a node appears, goes or is welded, other repositories' edges into it change too.
        let ends = kept.iter().chain(&old).chain(new()).filter(|o| !matches!(o.subject, Subject::Edge(_)));
        let moved = ends
            .flat_map(|o| [o.subject.anchor()].into_iter().chain(o.subject.target()))
            .filter(|urn| before.resolve(urn) != after.resolve(urn));
        touched = near.sources_of_edges_into(moved.map(|urn| anchors.get(urn)))?;
        if !touched.is_empty() {
            continue;
        }

        let (was, is) = (anchors.within(&before, &near), anchors.within(&after, &near));
        insert_observations(db, &batch.observations, false, &anchors)?;
        insert_observations(db, &relinked.new, true, &anchors)?;
        replace_facts(db, &was, &is, &anchors)?;
        let retracted = record_history(db, batch, &was, &after)?;
        let reported = is.iter().filter(|(_, ruling)| is_reported(ruling, &batch.origin.repo));
        return Ok(Synced { facts: reported.map(|(_, ruling)| ruling.to_fact()).collect(), retracted });
    }
}

fn save_repository(db: &Connection, batch: &Batch) -> Result<i64, Fault> {
    let (origin, folder) = (&batch.origin, batch.folder.to_string_lossy());
    let stored: Option<String> = db.query_row(sql::REPOSITORY_FOLDER, [&origin.repo], |row| row.get(0)).optional()?;
    if let Some(stored) = stored {
        batch.check_name_against(Path::new(&stored))?;
    }
    let repo = db.query_row(sql::SAVE_REPOSITORY, params![origin.repo, origin.commit, folder], |row| row.get(0))?;
    let micros = batch.analysed_at.duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as i64;
    db.execute(sql::SAVE_ANALYSIS, params![repo, batch.analysed_path, micros])?;
    Ok(repo)
}

fn take_replaced(db: &Connection, repo: i64, batch: &Batch) -> Result<Vec<Observation>, Fault> {
    let mut select = db.prepare(sql::OBSERVATIONS_OF_REPOSITORY)?;
    let stored = select.query_and_then([repo], |row| Ok((row.get::<_, i64>(0)?, decode(row, 1)?)))?;
    let stored = stored.collect::<Result<Vec<_>, Fault>>()?;

    let (replaces, mut delete) = (batch.replaces(), db.prepare(sql::DELETE_OBSERVATION)?);
    let mut replaced = Vec::with_capacity(stored.len());
    for (row, observation) in stored.into_iter().filter(|(_, observation)| replaces(observation)) {
        delete.execute([row])?;
        replaced.push(observation);
    }
    Ok(replaced)
}

fn insert_observations(db: &Connection, new: &[Observation], linked: bool, anchors: &Anchors) -> Result<(), Fault> {
    let mut insert = db.prepare(sql::INSERT_OBSERVATION)?;
    let mut body = Vec::new();
    for observation in new {
        let subject = &observation.subject;
        let kind = match subject {
            Subject::Node(_) => "node",
            Subject::Edge(_) => "edge",
            Subject::Weld(_) => "weld",
            Subject::Claim(_) => "claim",
        };
        body.clear();
        serde_json::to_writer(&mut body, observation)?;
        let (anchor, target) = (anchors.get(subject.anchor()).0, subject.target().map(|urn| anchors.get(urn).0));
        insert.execute(params![observation.repo, anchor, target, kind, linked, str::from_utf8(&body).ok()])?;
    }
    Ok(())
}

fn replace_facts(db: &Connection, was: &[Anchored], is: &[Anchored], anchors: &Anchors) -> Result<(), Fault> {
    let mut delete = db.prepare(sql::DELETE_FACTS)?;
    for group in was.chunk_by(|a, b| a.0 == b.0) {
        delete.execute([group[0].0.0])?;
    }
    let mut insert = db.prepare(sql::INSERT_FACT)?;
    for (position, (anchor, ruling)) in is.chunk_by(|a, b| a.0 == b.0).flat_map(|group| (0i64..).zip(group)) {
        let (node, verdict) = (ruling.node(), ruling.verdict());
        let kind = match ruling.key() {
            FactKey::Node(_) => node.map(|node| node.label.as_str()),
            FactKey::Edge { kind, .. } => Some(kind.as_str()),
        };
        insert.execute(params![
            anchor.0,
            position,
            ruling.key().target().map(|urn| anchors.get(urn).0),
            kind,
            node.map(|node| &node.name),
            node.map(|node| index_name(&node.name)),
            verdict.source.as_str(),
            verdict.quality.as_str(),
            ruling.needs_review(),
            verdict.dispute.is_some(),
            verdict.is_rejected(),
        ])?;
    }
    Ok(())
}

/// Returns how many facts were retracted.
fn record_history(db: &Connection, batch: &Batch, was: &[Anchored], after: &Folded) -> Result<usize, Fault> {
    let mut retracted = 0;
    for (_, ruling) in was {
        let Some(ending) = Ending::of(ruling, after) else { continue };
        let body = serde_json::to_string(&Record::of(ruling))?;
        let row = params![batch.origin.repo, batch.origin.commit, ending.as_str(), body];
        db.prepare_cached(sql::INSERT_HISTORY)?.execute(row)?;
        retracted += usize::from(ending == Ending::Retracted);
    }
    Ok(retracted)
}

fn is_reported(ruling: &Ruling, repo: &str) -> bool {
    let is_summarised = |label: Label| label == Label::Service || label.family() != Family::Structural;
    let is_dependency = matches!(ruling.key(), FactKey::Edge { kind: EdgeType::DependsOn, .. });
    (ruling.node().is_some_and(|node| is_summarised(node.label)) || is_dependency || ruling.needs_review())
        && !ruling.verdict().is_rejected()
        && ruling.support().any(|observation| observation.repo == repo)
}

type Anchored<'a> = (Anchor, &'a Ruling<'a>);

/// Hashes each URN of a sync once.
struct Anchors<'a>(FxHashMap<&'a Urn, Anchor>);

impl<'a> Anchors<'a> {
    fn of(observations: impl Iterator<Item = &'a Observation>) -> Self {
        let mut known = FxHashMap::default();
        for urn in observations.map(|observation| observation.subject.anchor()) {
            known.entry(urn).or_insert_with(|| Anchor::of(urn));
        }
        Self(known)
    }

    fn get(&self, urn: &Urn) -> Anchor {
        self.0.get(urn).copied().unwrap_or_else(|| Anchor::of(urn))
    }

    /// The rulings whose anchors were loaded with all their edges, in the order of the table's key.
    fn within<'f>(&self, folded: &'f Folded, near: &Neighbourhood) -> Vec<Anchored<'f>> {
        let anchored = folded.rulings().iter().map(|ruling| (self.get(ruling.key().anchor()), ruling));
        let mut rulings: Vec<_> = anchored.filter(|(anchor, _)| near.complete().contains(anchor)).collect();
        rulings.sort_by_key(|&(anchor, _)| anchor);
        rulings
    }
}
