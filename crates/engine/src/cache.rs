//! What one analysis leaves for the next of the same path. Nothing here is needed: what is damaged is made again.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use cr_project::{Digest, Location, Project, SummaryCache};
use serde::{Deserialize, Serialize};

use crate::evaluation::{EvaluationCache, RenewedCache};
use crate::{Options, RepositoryReport};

/// Changes with any source file of the analyser, so also with every extractor's version.
pub(crate) const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("CR_ANALYSER"));

pub(crate) struct Cache {
    /// The path of its files, but for their extensions. No path of this machine goes into it.
    stem: PathBuf,
    /// It belongs to the working tree, and a revision only borrows from it.
    is_borrowed: bool,
}

/// All that is needed to tell that nothing has changed, and to say again what was said then.
#[derive(Serialize, Deserialize)]
pub(crate) struct LastRun {
    pub files: Digest,
    pub required: Vec<String>,
    pub digest: String,
    pub report: RepositoryReport,
    pub warnings: Vec<String>,
}

impl Cache {
    pub fn of(options: &Options, location: &Location) -> Option<Self> {
        let name = blake3::hash([&location.name, "\0", &location.scope].concat().as_bytes());
        Some(Self { stem: options.cache.as_ref()?.join(&name.to_hex()[..24]), is_borrowed: options.revision.is_some() })
    }

    /// Whether nothing but a revision's outcome is saved.
    pub fn is_borrowed(&self) -> bool {
        self.is_borrowed
    }

    pub fn summaries(&self) -> SummaryCache {
        SummaryCache::new(VERSION, self.read("summaries"))
    }

    pub fn evaluations(&self, project: &Project) -> EvaluationCache {
        EvaluationCache::new(project, VERSION, &self.read("evaluations"))
    }

    pub fn last_run(&self) -> Option<LastRun> {
        serde_json::from_slice(checked(&self.read("run"))?).ok()
    }

    pub fn revision<T>(&self, parse: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
        parse(checked(&self.read("revision"))?)
    }

    pub fn save_revision(&self, text: &[u8]) -> io::Result<()> {
        self.replace("revision", |out| write_with_check(out, text))
    }

    pub fn save_summaries(&self, project: &Project) -> io::Result<()> {
        project.renewed_cache().map_or(Ok(()), |fill| self.write("summaries", fill))
    }

    pub fn save_evaluations(&self, renewed: RenewedCache) -> io::Result<()> {
        self.write("evaluations", |out| renewed.write(out))
    }

    pub fn save_run(&self, run: &LastRun) -> io::Result<()> {
        self.write("run", |out| write_with_check(out, &serde_json::to_vec(run)?))
    }

    pub fn warning(&self, error: &io::Error) -> String {
        let folder = self.stem.parent().unwrap_or(&self.stem).display();
        format!("cannot write the cache in {folder} ({error}); name another folder with --cache, or give --no-cache")
    }

    fn read(&self, extension: &str) -> Vec<u8> {
        let path = self.stem.with_extension(extension);
        path.is_file().then(|| fs::read(path).ok()).flatten().unwrap_or_default()
    }

    fn write(&self, extension: &str, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        if self.is_borrowed { Ok(()) } else { self.replace(extension, fill) }
    }

    /// Another process sees the old file or the new one.
    fn replace(&self, extension: &str, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let draft = self.stem.with_extension(format!("{extension}-{}", std::process::id()));
        if let Some(folder) = self.stem.parent().filter(|folder| !folder.is_dir()) {
            fs::create_dir_all(folder)?;
            fs::write(folder.join(".gitignore"), "*\n")?;
        }
        let mut out = BufWriter::with_capacity(1 << 18, File::create(&draft)?);
        fill(&mut out)?;
        drop(out.into_inner()?);
        fs::rename(draft, self.stem.with_extension(extension))
    }
}

fn write_with_check(out: &mut dyn Write, text: &[u8]) -> io::Result<()> {
    out.write_all(blake3::hash(text).as_bytes())?;
    out.write_all(text)
}

fn checked(bytes: &[u8]) -> Option<&[u8]> {
    let (check, text) = bytes.split_first_chunk()?;
    (blake3::hash(text) == *check).then_some(text)
}
