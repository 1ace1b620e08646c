//! The in-house libraries that a repository takes from the store, and those that it leaves there.

use cr_project::{PackedLibrary, Project};
use cr_store::{Store, StoredLibrary};

/// What the store has for the packages that a repository requires.
#[derive(Default)]
pub(crate) struct Borrowed {
    /// Each name with the digest of its library. One that several repositories offer means none of them.
    pub uses: Vec<(String, Option<String>)>,
    pub libraries: Vec<PackedLibrary>,
}

impl Borrowed {
    pub fn look_up(store: &dyn Store, repo: &str, required: &[String]) -> Result<Self, cr_store::Error> {
        let shelved = if required.is_empty() { Vec::new() } else { store.libraries(required)? };
        let mut borrowed = Self::default();
        for name in required {
            let offers: Vec<_> =
                shelved.iter().filter(|it| it.repo != repo && it.library.names.contains(name)).collect();
            let only = if let [only] = offers[..] { Some(&only.library) } else { None };
            borrowed.uses.push((name.clone(), only.map(|library| library.digest.clone())));
            borrowed.libraries.extend(only.map(|it| PackedLibrary { name: name.clone(), body: it.body.clone() }));
        }
        Ok(borrowed)
    }
}

pub(crate) fn offered(project: &Project) -> Vec<StoredLibrary> {
    let stored = |PackedLibrary { name, body }| StoredLibrary {
        names: vec![name],
        digest: blake3::hash(&body).to_hex()[..24].to_owned(),
        body,
    };
    project.libraries().into_iter().map(stored).collect()
}
