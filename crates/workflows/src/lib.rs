//! What the commands do that joins an analysis, a store and git. Nothing here prints.

mod change;
mod coverage;
mod init;
mod library_users;
mod model;
mod overlay;
mod policy;
mod sharing;
mod sources;
mod stores;
mod triage;

use std::path::PathBuf;

pub use change::{Comparison, PastGraph, graph_at, impact_of_change};
pub use coverage::{BaselineSource, CoverageRequest, coverage};
pub use init::Draft;
pub use model::questions;
pub use overlay::{WorkingTree, overlaid};
pub use policy::{PolicyRequest, policy};
pub use sharing::Terms;
pub use sources::{SourceReport, Sources, Tally};
pub use stores::{StoreAddress, read_export};
pub use triage::{Answer, Edited, ToAnalyse, Triage, Triaged};

/// Is told each warning as it arises.
pub type Warn = fn(&str);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Analysis(#[from] cr_engine::Error),
    #[error(transparent)]
    Baseline(#[from] cr_coverage::BadBaseline),
    #[error(transparent)]
    Choice(#[from] cr_review::ChoiceError),
    #[error(transparent)]
    Config(cr_config::Error),
    #[error(transparent)]
    Git(#[from] cr_checkout::GitError),
    #[error(transparent)]
    Impact(#[from] cr_impact::Error),
    #[error(transparent)]
    Insight(#[from] cr_insight::Error),
    #[error(transparent)]
    Policy(#[from] cr_policy::Error),
    #[error(transparent)]
    Source(#[from] cr_witness::Error),
    #[error(transparent)]
    Store(#[from] cr_store::Error),
    #[error("cannot find the current folder: {0}")]
    NoCurrentFolder(std::io::Error),
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: std::io::Error },
    #[error("nothing was written, as coderadius.yaml would be wrong: {0}")]
    WrongAnswer(cr_config::Error),
    #[error("the answer is written, and the graph lacks it until `cr analyze code {}` succeeds: {failure}", path.display())]
    NotAnalysed { path: PathBuf, failure: Box<Error> },
    /// What was asked for cannot be done. The text names the cure.
    #[error("{0}")]
    Usage(String),
}
