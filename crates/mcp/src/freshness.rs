//! Which commits an answer is about, and whether their files have changed since.

use std::collections::BTreeSet;
use std::path::Path;

use cr_store::{Error, Repository, Store};
use ignore::{DirEntry, WalkBuilder};
use serde::Serialize;
use serde_json::Value;

/// A graph with no more repositories than this has them all in every answer.
const FEW: usize = 10;
const MAX_NAMED_FILES: usize = 5;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Analysed {
    repo: String,
    commit: Option<String>,
    /// `None` where there is no checkout on this machine to compare.
    files_changed: Option<bool>,
    /// The first few. A folder is among them when something in it came or went.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    changed: Vec<String>,
    /// The commit that is checked out, if it is another.
    #[serde(skip_serializing_if = "Option::is_none")]
    head: Option<String>,
}

/// For each repository that the answer names.
pub fn of(store: &dyn Store, answer: &Value) -> Result<Vec<Analysed>, Error> {
    let mut places = BTreeSet::new();
    collect_places(answer, &mut places);
    let repositories = if places.is_empty() || store.repository_count()? <= FEW {
        store.repositories()?.into_iter().take(FEW).collect()
    } else {
        let names: BTreeSet<_> = places.iter().map(|(repo, _)| *repo).collect();
        names.into_iter().filter_map(|name| store.repository(name).transpose()).collect::<Result<Vec<_>, _>>()?
    };
    let analysed = |repository: Repository| {
        let is_here = repository.folder.is_dir() && repository.synced_at().is_some() && !is_observed(&repository);
        let cited = places.iter().filter(|(repo, _)| *repo == repository.name).filter_map(|(_, file)| *file);
        let gone = cited.filter(|file| !repository.folder.join(file).exists()).map(str::to_owned);
        let changed: Vec<_> =
            if is_here { gone.chain(modified(&repository)).take(MAX_NAMED_FILES).collect() } else { Vec::new() };
        let head =
            is_here.then(|| head(&repository.folder)).flatten().filter(|it| Some(it) != repository.commit.as_ref());
        let files_changed = is_here.then_some(!changed.is_empty());
        Analysed { repo: repository.name, commit: repository.commit, files_changed, changed, head }
    };
    Ok(repositories.into_iter().map(analysed).collect())
}

fn is_observed(repository: &Repository) -> bool {
    [cr_graph::claim::SNAPSHOT_PREFIX, cr_graph::claim::TRACES_PREFIX].iter().any(|it| repository.name.starts_with(it))
}

fn collect_places<'a>(value: &'a Value, places: &mut BTreeSet<(&'a str, Option<&'a str>)>) {
    match value {
        Value::Array(items) => items.iter().for_each(|it| collect_places(it, places)),
        Value::Object(fields) => {
            places.extend(value["repo"].as_str().map(|repo| (repo, value["file"].as_str())));
            fields.values().for_each(|it| collect_places(it, places));
        }
        _ => {}
    }
}

/// The graph's own files are left out, and so is the top folder, whose time they move.
fn modified(repository: &Repository) -> impl Iterator<Item = String> {
    let is_content = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_graph = [".db", ".db-wal", ".db-shm", ".db-journal"].iter().any(|it| name.ends_with(it));
        !is_graph && ![".git", ".coderadius", "node_modules"].contains(&&*name)
    };
    let mut walk = WalkBuilder::new(&repository.folder);
    walk.hidden(false).parents(false).require_git(false).filter_entry(is_content);
    walk.build().flatten().filter(|entry| entry.depth() > 0).filter_map(|entry| {
        let file = entry.path().strip_prefix(&repository.folder).ok()?.to_str()?;
        (entry.metadata().ok()?.modified().ok()? > repository.analysed_at(file)?).then(|| file.to_owned())
    })
}

fn head(folder: &Path) -> Option<String> {
    cr_project::repositories(&[folder.to_owned()]).ok()?.pop()?.commit
}
