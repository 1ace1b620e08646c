//! The sorted list of a repository's files.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use blake3::Hash;
use cr_checkout::{Inputs, MAX_DATA_BYTES, SkipReason, conventions, decode, paths};
use cr_formats::yaml;
use rustc_hash::FxHashMap;

/// The folder under which a repository sees the libraries of others.
pub(crate) const MOUNT: &str = "(libraries)";
/// As a tree, YAML or JSON takes some 25 times its size.
const MAX_DOCUMENT_BYTES: u64 = 16 << 20;

/// A file of one [`crate::Project`]. Ids are dense, and ordered as the paths are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct FileId(u32);

impl FileId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A folder that holds a file, at any depth. Ids are dense.
#[derive(Clone, Copy, Default)]
pub(crate) struct FolderId(u32);

impl FolderId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub(crate) struct Tree {
    pub inputs: Arc<Inputs>,
    /// The repository's own files, and then those of mounted libraries.
    paths: Vec<String>,
    own: usize,
    /// The text of a mounted library's manifests.
    mounted: FxHashMap<String, String>,
    /// Of all that is mounted.
    pub libraries_hash: Option<Hash>,
    /// Of the bytes that each of the repository's own files had when it was first read.
    hashes: Vec<OnceLock<Hash>>,
    ids: FxHashMap<String, FileId>,
    folders: FxHashMap<String, FolderId>,
    /// The folder of each file.
    parents: Vec<FolderId>,
    by_extension: OnceLock<FxHashMap<String, Vec<FileId>>>,
    /// YAML files that many manifests refer to.
    documents: Mutex<FxHashMap<FileId, Option<yaml::Node>>>,
    /// The files that were wanted and could not be read.
    unread: Mutex<BTreeMap<String, SkipReason>>,
}

impl Tree {
    pub fn new(inputs: Arc<Inputs>, paths: Vec<String>) -> Self {
        let mut tree = Self {
            inputs,
            own: paths.len(),
            paths: Vec::new(),
            mounted: FxHashMap::default(),
            libraries_hash: None,
            hashes: vec![OnceLock::new(); paths.len()],
            ids: FxHashMap::default(),
            folders: FxHashMap::from_iter([(String::new(), FolderId(0))]),
            parents: Vec::new(),
            by_extension: OnceLock::new(),
            documents: Mutex::default(),
            unread: Mutex::default(),
        };
        tree.append(paths);
        tree
    }

    /// Adds the files of libraries, once. They are found by path, and are not under the root.
    pub fn mount(&mut self, paths: Vec<String>, texts: FxHashMap<String, String>, hash: Hash) {
        (self.mounted, self.libraries_hash) = (texts, Some(hash));
        self.append(paths);
    }

    fn append(&mut self, mut paths: Vec<String>) {
        paths.sort_unstable();
        self.ids.reserve(paths.len());
        for path in paths {
            for folder in paths::ancestors(&path) {
                if self.folders.contains_key(folder) {
                    break;
                }
                self.folders.insert(folder.to_owned(), FolderId(self.folders.len() as u32));
            }
            self.parents.push(self.folder(paths::parent(&path)).unwrap_or_default());
            self.ids.insert(path.clone(), FileId(self.paths.len() as u32));
            self.paths.push(path);
        }
    }

    pub fn len(&self) -> usize {
        self.paths.len()
    }

    pub fn path(&self, file: FileId) -> &str {
        &self.paths[file.index()]
    }

    pub fn file(&self, path: &str) -> Option<FileId> {
        self.ids.get(path).copied()
    }

    pub fn file_in(&self, dir: &str, relative: &str) -> Option<FileId> {
        self.file(&paths::join(dir, relative))
    }

