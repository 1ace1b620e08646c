use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use cr_config::Config;
use cr_syntax::{GlobalKind, Grammar, Language, Name, Summary};
use rayon::prelude::*;

use crate::exclusion::Conventions;
use crate::manifest::Manifests;
use crate::modules::{PhpModules, PythonModules, ScriptModules};
use crate::source::{self, Parsed};
use crate::tree::Tree;
use crate::units::Layout;
use crate::{Error, Excluded, Exclusion, FileId, Location, PythonModule, Skipped, Unit, paths, walk};

/// Front ends recurse as deeply as the code nests.
const PARSER_STACK_BYTES: usize = 64 << 20;

/// One repository: its files, what they say, and how they refer to each other.
pub struct Project {
    location: Location,
    config: Config,
    tree: Tree,
    parsed: Vec<OnceLock<Parsed>>,
    layout: Layout,
    scripts: ScriptModules,
    python: PythonModules,
    php: PhpModules,
    units: Vec<Unit>,
    unit_of: Vec<Option<usize>>,
    warnings: Vec<String>,
    skipped: Vec<Skipped>,
    excluded: BTreeMap<Exclusion, Excluded>,
}

impl Project {
    /// Lists and parses a repository. `progress` is told how many source files are done, and of how many.
    pub fn load(location: &Location, progress: &(dyn Fn(usize, usize) + Sync)) -> Result<Project, Error> {
        let config = crate::config::load(location)?;
        let walk::Listing { mut files, skipped, mut excluded } = walk::list(location)?;
        files.extend(crate::config::path(location).filter(|path| !files.contains(path)));
        let tree = without_excluded(location, files, &mut excluded);
        let manifests = Manifests::read(&tree);
        let layout = Layout::discover(&tree, &manifests, &location.name, &config);
        let mut project = Project {
            location: location.clone(),
            warnings: [config.warnings.clone(), manifests.warnings(&tree, &location.scope)].concat(),
            parsed: tree.all().map(|_| OnceLock::new()).collect(),
            scripts: ScriptModules::new(&tree, &manifests),
            python: PythonModules::new(&tree, &manifests, &layout),
            php: PhpModules::new(&manifests),
            units: Vec::new(),
            unit_of: vec![None; tree.len()],
            tree,
            layout,
            config,
            skipped,
            excluded,
        };
        project.parse_scope(progress)?;
        project.record_outcomes();
        project.mark_imported_units();
        project.fill_units();
        Ok(project)
    }

    pub fn name(&self) -> &str {
        &self.location.name
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The names of the repository's git tags.
    pub fn tags(&self) -> Vec<String> {
        crate::git::GitDir::of(&self.location().root).map(|git| git.tags()).unwrap_or_default()
    }

    /// One more than the largest [`FileId::index`].
    pub fn file_count(&self) -> usize {
        self.tree.len()
    }

    pub fn path(&self, file: FileId) -> &str {
        self.tree.path(file)
    }

    /// A file that is excluded by its path has no id.
    pub fn file(&self, path: &str) -> Option<FileId> {
        self.tree.file(path)
    }

    /// Every file below a folder, at any depth and of any kind, except the excluded ones.
    pub fn files_under(&self, dir: &str) -> impl Iterator<Item = FileId> + use<'_> {
        self.tree.under(dir).filter(|file| !self.is_generated(*file))
    }

    pub fn is_dir(&self, path: &str) -> bool {
        self.tree.is_dir(path)
    }

    /// `None` for a file that is not source, is generated or is skipped. Outside the scope, the first call parses.
    pub fn summary(&self, file: FileId) -> Option<&Summary> {
        let parsed = match self.parsed[file.index()].get() {
            Some(parsed) => parsed,
            None => {
                let grammar = Grammar::of_path(self.path(file))?;
                std::thread::scope(|scope| {
                    let thread = std::thread::Builder::new().stack_size(PARSER_STACK_BYTES);
                    thread.spawn_scoped(scope, || self.parse(file, grammar)).ok()?.join().ok()
                })?
            }
        };
        if let Parsed::Source(summary) = parsed { Some(summary) } else { None }
    }

    /// The decoded text of a file, from the disk. `None` if it is unreadable, binary or huge.
    pub fn read(&self, file: FileId) -> Option<String> {
        self.tree.read(file)
    }

    /// About `coderadius.yaml` and the package manifests.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// What could not be read or parsed inside the scope, by path.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// What is left out on purpose inside the scope.
    pub fn excluded(&self) -> &BTreeMap<Exclusion, Excluded> {
        &self.excluded
    }

