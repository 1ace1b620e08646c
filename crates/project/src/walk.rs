//! Lists the regular files of a repository that its own ignore files leave in.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::mpsc;

use ignore::WalkBuilder;

use crate::exclusion::{self, Excluded, Exclusion};
use crate::inputs::Inputs;
use crate::{Error, Input, Location, SkipReason, Skipped, paths};

/// The files of a repository, before any is read.
#[derive(Debug, Default)]
pub struct Listing {
    pub(crate) files: Vec<String>,
    pub(crate) skipped: Vec<Skipped>,
    pub(crate) excluded: BTreeMap<Exclusion, Excluded>,
}

fn list(location: &Location) -> Result<Listing, Error> {
    let analysed = location.root.join(&location.scope);
    analysed.read_dir().map_err(|cause| Error::Unreadable { path: analysed.clone(), cause })?;
    let mut listing = Listing::default();
    listing.walk(location, &location.root);
    // A folder that the user names is analysed even if the repository around it ignores it.
    if !location.scope.is_empty() && !listing.files.iter().any(|path| paths::is_under(path, &location.scope)) {
        listing.walk(location, &analysed);
    }
    listing.skipped.retain(|skipped| paths::is_under(&skipped.path, &location.scope));
    listing.files.extend(crate::config::path(location).filter(|path| !listing.files.contains(path)));
    listing.files.sort_unstable();
    listing.skipped.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(listing)
}

impl Listing {
    pub fn of(location: &Location) -> Result<Self, Error> {
        list(location)
    }

    /// What [`crate::Project::digest`] would give for a project that read these files as they are now.
    pub fn digest(&self, location: &Location, inputs: &[Input]) -> String {
        let files = Inputs::new(&location.root);
        files.read_again(inputs);
        files.digest(&self.hash(location)).1
    }

    /// Of all that bears on an analysis and is not the content of a file.
    pub(crate) fn hash(&self, location: &Location) -> blake3::Hash {
        let Location { name, scope, commit, .. } = location;
        blake3::hash(format!("{:?}", (name, scope, commit, location.tags(), self)).as_bytes())
    }

    fn walk(&mut self, location: &Location, start: &Path) {
        let analysed = location.root.join(&location.scope);
        let (report, unvisited) = mpsc::channel();
        // Only committed ignore files count, so that every machine sees the same files.
        let walk = WalkBuilder::new(start)
            .standard_filters(false)
            .git_ignore(true)
            .require_git(false)
            .add_custom_ignore_filename(".crignore")
            .filter_entry(move |entry| {
                let is_dir = entry.file_type().is_some_and(|kind| kind.is_dir());
                if !is_dir || analysed.starts_with(entry.path()) {
                    return entry.file_name() != ".git";
                }
                let Some(kind) = exclusion::of_unvisited_folder(entry.path()) else { return true };
                if kind != Exclusion::Tooling && entry.path().starts_with(&analysed) {
                    report.send(kind).ok();
                }
                false
            })
            .build();
        for entry in walk {
            match entry {
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => {
                    let path = relative(entry.path(), &location.root);
                    if entry.path().strip_prefix(&location.root).ok().and_then(Path::to_str).is_some() {
                        self.files.push(path);
                    } else {
                        self.skipped.push(Skipped { path, reason: SkipReason::NameNotUtf8 });
                    }
                }
                Ok(_) => {}
                Err(error) => {
                    if let (Some(path), Some(cause)) = (path_of(&error), error.io_error()) {
                        let reason = SkipReason::Unreadable(cause.kind());
                        self.skipped.push(Skipped { path: relative(path, &location.root), reason });
                    }
                }
            }
        }
        for kind in unvisited.try_iter() {
            self.excluded.entry(kind).or_default().folders += 1;
        }
    }
}

fn relative(path: &Path, root: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn path_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_of(err),
        _ => None,
    }
}

impl Location {
    /// The names of the repository's git tags.
    pub fn tags(&self) -> Vec<String> {
        crate::git::GitDir::of(&self.root).map(|git| git.tags()).unwrap_or_default()
    }
}
