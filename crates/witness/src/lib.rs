//! Reads infrastructure snapshots and traces into claims. Linking matches those to the code.
//!
//! Both kinds of file hold secrets, so each reader takes a few named fields and leaves all the rest.

mod infra;
mod input;
mod traces;

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;

use cr_graph::claim::{About, Claim};
use cr_graph::{Observation, Origin, Urn};
use cr_grounding::{Basis, ExtractorId, Grounding};

pub use infra::{SnapshotKind, SnapshotOptions, read_snapshot};
pub use traces::read_traces;

/// One snapshot, or one sample of traces.
#[derive(Debug)]
pub struct Source {
    /// The name of the repository that it is stored as.
    pub name: String,
    pub files: Vec<File>,
    pub env: Option<String>,
}

#[derive(Debug)]
pub struct File {
    /// `-` is the standard input.
    pub path: PathBuf,
    /// What witnesses call it.
    pub name: String,
}

/// What a source holds.
#[derive(Debug, Default)]
pub struct Reading {
    pub claims: Vec<Observation>,
    pub formats: BTreeSet<&'static str>,
    /// `None` for a snapshot.
    pub spans: Option<u64>,
    pub warnings: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{} is in no known format; {known}", path.display())]
    UnknownFormat { path: PathBuf, known: &'static str },
    #[error("{}:{line}: {fault}; nothing was changed. Export the file again, or mend it there", path.display())]
    Broken { path: PathBuf, line: u64, fault: String },
    #[error("cannot keep the spans' ids in a temporary file: {0}; set TMPDIR to a folder with free space")]
    NoRoom(io::Error),
}

impl Source {
    fn claim(&self, about: About, by: ExtractorId, basis: Basis, file: &File, line: u32) -> Observation {
        let origin = Origin { repo: self.name.clone(), commit: None };
        let claim = Claim { holder: Urn::repository(&self.name), actor: None, about };
        let claim = origin.claim(claim, Grounding::observed(by, basis, &[])).at(&file.name, line);
        Observation { env: self.env.clone(), ..claim }
    }
}

/// A table's schema, unless it is a database's default one.
fn own_schema(schema: Option<&str>) -> Option<String> {
    let is_default = |schema: &&str| ["", "public", "dbo", "main"].iter().any(|it| schema.eq_ignore_ascii_case(it));
    schema.filter(|it| !is_default(it)).map(str::to_owned)
}
