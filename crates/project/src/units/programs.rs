//! The programs of a Go module: one for each `main` package.

use std::collections::BTreeMap;

use cr_checkout::conventions::CONVENTIONS;
use cr_checkout::decode;
use rayon::prelude::*;

use super::UnitKind;
use crate::manifest::{Format, Manifests};
use crate::tree::Tree;
use crate::{FileId, paths, source};

/// A module with one program is that service. One with several is their library, unless its own folder is one of them.
pub(super) fn of_go_modules(tree: &Tree, manifests: &Manifests) -> Vec<(String, UnitKind)> {
    let mut packages: BTreeMap<&str, Vec<FileId>> = BTreeMap::new();
    for (file, path) in tree.all().filter(|(_, path)| path.ends_with(".go")) {
        packages.entry(paths::parent(path)).or_default().push(file);
    }
    let is_main = |file: &FileId| {
        let text = decode(tree.inputs.peek(tree.path(*file), source::MAX_SOURCE_BYTES).0.ok()?)?;
        Some(cr_syntax::go_package_of(&text)? == "main")
    };
    let mains = packages.into_par_iter().filter(|(_, files)| files.iter().find_map(is_main) == Some(true));
    let mut modules: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for main in mains.map(|(folder, _)| folder).collect::<Vec<_>>() {
        let is_module = |folder: &&str| manifests.at(folder).iter().any(|it| it.format == Format::GoMod);
        let Some(module) = [main].into_iter().chain(paths::ancestors(main)).find(is_module) else { continue };
        let is_tool = |part: &str| {
            CONVENTIONS.tooling.folders.contains(part)
                || CONVENTIONS.folders.top_level_tests.contains(part)
                || part.starts_with(['.', '_'])
        };
        if !paths::relative_to(main, module).is_some_and(|below| below.split('/').any(is_tool)) {
            modules.entry(module).or_default().push(main);
        }
    }
    let mut units = Vec::new();
    for (module, mains) in modules {
        let is_service = mains.len() == 1 || mains.contains(&module);
        units.push((module.to_owned(), if is_service { UnitKind::Service } else { UnitKind::Library }));
        units.extend(mains.iter().filter(|_| mains.len() > 1).map(|it| ((*it).to_owned(), UnitKind::Service)));
    }
    units
}
