//! Reads a witness's line from the folder where its repository was analysed.

use std::{
    collections::HashMap,
    fs,
    path::{Component, Path, PathBuf},
};

use cr_graph::{
    Witness,
    claim::{SNAPSHOT_PREFIX, TRACES_PREFIX},
};
use cr_store::{Repository, Store};
use serde::Serialize;

use crate::{Error, mask::mask_credentials};

const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_SHOWN_CHARS: usize = 160;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase", tag = "state", content = "text")]
pub enum SourceLine {
    /// With its credentials masked.
    Current(String),
    /// The file was modified after the analysis, so its line may be another.
    Changed,
    /// The file is not on this machine, or cannot be read.
    Gone,
}

/// The analysed folders, as far as they are on this machine.
pub struct Checkouts<'a> {
    store: &'a dyn Store,
    repositories: HashMap<String, Option<Repository>>,
    texts: HashMap<PathBuf, Option<String>>,
}

impl<'a> Checkouts<'a> {
    pub fn new(store: &'a dyn Store) -> Result<Self, Error> {
        Ok(Self { store, repositories: HashMap::new(), texts: HashMap::new() })
    }

    pub fn line_of(&mut self, witness: &Witness) -> Result<Option<SourceLine>, Error> {
        // The line of a snapshot or a trace may hold any secret, under any name.
        if [SNAPSHOT_PREFIX, TRACES_PREFIX].iter().any(|prefix| witness.repo.starts_with(prefix)) {
            return Ok(None);
        }
        let (Some(file), Some(line)) = (&witness.file, witness.line) else { return Ok(None) };
        let code = self.text_of(&witness.repo, file)?.map(|text| text.lines().nth(line.saturating_sub(1) as usize));
        Ok(Some(match code {
            Ok(Some(code)) => SourceLine::Current(shortened(mask_credentials(code.trim()))),
            Ok(None) => SourceLine::Changed,
            Err(state) => state,
        }))
    }

    /// The file as it was analysed, with nothing masked; or else why it cannot be had.
    pub fn text_of(&mut self, repo: &str, file: &str) -> Result<Result<&str, SourceLine>, Error> {
        let stays_inside = Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
        if !self.repositories.contains_key(repo) {
            self.repositories.insert(repo.to_owned(), self.store.repository(repo)?);
        }
        let repository = self.repositories[repo].as_ref().filter(|it| !it.folder.as_os_str().is_empty());
        let path = repository.filter(|_| stays_inside).map(|repository| repository.folder.join(file));
        let metadata = path.as_ref().and_then(|path| path.metadata().ok());
        let Some((path, metadata)) = path.zip(metadata.filter(|it| it.is_file() && it.len() <= MAX_FILE_BYTES)) else {
            return Ok(Err(SourceLine::Gone));
        };
        if metadata.modified().ok() > repository.and_then(|repository| repository.analysed_at(file)) {
            return Ok(Err(SourceLine::Changed));
        }
        let text = self.texts.entry(path).or_insert_with_key(|path| cr_project::decode(fs::read(path).ok()?));
        Ok(text.as_deref().ok_or(SourceLine::Gone))
    }
}

fn shortened(mut line: String) -> String {
    if let Some((end, _)) = line.char_indices().nth(MAX_SHOWN_CHARS) {
        line.replace_range(end.., "…");
    }
    line
}
