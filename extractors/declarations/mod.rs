//! What `coderadius.yaml` adds to the analysis of a repository.

mod entities;
mod for_linking;
mod gaps;
mod hosts;
mod packs;
mod wrappers;

use cr_grounding::ExtractorId;
use cr_project::Project;
use cr_resolve::Site;

pub use self::entities::apply;
pub use self::for_linking::observations;
pub use self::packs::DeclaredPacks;

pub const ID: ExtractorId = ExtractorId::new("coderadius-yaml@v1");

/// A line of the file. Nothing if the repository has none.
pub fn site(project: &Project, line: u32) -> Option<Site> {
    Some(Site { file: project.file(project.config().path())?, line })
}

/// The unit that the file names, by its name or folder.
fn unit_named(project: &Project, name: &str) -> Option<usize> {
    let by_folder =
        project.units().iter().position(|unit| unit.folder_name == name || unit.path == project.declared_path(name));
    by_folder.or_else(|| project.units().iter().position(|unit| unit.name == name))
}
