//! Hashes under which the results of an evaluation can be kept.

use std::hash::{Hash as _, Hasher};

use blake3::Hash;
use cr_syntax::Grammar;

use super::Project;
use crate::source::Parsed;
use crate::tree::limit_for;
use crate::versions::is_lock_file;
use crate::{FileId, paths};

impl Project {
    /// Of a file's bytes as this run saw them. A file that has not been read is read now, and recorded.
    pub fn content_hash(&self, file: FileId) -> Hash {
        self.tree.content_hash(file)
    }

    /// Of all that the project tells, other than through [`Self::summary`] and [`Self::read`]: its files and their ids,
    /// its units, settings and lock files, and what imports and PHP's names lead to. The commit and the root are no part of it.
    pub fn layout_hash(&self) -> Hash {
        *self.layout_hash.get_or_init(|| {
            let mut all = Bytes::default();
            (&self.location.name, &self.location.scope, self.settings_hash, self.tree.libraries_hash).hash(&mut all);
            crate::config::packs_hash(&self.config.packs).hash(&mut all);
            for (file, path) in self.tree.all() {
                let is_left_out = matches!(self.parsed[file.index()].get(), Some(Parsed::Skipped(_)))
                    && paths::is_under(path, &self.location.scope);
                (
                    path,
                    self.layout.home(file),
                    self.linked.get(&file),
                    self.is_generated(file),
                    is_left_out,
                    self.wanted.contains(&file),
                )
                    .hash(&mut all);
            }
            for (index, unit) in self.layout.units().iter().enumerate() {
                (&unit.path, &unit.name, &unit.base, unit.kind, self.layout.is_run(index)).hash(&mut all);
            }
            // `setup.py` and `manage.py` are code too, so only what they declare counts.
            for (_, it) in self.manifests.all().filter(|(_, it)| Grammar::of_path(self.path(it.file)).is_some()) {
                format!("{:?}", (it.file, &it.name, &it.requirements)).hash(&mut all);
            }
            self.php.hash(&mut all);
            let locks = self.tree.paths_under("").filter(|path| is_lock_file(paths::file_name(path)));
            for path in locks.chain(self.php_outside_scope()) {
                self.tree.inputs.peek(path, limit_for(path)).1.hash(&mut all);
            }
            blake3::hash(&all.0)
        })
    }

    /// The files that have been read so far and are no source, in order.
    pub fn data_files_read(&self) -> Vec<FileId> {
        let mut files = self.tree.inputs.paths(|path| self.file(path).filter(|file| !self.is_source(*file)));
        files.sort_unstable();
        files.dedup();
        files
    }

    /// These are not in the index of names, so any edit to one may change where a name leads.
    fn php_outside_scope(&self) -> impl Iterator<Item = &str> {
        let scope = &self.location.scope;
        let is_php = |path: &str| paths::extension(path) == "php";
        let matters = !scope.is_empty() && self.tree.paths_under(scope).any(is_php);
        self.tree.paths_under("").filter(move |path| matters && is_php(path) && !paths::is_under(path, scope))
    }
}

/// Collects what a value would hash.
#[derive(Default)]
struct Bytes(Vec<u8>);

impl Hasher for Bytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.len() as u64
    }
}
