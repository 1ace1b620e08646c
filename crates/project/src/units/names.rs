//! What a service is called.

use cr_checkout::conventions::CONVENTIONS;
use cr_config::Config;
use cr_formats::properties;
use rustc_hash::FxHashMap;

use super::Unit;
use crate::manifest::Manifests;
use crate::paths;
use crate::tree::Tree;

/// Gives each unit a name that no other answers to.
pub(super) fn assign(units: &mut [Unit], tree: &Tree, manifests: &Manifests, repository: &str, config: &Config) {
    let repository = paths::file_name(repository);
    let folders = counted(units.iter().map(|unit| paths::file_name(&unit.path)));
    let by_folder = |unit: &Unit| match paths::file_name(&unit.path) {
        "" => repository.to_owned(),
        name if folders[name] > 1 => unit.path.clone(),
        name => name.to_owned(),
    };
    let by_folder: Vec<String> = units.iter().map(by_folder).collect();
    let stated: Vec<_> =
        units.iter().map(|unit| configured_name(unit, tree).or_else(|| stated_name(unit, manifests))).collect();
    let enclosing: Vec<_> = units.iter().map(|unit| enclosing_name(unit, repository)).collect();
    // A root that only holds the others is no service, and so gives way to one of its name.
    let holds_others = |unit: &Unit| unit.is_workspace || unit.path.is_empty() && unit.manifest.is_none();
    let claims = (0..units.len()).filter(|it| !holds_others(&units[*it])).flat_map(|it| {
        let mut names = vec![by_folder[it].as_str()];
        names.extend(stated[it].as_deref().or(enclosing[it].as_deref()).filter(|name| *name != by_folder[it]));
        names
    });
    let claims = counted(claims);
    let chosen = |index: usize| {
        let is_free =
            |name: &&String| claims.get(name.as_str()).is_none_or(|count| *count == 1 && !holds_others(&units[index]));
        stated[index].iter().chain(&enclosing[index]).find(is_free).unwrap_or(&by_folder[index]).clone()
    };
    let chosen: Vec<_> = (0..units.len()).map(chosen).collect();
    for ((unit, name), folder_name) in units.iter_mut().zip(chosen).zip(&by_folder) {
        let keys = [&unit.path, folder_name].into_iter().chain(&unit.package).chain([&name]);
        let given = keys.filter_map(|key| config.sections.services.name_overrides.get(key)).next();
        (unit.name, unit.folder_name) = match given {
            Some(given) => (given.clone(), given.clone()),
            None => (name, folder_name.clone()),
        };
    }
}

/// The name under which a Java application registers, and by which others call it.
fn configured_name(unit: &Unit, tree: &Tree) -> Option<String> {
    let resources = Some(paths::join(&unit.base, "src/main/resources")).filter(|it| tree.is_dir(it))?;
    let stems = ["config/application", "application", "config/bootstrap", "bootstrap"].into_iter();
    let mut files = stems.flat_map(|stem| ["properties", "yml", "yaml"].map(|it| format!("{resources}/{stem}.{it}")));
    let name = files.find_map(|path| {
        let first = properties::documents(&path, &tree.read(tree.file(&path)?)?).ok()?.into_iter().next()?;
        first.into_iter().find(|it| CONVENTIONS.services.name_settings.contains(it.key.as_str()))
    })?;
    let default = name.value.strip_prefix("${").and_then(|it| it.strip_suffix('}')?.split_once(':'));
    let name = default.map_or(name.value.as_str(), |(_, default)| default);
    (!name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it))).then(|| name.to_owned())
}

/// Only the main manifest and those of its ecosystem count: a PHP application's `package.json` names its assets.
fn stated_name(unit: &Unit, manifests: &Manifests) -> Option<String> {
    use crate::manifest::Format::{Npm, Nx};
    let (known, all) = (&CONVENTIONS.services, manifests.at(&unit.base));
    let is_script = |format| matches!(format, Npm | Nx);
    let own = all.iter().filter(|it| all.first().is_some_and(|main| is_script(main.format) == is_script(it.format)));
    let whole = own.filter_map(|it| it.name.as_deref()).next()?.trim();
    // A Go module's path may end in its major version, and Maven's name starts with a group.
    let is_version = |part: &&str| part.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
    let name = whole.rsplit(['/', ':']).find(|it| !is_version(it))?;
    let is_own = |name: &str| !known.placeholder_names.contains(name) && !known.source_folders.contains(name);
    (name.contains(char::is_alphanumeric) && is_own(whole) && is_own(name)).then(|| name.to_owned())
}

/// For a unit in a folder such as `src`, the name of what holds that.
fn enclosing_name(unit: &Unit, repository: &str) -> Option<String> {
    let is_generic = |name: &str| CONVENTIONS.services.source_folders.contains(name);
    // `apps/app` and `packages/lib` are names, as their neighbours are.
    let is_listed = matches!(paths::file_name(paths::parent(&unit.path)), "apps" | "packages" | "services" | "libs");
    let mut folders = unit.path.rsplit('/').chain([repository]);
    (!is_listed && folders.next().is_some_and(is_generic))
        .then(|| folders.find(|it| !is_generic(it)))?
        .map(str::to_owned)
}

fn counted<'a>(names: impl Iterator<Item = &'a str>) -> FxHashMap<&'a str, usize> {
    let mut counts = FxHashMap::default();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    counts
}
