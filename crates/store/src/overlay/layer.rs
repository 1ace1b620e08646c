//! What an overlay holds in memory.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::atomic::{AtomicI64, Ordering},
};

use cr_graph::{Subject, index_name, map_all};
use cr_grounding::ExtractorId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    COVERED, HistoryRow, PublishedLibrary, Repository,
    tables::{Anchor, FactRow, Index, Lookup, Note, Restamp, Row, Tallies, edge_type, is_notable},
};

/// Stores count their rows upward from zero. All overlays share this count, as one may lie over another.
static NEXT_ID: AtomicI64 = AtomicI64::new(-1);

#[derive(Clone, Default)]
pub(super) struct Layer {
    /// The repositories whose observations are all here, so that those below are hidden.
    pub lifted: FxHashSet<String>,
    rows: Vec<Option<(Anchor, Row)>>,
    by_id: FxHashMap<i64, usize>,
    by_repo: FxHashMap<String, Vec<usize>>,
    by_anchor: FxHashMap<Anchor, Vec<usize>>,
    by_target: FxHashMap<Anchor, Vec<usize>>,
    /// By key and repository. Here and below, `None` hides what the store has.
    pub notes: FxHashMap<String, BTreeMap<String, Option<Note>>>,
    pub note_keys: FxHashMap<String, BTreeSet<String>>,
    pub repositories: BTreeMap<String, Option<Repository>>,
    pub libraries: BTreeMap<String, Vec<PublishedLibrary>>,
    pub facts: FxHashMap<Anchor, Vec<FactRow>>,
    pub tallies: Tallies,
    pub history: Vec<HistoryRow>,
    pub hides_history: bool,
}

impl Layer {
    pub fn repositories_written(&self) -> impl Iterator<Item = &String> {
        self.by_repo.keys()
    }

    /// Takes all of a repository's rows below. For the rest of this view, each can be removed by the id that it has there.
    pub fn lift(&mut self, repo: &str, rows: Vec<Row>) {
        self.by_id.extend(rows.iter().map(|row| row.id).zip(self.rows.len()..));
        self.lifted.insert(repo.to_owned());
        self.add(rows);
    }

    /// Each gets a new id.
    pub fn add(&mut self, rows: Vec<Row>) {
        let ends = map_all(&rows, |row| {
            (Anchor::of(row.observation.subject.anchor()), row.observation.subject.target().map(Anchor::of))
        });
        self.rows.reserve(rows.len());
        for (row, (anchor, target)) in rows.into_iter().zip(ends) {
            let (position, id) = (self.rows.len(), NEXT_ID.fetch_sub(1, Ordering::Relaxed));
            match self.by_repo.get_mut(&row.observation.repo) {
                Some(positions) => positions.push(position),
                None => _ = self.by_repo.insert(row.observation.repo.clone(), vec![position]),
            }
            self.by_anchor.entry(anchor).or_default().push(position);
            target.into_iter().for_each(|target| self.by_target.entry(target).or_default().push(position));
            self.by_id.insert(id, position);
            self.rows.push(Some((anchor, Row { id, ..row })));
        }
    }

    pub fn remove(&mut self, gone: &Row) {
        if let Some(&position) = self.by_id.get(&gone.id) {
            self.rows[position].take_if(|(_, row)| row.observation == gone.observation);
        }
    }

    pub fn restamp(&mut self, Restamp { repo, from, to, .. }: &Restamp) {
        for &position in self.by_repo.get(repo).into_iter().flatten() {
            let commit = self.rows[position].as_mut().and_then(|(_, row)| row.observation.commit.as_mut());
            commit.into_iter().filter(|commit| *commit == from).for_each(|commit| commit.clone_from(to));
        }
    }

