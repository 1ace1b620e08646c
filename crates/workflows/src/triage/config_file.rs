//! Rewrites a `coderadius.yaml`, whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cr_config::Config;
use cr_formats::text::{self, Editable};
use cr_formats::yaml::{Draft, edit};

use crate::Error;

/// A file's new content, checked and not yet saved.
pub struct ConfigFile {
    /// Behind any symbolic link.
    pub path: PathBuf,
    old: Option<Vec<u8>>,
    new: Vec<u8>,
    /// Holds off another `cr`, which would start from the same old content.
    _lock: Option<File>,
}

impl ConfigFile {
    /// `file` is relative to the repository's `root`, and need not exist.
    pub fn with(root: &Path, file: &str, addition: &Draft) -> Result<Self, Error> {
        let given = root.join(file);
        let unwritable = |cause: io::Error| Error::Unwritable { path: given.clone(), cause };
        // A folder cannot be locked on every system.
        let lock = given.parent().and_then(|folder| File::open(folder).ok()).filter(|folder| folder.lock().is_ok());
        let exists = given.symlink_metadata().is_ok();
        let path = if exists { given.canonicalize().map_err(unwritable)? } else { given.clone() };
        if exists && !path.starts_with(root.canonicalize().map_err(unwritable)?) {
            return Err(unwritable(io::Error::other("it is a link that leads out of the repository")));
        }
        if exists && !path.is_file() {
            return Err(unwritable(io::Error::other("it is no file")));
        }
        let old = exists.then(|| fs::read(&path)).transpose().map_err(unwritable)?;
        let bytes = old.as_deref().unwrap_or_default();
        let mut content = Editable::read(bytes)
            .ok_or_else(|| unwritable(io::Error::other("its encoding cannot be kept; save it as UTF-8")))?;
        Config::parse(file, &text::decode(bytes)).map_err(Error::Config)?;
        content.text = edit::with(&content.text, addition);
        let new = content.to_bytes();
        Config::parse(file, &text::decode(&new)).map_err(Error::WrongAnswer)?;
        if bytes != new && path.metadata().is_ok_and(|it| it.permissions().readonly()) {
            return Err(unwritable(io::Error::other("it is read-only")));
        }
        Ok(Self { path, old, new, _lock: lock })
    }

    /// Whether it had to be changed.
    pub fn save(&self) -> Result<bool, Error> {
        if self.old.as_ref() == Some(&self.new) {
            return Ok(false);
        }
        let write = || -> io::Result<()> {
            // Made as any other file is, so that a new one has the user's usual mode.
            let mut beside = tempfile::Builder::new()
                .prefix(".coderadius-")
                .make_in(self.path.parent().unwrap_or(&self.path), |path| File::create_new(path))?;
            if self.old.is_some() {
                beside.as_file().set_permissions(self.path.metadata()?.permissions())?;
            }
            beside.write_all(&self.new)?;
            beside.as_file().sync_all()?;
            beside.persist(&self.path).map(drop).map_err(|it| it.error)
        };
        write().map(|()| true).map_err(|cause| Error::Unwritable { path: self.path.clone(), cause })
    }
}
