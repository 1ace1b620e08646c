//! Finds the policies that hold: those of each repository, and those that a fleet shares.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cr_checkout::Location;
use cr_config::{Config, FILE_NAMES, policies::Policy};
use cr_graph::Subject;
use cr_graph::claim::{About, Declaration};
use cr_queries::policies as shipped;
use cr_store::{Repository, Store};

use crate::{Error, text_of};

/// The variable that lists files of policies for the whole graph, as `PATH` lists folders.
pub const SHARED_POLICIES: &str = "CR_POLICIES";

/// A policy, and where it comes from.
#[derive(Clone, Debug)]
pub struct Found {
    pub(crate) policy: Policy,
    pub(crate) file: Option<String>,
    /// It holds for the violations that this repository has a part in.
    pub(crate) repo: Option<String>,
    /// It comes from the graph, as its repository is not on this machine.
    pub(crate) is_stored: bool,
}

#[derive(Debug, Default)]
pub struct Search<'a> {
    /// The folder in which the user works. Its `coderadius.yaml` counts, and may be newer than the graph.
    pub here: Option<&'a Path>,
    /// The repository that an overlay has read from another folder.
    pub overlaid: Option<&'a str>,
    /// The one repository that the report is about, if there is one.
    pub about: Option<&'a str>,
    /// Beside those of [`SHARED_POLICIES`].
    pub shared: &'a [PathBuf],
    /// Only the policies with these ids. One that `cr` ships need not be written anywhere.
    pub names: &'a [String],
}

/// It is an error if there is none.
pub fn find(store: &dyn Store, search: &Search) -> Result<Vec<Found>, Error> {
    let (repositories, mut files) = (store.repositories()?, Files::default());
    let listed = std::env::var_os(SHARED_POLICIES).unwrap_or_default();
    for path in search.shared.iter().cloned().chain(std::env::split_paths(&listed)).filter(|it| it != Path::new("")) {
        if files.read(&path, &path.to_string_lossy(), None)? == Some(0) {
            return Err(Error::Unreadable { path, cause: "it has no entry under `policies`".to_owned() });
        }
    }
    let near = search.here.and_then(nearest_file);
    let checkout =
        near.as_deref().and_then(checkout_of).filter(|it| repositories.iter().any(|repo| repo.name == it.name));
    for repository in &repositories {
        let own_checkout = checkout.as_ref().filter(|it| it.name == repository.name);
        let is_overlaid = search.overlaid == Some(&repository.name);
        let root = own_checkout.filter(|_| !is_overlaid).map_or(&repository.folder, |it| &it.root);
        if !root.is_dir() || !is_overlaid && is_displaced(repository, root, &repositories, search, checkout.as_ref()) {
            files.found.extend(stored(store, &repository.name)?);
            continue;
        }
        let of_folder =
            near.iter().filter_map(|file| Some(file.strip_prefix(root).ok()?.to_string_lossy().into_owned()));
        for file in files_of(repository, root).into_iter().chain(of_folder.filter(|_| own_checkout.is_some())) {
            files.read(&root.join(&file), &file, Some(&repository.name))?;
        }
    }
    if let Some(file) = near.filter(|_| checkout.is_none()) {
        files.read(&file, &seen_from(search.here, &file), None)?;
    }
    let found = if search.names.is_empty() { files.found } else { chosen(&files.found, search)? };
    if found.is_empty() { Err(Error::NoPolicies) } else { Ok(found) }
}

impl Found {
    pub(crate) fn place(&self) -> Option<String> {
        self.file.as_ref().map(|file| format!("{file}:{}", self.policy.line))
    }
}

#[derive(Default)]
struct Files {
    seen: BTreeSet<PathBuf>,
    found: Vec<Found>,
}

impl Files {
    /// How many policies it has. Nothing if it has been read already.
    fn read(&mut self, path: &Path, shown: &str, repo: Option<&str>) -> Result<Option<usize>, Error> {
        if !self.seen.insert(path.canonicalize().unwrap_or_else(|_| path.to_owned())) {
            return Ok(None);
        }
        let text = text_of(path).map_err(|cause| Error::Unreadable { path: path.to_owned(), cause })?;
        let policies = Config::parse(shown, &text)?.sections.policies;
        let (count, file, repo) = (policies.len(), Some(shown.to_owned()), repo.map(str::to_owned));
        let found = |policy| Found { policy, file: file.clone(), repo: repo.clone(), is_stored: false };
        self.found.extend(policies.into_iter().map(found));
        Ok(Some(count))
    }
}

