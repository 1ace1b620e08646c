//! Which units import which.

use cr_syntax::{GlobalKind, Language, Name, Summary};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Project;
use crate::imports::{self, Reach};
use crate::{FileId, paths};

impl Project {
    /// Those of `others` that the unit imports, but only for their types, so that it never runs their code.
    pub fn imported_only_for_types(&self, unit: usize, others: &[usize]) -> Vec<usize> {
        // Go and Java use the files of their own package without an import, and load whatever they name.
        let has_packages = |file: &FileId| matches!(self.language_of(*file), Some(Language::Go | Language::Java));
        if self.units[unit].files.iter().any(has_packages) {
            return Vec::new();
        }
        let unloaded = self.not_reached(unit, others, &|file, summary| self.loaded_by(file, summary));
        let unnamed = self.not_reached(unit, &unloaded, &|_, summary| summary.dependencies.clone());
        unloaded.into_iter().filter(|it| !unnamed.contains(it)).collect()
    }

    fn not_reached(&self, unit: usize, others: &[usize], follow: &dyn Fn(FileId, &Summary) -> Vec<Name>) -> Vec<usize> {
        let (mut left, mut pending) = (others.to_vec(), self.units[unit].files.clone());
        let mut seen = FxHashSet::from_iter(pending.iter().copied());
        while let Some(file) = pending.pop().filter(|_| !left.is_empty()) {
            let Some(summary) = self.summary(file) else { continue };
            let target = |module: &Name| self.imported_file(file, summary.language, *module);
            if summary.dependencies.iter().filter_map(target).all(|it| seen.contains(&it)) {
                continue;
            }
            for target in follow(file, summary).iter().filter_map(target).filter(|it| seen.insert(*it)) {
                left.retain(|it| Some(*it) != self.unit_of(target));
                pending.push(target);
            }
        }
        left
    }

    fn loaded_by(&self, file: FileId, summary: &Summary) -> Vec<Name> {
        if !matches!(summary.language, Language::TypeScript | Language::Python) {
            return summary.dependencies.clone();
        }
        let loaded = imports::loaded(summary, Reach::Everything);
        let text = (!loaded.passed_on.is_empty()).then(|| self.read(file)).flatten().unwrap_or_default();
        let passed_on =
            loaded.passed_on.into_iter().filter(|it| text.is_empty() || !imports::is_only_for_types(&text, it));
        loaded.certainly.into_iter().chain(passed_on).collect()
    }

    /// A unit that another imports, and that nothing runs, is a library.
    pub(super) fn mark_imported_units(&mut self) {
        if !self.layout.has_undecided() {
            return;
        }
        let files: Vec<_> = self.files_under(&self.location.scope).collect();
        let this = &*self;
        let sources = files.into_par_iter().filter_map(|from| Some((from, this.summary(from)?)));
        let imported = sources.flat_map_iter(|(from, summary)| {
            let targets =
                summary.dependencies.iter().filter_map(move |it| this.imported_file(from, summary.language, *it));
            let code = targets.filter(|target| paths::extension(this.path(*target)) != "json");
            code.map(|target| this.layout.home(target)).filter(move |home| *home != this.layout.home(from))
        });
        let imported: Vec<usize> = imported.collect();
        for home in imported {
            self.layout.mark_imported(home);
        }
    }

    pub(super) fn imported_file(&self, from: FileId, language: Language, module: Name) -> Option<FileId> {
        match language {
            Language::TypeScript => self.resolve_script(from, &module),
            Language::Python => self.resolve_python(from, &module)?.file,
            Language::Php => self.resolve_php(from, GlobalKind::Class, module),
            Language::Go => self.resolve_go(from, &module)?.first().copied(),
            Language::Java => self.resolve_java(from, &module).map(|(file, _)| file),
        }
    }
}
