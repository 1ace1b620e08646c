//! What one sync writes, and what it replaces.

use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

use cr_graph::{FactKey, Observation, Origin};
use rustc_hash::FxHashSet;

use crate::Error;

#[derive(Debug)]
pub struct Batch {
    pub origin: Origin,
    /// The repository's root on this machine.
    pub folder: PathBuf,
    pub named_by: NamedBy,
    /// The analysed folder or file, relative to the root. Empty for the whole repository.
    pub analysed_path: String,
    /// When reading began.
    pub analysed_at: SystemTime,
    pub observations: Vec<Observation>,
}

/// Where a repository's name comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NamedBy {
    Remote,
    Folder,
    User,
}

impl Batch {
    /// Refuses to let a folder's name alone replace another folder's facts. A folder that has moved keeps its name.
    pub(crate) fn check_name_against(&self, stored: &Path) -> Result<(), Error> {
        if self.named_by == NamedBy::Folder && stored != self.folder && stored.exists() {
            let (name, analysed) = (self.origin.repo.clone(), self.folder.clone());
            return Err(Error::NameTaken { name, stored: stored.to_owned(), analysed });
        }
        Ok(())
    }

    /// Tells whether a stored observation of this repository gives way: it is under the analysed path, or the batch
    /// states it again, as it does the repository and the service around that path.
    pub(crate) fn replaces(&self) -> impl Fn(&Observation) -> bool {
        let outside = self.observations.iter().filter(|observation| !self.covers(observation));
        let restated: FxHashSet<_> = outside.map(statement).collect();
        move |stored| self.covers(stored) || restated.contains(&statement(stored))
    }

    fn covers(&self, observation: &Observation) -> bool {
        let is_inside = |path: &str| Path::new(path).starts_with(&self.analysed_path);
        let subject = &observation.subject;
        match &observation.file {
            _ if self.analysed_path.is_empty() => true,
            Some(file) => is_inside(file),
            None => [subject.anchor()].into_iter().chain(subject.target()).any(|urn| is_inside(&urn.service_path())),
        }
    }
}

/// What an observation speaks of and where, without its line, commit or extractor.
fn statement(observation: &Observation) -> String {
    let Observation { subject, file, .. } = observation;
    format!("{:?}", (FactKey::of(subject), subject.anchor(), subject.target(), file))
}
