//! Which of the listed files a project is made of.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use cr_checkout::conventions;
use cr_syntax::{Grammar, Language, Summary};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Project;
use crate::exclusion::{self, Exclusions, Reason};
use crate::imports::{self, Reach};
use crate::modules::{PythonModules, ScriptModules};
use crate::source::{self, Parsed};
use crate::tree::Tree;
use crate::{Excluded, Exclusion, FileId, Listing, Location, Skipped, paths};

pub(super) struct Selection<'a> {
    pub listing: &'a Listing,
    scope: &'a str,
    /// Every listed file. The ids here are its own, not the project's.
    everything: &'a Arc<Tree>,
    /// For each file that is left out: why, and whether an import can bring it back.
    left_out: FxHashMap<FileId, (Reason<'a>, bool)>,
    /// They are in the project, for imports to find.
    generated: Vec<FileId>,
    skipped: Vec<Skipped>,
}

impl<'a> Selection<'a> {
    pub fn new(everything: &'a Arc<Tree>, location: &'a Location, listing: &'a Listing) -> Self {
        let mut exclusions = Exclusions::new(everything, &location.scope, &listing.wanted);
        let (mut left_out, mut generated) = (FxHashMap::default(), Vec::new());
        for (file, path) in everything.all() {
            let Some(reason) = exclusions.of_file(path) else { continue };
            let is_importable = || {
                let name = paths::file_name(path);
                let is_code = Grammar::of_path(path).is_some() && !exclusion::is_never_read(path);
                is_code || ["package.json", "composer.json", "pyproject.toml"].contains(&name) || is_sign(name)
            };
            if reason.kind == Exclusion::Generated && is_importable() {
                generated.push(file);
            } else {
                left_out.insert(file, (reason, exclusions.yields_to_import(reason)));
            }
        }
        // What would have been left out anyway, as a file or as a folder, is not missed.
        let insides: Vec<_> = listing.skipped.iter().map(|it| paths::join(&it.path, "index")).collect();
        // Moved, it can also be asked about these shorter-lived paths.
        let mut exclusions: Exclusions = exclusions;
        let missed = listing.skipped.iter().zip(&insides);
        let missed =
            missed.filter(|(it, inside)| exclusions.of_file(&it.path).or(exclusions.of_file(inside)).is_none());
        let skipped = missed.map(|(it, _)| it.clone()).collect();
        Self { listing, scope: &location.scope, everything, left_out, generated, skipped }
    }

    pub fn tree(&self) -> Tree {
        let kept = self.everything.all().filter(|(file, _)| !self.left_out.contains_key(file));
        Tree::new(self.everything.inputs.clone(), kept.map(|(_, path)| path.to_owned()).collect())
    }

    pub fn generated(&self) -> impl Iterator<Item = &str> {
        self.generated.iter().map(|file| self.everything.path(*file))
    }

    /// What could not be listed, and how much is left out on purpose.
    pub fn left_out(&self) -> (Vec<Skipped>, BTreeMap<Exclusion, Excluded>) {
        let mut counts = self.listing.excluded.clone();
        for (file, (reason, _)) in &self.left_out {
            let path = self.everything.path(*file);
            if Grammar::of_path(path).is_some() && paths::is_under(path, self.scope) {
                counts.entry(reason.kind).or_default().files += 1;
            }
        }
        (self.skipped.clone(), counts)
    }

    /// Brings back what the project's served code imports, and what that imports in turn. Says whether there was any.
    pub fn add_imported(&mut self, project: &Project) -> bool {
        let search = Search::new(self, project);
        if search.names.is_empty() {
            return false;
        }
        let served = Vec::from_iter(project.files_under(self.scope));
        let of_served = served.into_par_iter().flat_map_iter(|file| {
            let imported =
                project.summary(file).map(|summary| search.imported_by(project.path(file), Some(file), summary));
            imported.filter(|it| !it.is_empty() && !exclusion::is_tooling(project.path(file))).unwrap_or_default()
        });
        let (mut pending, mut found): (Vec<FileId>, _) = (of_served.collect(), BTreeSet::new());
        let mut folders = FxHashSet::default();
        while let Some(file) = pending.pop() {
            if !self.left_out.contains_key(&file) || !found.insert(file) {
                continue;
            }
            let path = self.everything.path(file);
            let packages = paths::ancestors(path).filter(|_| path.ends_with(".py"));
            pending.extend(packages.filter_map(|folder| self.everything.file_in(folder, "__init__.py")));
            if path.ends_with(".go") {
                let package = self.everything.under(paths::parent(path)).map(|it| (it, self.everything.path(it)));
                let is_beside = |other: &str| paths::parent(other) == paths::parent(path) && other.ends_with(".go");
                pending.extend(
                    package.filter(|(_, it)| is_beside(it) && exclusion::of_file_name(it).is_none()).map(|it| it.0),
                );
            }
            if let (Reason { kind, folder: Some(folder) }, _) = self.left_out[&file]
                && folders.insert(folder)
                && self.is_source_throughout(kind, folder)
            {
                let is_plain = |file: &FileId| exclusion::of_file_name(self.everything.path(*file)).is_none();
                pending.extend(self.everything.under(folder).filter(is_plain));
            }
            if let Some(Parsed::Source(summary)) =
                Grammar::of_path(path).map(|it| source::parse(self.everything, None, file, it, false))
            {
                pending.extend(search.imported_by(path, None, &summary));
            }
        }
        self.left_out.retain(|file, _| !found.contains(file));
        !found.is_empty()
    }

