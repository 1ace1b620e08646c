//! What each framework means: one folder for each language, with a rule pack for each library, Rust where rules do not
//! suffice, and the tests beside them. `machinery` is what they share.
//!
//! An extractor sees values, never a syntax tree or a store. It states findings; their tier follows from how the values
//! were obtained.

mod contracts;
mod deployment;
mod machinery;
mod php;
mod python;
mod typescript;

use cr_graph::{Observation, Origin};
use cr_project::Project;
pub use machinery::findings::{Finding, Kind, TableName, Verb};
pub use machinery::pack::PackError;
pub use machinery::run::{Found, UnitFindings, find};

/// What a repository's code states.
pub struct Extraction {
    pub observations: Vec<Observation>,
    /// Frameworks that the repository depends on, and for which there is no rule.
    pub unmodelled: Vec<String>,
    /// Manifests and contracts that could not be read.
    pub warnings: Vec<String>,
}

pub fn extract(project: &Project, origin: &Origin) -> Result<Extraction, PackError> {
    let found = find(project)?;
    let observations = machinery::observe::observations(project, origin, &found);
    Ok(Extraction { observations, unmodelled: machinery::unmodelled::in_project(project), warnings: found.warnings })
}
