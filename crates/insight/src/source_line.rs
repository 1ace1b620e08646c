//! Reads a witness's line from the folder where its repository was analysed.

use std::{
    collections::HashMap,
    fs,
    path::{Component, Path, PathBuf},
};

use cr_graph::Witness;
use cr_store::Store;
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

pub(crate) struct Checkouts<'a> {
    store: &'a dyn Store,
    folders: HashMap<String, PathBuf>,
    texts: HashMap<PathBuf, Option<String>>,
}

impl<'a> Checkouts<'a> {
    pub fn new(store: &'a dyn Store) -> Result<Self, Error> {
        let folders =
            store.repositories()?.into_iter().map(|repository| (repository.name, repository.folder)).collect();
        Ok(Self { store, folders, texts: HashMap::new() })
    }

    pub fn line_of(&mut self, witness: &Witness) -> Result<Option<SourceLine>, Error> {
        let (Some(file), Some(line)) = (&witness.file, witness.line) else { return Ok(None) };
        let stays_inside = Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
        let path = self.folders.get(&witness.repo).filter(|_| stays_inside).map(|folder| folder.join(file));
        let metadata = path.as_ref().and_then(|path| path.metadata().ok());
        let Some((path, metadata)) = path.zip(metadata.filter(|it| it.is_file() && it.len() <= MAX_FILE_BYTES)) else {
            return Ok(Some(SourceLine::Gone));
        };
        if metadata.modified().ok() > self.store.analysed_at(&witness.repo, file)? {
            return Ok(Some(SourceLine::Changed));
        }
        let text = self.texts.entry(path).or_insert_with_key(|path| cr_project::decode(fs::read(path).ok()?));
        let Some(text) = text else { return Ok(Some(SourceLine::Gone)) };
        let code = text.lines().nth(line.saturating_sub(1) as usize);
        Ok(Some(code.map_or(SourceLine::Changed, |code| SourceLine::Current(shortened(mask_credentials(code.trim()))))))
    }
}

fn shortened(mut line: String) -> String {
    if let Some((end, _)) = line.char_indices().nth(MAX_SHOWN_CHARS) {
        line.replace_range(end.., "…");
    }
    line
}
