//! Keeps the linker's notes, and replaces the observations that it made.

use cr_graph::{Observation, Subject};
use cr_link::{Layer, Ledger, Notes};
use cr_queries::sql;
use rusqlite::{Connection, params};
use rustc_hash::FxHashSet;

use super::{Fault, column, neighbourhood::decode};
use crate::Batch;

/// The linked observations that a sync takes out of the store, and those that it has yet to put in.
#[derive(Default)]
pub(super) struct Relinked {
    pub old: Vec<Observation>,
    pub new: Vec<Observation>,
}

/// Runs once the batch's old observations are gone, and before its new ones are stored.
pub(super) fn relink(db: &Connection, batch: &Batch) -> Result<Relinked, Fault> {
    let mut relinked = Relinked::default();
    for (repo, linked) in cr_link::relink(&batch.origin.repo, &SqlLedger { db, batch })? {
        let mut select = db.prepare_cached(sql::LINKED_OBSERVATIONS)?;
        let stored = select.query_and_then([&repo], |row| Ok((row.get::<_, i64>(0)?, decode(row, 1)?)))?;
        let stored = stored.collect::<Result<Vec<_>, Fault>>()?;

        // The repository's own are all written again, as the report of the sync is made of what it touched.
        let wanted: FxHashSet<&Observation> = linked.iter().filter(|_| repo != batch.origin.repo).collect();
        let (kept, stale): (Vec<_>, Vec<_>) = stored.into_iter().partition(|(_, it)| wanted.contains(it));
        let kept: FxHashSet<Observation> = kept.into_iter().map(|(_, observation)| observation).collect();
        for (row, observation) in stale {
            db.prepare_cached(sql::DELETE_OBSERVATION)?.execute([row])?;
            relinked.old.push(observation);
        }
        relinked.new.extend(linked.into_iter().filter(|observation| !kept.contains(observation)));
    }
    Ok(relinked)
}

struct SqlLedger<'a> {
    db: &'a Connection,
    batch: &'a Batch,
}

impl Ledger for SqlLedger<'_> {
    type Error = Fault;

    fn claims(&self, repo: &str) -> Result<Vec<Observation>, Fault> {
        let mut select = self.db.prepare_cached(sql::CLAIMS)?;
        let mut claims = select.query_and_then([repo], |row| decode(row, 0))?.collect::<Result<Vec<_>, _>>()?;
        if repo == self.batch.origin.repo {
            claims.extend(self.batch.observations.iter().filter(|it| matches!(it.subject, Subject::Claim(_))).cloned());
        }
        Ok(claims)
    }

    fn notes(&self, keys: &[String]) -> Result<Vec<String>, Fault> {
        let mut notes = Vec::new();
        for key in keys {
            notes.extend(column::<String>(self.db, sql::NOTES_UNDER_KEY, [key])?);
        }
        Ok(notes)
    }

    fn replace_notes(&self, repo: &str, layer: Layer, notes: &Notes) -> Result<Vec<String>, Fault> {
        let mut select = self.db.prepare_cached(sql::NOTES_OF_REPOSITORY)?;
        let stored = select.query_map([repo, layer.as_str()], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let stored: Notes = stored.collect::<Result<_, _>>()?;
        let mut changed = Vec::new();
        for key in stored.keys().filter(|key| !notes.contains_key(*key)) {
            self.db.prepare_cached(sql::DELETE_NOTE)?.execute([key, repo])?;
            changed.push(key.clone());
        }
        for (key, body) in notes.iter().filter(|(key, body)| stored.get(*key) != Some(body)) {
            self.db.prepare_cached(sql::SAVE_NOTE)?.execute(params![key, repo, layer.as_str(), body])?;
            changed.push(key.clone());
        }
        Ok(changed)
    }
}
