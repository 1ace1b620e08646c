//! Go's imports. A package is a folder, below the module whose path its own starts with.

use rustc_hash::FxHashMap;

use crate::json::entries;
use crate::manifest::{Format, Manifests};
use crate::tree::Tree;
use crate::{FileId, paths};

pub(crate) struct GoModules {
    /// By a module's path: each folder that holds it, with the folder whose `go.mod` says so.
    modules: FxHashMap<String, Vec<(String, String)>>,
    packages: FxHashMap<String, Vec<FileId>>,
}

impl GoModules {
    pub fn new(tree: &Tree, manifests: &Manifests) -> Self {
        let mut all = Self { modules: FxHashMap::default(), packages: FxHashMap::default() };
        for (folder, manifest) in manifests.all().filter(|(_, it)| it.format == Format::GoMod) {
            let replaced = entries(&manifest.document["replace"]).filter_map(|(name, to)| Some((name, to.as_str()?)));
            for (name, to) in replaced.chain(manifest.name.iter().map(|name| (name, "."))) {
                let target = Some(paths::join(folder, to)).filter(|it| tree.is_dir(it));
                all.modules.entry(name.clone()).or_default().extend(target.map(|it| (it, folder.to_owned())));
            }
        }
        for (file, path) in tree.all().filter(|(_, path)| path.ends_with(".go")) {
            all.packages.entry(paths::parent(path).to_owned()).or_default().push(file);
        }
        all
    }

    /// Where the package would lie that the file at `importer` imports. Nothing for a third party's.
    pub fn folder(&self, importer: &str, import: &str) -> Option<String> {
        [import].into_iter().chain(paths::ancestors(import)).find_map(|name| {
            let nearness = |(_, stated_in): &&(String, String)| {
                (paths::is_under(importer, stated_in), paths::shared_depth(importer, stated_in))
            };
            let (folder, _) = self.modules.get(name)?.iter().max_by_key(nearness)?;
            Some(paths::join(folder, import[name.len()..].trim_start_matches('/')))
        })
    }

    pub fn files(&self, folder: &str) -> &[FileId] {
        self.packages.get(folder).map_or(&[], Vec::as_slice)
    }

    pub fn is_empty(&self) -> bool {
        self.packages.is_empty()
    }
}
