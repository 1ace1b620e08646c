//! Summaries from an earlier run, by the content of their files.
//!
//! Source can hold passwords, and so can its summary. Each entry is therefore encrypted with a key made from the file's
//! content: it tells nothing to one who does not have the file.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use blake3::Hash;
use cr_syntax::Summary;
use rustc_hash::FxHashMap;

use crate::sealed;

/// Finds an entry, and tells nothing of its key.
type Address = [u8; 16];

pub struct SummaryCache {
    /// Names the program that wrote the entries. Those of another are never found.
    version: Hash,
    /// The version, and then the entries. Each is its address, its length and its sealed summary.
    stored: Vec<u8>,
    positions: FxHashMap<Address, Range<usize>>,
    asked: Mutex<Vec<Asked>>,
}

/// One text may give another summary, or none, by how it is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    Plain,
    /// As source, whatever it looks like.
    Wanted,
    Generated,
}

#[derive(Clone)]
struct Asked {
    path: String,
    reading: Reading,
    key: Hash,
    found_at: Option<Range<usize>>,
}

const HEADER: usize = size_of::<Address>() + size_of::<u32>();

impl SummaryCache {
    /// Whatever is damaged in `stored` counts as absent.
    pub fn new(version: &str, stored: Vec<u8>) -> Self {
        let version = blake3::hash(version.as_bytes());
        let stored = if stored.starts_with(version.as_bytes()) { stored } else { Vec::new() };
        let (mut positions, mut start) = (FxHashMap::default(), blake3::OUT_LEN);
        while let Some((address, length)) = stored.get(start..).and_then(header) {
            let end = start + HEADER + length;
            positions.extend((end <= stored.len()).then_some((address, start..end)));
            start = end;
        }
        Self { version, stored, positions, asked: Mutex::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.positions.len()
    }

    pub(crate) fn get(&self, path: &str, reading: Reading, content: &Hash) -> Option<Summary> {
        let mut key = blake3::Hasher::new_keyed(content.as_bytes());
        let key = key.update(self.version.as_bytes()).update(&[reading as u8]).update(path.as_bytes()).finalize();
        let at = self.positions.get(&address(&key));
        let found = at.and_then(|at| Summary::decode(&sealed::open_bytes(&key, &self.stored[at.clone()][HEADER..])?));
        let found_at = at.filter(|_| found.is_some()).cloned();
        self.asked.lock().unwrap_or_else(PoisonError::into_inner).push(Asked {
            path: path.to_owned(),
            reading,
            key,
            found_at,
        });
        found
    }

    /// Writes the entries of the files that were asked for. Nothing if they are what is stored.
    pub(crate) fn renewed<'a>(
        &'a self,
        summary_of: impl Fn(&str, Reading) -> Option<&'a Summary>,
    ) -> Option<impl FnOnce(&mut dyn Write) -> io::Result<()>> {
        let asked = self.asked.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let mut wanted: Vec<_> =
            asked.into_iter().filter_map(|it| Some((summary_of(&it.path, it.reading)?, it))).collect();
        if wanted.len() == self.len() && wanted.iter().all(|(_, it)| it.found_at.is_some()) {
            return None;
        }
        wanted.sort_unstable_by(|(_, a), (_, b)| a.path.cmp(&b.path));
        Some(move |out: &mut dyn Write| {
            out.write_all(self.version.as_bytes())?;
            for (summary, Asked { key, found_at, .. }) in wanted {
                if let Some(at) = found_at {
                    out.write_all(&self.stored[at])?;
                    continue;
                }
                let Some(text) = sealed::seal_bytes(&key, summary.encode()) else { continue };
                let Ok(length) = u32::try_from(text.len()) else { continue };
                [&address(&key)[..], &length.to_le_bytes(), &text].iter().try_for_each(|part| out.write_all(part))?;
            }
            Ok(())
        })
    }
}

fn address(key: &Hash) -> Address {
    blake3::keyed_hash(key.as_bytes(), b"address").as_bytes().first_chunk().copied().unwrap_or_default()
}

fn header(entry: &[u8]) -> Option<(Address, usize)> {
    let (address, rest) = entry.split_first_chunk()?;
    Some((*address, u32::from_le_bytes(*rest.first_chunk()?) as usize))
}
