//! Turns claims into observations: fills their holes from manifests, and joins callers to servers, listeners to
//! publishers and readers to writers. This crate does no I/O.
//!
//! A repository's linked observations are a function of all stored claims, so the order of syncs cannot matter. To keep a
//! sync local, each repository leaves *notes* under keys, and records the keys that it read. Only the readers of a key
//! whose notes changed are linked again.

mod address;
mod calls;
mod data;
mod declared;
mod fill;
mod hosts;
mod messages;
mod output;
mod placement;
mod repository;
mod shelf;
mod technology;
mod witnessed;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use cr_graph::Observation;

pub use shelf::{Layer, Notes};
use shelf::{Shelf, readers_key};

/// What linking needs of a store, within one transaction.
pub trait Ledger {
    type Error;

    /// A repository's claims, as they are once this sync is done.
    fn claims(&self, repo: &str) -> Result<Vec<Observation>, Self::Error>;

    /// Every repository's notes under these keys, in any order.
    fn notes(&self, keys: &[String]) -> Result<Vec<String>, Self::Error>;

    /// Replaces one layer of a repository's notes. Returns the keys whose note came, went or changed.
    fn replace_notes(&self, repo: &str, layer: Layer, notes: &Notes) -> Result<Vec<String>, Self::Error>;
}

/// Links a repository whose claims have changed, and every other that this bears on. Returns all the linked observations
/// that each of them now has.
pub fn relink<L: Ledger>(repo: &str, ledger: &L) -> Result<BTreeMap<String, Vec<Observation>>, L::Error> {
    let readers = |keys: Vec<String>| ledger.notes(&keys.iter().map(|key| readers_key(key)).collect::<Vec<_>>());
    let failure = RefCell::new(None);
    let look_up = |key: &str| {
        ledger.notes(&[key.to_owned()]).unwrap_or_else(|error| {
            failure.borrow_mut().get_or_insert(error);
            Vec::new()
        })
    };

    let mut claims = BTreeMap::from([(repo.to_owned(), ledger.claims(repo)?)]);
    let changed = ledger.replace_notes(repo, Layer::Deployment, &repository::deployment_notes(&claims[repo]))?;
    load_claims(ledger, readers(changed)?, &mut claims)?;

    let mut changed = BTreeSet::new();
    for (repo, claims) in &claims {
        let notes = repository::settled_notes(claims, &Shelf::new(&look_up));
        changed.extend(ledger.replace_notes(repo, Layer::Settled, &notes)?);
    }
    load_claims(ledger, readers(changed.into_iter().collect())?, &mut claims)?;

    let mut linked = BTreeMap::new();
    for (repo, claims) in &claims {
        let shelf = Shelf::new(&look_up);
        linked.insert(repo.clone(), repository::observations(claims, &shelf));
        ledger.replace_notes(repo, Layer::Reads, &shelf.reads(repo))?;
    }
    failure.take().map_or(Ok(linked), Err)
}

/// What one repository's claims amount to when nothing else is known.
pub fn link_alone(claims: &[Observation]) -> Vec<Observation> {
    let mut notes = repository::deployment_notes(claims);
    let look_up = |notes: &Notes, key: &str| Vec::from_iter(notes.get(key).cloned());
    let settled = repository::settled_notes(claims, &Shelf::new(&|key| look_up(&notes, key)));
    notes.extend(settled);
    repository::observations(claims, &Shelf::new(&|key| look_up(&notes, key)))
}

/// Whether a connection of this technology, under any of its names, leads to a message broker.
pub fn is_broker(technology: &str) -> bool {
    technology::class(&technology::name(technology, "")) == technology::Class::Broker
}

fn load_claims<L: Ledger>(
    ledger: &L,
    repos: Vec<String>,
    claims: &mut BTreeMap<String, Vec<Observation>>,
) -> Result<(), L::Error> {
    for repo in repos {
        if !claims.contains_key(&repo) {
            claims.insert(repo.clone(), ledger.claims(&repo)?);
        }
    }
    Ok(())
}