    pub fn has_any(&self, dir: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> bool {
        names.into_iter().any(|name| self.file_in(dir, name.as_ref()).is_some())
    }

    pub fn is_dir(&self, path: &str) -> bool {
        self.folders.contains_key(path)
    }

    pub fn folder(&self, path: &str) -> Option<FolderId> {
        self.folders.get(path).copied()
    }

    pub fn folder_of(&self, file: FileId) -> FolderId {
        self.parents[file.index()]
    }

    pub fn folder_count(&self) -> usize {
        self.folders.len()
    }

    /// A value for each folder, by [`FolderId::index`].
    pub fn for_each_folder<T: Clone + Default>(&self, value: impl Fn(&str) -> T) -> Vec<T> {
        let mut values = vec![T::default(); self.folders.len()];
        self.folders.iter().for_each(|(path, folder)| values[folder.index()] = value(path));
        values
    }

    /// Of the repository's own files, in order.
    pub fn with_extension(&self, extension: &str) -> &[FileId] {
        let index = self.by_extension.get_or_init(|| {
            let mut index: FxHashMap<&str, Vec<FileId>> = FxHashMap::default();
            self.under("").for_each(|file| index.entry(paths::extension(self.path(file))).or_default().push(file));
            index.into_iter().map(|(extension, files)| (extension.to_owned(), files)).collect()
        });
        index.get(extension).map_or(&[], Vec::as_slice)
    }

    pub fn all(&self) -> impl Iterator<Item = (FileId, &str)> {
        (0..).map(FileId).zip(self.paths.iter().map(String::as_str))
    }

    pub fn under(&self, dir: &str) -> impl Iterator<Item = FileId> + use<> {
        let prefix = if dir.is_empty() { String::new() } else { format!("{dir}/") };
        let part = if paths::is_under(dir, MOUNT) { self.own..self.paths.len() } else { 0..self.own };
        let start = part.start + self.paths[part.clone()].partition_point(|path| *path < prefix);
        let count = self.paths[start..part.end].partition_point(|path| path.starts_with(&prefix));
        (start..start + count).map(|index| FileId(index as u32))
    }

    pub fn paths_under(&self, dir: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.under(dir).map(|file| self.path(file))
    }

    pub fn read(&self, file: FileId) -> Option<String> {
        if file.index() >= self.own {
            return self.mounted.get(self.path(file)).cloned();
        }
        let path = self.path(file);
        let bytes = self.bytes(file, limit_for(path)).0;
        match bytes.and_then(|bytes| decode(bytes).ok_or(SkipReason::Binary)) {
            Ok(text) => return Some(text),
            // A reader that goes by a word in a name also comes across images and programs.
            Err(SkipReason::Binary) if !conventions::may_state_facts(path) => {}
            Err(reason) => self.note_unread(path, reason),
        }
        None
    }

    /// The first document of a YAML file, which is parsed once.
    pub fn document(&self, file: FileId) -> Option<yaml::Node> {
        let mut documents = self.documents.lock().unwrap_or_else(PoisonError::into_inner);
        documents.entry(file).or_insert_with(|| yaml::documents(&self.read(file)?).ok()?.into_iter().next()).clone()
    }

    /// Also gives a hash of the outcome.
    pub fn bytes(&self, file: FileId, limit: u64) -> (Result<Vec<u8>, SkipReason>, Hash) {
        let (bytes, hash) = self.inputs.read(self.path(file), limit);
        if let Some(first) = self.hashes.get(file.index()).filter(|_| bytes.is_ok()) {
            first.get_or_init(|| hash);
        }
        (bytes, hash)
    }

    /// For a file whose summary is taken from another tree, so that it is not read again.
    pub fn take_hash(&self, file: FileId, other: &Self, there: FileId) {
        if let Some((own, hash)) =
            self.hashes.get(file.index()).zip(other.hashes.get(there.index()).and_then(OnceLock::get))
        {
            own.get_or_init(|| *hash);
        }
    }

    pub fn content_hash(&self, file: FileId) -> Hash {
        match self.hashes.get(file.index()) {
            Some(known) => known.get().copied().unwrap_or_else(|| self.bytes(file, limit_for(self.path(file))).1),
            None => self.libraries_hash.unwrap_or_else(|| blake3::hash(&[])),
        }
    }

    pub fn note_unread(&self, path: &str, reason: SkipReason) {
        let mut unread = self.unread.lock().unwrap_or_else(PoisonError::into_inner);
        // Readers run in any order.
        unread.entry(path.to_owned()).and_modify(|it| *it = reason.clone().min(it.clone())).or_insert(reason);
    }

    pub fn unread(&self) -> BTreeMap<String, SkipReason> {
        self.unread.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// How large a file that is not source may be.
pub(crate) fn limit_for(path: &str) -> u64 {
    if matches!(paths::extension(path), "json" | "yaml" | "yml") { MAX_DOCUMENT_BYTES } else { MAX_DATA_BYTES }
}
