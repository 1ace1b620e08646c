mod hashes;
mod imported;
mod packages;
mod selection;
mod stored;
mod tooling;
mod watch;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use cr_checkout::conventions::CONVENTIONS;
use cr_checkout::{Digest, Inputs};
use cr_config::Config;
use cr_syntax::{GlobalKind, Grammar, Language, Name, Summary};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::selection::Selection;
pub use self::tooling::Runs;
use crate::cache::Reading;
use crate::libraries::{self, Content, Fits};
use crate::manifest::Manifests;
use crate::modules::{GoModules, JavaClasses, PhpModules, PythonModules, ScriptModules, Sources};
use crate::source::{self, Parsed};
use crate::tree::Tree;
use crate::units::Layout;
use crate::{
    Ecosystem, Error, Excluded, Exclusion, FileId, Listing, Location, PackedLibrary, PythonModule, SkipReason, Skipped,
    SummaryCache, Unit, UsedVersion, paths,
};

/// Front ends recurse as deeply as the code nests.
pub const PARSER_STACK_BYTES: usize = 64 << 20;

/// One repository: its files, what they say, and how they refer to each other.
pub struct Project {
    location: Location,
    config: Config,
    tree: Arc<Tree>,
    listed: blake3::Hash,
    /// Of the manifests and other settings that the layout was made from.
    settings_hash: blake3::Hash,
    layout_hash: OnceLock<blake3::Hash>,
    manifests: Manifests,
    fits: Fits,
    cache: Option<SummaryCache>,
    parsed: Vec<OnceLock<Parsed>>,
    layout: Layout,
    scripts: ScriptModules,
    python: PythonModules,
    php: PhpModules,
    go: GoModules,
    java: JavaClasses,
    units: Vec<Unit>,
    unit_of: Vec<Option<usize>>,
    unit_at: FxHashMap<String, usize>,
    /// The real file behind each symbolic link.
    linked: FxHashMap<FileId, FileId>,
    /// What `.crignore` asks for.
    wanted: FxHashSet<FileId>,
    generated_by_path: FxHashSet<FileId>,
    warnings: Vec<String>,
    skipped: Vec<Skipped>,
    excluded: BTreeMap<Exclusion, Excluded>,
}

/// What a project is given beside its own files.
pub struct Supplies<'a> {
    pub cache: Option<SummaryCache>,
    /// Is told the packages that the repository requires and does not hold, and answers with those that it has.
    pub libraries: &'a mut (dyn FnMut(&[String]) -> Vec<PackedLibrary> + 'a),
    /// Is told how many source files are done, and of how many.
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
}

impl Project {
    /// Lists and parses a repository that stands alone.
    pub fn load(location: &Location, progress: &(dyn Fn(usize, usize) + Sync)) -> Result<Project, Error> {
        Self::open(location, Listing::of(location)?, Supplies { cache: None, libraries: &mut |_| Vec::new(), progress })
    }

    pub fn open(location: &Location, listing: Listing, supplies: Supplies) -> Result<Project, Error> {
        let (inputs, listed) = (Arc::new(Inputs::new(&location.root)), listing.hash(location));
        // It is read here first, so that an edit made meanwhile shows as a change next time.
        location.config_file().inspect(|path| drop(inputs.read(path, cr_checkout::MAX_DATA_BYTES)));
        let config = crate::config::load(location)?;
        let everything = Arc::new(Tree::new(inputs, listing.files.clone()));
        let mut selection = Selection::new(&everything, location, &listing);

        let tree = selection.tree();
        crate::with_pool(PARSER_STACK_BYTES, |pool| {
            let manifests = pool.install(|| Manifests::read(&tree));
            let libraries = (supplies.libraries)(&manifests.required_from_outside());
            let Supplies { cache, progress, .. } = supplies;
            let plan = |selection: &Selection, tree, manifests, config, cache| {
                Self::lay_out(location, config, listed, selection, (tree, manifests), &libraries, cache)
            };
            pool.install(|| {
                let mut project = plan(&selection, tree, manifests, config, cache);
                project.parse_scope(progress);
                if selection.add_imported(&project) {
                    let tree = selection.tree();
                    let manifests = Manifests::read(&tree);
                    let mut wider =
                        plan(&selection, tree, manifests, std::mem::take(&mut project.config), project.cache.take());
                    wider.take_parsed(project);
                    wider.parse_scope(&|_, _| {});
                    project = wider;
                }
                project.record_outcomes();
                project.adopt_go_packages();
                project.mark_imported_units();
                project.fill_units();
                project
            })
        })
    }

