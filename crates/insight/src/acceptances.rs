//! Which review items `coderadius.yaml` accepts. Review, impact, policies and verify all ask here.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::SystemTime;

use cr_graph::claim::{About, Declaration};
use cr_graph::{Fact, ReviewItem, Subject};
use cr_store::{Selection, Store};
use serde::Serialize;

use crate::Error;
use crate::causes::{Raised, by_cause};
use crate::gaps::Gap;

/// The acceptances that hold on one day. Those of a repository are read when it is first asked about.
pub struct Acceptances<'a> {
    store: &'a dyn Store,
    today: String,
    /// By repository, and then by the id of each item that is accepted.
    known: RefCell<HashMap<String, HashMap<String, Acceptance>>>,
}

/// An entry of `accepted`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Acceptance {
    /// As the entry has it: the item's own, one that it once had, or that of another item with the same cause.
    pub id: String,
    pub reason: String,
    pub expires: Option<String>,
    /// Only then may an answer be certain in spite of the gap.
    pub hides_nothing: bool,
}

impl<'a> Acceptances<'a> {
    pub fn new(store: &'a dyn Store, now: SystemTime) -> Self {
        Self { store, today: day_of(now), known: RefCell::default() }
    }

    /// Nothing for an item that is pending.
    pub fn of(&self, fact: &Fact, item: &ReviewItem) -> Result<Option<Acceptance>, Error> {
        // What a trace or a snapshot raises is accepted in the repository of the fact.
        match self.of_id(&item.repo, &item.id)? {
            None => self.of_id(&fact.key().anchor().repo(), &item.id),
            found => Ok(found),
        }
    }

    /// Whether the gap is accepted as hiding nothing.
    pub fn hides_nothing(&self, gap: &Gap) -> Result<bool, Error> {
        let Some(id) = &gap.id else { return Ok(false) };
        Ok(self.of_id(&gap.repo, id)?.is_some_and(|it| it.hides_nothing))
    }

    pub fn of_id(&self, repo: &str, id: &str) -> Result<Option<Acceptance>, Error> {
        let mut known = self.known.borrow_mut();
        if !known.contains_key(repo) {
            known.insert(repo.to_owned(), self.read(repo)?);
        }
        Ok(known[repo].get(id).cloned())
    }

    fn read(&self, repo: &str) -> Result<HashMap<String, Acceptance>, Error> {
        let mut entries = HashMap::new();
        for observation in self.store.declarations(repo)? {
            if let Subject::Claim(claim) = observation.subject
                && let About::Declared(Declaration::Accepted { id, reason, expires, hides_nothing }) = claim.about
                && expires.as_ref().is_none_or(|last_day| *last_day >= self.today)
            {
                entries.insert(id.clone(), Acceptance { id, reason, expires, hides_nothing });
            }
        }
        if entries.is_empty() {
            return Ok(entries);
        }
        let is_alone = self.store.repository_count()? == 1;
        let facts =
            self.store.facts(if is_alone { Selection::NeedsReview } else { Selection::Repository(repo) })?.facts;
        let mut groups = by_cause(&facts);
        groups.retain(|group| group.iter().any(|(fact, item)| item.repo == repo || fact.key().anchor().repo() == repo));
        add_former_ids(&mut entries, &groups.concat());
        for group in &groups {
            let of_members = group.iter().rev().filter_map(|(_, item)| entries.get(&item.id));
            if let Some(entry) = of_members.max_by_key(|it| it.hides_nothing).cloned() {
                entries.extend(group.iter().map(|(_, item)| (item.id.clone(), entry.clone())));
            }
        }
        Ok(entries)
    }
}

/// As `2030-01-31`, in UTC.
pub fn day_of(time: SystemTime) -> String {
    humantime::format_rfc3339_seconds(time).to_string().split('T').next().unwrap_or_default().to_owned()
}

/// An id that no item has any longer may be one that an item had before its name was corrected.
fn add_former_ids(entries: &mut HashMap<String, Acceptance>, items: &[Raised]) {
    let mut unclaimed: HashSet<_> = entries.keys().cloned().collect();
    for (_, item) in items {
        unclaimed.remove(&item.id);
    }
    let mut claimants: BTreeMap<String, BTreeMap<String, Vec<String>>> = BTreeMap::new();
    for (fact, item) in items.iter().filter(|(_, item)| !unclaimed.is_empty() && !entries.contains_key(&item.id)) {
        let name = fact.key().anchor().name();
        let without_method = name.split_once(" /").map_or(&*name, |(_, path)| path);
        for former in fact.former_review_ids(item).into_iter().filter(|it| unclaimed.contains(it)) {
            claimants.entry(former).or_default().entry(without_method.to_owned()).or_default().push(item.id.clone());
        }
    }
    // Of two names that could each be the corrected one, at least one is new, and nobody has looked at it.
    for (former, names) in claimants.into_iter().filter(|(_, names)| names.len() == 1) {
        let entry = entries[&former].clone();
        entries.extend(names.into_values().flatten().map(|id| (id, entry.clone())));
    }
}
