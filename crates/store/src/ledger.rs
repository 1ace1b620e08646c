//! Keeps the linker's notes, and replaces the observations that it made.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
};

use cr_graph::{Observation, Subject};
use cr_link::{Layer, Ledger, Notes};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Batch, Error,
    tables::{Lookup, Note, Tables, Transaction},
};

/// The linked observations that a sync takes out of the store, and those that it has yet to put in.
#[derive(Default)]
pub(crate) struct Relinked {
    pub old: Vec<Observation>,
    pub new: Vec<Observation>,
}

/// Runs once the batch's old observations are gone, and before its new ones are stored.
pub(crate) fn relink(store: &dyn Transaction, batch: &Batch) -> Result<Relinked, Error> {
    let (mut relinked, mut stale) = (Relinked::default(), Vec::new());
    for (repo, linked) in link(store, batch)? {
        // The repository's own are all written again, as the report of the sync is made of what it touched.
        let wanted: FxHashSet<&Observation> = linked.iter().filter(|_| repo != batch.origin.repo).collect();
        let mut stored = store.observations(Lookup::LinkedFor(&repo))?;
        stale.extend(stored.extract_if(.., |row| !wanted.contains(&row.observation)));
        let kept: FxHashSet<Observation> = stored.into_iter().map(|row| row.observation).collect();
        relinked.new.extend(linked.into_iter().filter(|observation| !kept.contains(observation)));
    }
    store.remove_observations(&stale)?;
    relinked.old = stale.into_iter().map(|row| row.observation).collect();
    Ok(relinked)
}

/// The linker asks for one key at a time. Across a network it is told that an unread key has no notes, and runs again
/// when all such keys have been fetched together.
fn link(store: &dyn Transaction, batch: &Batch) -> Result<BTreeMap<String, Vec<Observation>>, Error> {
    let draft = Draft { store, batch, read: RefCell::default(), attempt: RefCell::default() };
    loop {
        let linked = cr_link::relink(&batch.origin.repo, &draft)?;
        let attempt = draft.attempt.take();
        if attempt.unread.is_empty() {
            store.change_notes(&attempt.removed, &attempt.added)?;
            return Ok(linked);
        }
        draft.fetch(attempt.unread)?;
    }
}

struct Draft<'a> {
    store: &'a dyn Tables,
    batch: &'a Batch,
    read: RefCell<Read>,
    attempt: RefCell<Attempt>,
}

/// Copies of what is stored.
#[derive(Default)]
struct Read {
    claims: FxHashMap<String, Vec<Observation>>,
    notes_by_key: FxHashMap<String, Vec<Note>>,
    notes_by_repo: FxHashMap<String, Vec<Note>>,
}

#[derive(Default)]
struct Attempt {
    unread: BTreeSet<String>,
    removed: Vec<Note>,
    added: Vec<Note>,
    /// By key and repository; `None` for a note that went.
    changed: FxHashMap<String, BTreeMap<String, Option<String>>>,
}

impl Draft<'_> {
    fn fetch(&self, keys: impl IntoIterator<Item = String>) -> Result<(), Error> {
        let known = &mut self.read.borrow_mut().notes_by_key;
        let keys = Vec::from_iter(keys.into_iter().filter(|key| !known.contains_key(key)).collect::<BTreeSet<_>>());
        if !keys.is_empty() {
            let notes = self.store.notes_under(&keys)?;
            known.extend(keys.into_iter().map(|key| (key, Vec::new())));
            notes.into_iter().for_each(|note| known.entry(note.key.clone()).or_default().push(note));
        }
        Ok(())
    }

    fn load(&self, repo: &str) -> Result<(), Error> {
        if self.read.borrow().claims.contains_key(repo) {
            return Ok(());
        }
        let mut claims: Vec<_> =
            self.store.observations(Lookup::ClaimsBy(repo))?.into_iter().map(|row| row.observation).collect();
        if repo == self.batch.origin.repo {
            claims.extend(self.batch.observations.iter().filter(|it| matches!(it.subject, Subject::Claim(_))).cloned());
        }
        let notes = self.store.notes_of(repo)?;
        if self.store.is_remote() {
            // It will mostly read what it read last time.
            self.fetch(notes.iter().filter_map(|note| Some(note.key.strip_prefix("read ")?.to_owned())))?;
        }
        let mut read = self.read.borrow_mut();
        read.claims.insert(repo.to_owned(), claims);
        read.notes_by_repo.insert(repo.to_owned(), notes);
        Ok(())
    }
}

impl Ledger for Draft<'_> {
    type Error = Error;

    fn claims(&self, repo: &str) -> Result<Vec<Observation>, Error> {
        self.load(repo)?;
        Ok(self.read.borrow().claims[repo].clone())
    }

    fn notes(&self, keys: &[String]) -> Result<Vec<String>, Error> {
        if keys.len() > 1 || !self.store.is_remote() {
            self.fetch(keys.iter().cloned())?;
        }
        let (read, mut attempt, mut bodies) = (self.read.borrow(), self.attempt.borrow_mut(), Vec::new());
        for key in keys {
            let stored = read.notes_by_key.get(key);
            if stored.is_none() {
                attempt.unread.insert(key.clone());
            }
            let changed = attempt.changed.get(key);
            let stands = |note: &&Note| changed.is_none_or(|changed| !changed.contains_key(&note.repo));
            bodies.extend(stored.into_iter().flatten().filter(stands).map(|note| note.body.clone()));
            bodies.extend(changed.into_iter().flat_map(|changed| changed.values().flatten().cloned()));
        }
        Ok(bodies)
    }

    fn replace_notes(&self, repo: &str, layer: Layer, notes: &Notes) -> Result<Vec<String>, Error> {
        self.load(repo)?;
        let (read, attempt) = (self.read.borrow(), &mut *self.attempt.borrow_mut());
        let in_layer = read.notes_by_repo[repo].iter().filter(|note| note.layer == layer.as_str());
        let stored: BTreeMap<_, _> = in_layer.map(|note| (&note.key, note)).collect();
        let mut changed = Vec::new();
        for key in stored.keys().copied().chain(notes.keys()).collect::<BTreeSet<_>>() {
            let (old, new) = (stored.get(key).copied(), notes.get(key));
            if old.map(|note| &note.body) == new {
                continue;
            }
            attempt.removed.extend(old.cloned());
            attempt.added.extend(new.map(|body| Note {
                key: key.clone(),
                repo: repo.to_owned(),
                layer: layer.as_str().to_owned(),
                body: body.clone(),
            }));
            attempt.changed.entry(key.clone()).or_default().insert(repo.to_owned(), new.cloned());
            changed.push(key.clone());
        }
        Ok(changed)
    }
}