    /// With nothing parsed yet.
    fn lay_out(
        location: &Location,
        config: Config,
        listed: blake3::Hash,
        selection: &Selection,
        (mut tree, mut manifests): (Tree, Manifests),
        libraries: &[PackedLibrary],
        cache: Option<SummaryCache>,
    ) -> Self {
        let mut warnings = [config.warnings.clone(), manifests.warnings(&tree, &location.scope)].concat();
        let mounted = mount(&mut tree, libraries, &mut warnings);
        if !mounted.is_empty() {
            manifests = Manifests::read(&tree);
        }
        let (layout, tree) = (Layout::discover(&tree, &manifests, &location.name, &config), Arc::new(tree));
        let (skipped, excluded) = selection.left_out();
        let links = selection.listing.linked.iter();
        let mut project = Project {
            location: location.clone(),
            parsed: tree.all().map(|_| OnceLock::new()).collect(),
            scripts: ScriptModules::new(&tree, &manifests),
            python: PythonModules::new(&tree, &manifests, &layout),
            php: PhpModules::new(&tree, &manifests, &layout),
            go: GoModules::new(&tree, &manifests),
            java: JavaClasses::new(&tree, &manifests, &layout),
            units: Vec::new(),
            unit_of: vec![None; tree.len()],
            unit_at: FxHashMap::default(),
            fits: Fits::new(&tree, &manifests, libraries),
            linked: links.filter_map(|(link, real)| Some((tree.file(link)?, tree.file(real)?))).collect(),
            wanted: selection.listing.wanted.iter().filter_map(|path| tree.file(path)).collect(),
            generated_by_path: selection.generated().filter_map(|path| tree.file(path)).collect(),
            settings_hash: tree.inputs.settings_hash(),
            layout_hash: OnceLock::new(),
            cache,
            listed,
            manifests,
            warnings,
            tree,
            layout,
            config,
            skipped,
            excluded,
        };
        for (file, summary) in mounted {
            project.parsed[file.index()] = Parsed::Source(summary).into();
        }
        for file in &project.generated_by_path {
            project.parsed[file.index()] = Parsed::Generated(OnceLock::new()).into();
        }
        project
    }

    fn take_parsed(&mut self, earlier: Project) {
        for ((there, path), parsed) in earlier.tree.all().zip(earlier.parsed) {
            if let Some(file) = self.tree.file(path).filter(|file| self.parsed[file.index()].get().is_none()) {
                self.parsed[file.index()] = parsed;
                self.tree.take_hash(file, &earlier.tree, there);
            }
        }
    }

    /// The files that have been read so far, and a hash of everything that the analysis has seen.
    pub fn digest(&self) -> Digest {
        self.tree.inputs.digest(&self.listed)
    }

