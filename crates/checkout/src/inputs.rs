//! What an analysis read, so that a later one can tell that nothing has changed.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use blake3::Hash;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::stamp::Stamp;
use crate::{SkipReason, conventions};

/// A file, with the size up to which it was wanted.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Input(String, u64);

impl Input {
    pub fn path(&self) -> &str {
        &self.0
    }
}

/// All that an analysis read.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest {
    pub inputs: Vec<Input>,
    /// A hash of those files and of the listing.
    pub contents: String,
    /// Of their sizes: if it differs, so do the contents.
    sizes: String,
    /// Of their stamps, if all can be relied on: if it is the same, so are the contents.
    stamps: Option<String>,
}

/// The only way to a repository's files.
pub struct Inputs {
    root: PathBuf,
    began: SystemTime,
    read: Mutex<BTreeMap<Input, (Hash, Stamp)>>,
}

impl Inputs {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), began: SystemTime::now(), read: Mutex::default() }
    }

    pub fn size_of(&self, path: &str) -> u64 {
        self.root.join(path).metadata().map_or(0, |it| it.len())
    }

    /// Also gives a hash of the outcome.
    pub fn read(&self, path: &str, limit: u64) -> (Result<Vec<u8>, SkipReason>, Hash) {
        let (outcome, hash, stamp) = self.open(path, limit);
        self.read.lock().unwrap_or_else(PoisonError::into_inner).insert(Input(path.to_owned(), limit), (hash, stamp));
        (outcome, hash)
    }

    /// The same without a record, for a file on which no fact depends yet.
    pub fn peek(&self, path: &str, limit: u64) -> (Result<Vec<u8>, SkipReason>, Hash) {
        let (outcome, hash, _) = self.open(path, limit);
        (outcome, hash)
    }

    fn open(&self, path: &str, limit: u64) -> (Result<Vec<u8>, SkipReason>, Hash, Stamp) {
        let mut stamp = Stamp::default();
        let outcome = read_up_to(&self.root.join(path), limit, |metadata| stamp = Stamp::of(metadata, self.began));
        let hash = match &outcome {
            Ok(bytes) => blake3::hash(bytes),
            Err(reason) => hash_of_unread(reason),
        };
        (outcome, hash, stamp)
    }

    /// The digest of the same files as they are now, if their contents have not changed. They are read only where
    /// their stamps leave that open.
    pub(crate) fn confirm(&self, listing: &Hash, earlier: &Digest) -> Option<Digest> {
        let stamp = |Input(path, _): &Input| self.root.join(path).metadata().map(|it| Stamp::of(&it, self.began));
        let stamps: Vec<_> = earlier.inputs.par_iter().map(|it| stamp(it).unwrap_or_default()).collect();
        let (sizes, stamps) = Stamp::digests(listing, &stamps);
        if sizes != earlier.sizes {
            return None;
        }
        if stamps.is_some() && stamps == earlier.stamps {
            return Some(earlier.clone());
        }
        earlier.inputs.par_iter().for_each(|Input(path, limit)| drop(self.read(path, *limit)));
        Some(self.digest(listing)).filter(|now| now.contents == earlier.contents)
    }

    /// Of the files other than source that have been read so far.
    pub fn settings_hash(&self) -> Hash {
        let read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        let mut hasher = blake3::Hasher::new();
        for (Input(path, _), (hash, _)) in read.iter().filter(|(Input(path, _), _)| !conventions::is_source(path)) {
            hasher.update(path.as_bytes()).update(&[0]).update(hash.as_bytes());
        }
        hasher.finalize()
    }

    /// What `pick` makes of the path of each file that has been wanted so far.
    pub fn paths<T>(&self, pick: impl Fn(&str) -> Option<T>) -> Vec<T> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner).keys().filter_map(|it| pick(it.path())).collect()
    }

    /// Each file that has been read, with its hash. One that was too large was not read.
    pub(crate) fn hashes(&self) -> Vec<(String, Hash)> {
        let read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        let whole =
            read.iter().filter(|(Input(_, limit), (hash, _))| *hash != hash_of_unread(&SkipReason::TooLarge(*limit)));
        whole.map(|(Input(path, _), (hash, _))| (path.clone(), *hash)).collect()
    }

    pub fn digest(&self, listing: &Hash) -> Digest {
        let read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        let mut hasher = blake3::Hasher::new_keyed(listing.as_bytes());
        for (Input(path, _), (hash, _)) in read.iter() {
            hasher.update(path.as_bytes()).update(&[0]).update(hash.as_bytes());
        }
        let (sizes, stamps) = Stamp::digests(listing, read.values().map(|(_, stamp)| stamp));
        Digest { inputs: read.keys().cloned().collect(), contents: hasher.finalize().to_string(), sizes, stamps }
    }
}

fn hash_of_unread(reason: &SkipReason) -> Hash {
    blake3::derive_key("cr unread file", reason.to_string().as_bytes()).into()
}

/// `opened` is told of the file before any of it is read.
fn read_up_to(path: &Path, limit: u64, opened: impl FnOnce(&Metadata)) -> Result<Vec<u8>, SkipReason> {
    let unreadable = |error: std::io::Error| SkipReason::Unreadable(error.kind());
    let mut file = std::fs::File::open(path).map_err(unreadable)?;
    let size = file.metadata().inspect(opened).map_err(unreadable)?.len();
    if size > limit {
        return Err(SkipReason::TooLarge(limit));
    }
    // One call brings the whole file, unless it is changing.
    let mut bytes = vec![0; size as usize + 1];
    let length = file.read(&mut bytes).unwrap_or(0);
    bytes.truncate(length);
    if length == 0 || length as u64 != size {
        file.take(limit.saturating_sub(length as u64)).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    Ok(bytes)
}
