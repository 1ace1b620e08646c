//! Which commits an answer is about, and whether their files have changed since.

use std::collections::BTreeSet;

use cr_insight::{Checkouts, Error};
use cr_scores::wording::short_commit;
use cr_store::{Repository, Store};
use serde::Serialize;
use serde_json::Value;

use crate::FEW_REPOSITORIES as FEW;

const MAX_NAMED_FILES: usize = 5;

/// The repositories that an answer names, each with the files that it cites.
pub type Cited<'a> = BTreeSet<(&'a str, Option<&'a str>)>;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Analysed {
    repo: String,
    commit: Option<String>,
    /// `None` where there is nothing on this machine to compare.
    files_changed: Option<bool>,
    /// The first few that came, went or have another content.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    changed: Vec<String>,
    /// The commit that is checked out, if it is another.
    #[serde(skip_serializing_if = "Option::is_none")]
    head: Option<String>,
}

/// For each repository that the answer names.
pub fn of(store: &dyn Store, places: &Cited) -> Result<Vec<Analysed>, Error> {
    let repositories = if places.is_empty() || store.repository_count()? <= FEW {
        store.repositories()?.into_iter().take(FEW).collect()
    } else {
        let names: BTreeSet<_> = places.iter().map(|(repo, _)| *repo).collect();
        names.into_iter().filter_map(|name| store.repository(name).transpose()).collect::<Result<Vec<_>, _>>()?
    };
    let mut checkouts = Checkouts::new(store)?;
    let analysed = |repository: Repository| {
        let is_here = repository.folder.is_dir() && repository.synced_at().is_some() && !is_observed(&repository);
        let location =
            is_here.then(|| cr_checkout::repositories(std::slice::from_ref(&repository.folder)).ok()?.pop()).flatten();
        let contents = if location.is_some() { store.contents(&repository.name)? } else { None };
        let mut changed = Vec::new();
        // Without recorded contents, only the files that the answer cites are compared.
        for file in places.iter().filter(|(repo, _)| is_here && *repo == repository.name).filter_map(|(_, file)| *file)
        {
            let is_own = !file.starts_with("(libraries)/");
            changed.extend((is_own && checkouts.has_changed(&repository.name, file)?).then(|| file.to_owned()));
        }
        let all = location.as_ref().zip(contents.as_ref()).map(|(location, contents)| contents.changes(location));
        let is_analysed = |file: &String| repository.analysed_at(file).is_some() && !is_graph(file);
        let others: Vec<_> = all.into_iter().flatten().filter(is_analysed).filter(|it| !changed.contains(it)).collect();
        changed.extend(others);
        changed.truncate(MAX_NAMED_FILES);
        let head = location.and_then(|it| it.commit).filter(|it| Some(it) != repository.commit.as_ref());
        let files_changed = (contents.is_some() || !changed.is_empty()).then_some(!changed.is_empty());
        Ok(Analysed { repo: repository.name, commit: repository.commit, files_changed, changed, head })
    };
    repositories.into_iter().map(analysed).collect()
}

/// A warning about those that have changed, and a line about the others.
pub fn in_words(all: &[Analysed]) -> [Option<String>; 2] {
    let having = |state| Vec::from_iter(all.iter().filter(|it| it.files_changed == state));
    let named = |some: &[&Analysed]| match some {
        [only] => only.commit.iter().fold(only.repo.clone(), |repo, it| format!("{repo} at {}", short_commit(it))),
        [first, second] => format!("{} and {}", first.repo, second.repo),
        _ => format!("{} repositories", some.len()),
    };
    let (stale, fresh, unchecked) = (having(Some(true)), having(Some(false)), having(None));
    let files = Vec::from_iter(stale.iter().flat_map(|it| &it.changed).map(String::as_str)).join(", ");
    let warning =
        format!("Stale: run `cr analyze code` again. Changed since the analysis of {}: {files}", named(&stale));
    let others = [
        (!unchecked.is_empty())
            .then(|| format!("May be stale, as there are no files to compare: {}.", named(&unchecked))),
        (!fresh.is_empty()).then(|| format!("Unchanged since the analysis: {}.", named(&fresh))),
    ];
    let others = Vec::from_iter(others.into_iter().flatten()).join(" ");
    [(!stale.is_empty()).then_some(warning), (!others.is_empty()).then_some(others)]
}

fn is_observed(repository: &Repository) -> bool {
    [cr_graph::claim::SNAPSHOT_PREFIX, cr_graph::claim::TRACES_PREFIX].iter().any(|it| repository.name.starts_with(it))
}

pub fn collect_places<'a>(value: &'a Value, places: &mut Cited<'a>) {
    match value {
        Value::Array(items) => items.iter().for_each(|it| collect_places(it, places)),
        Value::Object(fields) => {
            places.extend(value["repo"].as_str().map(|repo| (repo, value["file"].as_str())));
            fields.values().for_each(|it| collect_places(it, places));
        }
        _ => {}
    }
}

fn is_graph(file: &str) -> bool {
    [".db", ".db-wal", ".db-shm", ".db-journal"].iter().any(|it| file.ends_with(it))
}
