//! Loads just enough observations to fold a part of the graph exactly as a fold of the whole would.

use cr_graph::{Observation, Subject, Urn};
use cr_queries::sql;
use rusqlite::{
    Connection, Row,
    types::{FromSql, FromSqlResult, ValueRef},
};
use rustc_hash::FxHashSet;

use super::{Fault, column};

/// A URN's hash: a small index key. URNs that share one are loaded and folded together, and stay distinct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Anchor(pub i64);

impl Anchor {
    pub fn of(urn: &Urn) -> Self {
        let [a, b, c, d, e, f, g, h, ..] = *blake3::hash(urn.as_str().as_bytes()).as_bytes();
        Self(i64::from_le_bytes([a, b, c, d, e, f, g, h]))
    }
}

impl FromSql for Anchor {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        value.as_i64().map(Self)
    }
}

pub(super) struct Neighbourhood<'a> {
    db: &'a Connection,
    /// Spares a first sync all its look-ups.
    store_is_empty: bool,
    observations: Vec<Observation>,
    rows: FxHashSet<i64>,
    /// Anchors whose node observations and welds are loaded.
    nodes: FxHashSet<Anchor>,
    /// Anchors whose outgoing edges are loaded too, with the nodes that those lead to.
    complete: FxHashSet<Anchor>,
    /// The ends of each loaded weld.
    welds: Vec<[Anchor; 2]>,
}

impl<'a> Neighbourhood<'a> {
    pub fn new(db: &'a Connection) -> Result<Self, Fault> {
        Ok(Self {
            db,
            store_is_empty: !db.query_row(sql::HAS_OBSERVATIONS, [], |row| row.get::<_, bool>(0))?,
            observations: Vec::new(),
            rows: FxHashSet::default(),
            nodes: FxHashSet::default(),
            complete: FxHashSet::default(),
            welds: Vec::new(),
        })
    }

    /// Loads these nodes, and all that welds connect them to.
    pub fn add_nodes(&mut self, mut pending: Vec<Anchor>) -> Result<(), Fault> {
        while let Some(anchor) = pending.pop() {
            if self.store_is_empty || !self.nodes.insert(anchor) {
                continue;
            }
            let first = self.load(sql::OBSERVATIONS_OF_NODE, anchor)?;
            for observation in &self.observations[first..] {
                if let Subject::Weld(weld) = &observation.subject {
                    let ends = [Anchor::of(&weld.from), Anchor::of(&weld.to)];
                    pending.extend(ends);
                    self.welds.push(ends);
                }
            }
        }
        Ok(())
    }

    /// Loads these nodes and all that welds connect them to, with their outgoing edges.
    pub fn add_with_edges(&mut self, mut pending: Vec<Anchor>) -> Result<(), Fault> {
        if self.store_is_empty {
            self.complete.extend(pending);
            return Ok(());
        }
        while !pending.is_empty() {
            self.add_nodes(pending.clone())?;
            for anchor in pending {
                if self.complete.insert(anchor) {
                    let first = self.load(sql::EDGES_FROM, anchor)?;
                    let targets = self.observations[first..].iter().filter_map(|edge| edge.subject.target());
                    self.add_nodes(targets.map(Anchor::of).collect())?;
                }
            }
            let half_done = |[a, b]: &&[Anchor; 2]| self.complete.contains(a) != self.complete.contains(b);
            pending = self.welds.iter().filter(half_done).flatten().copied().collect();
        }
        Ok(())
    }

    /// The starts of stored edges into these nodes, as far as they are not loaded yet.
    pub fn sources_of_edges_into(&self, targets: impl Iterator<Item = Anchor>) -> Result<Vec<Anchor>, Fault> {
        let mut sources = Vec::new();
        if !self.store_is_empty {
            for target in targets {
                sources.extend(column::<Anchor>(self.db, sql::ANCHORS_OF_EDGES_INTO, [target.0])?);
            }
        }
        sources.retain(|source| !self.complete.contains(source));
        Ok(sources)
    }

    pub fn complete(&self) -> &FxHashSet<Anchor> {
        &self.complete
    }

    pub fn observations(&self) -> &[Observation] {
        &self.observations
    }

    pub fn into_observations(self) -> Vec<Observation> {
        self.observations
    }

    /// Returns the position of the first observation that is new.
    fn load(&mut self, query: &str, anchor: Anchor) -> Result<usize, Fault> {
        let first = self.observations.len();
        let mut statement = self.db.prepare_cached(query)?;
        let mut rows = statement.query([anchor.0])?;
        while let Some(row) = rows.next()? {
            if self.rows.insert(row.get(0)?) {
                self.observations.push(decode(row, 1)?);
            }
        }
        Ok(first)
    }
}

pub(super) fn decode(row: &Row, column: usize) -> Result<Observation, Fault> {
    let body = row.get_ref(column)?.as_str().map_err(|error| Fault::Damaged(error.to_string()))?;
    Ok(serde_json::from_str(body)?)
}