    /// How many source files inside the scope are in each language that has no front end.
    pub fn unsupported_languages(&self) -> BTreeMap<&'static str, usize> {
        let mut counts = BTreeMap::new();
        for language in self.tree.paths_under(&self.location.scope).filter_map(source::unsupported_language) {
            *counts.entry(language).or_default() += 1;
        }
        counts
    }

    /// The language that most of a unit is written in, if that one has no front end.
    pub fn unread_language(&self, unit: &Unit) -> Option<&'static str> {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for language in unit.files.iter().filter_map(|file| source::unsupported_language(self.path(*file))) {
            *counts.entry(language).or_default() += 1;
        }
        let read = unit.files.iter().filter(|file| self.summary(**file).is_some()).count();
        counts.into_iter().filter(|(_, count)| *count > read).max_by_key(|(_, count)| *count).map(|(name, _)| name)
    }

    /// The root, and every unit that has a file inside the scope, by path.
    pub fn units(&self) -> &[Unit] {
        &self.units
    }

    /// An index into [`Self::units`]. `None` outside the scope, and for generated files.
    pub fn unit_of(&self, file: FileId) -> Option<usize> {
        self.unit_of[file.index()]
    }

    /// The file that a JavaScript or TypeScript import names. `None` for a third party's module or excluded code.
    pub fn resolve_script(&self, from: FileId, specifier: &str) -> Option<FileId> {
        self.scripts.resolve(&self.tree, self.path(from), specifier)
    }

    /// `module` is dotted, with leading dots if it is relative. `None` for a third party's module.
    pub fn resolve_python(&self, from: FileId, module: &str) -> Option<PythonModule> {
        self.python.resolve(&self.tree, from, self.layout.home(from), module)
    }

    pub fn python_submodule(&self, folder: &str, name: &str) -> Option<PythonModule> {
        self.python.find(&self.tree, folder, name)
    }

    /// The dotted name under which a Python file is imported.
    pub fn python_name(&self, file: FileId) -> String {
        self.python.name(self.path(file), self.layout.home(file))
    }

    /// The file that declares a fully qualified PHP name, among those that `from` can load.
    pub fn resolve_php(&self, from: FileId, kind: GlobalKind, name: Name) -> Option<FileId> {
        self.php.resolve(self, &self.layout, from, kind, name)
    }

    fn parse(&self, file: FileId, grammar: Grammar) -> &Parsed {
        self.parsed[file.index()].get_or_init(|| source::parse(&self.tree.on_disk(file), self.path(file), grammar))
    }

    fn is_generated(&self, file: FileId) -> bool {
        // Outside the scope the answer would depend on what has been imported so far.
        matches!(self.parsed[file.index()].get(), Some(Parsed::Generated))
            && paths::is_under(self.path(file), &self.location.scope)
    }

    fn parse_scope(&self, progress: &(dyn Fn(usize, usize) + Sync)) -> Result<(), Error> {
        let in_scope = self.tree.under(&self.location.scope);
        let mut sources: Vec<_> =
            in_scope.filter_map(|file| Some((file, Grammar::of_path(self.path(file))?))).collect();
        // Largest first, so that no thread is left alone with a long file at the end.
        sources.sort_by_cached_key(|(file, _)| Reverse(self.tree.on_disk(*file).metadata().map_or(0, |it| it.len())));
        let pool = rayon::ThreadPoolBuilder::new().stack_size(PARSER_STACK_BYTES).build();
        let done = AtomicUsize::new(0);
        progress(0, sources.len());
        pool.map_err(|error| Error::Threads(error.to_string()))?.install(|| {
            sources.iter().par_bridge().for_each(|(file, grammar)| {
                self.parse(*file, *grammar);
                progress(done.fetch_add(1, Ordering::Relaxed) + 1, sources.len());
            });
        });
        Ok(())
    }

    fn record_outcomes(&mut self) {
        for (file, path) in self.tree.all() {
            match self.parsed[file.index()].get() {
                Some(Parsed::Source(summary)) if summary.language == Language::Php => self.php.index(file, summary),
                Some(Parsed::Generated) => self.excluded.entry(Exclusion::Generated).or_default().files += 1,
                Some(Parsed::Skipped(reason)) => {
                    self.skipped.push(Skipped { path: path.into(), reason: reason.clone() })
                }
                _ => {}
            }
        }
        self.skipped.sort_by(|a, b| a.path.cmp(&b.path));
    }

    fn mark_imported_units(&mut self) {
        if !self.layout.has_undecided() {
            return;
        }
        let mut imported = std::collections::BTreeSet::new();
        for from in self.tree.under(&self.location.scope) {
            let Some(summary) = self.summary(from) else { continue };
            let targets = summary.dependencies.iter().filter_map(|module| match summary.language {
                Language::TypeScript => self.resolve_script(from, module),
                Language::Python => self.resolve_python(from, module)?.file,
                Language::Php => self.resolve_php(from, GlobalKind::Class, *module),
            });
            let code = targets.filter(|target| paths::extension(self.path(*target)) != "json");
            imported.extend(code.map(|target| self.layout.home(target)).filter(|home| *home != self.layout.home(from)));
        }
        for home in imported {
            self.layout.mark_imported(home);
        }
    }

    fn fill_units(&mut self) {
        let mut units = self.layout.units().to_vec();
        for file in self.files_under(&self.location.scope) {
            units[self.layout.home(file)].files.push(file);
        }
        units.retain(|unit| unit.path.is_empty() || !unit.files.is_empty());
        for (index, unit) in units.iter().enumerate() {
            for file in &unit.files {
                self.unit_of[file.index()] = Some(index);
            }
        }
        self.units = units;
    }
}

fn without_excluded(location: &Location, files: Vec<String>, counts: &mut BTreeMap<Exclusion, Excluded>) -> Tree {
    let everything = Tree::new(&location.root, files);
    let mut conventions = Conventions::new(&everything, &location.scope);
    let mut kept = Vec::new();
    for (_, path) in everything.all() {
        match conventions.of_file(path) {
            None => kept.push(path.to_owned()),
            Some(kind) if Grammar::of_path(path).is_some() && paths::is_under(path, &location.scope) => {
                counts.entry(kind).or_default().files += 1;
            }
            Some(_) => {}
        }
    }
    Tree::new(&location.root, kept)
}