fn nearest_file(here: &Path) -> Option<PathBuf> {
    let top = here.ancestors().position(|folder| folder.join(".git").exists()).map_or(usize::MAX, |at| at + 1);
    here.ancestors().take(top).flat_map(|folder| FILE_NAMES.map(|name| folder.join(name))).find(|it| it.is_file())
}

/// A file in or above `here`. A report may be published, and should hold no path of this machine.
fn seen_from(here: Option<&Path>, file: &Path) -> String {
    let levels = here.and_then(|here| here.ancestors().position(|it| Some(it) == file.parent())).unwrap_or(0);
    "../".repeat(levels) + &file.file_name().unwrap_or_default().to_string_lossy()
}

fn checkout_of(file: &Path) -> Option<Location> {
    let [location] = <[_; 1]>::try_from(cr_checkout::repositories(&[file.parent()?.to_owned()]).ok()?).ok()?;
    file.starts_with(&location.root).then_some(location)
}

/// Whether `root` now holds another repository, as where CI checks out each in the same folder.
fn is_displaced(
    repository: &Repository,
    root: &Path,
    all: &[Repository],
    search: &Search,
    checkout: Option<&Location>,
) -> bool {
    let is_checked_out =
        |it: &Repository| checkout.is_some_and(|at| at.has_remote && at.root == root && at.name == it.name);
    let claim = |it: &Repository| {
        let is_there = it.folder == root;
        let analysed = it.analyses.values().filter_map(|it| it.at).max().filter(|_| is_there);
        (is_there && search.overlaid == Some(&it.name), is_checked_out(it), analysed)
    };
    // Different folders of one checkout may be stored as repositories of their own.
    let has_same_part = |it: &&Repository| it.analyses.keys().any(|scope| repository.analyses.contains_key(scope));
    all.iter().filter(has_same_part).any(|other| claim(other) > claim(repository))
}

/// The file of each analysed folder, relative to the checkout in `root`.
fn files_of(repository: &Repository, root: &Path) -> Vec<String> {
    let file_for = |scope: &String| {
        let (root, scope, name) = (root.to_owned(), scope.clone(), String::new());
        Location { root, scope, name, has_remote: false, commit: None }.config_file()
    };
    repository.analyses.keys().filter_map(file_for).collect()
}

fn stored(store: &dyn Store, repo: &str) -> Result<Vec<Found>, Error> {
    let mut found = Vec::new();
    for observation in store.declarations(repo)? {
        if let Subject::Claim(claim) = &observation.subject
            && let About::Declared(Declaration::Policy { entry }) = &claim.about
        {
            let unreadable =
                |cause: serde_json::Error| Error::Unreadable { path: repo.into(), cause: cause.to_string() };
            let policy = serde_json::from_str(entry).map_err(unreadable)?;
            found.push(Found { policy, file: observation.file, repo: Some(repo.to_owned()), is_stored: true });
        }
    }
    found.sort_by_key(|it| (it.file.clone(), it.policy.line));
    found.dedup_by_key(|it| (it.file.clone(), it.policy.name().to_owned()));
    Ok(found)
}

/// A shipped policy that only other repositories use is checked all the same.
fn chosen(written: &[Found], search: &Search) -> Result<Vec<Found>, Error> {
    let mut chosen = Vec::new();
    for name in search.names {
        let entries: Vec<_> = written.iter().filter(|it| it.policy.name() == name).cloned().collect();
        let holds_here = |it: &Found| it.repo.as_deref().zip(search.about).is_none_or(|(own, about)| own == about);
        if shipped::named(name).is_some() && !entries.iter().any(holds_here) {
            let policy = Policy { shipped: Some(name.clone()), ..Policy::default() };
            chosen.push(Found { policy, file: None, repo: None, is_stored: false });
        } else if entries.is_empty() {
            let choices: BTreeSet<_> = written.iter().map(|it| it.policy.name()).chain(shipped::names()).collect();
            let advice = cr_config::advice(name, &Vec::from_iter(choices));
            return Err(Error::UnknownPolicy { given: name.clone(), advice });
        }
        chosen.extend(entries);
    }
    Ok(chosen)
}
