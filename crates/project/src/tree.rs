//! The sorted list of a repository's files.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{paths, source};

/// A file of one [`crate::Project`]. Ids are dense, and ordered as the paths are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);

impl FileId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub(crate) struct Tree {
    root: PathBuf,
    paths: Vec<String>,
    ids: FxHashMap<String, FileId>,
    folders: FxHashSet<String>,
}

impl Tree {
    pub fn new(root: &Path, mut paths: Vec<String>) -> Self {
        paths.sort_unstable();
        let mut folders = FxHashSet::from_iter([String::new()]);
        for path in &paths {
            for folder in paths::ancestors(path) {
                if folders.contains(folder) {
                    break;
                }
                folders.insert(folder.to_owned());
            }
        }
        let ids = paths.iter().cloned().zip((0..).map(FileId)).collect();
        Self { root: root.to_owned(), paths, ids, folders }
    }

    pub fn len(&self) -> usize {
        self.paths.len()
    }

    pub fn path(&self, file: FileId) -> &str {
        &self.paths[file.index()]
    }

    pub fn on_disk(&self, file: FileId) -> PathBuf {
        self.root.join(self.path(file))
    }

    pub fn file(&self, path: &str) -> Option<FileId> {
        self.ids.get(path).copied()
    }

    pub fn file_in(&self, dir: &str, relative: &str) -> Option<FileId> {
        self.file(&paths::join(dir, relative))
    }

    pub fn has_any(&self, dir: &str, names: &[&str]) -> bool {
        names.iter().any(|name| self.file_in(dir, name).is_some())
    }

    pub fn is_dir(&self, path: &str) -> bool {
        self.folders.contains(path)
    }

    pub fn all(&self) -> impl Iterator<Item = (FileId, &str)> {
        (0..).map(FileId).zip(self.paths.iter().map(String::as_str))
    }

    pub fn under(&self, dir: &str) -> impl Iterator<Item = FileId> + use<> {
        let prefix = if dir.is_empty() { String::new() } else { format!("{dir}/") };
        let start = self.paths.partition_point(|path| *path < prefix);
        let count = self.paths[start..].partition_point(|path| path.starts_with(&prefix));
        (start..start + count).map(|index| FileId(index as u32))
    }

    pub fn paths_under(&self, dir: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.under(dir).map(|file| self.path(file))
    }

    pub fn read(&self, file: FileId) -> Option<String> {
        source::read(&self.on_disk(file), source::MAX_DATA_BYTES).ok()
    }
}
