//! Finds the store that a command uses.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use cr_store::{SqliteStore, Store};

use crate::args::Common;

const FOLDER: &str = ".coderadius";
const FILE: &str = "graph.db";

pub fn open(common: &Common) -> Result<Box<dyn Store>> {
    Ok(Box::new(SqliteStore::open(&locate(common.db.as_deref())?)?))
}

pub fn open_or_create(common: &Common) -> Result<Box<dyn Store>> {
    let path = locate(common.db.as_deref())?;
    let store = SqliteStore::open_or_create(&path)?;
    let ignore_file = path.with_file_name(".gitignore");
    if path.parent().is_some_and(|folder| folder.ends_with(FOLDER)) && !ignore_file.exists() {
        fs::write(&ignore_file, "*\n").with_context(|| format!("cannot write {}", ignore_file.display()))?;
    }
    Ok(Box::new(store))
}

fn locate(given: Option<&Path>) -> Result<PathBuf> {
    match given {
        // The address is not repeated, as it may hold a password.
        Some(path) if path.to_string_lossy().contains("://") => {
            bail!("--db takes a file, such as {FOLDER}/{FILE}, and not an address")
        }
        Some(path) => Ok(path.to_owned()),
        None => {
            let here = env::current_dir().context("cannot find the current folder")?;
            let existing = here.ancestors().map(|folder| folder.join(FOLDER).join(FILE)).find(|path| path.exists());
            Ok(existing.unwrap_or_else(|| Path::new(FOLDER).join(FILE)))
        }
    }
}
