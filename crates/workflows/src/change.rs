//! Lays a working tree or a revision over a stored graph.

use std::path::{Path, PathBuf};
use std::thread::ScopedJoinHandle;

use cr_checkout::{Git, GitError};
use cr_engine::{Options, Plan, Retention};
use cr_impact::{ChangeImpact, DEFAULT_DEPTH, GraphView, Versions};
use cr_insight::{Filter, repository_called};
use cr_store::{Overlay, Selection, Store};
use tempfile::TempDir;

use crate::{Error, library_users};

#[derive(Clone, Debug)]
pub struct Comparison {
    /// The repository's working tree, or a folder in it.
    pub path: PathBuf,
    /// The working tree is compared with its merge base with this revision.
    pub base: String,
    /// Where the stored graph has the repository under another name than its remote's or folder's.
    pub repo_name: Option<String>,
    pub filter: Filter,
    pub depth: usize,
    /// For the analyses of both trees.
    pub options: Options,
}

impl Comparison {
    pub fn new(path: impl Into<PathBuf>, base: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            base: base.into(),
            repo_name: None,
            filter: Filter::default(),
            depth: DEFAULT_DEPTH,
            options: Options::default(),
        }
    }
}

/// Analyses both trees into memory. Neither they nor `store` are written.
pub fn impact_of_change(store: &dyn Store, comparison: &Comparison) -> Result<ChangeImpact, Error> {
    let repository = Git::around(&comparison.path)?;
    let merge_base = repository.merge_base(&comparison.base)?;
    let plan = Plan::new(std::slice::from_ref(&comparison.path), comparison.repo_name.as_deref())?;
    let location = plan.locations().first().ok_or_else(|| GitError::NoRepository(comparison.path.clone()))?;
    let (repo, scope) = (&location.name, Path::new(&location.scope));
    let (options, absent) = (&comparison.options, repository.absent_files()?);
    let of_base = Options { revision: Some(format!("{merge_base} without {absent:?}")), ..options.clone() };

    // Git works while the working tree is analysed. That comes first, as the merge base borrows its cache.
    let (mut after, mut before, recalled_facts, tree, changed_files) = std::thread::scope(|threads| {
        let changed_files = threads.spawn(|| repository.changed_files(&merge_base));
        let recall = || {
            let mut before = Overlay::over(store);
            let is_recalled = cr_engine::recall(location, &of_base, &mut before)?;
            let tree = (!is_recalled).then(|| threads.spawn(|| repository.lay_out(&merge_base, scope, &absent)));
            let facts = is_recalled.then(|| before.facts(Selection::Repository(repo))).transpose()?;
            Ok::<_, Error>((before, facts, tree))
        };
        let (mut after, mut recalled) = (Overlay::over(store), None);
        analyse_while(&mut after, &comparison.path, repo, options, &mut || recalled = Some(recall()))?;
        let (before, facts, tree) = recalled.unwrap_or_else(recall)?;
        Ok::<_, Error>((after, before, facts, tree.map(joined).transpose()?, joined(changed_files)?))
    })?;
    if let Some(tree) = &tree {
        before = analysed(store, &tree.path().join(scope), repo, &of_base)?;
    }

    // A library's users are evaluated with each version of it, as its code acts only through them.
    let (mut users, mut gaps) = (Vec::new(), Vec::new());
    for user in library_users::of(&before, &after, repo)? {
        if !user.is_here() {
            gaps.push(user.gap("its checkout is not on this machine"));
            continue;
        }
        let mut trial = Overlay::over(&after);
        analyse(&mut trial, &user.folder, &user.repo, options)?;
        if !user.takes_library(&trial)? {
            gaps.push(user.gap("does not allow the new version yet"));
            continue;
        }
        drop(trial);
        analyse(&mut before, &user.folder, &user.repo, options)?;
        analyse(&mut after, &user.folder, &user.repo, options)?;
        users.push(user);
    }

    let relinked = &[before.repositories_written(), after.repositories_written()].concat();
    let old = match recalled_facts {
        Some(facts) if users.is_empty() => GraphView::knowing(&before, repo, facts),
        _ => GraphView::new(&before),
    };
    let (new, is_stored) = (GraphView::new(&after), store.repository(repo)?.is_some());
    let (base, merge_base, changed_files) = (&comparison.base, &merge_base, &changed_files);
    let versions =
        Versions { before: &old, after: &new, repo, base, merge_base, scope, is_stored, changed_files, relinked };
    let mut change = cr_impact::compare(&versions, &comparison.filter, comparison.depth)?;
    change.add(Vec::new(), gaps);
    for user in &users {
        let (repo, scope) = (user.repo.as_str(), user.scope.as_path());
        let of_user = Versions { repo, scope, is_stored: true, changed_files: &[], relinked: &[], ..versions };
        change.add(cr_impact::compare(&of_user, &comparison.filter, comparison.depth)?.losses, Vec::new());
    }
    options.discard((old, new));
    options.discard((before, after));
    Ok(change)
}

/// The graph with one repository as it was at a revision.
pub struct PastGraph<'a> {
    pub graph: Overlay<'a>,
    /// The revision's files, which the witnesses point at.
    _tree: TempDir,
}

/// Without `repo`, it is the only repository whose checkout has the revision. Nothing stored is written.
pub fn graph_at<'a>(store: &'a dyn Store, repo: Option<&str>, revision: &str) -> Result<PastGraph<'a>, Error> {
    let stored = match repo {
        Some(name) => vec![repository_called(store, name)?],
        None => store.repositories()?,
    };
    let mut found = Vec::new();
    for repository in stored.into_iter().filter(|it| it.folder.join(".git").exists()) {
        let git = Git::around(&repository.folder)?;
        found.extend(git.commit(revision).map(|commit| (repository, git, commit)));
    }
    let (repository, git, commit) = match <[_; 1]>::try_from(found) {
        Ok([only]) => only,
        Err(none) if none.is_empty() => return Err(GitError::NoCheckout(revision.to_owned()).into()),
        Err(several) => return Err(GitError::SeveralCheckouts(revision.to_owned(), several.len()).into()),
    };
    let only_path = repository.analyses.keys().next().filter(|_| repository.analyses.len() == 1);
    let scope = Path::new(only_path.map_or("", String::as_str));
    let tree = git.lay_out(&commit, scope, &git.absent_files()?)?;
    Ok(PastGraph {
        graph: analysed(store, &tree.path().join(scope), &repository.name, &Options::default())?,
        _tree: tree,
    })
}

fn analysed<'a>(store: &'a dyn Store, path: &Path, repo: &str, options: &Options) -> Result<Overlay<'a>, Error> {
    let mut overlay = Overlay::over(store);
    analyse(&mut overlay, path, repo, options)?;
    Ok(overlay)
}

fn analyse(overlay: &mut Overlay, path: &Path, repo: &str, options: &Options) -> Result<(), Error> {
    analyse_while(overlay, path, repo, options, &mut || ())
}

fn analyse_while(
    overlay: &mut Overlay,
    path: &Path,
    repo: &str,
    options: &Options,
    meanwhile: &mut dyn FnMut(),
) -> Result<(), Error> {
    let mut plan = Plan::new(&[path.to_owned()], Some(repo))?;
    plan.keeping = Retention::WhileBorneOut;
    cr_engine::analyze_while(&plan, &Options { omits_facts: true, ..options.clone() }, overlay, meanwhile)?;
    Ok(())
}

fn joined<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
