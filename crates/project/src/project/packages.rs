//! The packages of Go and Java, whose files share their names.

use std::collections::BTreeMap;

use cr_syntax::{Name, Stmt};
use rustc_hash::FxHashSet;

use super::Project;
use crate::manifest::Format;
use crate::tree::MOUNT;
use crate::{FileId, UnitKind, paths};

impl Project {
    /// What its package clause says.
    pub fn package_of(&self, file: FileId) -> Option<Name> {
        self.summary(file)?.body.first().and_then(|it| if let Stmt::Package(name) = it { Some(*name) } else { None })
    }

    /// The files of the package that a Go file imports. Nothing for a third party's, and none for one that a build writes.
    pub fn resolve_go(&self, from: FileId, import: &str) -> Option<&[FileId]> {
        let folder =
            self.go.folder(self.path(from), import).filter(|it| self.may_use(from, &paths::join(it, "go.mod")))?;
        Some(self.go.files(&folder))
    }

    /// The Go files of a folder, the generated ones too.
    pub fn go_package(&self, folder: &str) -> &[FileId] {
        self.go.files(folder)
    }

    /// The file of the outermost class in a qualified Java name, and the name from that class on.
    pub fn resolve_java<'n>(&self, from: FileId, qualified: &'n str) -> Option<(FileId, &'n str)> {
        let starts = [0].into_iter().chain(qualified.match_indices('.').map(|(at, _)| at + 1));
        starts.into_iter().find_map(|at| {
            let (package, rest) = (&qualified[..at.saturating_sub(1)], &qualified[at..]);
            Some((self.java_class(from, package, rest.split('.').next()?, true)?, rest))
        })
    }

    /// Modules that know nothing of each other may have one package, so only an import by name may lead outside the class path.
    pub fn java_class(&self, from: FileId, package: &str, class: &str, is_imported: bool) -> Option<FileId> {
        let class_path = self.java.class_path(self.layout.home(from));
        let folder = package.replace('.', "/");
        // Most are ruled out by their folders, and so need not be read.
        let is_likely = |file: FileId| {
            let own = paths::parent(self.path(file));
            own.replace('.', "/").ends_with(&folder)
                || self.java.named(class).len() == 1
                || own == paths::parent(self.path(from))
        };
        let is_in_package = |file: &FileId| is_likely(*file) && self.package_of(*file).unwrap_or_default() == *package;
        let candidates = Vec::from_iter(self.java.named(class).iter().copied().filter(is_in_package));
        let is_stored = |file: FileId| paths::is_under(self.path(file), MOUNT);
        let position = |file: FileId| match is_stored(file) {
            true => self.may_use(from, self.path(file)).then_some(class_path.len()),
            false => class_path.iter().position(|it| *it == self.layout.home(file)),
        };
        let nearest = candidates.iter().filter_map(|it| Some((position(*it)?, *it))).min().map(|(_, file)| file);
        nearest.or(candidates.first().copied().filter(|it| is_imported && candidates.len() == 1 && !is_stored(*it)))
    }

    /// The files of the modules that a Java unit depends on.
    pub fn java_dependencies(&self, unit: usize) -> Vec<FileId> {
        let Some(file) = self.units[unit].files.first() else { return Vec::new() };
        let others = self.java.class_path(self.layout.home(*file)).get(1..).unwrap_or_default();
        let files = others.iter().flat_map(|it| {
            self.tree.under(&self.layout.units()[*it].path).filter(|file| self.layout.home(*file) == *it)
        });
        files.filter(|it| self.path(*it).ends_with(".java")).collect()
    }

    /// A package that one program of a Go module imports, and no other, is a part of that program. So are the files below
    /// it that are no code.
    pub(super) fn adopt_go_packages(&mut self) {
        if self.go.is_empty() {
            return;
        }
        let mut importers: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (index, unit) in self.layout.units().iter().enumerate().filter(|(at, _)| self.layout.is_run(*at)) {
            let own = self.tree.under(&unit.path).filter(|it| self.layout.home(*it) == index);
            let is_main = |file: &FileId| {
                self.path(*file).ends_with(".go") && self.package_of(*file).is_some_and(|it| it == "main")
            };
            for folder in self.go_folders_reached(own.filter(is_main).collect()) {
                importers.entry(folder.to_owned()).or_default().push(index);
            }
        }
        let mut adopted = Vec::new();
        for (folder, importers) in &importers {
            let ([program], Some(first)) = (&importers[..], self.go.files(folder).first()) else { continue };
            let (module, path) = (self.layout.home(*first), &self.layout.units()[*program].path);
            let library = &self.layout.units()[module];
            // A package may lie in the folder of a front end whose files it embeds.
            let manifests = self.manifests.at(&library.base);
            if !manifests.is_empty() && manifests.iter().all(|it| it.format == Format::Npm) {
                adopted.extend(self.go.files(folder).iter().map(|file| (*file, *program)));
                continue;
            }
            let is_for_programs = library.kind == UnitKind::Library || self.layout.is_run(module);
            if module == *program
                || !is_for_programs
                || !paths::is_under(path, &library.path)
                || *folder == library.path
                || paths::is_under(folder, MOUNT)
            {
                continue;
            }
            let is_its = |file: &FileId| {
                paths::ancestors(self.path(*file)).find(|it| !self.go.files(it).is_empty()) == Some(folder)
            };
            let files = self.tree.under(folder).filter(|it| self.layout.home(*it) == module).filter(is_its);
            adopted.extend(files.map(|file| (file, *program)));
        }
        adopted.into_iter().for_each(|(file, program)| self.layout.adopt(file, program));
    }

    fn go_folders_reached(&self, mut pending: Vec<FileId>) -> FxHashSet<&str> {
        let mut folders = FxHashSet::default();
        while let Some(file) = pending.pop() {
            for import in self.summary(file).iter().flat_map(|it| &it.dependencies) {
                let package = self.resolve_go(file, import).unwrap_or_default();
                if package.first().is_some_and(|it| folders.insert(paths::parent(self.path(*it)))) {
                    pending.extend(package);
                }
            }
        }
        folders
    }
}