    pub fn observations<'a>(&'a self, lookup: Lookup<'a>) -> Vec<&'a Row> {
        let is_claim = |row: &&Row| matches!(row.observation.subject, Subject::Claim(_));
        let is_weld = |row: &&Row| matches!(row.observation.subject, Subject::Weld(_));
        let of_repo = |repo: &str| self.at(self.by_repo.get(repo));
        match lookup {
            Lookup::All => self.rows.iter().flatten().map(|(_, row)| row).collect(),
            Lookup::StatedBy(repo) => of_repo(repo).filter(|row| !row.linked).collect(),
            Lookup::LinkedFor(repo) => of_repo(repo).filter(|row| row.linked).collect(),
            Lookup::NotableIn(repo) => of_repo(repo).filter(|row| is_notable(&row.observation)).collect(),
            Lookup::ClaimsBy(repo) => of_repo(repo).filter(is_claim).collect(),
            Lookup::ClaimsHeldBy(holder) => self.at(self.by_anchor.get(&holder)).filter(is_claim).collect(),
            Lookup::EdgesFrom(anchors) => self.under(&self.by_anchor, anchors).filter(is_edge).collect(),
            Lookup::EdgesAt(anchors, kinds) => {
                let rows = self.under(&self.by_anchor, anchors).chain(self.under(&self.by_target, anchors));
                let is_wanted = |row: &&Row| edge_type(&row.observation.subject).is_some_and(|it| kinds.contains(&it));
                rows.filter(is_wanted).collect()
            }
            Lookup::Nodes(anchors) => {
                let own = self.under(&self.by_anchor, anchors).filter(|row| !is_edge(row) && !is_claim(row));
                own.chain(self.under(&self.by_target, anchors).filter(is_weld)).collect()
            }
        }
    }

    pub fn anchors(&self, index: Index) -> Vec<Anchor> {
        let start = |row: &Row| Anchor::of(row.observation.subject.anchor());
        let with = |is_wanted: &dyn Fn(&FactRow) -> bool| {
            self.facts.iter().filter(|(_, rows)| rows.iter().any(is_wanted)).map(|(&anchor, _)| anchor).collect()
        };
        match index {
            Index::ObservedBy(repo) => {
                let positions = self.by_repo.get(repo).into_iter().flatten();
                positions.filter_map(|&position| Some(self.rows[position].as_ref()?.0)).collect()
            }
            Index::EdgesInto(targets) => self.under(&self.by_target, targets).filter(is_edge).map(start).collect(),
            Index::Labelled(label) => with(&|row| row.class.kind == label.as_str()),
            Index::Coverage => with(&|row| COVERED.iter().any(|label| row.class.kind == label.as_str())),
            Index::Named(wanted) => with(&|row| row.name.as_deref().is_some_and(|name| index_name(name) == wanted)),
            Index::NeedsReview => with(&|row| row.class.needs_review),
            Index::Disputed => with(&|row| row.class.disputed),
            Index::Untagged => with(&|row| row.extractors.contains(ExtractorId::UNTAGGED.as_str())),
            Index::Marked(mark, limit) => {
                let mut marked: Vec<_> =
                    with(&|row| row.marks.iter().flat_map(|it| it.split(' ')).any(|it| it == mark));
                marked.sort();
                marked.truncate(limit);
                marked
            }
            Index::Extractor(id) => with(&|row| row.extractors.contains(id)),
        }
    }

    /// The names of its standing nodes.
    pub fn nodes(&self) -> impl Iterator<Item = (Anchor, &FactRow, &String)> {
        let rows = self.facts.iter().flat_map(|(&anchor, rows)| rows.iter().map(move |row| (anchor, row)));
        rows.filter(|(_, row)| !row.rejected).filter_map(|(anchor, row)| Some((anchor, row, row.name.as_ref()?)))
    }

    fn at<'a>(&'a self, positions: Option<&'a Vec<usize>>) -> impl Iterator<Item = &'a Row> + use<'a> {
        positions.into_iter().flatten().filter_map(|&position| Some(&self.rows[position].as_ref()?.1))
    }

    fn under<'a>(
        &'a self,
        index: &'a FxHashMap<Anchor, Vec<usize>>,
        anchors: &'a [Anchor],
    ) -> impl Iterator<Item = &'a Row> {
        anchors.iter().flat_map(|anchor| self.at(index.get(anchor)))
    }
}

fn is_edge(row: &&Row) -> bool {
    matches!(row.observation.subject, Subject::Edge(_))
}
