//! Scripts, seeds and build tools: source that no service runs.

use std::collections::BTreeSet;

use cr_checkout::conventions::CONVENTIONS;
use cr_syntax::Language;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Project;
use crate::json::{entries, parse_json};
use crate::{FileId, imports, paths};

/// What shows that a file is run by a service, beside its being imported.
pub struct Runs<'a> {
    /// Files that hold a handler, or that a service's code was seen to call.
    pub files: FxHashSet<FileId>,
    /// Files that start programs, and may name them.
    pub spawners: BTreeSet<FileId>,
    /// The command lines that start services.
    pub commands: Vec<&'a str>,
}

impl Project {
    /// By its path alone.
    pub fn looks_like_tooling(&self, file: FileId) -> bool {
        self.tooling_name(file).is_some()
    }

    /// The files that look like tooling, and that nothing shows a service to run.
    pub fn idle_tooling(&self, runs: &Runs) -> FxHashSet<FileId> {
        let sources = self.files_under(&self.location.scope).filter(|file| self.is_source(*file));
        let (tooling, others): (Vec<_>, Vec<_>) = sources.partition(|file| self.looks_like_tooling(*file));
        // A repository of scripts has nothing else to be.
        if others.is_empty() {
            return FxHashSet::default();
        }
        let mut idle = FxHashSet::from_iter(tooling.iter().copied());
        let mut starters = self.starting_commands(&runs.commands);
        starters.extend(runs.spawners.iter().filter(|it| !idle.contains(it)).filter_map(|it| self.read(*it)));
        let is_run = |file: &FileId| {
            runs.files.contains(file)
                || starters.iter().any(|it| names(it, self.path(*file)))
                || self.is_for_pages(*file)
        };
        let (mut pending, signs): (Vec<_>, _) =
            (tooling.iter().copied().filter(is_run).collect(), self.signs_of(&tooling));
        let could_lead_there = |module: &str| module.split(['/', '.', '\\']).any(|part| signs.contains(part));
        let imported = others.into_par_iter().flat_map_iter(|file| self.imported_by(file, &could_lead_there));
        pending.extend(imported.collect::<Vec<_>>());
        while let Some(file) = pending.pop() {
            if idle.remove(&file) {
                pending.extend(self.imported_by(file, &|_| true));
            }
        }
        idle
    }

    /// The part of its path that makes it look like tooling, without an extension.
    fn tooling_name(&self, file: FileId) -> Option<&str> {
        let (path, home, known) = (self.path(file), self.layout.home(file), &CONVENTIONS.tooling);
        let (unit, scope) = (&self.layout.units()[home], self.location.scope.as_str());
        // What is deployed, or was named to be analysed, is no tool wherever it lies.
        let is_deployed = |folder: &&str| {
            *folder == scope
                || *folder == unit.path && self.layout.is_run(home)
                || self.tree.has_any(folder, ["Dockerfile"])
        };
        let floor = paths::ancestors(path).find(is_deployed).unwrap_or_default();
        let mut tops = [unit.base.as_str(), &unit.path, floor].into_iter().filter(|top| paths::is_under(top, floor));
        tops.find_map(|top| {
            let below = paths::relative_to(path, top)?;
            let parts: Vec<_> = below.rsplit_once('.')?.0.split('/').collect();
            let (first, folders) = (parts[0], &parts[..parts.len() - 1]);
            let is_first = match folders {
                [] => known.files.contains(first) && !path.ends_with(".php"),
                _ => known.folders.contains(first) || first.starts_with('.'),
            };
            let is_seed = |at: &usize| {
                known.seeds.contains(&parts[*at].to_lowercase())
                    && at.checked_sub(1).is_none_or(|above| known.seed_homes.contains(&parts[above].to_lowercase()))
            };
            let nested = || folders.iter().copied().find(|it| known.nested_folders.contains(*it));
            is_first.then_some(first).or_else(|| (0..parts.len()).find(is_seed).map(|at| parts[at])).or_else(nested)
        })
    }