    /// Among tests, mocks and other people's packages, one import says nothing of the other files.
    fn is_source_throughout(&self, kind: Exclusion, folder: &str) -> bool {
        let is_package_or_test = |path: &str| {
            exclusion::of_file_name(path) == Some(Exclusion::Test) || conventions::is_manifest(paths::file_name(path))
        };
        matches!(kind, Exclusion::Fixture | Exclusion::Built)
            && !self.everything.paths_under(folder).any(is_package_or_test)
    }
}

fn is_sign(name: &str) -> bool {
    conventions::CONVENTIONS.generated.known_by_neighbour.contains(name)
}

/// Resolves imports among all the listed files.
struct Search<'a> {
    selection: &'a Selection<'a>,
    project: &'a Project,
    /// An import of something that is left out has one of these as a part. Few have, and only those are resolved.
    names: FxHashSet<&'a str>,
    scripts: OnceLock<ScriptModules>,
    python: OnceLock<PythonModules>,
}

impl<'a> Search<'a> {
    fn new(selection: &'a Selection<'a>, project: &'a Project) -> Self {
        let mut names = FxHashSet::default();
        for (file, (reason, _)) in selection.left_out.iter().filter(|(_, (_, yields))| *yields) {
            let name = paths::file_name(reason.folder.unwrap_or(selection.everything.path(*file)));
            names.insert(if reason.folder.is_some() { name } else { name.rsplit('.').nth(1).unwrap_or(name) });
        }
        let is_named = |target: &str| target.split(['/', '.']).any(|part| names.contains(part));
        let aliases = project.scripts.aliases().filter(|(_, target)| is_named(target));
        let aliases =
            Vec::from_iter(aliases.filter_map(|(alias, _)| alias.split(['/', '.']).rfind(|it| !it.is_empty())));
        names.extend(aliases);
        Self { selection, project, names, scripts: OnceLock::new(), python: OnceLock::new() }
    }

    /// `in_project` is the file's id there, if it has one.
    fn imported_by(&self, path: &str, in_project: Option<FileId>, summary: &Summary) -> Vec<FileId> {
        let is_suspect = |module: &String| {
            in_project.is_none() || module.split(['/', '.', '\\']).any(|part| self.names.contains(part))
        };
        let mut found = Vec::new();
        for module in imports::all(summary).filter(is_suspect) {
            let target = self.resolve(path, in_project, summary.language, &module);
            let Some((file, (reason, true))) = target.and_then(|it| Some((it, self.selection.left_out.get(&it)?)))
            else {
                continue;
            };
            // An application may load its mocks in development only.
            let is_always_loaded = || {
                let always = imports::loaded(summary, Reach::Unconditional);
                let is_imported =
                    |it: &cr_syntax::Stmt| matches!(it, cr_syntax::Stmt::Import(it) if it.module == *module.as_str());
                summary.language == Language::Php
                    || summary.body.iter().any(is_imported)
                    || always.certainly.iter().chain(&always.passed_on).any(|it| module.starts_with(it.as_str()))
            };
            if !matches!(reason.kind, Exclusion::Test | Exclusion::Mock | Exclusion::Story) || is_always_loaded() {
                found.push(file);
            }
        }
        found
    }

    fn resolve(&self, path: &str, in_project: Option<FileId>, language: Language, module: &str) -> Option<FileId> {
        let (project, tree) = (self.project, self.selection.everything);
        let from = tree.file(path)?;
        match language {
            // An import of a build leads to its source, if that is there.
            Language::TypeScript if in_project.is_some_and(|it| project.resolve_script(it, module).is_some()) => None,
            Language::TypeScript => {
                self.scripts.get_or_init(|| ScriptModules::new(tree, &project.manifests)).resolve(tree, from, module)
            }
            Language::Python => {
                let python = self.python.get_or_init(|| PythonModules::new(tree, &project.manifests, &project.layout));
                python.resolve(tree, from, project.layout.home_of_folder(paths::parent(path)), module)?.file
            }
            Language::Php => project.php.autoloaded(tree, path, module),
            Language::Go => {
                let folder = project.go.folder(path, module)?;
                tree.under(&folder).find(|it| {
                    paths::parent(tree.path(*it)) == folder
                        && exclusion::of_file_name(tree.path(*it)).is_none()
                        && tree.path(*it).ends_with(".go")
                })
            }
            Language::Java => None,
        }
    }
}
