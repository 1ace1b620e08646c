//! What one analysis leaves for the next of the same path. Nothing here is needed: what is damaged is made again.

use std::path::{Path, PathBuf};
use std::{fs, io};

use cr_project::{Input, Location, SummaryCache};
use serde::{Deserialize, Serialize};

use crate::RepositoryReport;

/// Changes with any source file of the analyser, so also with every extractor's version.
pub(crate) const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("CR_ANALYSER"));

pub(crate) struct Cache {
    /// The path of its files, but for their extensions. No path of this machine goes into it.
    stem: PathBuf,
}

/// All that is needed to tell that nothing has changed, and to say again what was said then.
#[derive(Serialize, Deserialize)]
pub(crate) struct LastRun {
    pub inputs: Vec<Input>,
    pub required: Vec<String>,
    pub digest: String,
    pub report: RepositoryReport,
    pub warnings: Vec<String>,
}

impl Cache {
    pub fn new(folder: &Path, location: &Location) -> Self {
        let name = blake3::hash([&location.name, "\0", &location.scope].concat().as_bytes());
        Self { stem: folder.join(&name.to_hex()[..24]) }
    }

    pub fn summaries(&self) -> SummaryCache {
        SummaryCache::new(VERSION, self.read("summaries"))
    }

    pub fn last_run(&self) -> Option<LastRun> {
        let bytes = self.read("run");
        let (check, text) = bytes.split_first_chunk()?;
        (blake3::hash(text) == *check).then(|| serde_json::from_slice(text).ok())?
    }

    pub fn save_summaries(&self, bytes: &[u8]) -> io::Result<()> {
        self.write("summaries", bytes)
    }

    pub fn save_run(&self, run: &LastRun) -> io::Result<()> {
        let text = serde_json::to_vec(run)?;
        self.write("run", &[blake3::hash(&text).as_bytes(), &text[..]].concat())
    }

    pub fn warning(&self, error: &io::Error) -> String {
        let folder = self.stem.parent().unwrap_or(&self.stem).display();
        format!("cannot write the cache in {folder} ({error}); name another folder with --cache, or give --no-cache")
    }

    fn read(&self, extension: &str) -> Vec<u8> {
        let path = self.stem.with_extension(extension);
        path.is_file().then(|| fs::read(path).ok()).flatten().unwrap_or_default()
    }

    /// Another process sees the old file or the new one.
    fn write(&self, extension: &str, bytes: &[u8]) -> io::Result<()> {
        let draft = self.stem.with_extension(format!("{extension}-{}", std::process::id()));
        if let Some(folder) = self.stem.parent().filter(|folder| !folder.is_dir()) {
            fs::create_dir_all(folder)?;
            fs::write(folder.join(".gitignore"), "*\n")?;
        }
        fs::write(&draft, bytes)?;
        fs::rename(draft, self.stem.with_extension(extension))
    }
}
