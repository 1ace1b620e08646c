//! The other repositories that resolve through an in-house library which a change alters.

use std::{collections::BTreeSet, path::PathBuf};

use cr_impact::{Gap, GapKind};
use cr_store::{Repository, Store};

use crate::Error;

/// A repository, or a path in it, that took a changed library from the store.
pub struct User {
    pub repo: String,
    pub scope: PathBuf,
    pub folder: PathBuf,
    library: String,
}

/// `before` and `after` are the store with each version of `repo` laid over it.
pub fn of(before: &dyn Store, after: &dyn Store, repo: &str) -> Result<Vec<User>, Error> {
    let offered = before.repository(repo)?.into_iter().flat_map(|it| it.analyses.into_values());
    let names: Vec<_> = offered.flat_map(|it| it.libraries).collect();
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let digests = |side: &dyn Store| -> Result<BTreeSet<_>, Error> {
        let own = side.libraries(&names)?.into_iter().filter(|it| it.repo == repo).map(|it| it.library);
        Ok(own.flat_map(|it| it.names.into_iter().map(move |name| (name, it.digest.clone()))).collect())
    };
    let changed: Vec<_> = digests(before)?.difference(&digests(after)?).map(|(name, _)| name.clone()).collect();
    let others = if changed.is_empty() { Vec::new() } else { before.repositories()? };
    let mut users = Vec::new();
    for Repository { name, folder, analyses, .. } in others.into_iter().filter(|it| it.name != repo) {
        for (path, analysed) in analyses {
            let used = changed.iter().find(|it| analysed.library_uses.get(*it).is_some_and(Option::is_some));
            let (repo, folder, scope) = (name.clone(), folder.join(&path), PathBuf::from(path));
            users.extend(used.map(|library| User { repo, scope, folder, library: library.clone() }));
        }
    }
    Ok(users)
}

impl User {
    pub fn is_here(&self) -> bool {
        self.folder.is_absolute() && self.folder.is_dir()
    }

    /// Whether it allows the library's version on this side.
    pub fn takes_library(&self, side: &dyn Store) -> Result<bool, Error> {
        let gaps = cr_insight::gaps::unread(side, Some(&self.repo))?;
        Ok(!gaps.iter().any(|it| it.flag.code.as_str() == "library-version" && it.flag.detail.contains(&self.library)))
    }

    /// Says why the change was not tried on it.
    pub fn gap(&self, why: &str) -> Gap {
        let reason = format!("It uses `{}`, which changes, and {why}", self.library);
        Gap::new(GapKind::Unexamined, &self.repo, reason, None)
    }
}