    /// Writes what the cache should now hold; nothing if it does. The thread needs a stack of [`PARSER_STACK_BYTES`].
    pub fn renewed_cache(&self) -> Option<impl FnOnce(&mut dyn Write) -> io::Result<()>> {
        let summary_of = |path: &str, reading| match self.parsed[self.file(path)?.index()].get()? {
            Parsed::Source(summary) => Some(summary),
            Parsed::Generated(summary) if reading == Reading::Generated => summary.get()?.as_ref(),
            _ => None,
        };
        self.cache.as_ref()?.renewed(summary_of)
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

    /// A path that `coderadius.yaml` gives, relative to the repository.
    pub fn declared_path(&self, given: &str) -> String {
        paths::join(paths::parent(self.config.path()), given.replace('\\', "/").trim_start_matches('/'))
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

    /// Those of `files_under("")` with this extension, which has no dot.
    pub fn files_with_extension(&self, extension: &str) -> impl Iterator<Item = FileId> + use<'_> {
        self.tree.with_extension(extension).iter().copied().filter(|file| !self.is_generated(*file))
    }

    pub fn is_dir(&self, path: &str) -> bool {
        self.tree.is_dir(path)
    }

    /// `None` for a file that is not source or is skipped. Outside the scope, the first call parses.
    pub fn summary(&self, file: FileId) -> Option<&Summary> {
        let summary = self.unwatched_summary(file);
        if summary.is_some() || self.is_source(file) {
            watch::note(file);
        }
        summary
    }

    /// By its name alone: it may yet be skipped.
    pub fn is_source(&self, file: FileId) -> bool {
        Grammar::of_path(self.path(file)).is_some()
    }

    /// Nothing for a file without a summary.
    pub fn language_of(&self, file: FileId) -> Option<cr_syntax::Language> {
        self.unwatched_summary(file).map(|it| it.language)
    }

    /// Whether a tool wrote it. Outside the scope, a header shows only once its summary has been asked for.
    pub fn is_generated_code(&self, file: FileId) -> bool {
        matches!(self.parsed[file.index()].get(), Some(Parsed::Generated(_)))
    }

    /// Whether a function of this file and name may run although no call of it is seen. A generated client defines every
    /// operation of its API, so there only a call counts.
    pub fn may_run_uncalled(&self, file: FileId, name: Option<Name>) -> bool {
        !self.is_generated_code(file) || name.is_some_and(|it| CONVENTIONS.generated.callbacks.contains(it.as_str()))
    }

    fn unwatched_summary(&self, file: FileId) -> Option<&Summary> {
        let parsed = match self.parsed[file.index()].get() {
            Some(parsed) => parsed,
            None => {
                let grammar = Grammar::of_path(self.path(file))?;
                on_a_large_stack(|| self.parse(file, grammar))?
            }
        };
        match parsed {
            Parsed::Source(summary) => Some(summary),
            Parsed::Generated(summary) if self.is_source(file) => {
                summary.get_or_init(|| on_a_large_stack(|| source::parse_generated(&self.tree, None, file))?).as_ref()
            }
            _ => None,
        }
    }

    /// The decoded text of a file, from the disk. `None` if it is unreadable, binary or huge, which is then recorded.
    pub fn read(&self, file: FileId) -> Option<String> {
        watch::note(file);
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

    /// Records that a file was read, and is left out because its reader could make nothing of it.
    pub fn note_malformed(&self, file: FileId, line: u32, complaint: &str) {
        self.tree.note_unread(self.path(file), SkipReason::Malformed(line, complaint.to_owned()));
    }

    /// All that was skipped inside the scope, with the other files that have been wanted in vain so far, by path.
    pub fn unread(&self) -> Vec<Skipped> {
        let mut unread = self.tree.unread();
        unread.extend(self.skipped.iter().map(|it| (it.path.clone(), it.reason.clone())));
        for (_, manifest) in self.manifests.all() {
            if let Some((line, complaint)) = manifest.fault.as_ref().and_then(|it| it.split_once(": ")) {
                let reason = SkipReason::Malformed(line.parse().unwrap_or(1), complaint.to_owned());
                unread.entry(self.path(manifest.file).to_owned()).or_insert(reason);
            }
        }
        unread.retain(|path, _| paths::is_under(path, &self.location.scope));
        unread.into_iter().map(|(path, reason)| Skipped { path, reason }).collect()
    }

    /// The file itself or, for a symbolic link to one of the same unit, that one: the two are one module.
    pub fn original(&self, file: FileId) -> FileId {
        self.linked
            .get(&file)
            .copied()
            .filter(|real| {
                self.layout.home(*real) == self.layout.home(file) && Grammar::of_path(self.path(*real)).is_some()
            })
            .unwrap_or(file)
    }

    /// Whether a Dockerfile, a start script or an entry point shows that the unit is run.
    pub fn is_run(&self, unit: &Unit) -> bool {
        unit.files.first().is_some_and(|file| self.layout.is_run(self.layout.home(*file)))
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

    /// An index into [`Self::units`], of the first whose path or base is this folder.
    pub fn unit_at(&self, folder: &str) -> Option<usize> {
        self.unit_at.get(folder).copied()
    }

    /// The file that a JavaScript or TypeScript import names. `None` for a third party's module or excluded code.
    pub fn resolve_script(&self, from: FileId, specifier: &str) -> Option<FileId> {
        let resolve = |from: FileId| self.scripts.resolve(&self.tree, from, specifier);
        // Node starts from where a linked file really is.
        self.linked
            .get(&from)
            .copied()
            .and_then(resolve)
            .or_else(|| resolve(from))
            .filter(|file| self.may_use(from, self.path(*file)))
    }

    /// `module` is dotted, with leading dots if it is relative. `None` for a third party's module.
    pub fn resolve_python(&self, from: FileId, module: &str) -> Option<PythonModule> {
        let found = self.python.resolve(&self.tree, from, self.layout.home(from), module)?;
        let path = found.file.map(|file| self.path(file)).or(found.folder.as_deref());
        path.is_none_or(|path| self.may_use(from, path)).then_some(found)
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
        let (summary, is_indexed) = (&|file| self.summary(file), self.location.scope.is_empty());
        self.php
            .resolve(&Sources { tree: &self.tree, layout: &self.layout, summary, is_indexed }, from, kind, name)
            .filter(|file| self.may_use(from, self.path(*file)))
    }

    fn parse(&self, file: FileId, grammar: Grammar) -> &Parsed {
        let parse = || source::parse(&self.tree, self.cache.as_ref(), file, grammar, self.wanted.contains(&file));
        self.parsed[file.index()].get_or_init(parse)
    }

    fn is_generated(&self, file: FileId) -> bool {
        // Outside the scope the answer would depend on what has been imported so far.
        self.is_generated_code(file)
            && (paths::is_under(self.path(file), &self.location.scope) || self.generated_by_path.contains(&file))
    }

    fn parse_scope(&self, progress: &(dyn Fn(usize, usize) + Sync)) {
        let in_scope = self.tree.under(&self.location.scope);
        let mut sources: Vec<_> =
            in_scope.filter_map(|file| Some((file, Grammar::of_path(self.path(file))?))).collect();
        // Largest first, so that no thread is left alone with a long file at the end. A cached file is never long.
        if self.cache.as_ref().is_none_or(|cache| cache.len() * 2 < sources.len()) {
            sources.par_sort_by_cached_key(|(file, _)| Reverse(self.tree.inputs.size_of(self.path(*file))));
        }
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        progress(0, sources.len());
        rayon::broadcast(|_| {
            while let Some((file, grammar)) = sources.get(next.fetch_add(1, Ordering::Relaxed)) {
                if let Parsed::Generated(summary) = self.parse(*file, *grammar) {
                    summary.get_or_init(|| source::parse_generated(&self.tree, self.cache.as_ref(), *file));
                }
                progress(done.fetch_add(1, Ordering::Relaxed) + 1, sources.len());
            }
        });
    }

    fn record_outcomes(&mut self) {
        for (file, path) in self.tree.all() {
            match self.parsed[file.index()].get() {
                Some(Parsed::Source(summary)) if summary.language == Language::Php => self.php.index(file, summary),
                Some(Parsed::Generated(summary))
                    if self.is_source(file) && paths::is_under(path, &self.location.scope) =>
                {
                    let in_php = summary.get().into_iter().flatten().filter(|it| it.language == Language::Php);
                    in_php.for_each(|summary| self.php.index(file, summary));
                    self.excluded.entry(Exclusion::Generated).or_default().files += 1;
                }
                Some(Parsed::Skipped(reason)) => {
                    self.skipped.push(Skipped { path: path.into(), reason: reason.clone() })
                }
                _ => {}
            }
        }
        self.skipped.sort_by(|a, b| a.path.cmp(&b.path));
    }

    fn fill_units(&mut self) {
        let mut units = self.layout.units().to_vec();
        for file in self.files_under(&self.location.scope) {
            units[self.layout.home(file)].files.push(file);
        }
        units.retain(|unit| unit.path.is_empty() || !unit.files.is_empty());
        for (index, unit) in units.iter().enumerate() {
            for folder in [&unit.path, &unit.base] {
                self.unit_at.entry(folder.clone()).or_insert(index);
            }
            for file in &unit.files {
                self.unit_of[file.index()] = Some(index);
            }
        }
        self.units = units;
    }
}

impl Unit {
    /// The first call for a package reads the lock file.
    pub fn version_of(&self, project: &Project, ecosystem: Ecosystem, package: &str) -> UsedVersion {
        let package = ecosystem.normal_name(package);
        let requirement = self.requirements.get(&(ecosystem, package.clone())).cloned();
        UsedVersion::new(requirement, &self.base, |folder| {
            project.manifests.locks.versions(&project.tree, ecosystem, &package, folder)
        })
    }
}

/// Adds the libraries' files to the tree, and returns the summaries of their sources.
fn mount(tree: &mut Tree, libraries: &[PackedLibrary], warnings: &mut Vec<String>) -> Vec<(FileId, Summary)> {
    let (mut paths, mut texts, mut summaries) = (Vec::new(), FxHashMap::default(), Vec::new());
    let mut hasher = blake3::Hasher::new();
    for library in libraries {
        hasher.update(library.name.as_bytes()).update(&[0]).update(blake3::hash(&library.body).as_bytes());
        let Some(files) = libraries::unpack(library) else {
            let name = &library.name;
            warnings.push(format!(
                "the library `{name}` was stored by another version of `cr`; analyse its repository again"
            ));
            continue;
        };
        for (path, content) in files {
            paths.push(path.clone());
            match content {
                Content::Text(text) => drop(texts.insert(path, text)),
                Content::Source(summary) => summaries.push((path, summary)),
            }
        }
    }
    tree.mount(paths, texts, hasher.finalize());
    summaries.into_iter().filter_map(|(path, summary)| Some((tree.file(&path)?, summary))).collect()
}

fn on_a_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Option<T> {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(PARSER_STACK_BYTES).spawn_scoped(scope, work).ok()?.join().ok()
    })
}
