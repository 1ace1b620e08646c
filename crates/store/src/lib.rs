//! Keeps observations, the facts folded from them, and the history.

mod batch;
mod error;
mod history;
mod sqlite;

use std::{path::PathBuf, time::SystemTime};

use cr_graph::{Fact, Graph, Label, Observation, Urn};

pub use batch::{Batch, NamedBy};
pub use error::Error;
pub use history::{Ending, PastFact};
pub use sqlite::SqliteStore;

pub trait Store {
    /// Replaces one repository's observations under the analysed path, wholly or not at all.
    fn sync(&mut self, batch: &Batch) -> Result<Synced, Error>;

    /// At least the selected facts, and both ends of every edge among them. Callers filter the rest out.
    fn facts(&self, selection: Selection) -> Result<Graph, Error>;

    /// The claims that a repository makes of itself as a whole, among them the entries of its `coderadius.yaml`.
    fn declarations(&self, repo: &str) -> Result<Vec<Observation>, Error>;

    /// Oldest first.
    fn history(&self) -> Result<Vec<PastFact>, Error>;

    /// Sorted by name.
    fn repositories(&self) -> Result<Vec<Repository>, Error>;

    /// When the last analysis that covered this file began.
    fn analysed_at(&self, repo: &str, file: &str) -> Result<Option<SystemTime>, Error>;

    /// Sorted, without repeats.
    fn node_names(&self) -> Result<Vec<String>, Error>;
}

/// The part of the graph that a reader needs, so that it does not pay for the rest.
#[derive(Clone, Copy, Debug)]
pub enum Selection<'a> {
    All,
    Labelled(&'a [Label]),
    /// Facts with a witness in this repository.
    Repository(&'a str),
    NeedsReview,
    Disputed,
    /// Nodes that may have this short name.
    Named(&'a str),
    /// The node that this URN resolves to, with its edges in and out.
    Around(&'a Urn),
}

/// What a sync left in the store.
#[derive(Debug)]
pub struct Synced {
    /// The repository's services, its dependencies, its nodes that are not structural, and whatever else needs review,
    /// as far as the sync touched them.
    pub facts: Vec<Fact>,
    pub retracted: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repository {
    pub name: String,
    pub commit: Option<String>,
    /// Where it was last analysed, which may be another machine.
    pub folder: PathBuf,
}
