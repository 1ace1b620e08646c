//! Finds the `coderadius.yaml` that holds for an analysed folder.

use std::path::Path;

use cr_config::{Config, FILE_NAMES};

use crate::{Error, Location, paths, source};

/// The nearest one, from the analysed folder up to the repository's root. It counts even if git ignores it.
pub fn path(location: &Location) -> Option<String> {
    let folders = [location.scope.as_str()].into_iter().chain(paths::ancestors(&location.scope));
    let mut candidates = folders.flat_map(|folder| FILE_NAMES.map(|name| paths::join(folder, name)));
    candidates.find(|path| location.root.join(path).is_file())
}

pub fn load(location: &Location) -> Result<Config, Error> {
    path(location).map_or_else(|| Ok(Config::default()), |path| read(&location.root.join(&path), &path))
}

/// `shown` names the file in messages.
pub fn read(file: &Path, shown: &str) -> Result<Config, Error> {
    let bytes = std::fs::read(file).map_err(|cause| Error::Unreadable { path: file.to_owned(), cause })?;
    let text = source::decode(bytes).ok_or_else(|| Error::NotText(file.to_owned()))?;
    Ok(Config::parse(shown, &text)?)
}
