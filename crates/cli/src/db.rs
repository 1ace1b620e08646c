//! Finds the store that a command uses.

use std::{
    env,
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use cr_store::{Archive, Neo4jStore, Overlay, Server, SqliteStore, Store};

use crate::{args::Common, render};

const FOLDER: &str = ".coderadius";
const FILE: &str = "graph.db";

enum Place {
    File(PathBuf),
    Server(Server),
    /// What `cr export --full` printed. It is only read.
    Export(PathBuf),
}

pub fn open(common: &Common) -> Result<Box<dyn Store>> {
    Ok(match locate(common)? {
        Place::File(path) => SqliteStore::open_to_read(&path)?,
        Place::Server(server) => Neo4jStore::open_to_read(&server)?,
        Place::Export(path) => Box::new(read_export(&path)?.into_store()),
    })
}

/// A store that exists, and will keep what is written to it.
pub fn open_to_change(common: &Common) -> Result<Box<dyn Store>> {
    match locate(common)? {
        Place::File(path) => Ok(Box::new(SqliteStore::open(&path)?)),
        Place::Server(server) => Ok(Box::new(Neo4jStore::open(&server)?)),
        Place::Export(path) => read_only(&path),
    }
}

/// A store to lay an overlay over. With no graph named and none found, that is an empty one.
pub fn open_or_empty(common: &Common) -> Result<Box<dyn Store>> {
    match open(common) {
        Err(error) if common.db.is_none() && matches!(error.downcast_ref(), Some(cr_store::Error::Missing(_))) => {
            Ok(Box::new(Overlay::empty()))
        }
        opened => opened,
    }
}

pub fn open_or_create(common: &Common) -> Result<Box<dyn Store>> {
    let path = match locate(common)? {
        Place::File(path) => path,
        Place::Server(server) => return Ok(Box::new(Neo4jStore::open_or_create(&server)?)),
        Place::Export(path) => return read_only(&path),
    };
    let store = SqliteStore::open_or_create(&path)?;
    let ignore_file = path.with_file_name(".gitignore");
    if path.parent().is_some_and(|folder| folder.ends_with(FOLDER)) && !ignore_file.exists() {
        fs::write(&ignore_file, "*\n").with_context(|| format!("cannot write {}", ignore_file.display()))?;
    }
    Ok(Box::new(store))
}

pub fn is_server(common: &Common) -> bool {
    common.db.as_ref().is_some_and(|given| given.to_string_lossy().contains("://"))
}

/// `.coderadius/cache`, or `NAME.cache` beside a graph's file of another name.
pub fn cache_folder(common: &Common) -> PathBuf {
    let given = common.db.clone().filter(|_| !is_server(common));
    let file = given.unwrap_or_else(|| nearest_file(&env::current_dir().unwrap_or_default()));
    if file.parent().is_some_and(|folder| folder.ends_with(FOLDER)) {
        return file.with_file_name("cache");
    }
    file.with_added_extension("cache")
}

pub fn read_export(path: &Path) -> Result<Archive> {
    let archive = Archive::read(path)?;
    if archive.untagged() > 0 {
        let (facts, path) = (render::text::count(archive.untagged(), "fact"), path.display());
        render::warning(&format!("{facts} in {path} came with no grounding; only `cr export --full` carries that"));
    }
    Ok(archive)
}

fn read_only(path: &Path) -> Result<Box<dyn Store>> {
    bail!("{} is an export, which is only read; use --overlay, or `cr import` it into a store", path.display())
}

fn locate(common: &Common) -> Result<Place> {
    Ok(match &common.db {
        Some(address) if is_server(common) => Place::Server(Server::from_env(&address.to_string_lossy())?),
        Some(path) if is_json(path) => Place::Export(path.clone()),
        Some(path) => Place::File(path.clone()),
        None => Place::File(nearest_file(&env::current_dir().context("cannot find the current folder")?)),
    })
}

fn nearest_file(here: &Path) -> PathBuf {
    let existing = here.ancestors().map(|folder| folder.join(FOLDER).join(FILE)).find(|path| path.exists());
    existing.unwrap_or_else(|| Path::new(FOLDER).join(FILE))
}

fn is_json(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).is_ok()
        && cr_project::decode(start).is_some_and(|it| it.trim_start().starts_with('{'))
}