    fn is_for_pages(&self, file: FileId) -> bool {
        let (path, known) = (self.path(file), &CONVENTIONS.tooling);
        let Some(text) = (!path.ends_with(".py")).then(|| self.read(file)).flatten() else { return false };
        let has = |signs: &BTreeSet<String>| signs.iter().any(|it| text.contains(it));
        let base = &self.layout.units()[self.layout.home(file)].base;
        let is_at = |folder: &str, name: &str| paths::is_under(path, &paths::join(folder, name));
        let is_unusual = |name: &str| {
            let is_nested = !is_at(base, name) && !is_at(&self.location.scope, name);
            known.nested_folders.contains(name) && (is_nested || self.file(&paths::join(base, "index.html")).is_some())
        };
        !has(&known.command_line_signs)
            && (has(&known.page_signs) || !path.ends_with(".php") && self.tooling_name(file).is_some_and(is_unusual))
    }

    /// The given ones, and what a `package.json` runs for them.
    fn starting_commands(&self, given: &[&str]) -> Vec<String> {
        let mut commands = Vec::from_iter(given.iter().map(|it| (*it).to_owned()));
        let is_starting = |task: &str| {
            CONVENTIONS.tooling.starting_tasks.iter().any(|it| task.starts_with(it))
                || given.iter().any(|it| it.split_whitespace().any(|word| word == task))
        };
        for manifest in self.units.iter().filter_map(|unit| self.file(&paths::join(&unit.base, "package.json"))) {
            let json = parse_json(&self.read(manifest).unwrap_or_default());
            let tasks = entries(&json["scripts"]).filter(|(task, _)| is_starting(task));
            commands.extend(tasks.filter_map(|(_, command)| command.as_str()).map(str::to_owned));
        }
        commands
    }

    /// An import of one of these files has one of these as a part. Few have, and only those are resolved.
    fn signs_of(&self, files: &[FileId]) -> FxHashSet<&str> {
        let mut signs = FxHashSet::default();
        for file in files {
            let package = self.layout.units()[self.layout.home(*file)].package.as_deref();
            let below =
                self.tooling_name(*file).and_then(|name| Some(&self.path(*file)[self.path(*file).find(name)?..]));
            let is_in_tool = below.is_some_and(|it| {
                self.layout.units()[self.layout.home(*file)].path.len() > self.path(*file).len() - it.len()
            });
            signs.extend(below.into_iter().flat_map(|it| it.rsplit_once('.').map_or(it, |it| it.0).split(['/', '.'])));
            signs.extend(package.filter(|_| is_in_tool).and_then(|it| it.rsplit('/').next()));
        }
        signs.remove("");
        let aliases =
            self.scripts.aliases().filter(|(_, target)| target.split(['/', '.']).any(|it| signs.contains(it)));
        let aliases =
            Vec::from_iter(aliases.filter_map(|(alias, _)| alias.split(['/', '.']).rfind(|it| !it.is_empty())));
        signs.extend(aliases);
        signs
    }

    fn imported_by(&self, file: FileId, is_wanted: &dyn Fn(&str) -> bool) -> Vec<FileId> {
        let Some(summary) = self.summary(file) else { return Vec::new() };
        let modules = imports::all(summary).filter(|it| is_wanted(it));
        if summary.language == Language::Go {
            return modules.filter_map(|it| self.resolve_go(file, &it)).flatten().copied().collect();
        }
        modules.filter_map(|it| self.imported_file(file, summary.language, cr_syntax::intern(&it))).collect()
    }
}

/// Whether a command or a program has the file's stem and its folder's name, as a path, a module or a build of it would.
fn names(text: &str, path: &str) -> bool {
    let stem = paths::file_name(path).split('.').next().unwrap_or_default();
    let stem = Some(stem).filter(|it| !["index", "__main__"].contains(it));
    let has = |name: &str| text.split(|it: char| !it.is_alphanumeric() && !"_-".contains(it)).any(|it| it == name);
    stem.is_none_or(has) && has(paths::file_name(paths::parent(path)).trim_start_matches('.')) || text.contains(path)
}
