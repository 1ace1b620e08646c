//! The terms of a shared store: a clean default branch, no older than the stored commit.

use std::{collections::BTreeSet, path::Path};

use cr_project::Location;
use cr_store::{Batch, Guard, Repository};

use super::checkout::{Changes, Checkout};

/// An untracked file of these kinds can bear on facts without being the witness of any.
const SOURCE_EXTENSIONS: [&str; 11] = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "vue", "php", "py"];
const CURE: &str = "use --overlay to leave the store as it is, or --force to store it anyway";

#[derive(Clone, Debug)]
pub(super) struct Trunk {
    /// `None` outside git.
    checkout: Option<Checkout>,
    committed_at: Option<i64>,
    /// A job's own reports and downloads lie in its working tree, and do no harm unless a fact comes from one.
    untracked: BTreeSet<String>,
    is_forced: bool,
}

impl Trunk {
    /// Checks what can be told before the analysis.
    pub fn admit(location: &Location, default_branch: Option<&str>, is_forced: bool) -> Result<Self, String> {
        let checkout = location.commit.clone().map(|commit| Checkout { root: location.root.clone(), commit });
        let mut untracked = Vec::new();
        if let Some(checkout) = checkout.as_ref().filter(|_| !is_forced) {
            let changes =
                checkout.changes().map_err(|cause| format!("cannot tell if it is clean ({cause}); {CURE}"))?;
            check_branch(checkout, default_branch)?;
            check_clean(&changes)?;
            untracked = changes.untracked;
        }
        let committed_at = checkout.as_ref().and_then(Checkout::committed_at);
        Ok(Self { checkout, committed_at, untracked: untracked.into_iter().collect(), is_forced })
    }
}

impl Guard for Trunk {
    fn committed_at(&self) -> Option<i64> {
        self.committed_at
    }

    fn objection(&self, batch: &Batch, stored: Option<&Repository>) -> Option<String> {
        if self.is_forced {
            return None;
        }
        let mut witnesses = batch.observations.iter().filter_map(|observation| observation.file.as_ref());
        if let Some(file) = witnesses.find(|file| self.untracked.contains(*file)) {
            return Some(unclean(file, 0));
        }
        let (stored_at, theirs) = (stored?.committed_at, stored?.commit.as_ref()?);
        let short = |commit: &str| commit.chars().take(7).collect::<String>();
        let Some(checkout @ Checkout { commit: ours, .. }) = &self.checkout else {
            return Some(format!("the store has its commit {}, and this folder has none; {CURE}", short(theirs)));
        };
        // History decides where this clone has it. Dates do where it is shallow, or the branch was rewritten.
        let is_older = ours != theirs
            && !checkout.is_ancestor(theirs, ours)
            && (checkout.is_ancestor(ours, theirs) || self.committed_at.zip(stored_at).is_some_and(|(a, b)| a < b));
        is_older.then(|| format!("{} is older than the stored commit, {}; {CURE}", short(ours), short(theirs)))
    }
}

fn check_branch(checkout: &Checkout, given: Option<&str>) -> Result<(), String> {
    let default = given.map(str::to_owned).or_else(|| checkout.default_branch());
    let default = default.ok_or("nothing says which branch is its default; name it with --default-branch")?;
    let place = match checkout.branch() {
        Some(branch) if branch == default => return Ok(()),
        None if checkout.is_on(&default) => return Ok(()),
        Some(branch) => format!("this is `{branch}`"),
        None => "this commit is not known to be on it".to_owned(),
    };
    Err(format!("a shared store takes only the default branch, `{default}`, and {place}; {CURE}"))
}

fn check_clean(Changes { modified, untracked }: &Changes) -> Result<(), String> {
    let is_read = |file: &&String| {
        let path = Path::new(file);
        path.extension().is_some_and(|extension| SOURCE_EXTENSIONS.iter().any(|it| extension == *it))
            || path.ends_with(".crignore")
    };
    let mut files = modified.iter().chain(untracked.iter().filter(is_read));
    files.next().map_or(Ok(()), |first| Err(unclean(first, files.count())))
}

fn unclean(file: &str, others: usize) -> String {
    let files = if others == 0 { format!("{file} is") } else { format!("{file} and {others} more are") };
    format!("a shared store takes only a clean checkout, and {files} not committed; {CURE}")
}
