//! Divides a repository into services and libraries.

mod names;
mod programs;

use std::collections::{BTreeMap, BTreeSet};

use cr_checkout::conventions::CONVENTIONS;
use cr_config::{Config, Role, Topology};
use cr_syntax::Grammar;
use rustc_hash::FxHashMap;

use crate::json::{entries, parse_json};
use crate::manifest::{Format, Manifest, Manifests};
use crate::tree::Tree;
use crate::{Ecosystem, FileId, Requirement, paths, source};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unit {
    /// Empty for the root.
    pub path: String,
    /// What its manifest calls it, without a scope. Where that is missing or tells nothing, it goes by its folder.
    pub name: String,
    /// Its folder's name, or its path where two folders share a name. The root takes the repository's.
    pub folder_name: String,
    /// It gathers other packages, and shows no application of its own.
    pub is_workspace: bool,
    pub kind: UnitKind,
    pub manifest: Option<FileId>,
    /// The name that its manifest gives it.
    pub package: Option<String>,
    /// The packages that its own manifests declare, each with its manifest.
    pub requires: Vec<(String, FileId)>,
    /// Where the application's own layout starts. It is `path`, unless a Dockerfile there wraps one package below it.
    pub base: String,
    /// Every file that is not excluded and whose nearest unit this is, of any kind.
    pub files: Vec<FileId>,
    /// Declared package names, with those of enclosing workspaces. Python's are lower case, with `-` for `_` and `.`.
    pub dependencies: BTreeSet<String>,
    /// The range that the nearest manifests give each package. [`Unit::version_of`] adds the lock file.
    pub requirements: BTreeMap<(Ecosystem, String), Requirement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum UnitKind {
    Service,
    Library,
}

/// The units of the whole repository, whatever the scope, without their files. The root is the first.
pub(crate) struct Layout {
    units: Vec<Unit>,
    is_run: Vec<bool>,
    homes: Vec<usize>,
}

impl Layout {
    pub fn discover(tree: &Tree, manifests: &Manifests, repository: &str, config: &Config) -> Self {
        let survey = Survey::new(tree, manifests);
        let mut bases = survey.bases();
        let declared_services = rearrange(&mut bases, tree, config);
        let (mut units, mut is_run) = (Vec::new(), Vec::new());
        for (path, base) in &bases {
            let package = manifests.at(base).iter().find_map(|manifest| manifest.name.clone());
            let runs = survey.is_run(path) || survey.is_run(base) || declared_services.contains(path);
            is_run.push(runs);
            units.push(Unit {
                path: path.clone(),
                name: String::new(),
                folder_name: String::new(),
                is_workspace: !declared_services.contains(path) && survey.is_mere_workspace(base, &bases),
                kind: if !runs && survey.is_library(base) { UnitKind::Library } else { UnitKind::Service },
                manifest: manifests.at(base).first().map(|manifest| manifest.file),
                package,
                requires: manifests
                    .at(base)
                    .iter()
                    .flat_map(|it| it.dependencies.iter().map(|name| (name.clone(), it.file)))
                    .collect(),
                base: base.clone(),
                files: Vec::new(),
                dependencies: survey.dependencies(base),
                requirements: survey.requirements(base),
            });
        }
        names::assign(&mut units, tree, manifests, repository, config);
        let layout = Self { units, is_run, homes: Vec::new() };
        let of_folders = tree.for_each_folder(|folder| layout.home_of_folder(folder));
        Self { homes: tree.all().map(|(file, _)| of_folders[tree.folder_of(file).index()]).collect(), ..layout }
    }

    pub fn units(&self) -> &[Unit] {
        &self.units
    }

    pub fn home(&self, file: FileId) -> usize {
        self.homes[file.index()]
    }

    pub fn home_of_folder(&self, folder: &str) -> usize {
        let index_of = |folder: &str| self.units.binary_search_by(|unit| unit.path.as_str().cmp(folder)).ok();
        index_of(folder).or_else(|| paths::ancestors(folder).find_map(index_of)).unwrap_or(0)
    }

    pub fn is_run(&self, unit: usize) -> bool {
        self.is_run[unit]
    }

    /// Whether an import could still show some unit to be a library.
    pub fn has_undecided(&self) -> bool {
        self.units.iter().zip(&self.is_run).skip(1).any(|(unit, is_run)| !is_run && unit.kind == UnitKind::Service)
    }

    /// Makes a file a part of a unit that it does not lie in.
    pub fn adopt(&mut self, file: FileId, unit: usize) {
        self.homes[file.index()] = unit;
    }

    pub fn mark_imported(&mut self, unit: usize) {
        if unit != 0 && !self.is_run[unit] {
            self.units[unit].kind = UnitKind::Library;
        }
    }
}

/// Applies the section `services`, and returns the folders that it declares to be services.
fn rearrange(bases: &mut BTreeMap<String, String>, tree: &Tree, config: &Config) -> Vec<String> {
    let (services, top) = (&config.sections.services, paths::parent(config.path()));
    let mut declared = Vec::new();
    if services.topology == Topology::Monolith {
        bases.retain(|path, _| path.is_empty() || !paths::is_under(path, top));
        declared.push(top.to_owned());
    }
    for (name, overridden) in &services.overrides {
        let by_name = || bases.keys().find(|path| paths::file_name(path) == name).cloned();
        let Some(folder) = Some(paths::join(top, name)).filter(|path| tree.is_dir(path)).or_else(by_name) else {
            continue;
        };
        match overridden.role {
            Role::IndependentService => declared.push(folder),
            Role::DeploymentFacet => bases.retain(|path, _| path.is_empty() || *path != folder),
        }
    }
    for folder in &declared {
        bases.entry(folder.clone()).or_insert_with(|| folder.clone());
    }
    declared
}

struct Survey<'a> {
    tree: &'a Tree,
    manifests: &'a Manifests,
    dockerised: BTreeSet<&'a str>,
    listed_projects: BTreeMap<String, UnitKind>,
    /// The folders whose manifests require each package.
    dependents: FxHashMap<&'a str, Vec<&'a str>>,
    /// How many project scripts lie in or below each folder.
    project_scripts: FxHashMap<&'a str, usize>,
}

impl<'a> Survey<'a> {
    fn new(tree: &'a Tree, manifests: &'a Manifests) -> Self {
        let (mut dockerised, mut listed_projects) = (BTreeSet::new(), BTreeMap::new());
        for (file, path) in tree.all() {
            let (folder, name) = (paths::parent(path), paths::file_name(path));
            if name.split('.').any(|part| matches!(part, "Dockerfile" | "Containerfile")) {
                dockerised.insert(folder);
            } else if CONVENTIONS.services.project_lists.contains(name) {
                let config = parse_json(&tree.read(file).unwrap_or_default());
                for (_, project) in entries(&config["projects"]) {
                    let kind = if project["type"] == "library" { UnitKind::Library } else { UnitKind::Service };
                    let root = project["root"].as_str().map(|root| paths::join(folder, root));
                    listed_projects.extend(root.filter(|root| tree.is_dir(root)).map(|root| (root, kind)));
                }
            }
        }
        listed_projects.extend(programs::of_go_modules(tree, manifests));
        let (mut dependents, mut project_scripts) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
        for (folder, manifest) in manifests.all() {
            manifest.dependencies.iter().for_each(|name| dependents.entry(name.as_str()).or_default().push(folder));
            if manifest.format == Format::ProjectScript {
                paths::ancestors(tree.path(manifest.file)).for_each(|it| *project_scripts.entry(it).or_default() += 1);
            }
        }
        Self { tree, manifests, dockerised, listed_projects, dependents, project_scripts }
    }

    /// The path of each unit, with its base.
    fn bases(&self) -> BTreeMap<String, String> {
        let packages = self.manifests.all().filter(|(folder, manifest)| self.starts_unit(folder, manifest));
        let folders = packages.map(|(folder, _)| folder).chain(self.listed_projects.keys().map(String::as_str));
        let mut bases: BTreeMap<_, _> =
            folders.chain([""]).map(|folder| (folder.to_owned(), folder.to_owned())).collect();
        for folder in self.dockerised.iter().rev() {
            if bases.contains_key(*folder) || is_in_support_folder(folder) || self.is_subpackage(folder) {
                continue;
            }
            // A Dockerfile deeper inside a service that has its own builds one of that service's tools.
            let outer = paths::ancestors(folder).find(|outer| !outer.is_empty() && bases.contains_key(*outer));
            if outer.is_some_and(|outer| self.dockerised.contains(outer)) {
                continue;
            }
            let below = bases.range(format!("{folder}/")..).map(|(path, _)| path);
            let inner: Vec<String> = below.take_while(|path| paths::is_under(path, folder)).cloned().collect();
            let is_inner = |it: &str| inner.binary_search_by(|unit| unit.as_str().cmp(it)).is_ok();
            let is_own_source = |path: &str| is_source(path) && !paths::ancestors(path).any(is_inner);
            if self.tree.paths_under(folder).any(is_own_source) {
                bases.insert((*folder).to_owned(), (*folder).to_owned());
            } else if let [only] = inner.as_slice()
                && !self.dockerised.contains(only.as_str())
                && !self.listed_projects.contains_key(only)
            {
                bases.remove(only);
                bases.insert((*folder).to_owned(), only.clone());
            }
        }
        bases
    }

    fn starts_unit(&self, folder: &str, manifest: &Manifest) -> bool {
        let parent = paths::parent(folder);
        let supports_parent =
            CONVENTIONS.folders.support.contains(paths::file_name(folder)) && !self.manifests.at(parent).is_empty();
        if supports_parent || folder.split('/').any(|part| part.starts_with('.')) || self.is_php_module(folder) {
            return false;
        }
        match manifest.format {
            // A bare `package.json` inside sources only sets the module type or names an entry point.
            Format::Npm => {
                !manifest.dependencies.is_empty()
                    || manifest.has_any(&["scripts", "workspaces"])
                    || (manifest.name.is_some() && !parent.split('/').any(|part| part == "src"))
            }
            Format::Pyproject => {
                manifest.has_any(&["project", "build-system"]) || manifest.document["tool"].get("poetry").is_some()
            }
            Format::Requirements => {
                !is_in_support_folder(folder)
                    && !self.is_subpackage(folder)
                    && self.tree.paths_under(folder).any(|path| path.ends_with(".py"))
            }
            // The only project script of a Python project belongs to that project, wherever it stands.
            Format::ProjectScript => {
                let is_python = |outer: &&str| self.manifests.at(outer).iter().any(|it| it.format.is_python());
                paths::ancestors(folder).find(is_python).is_none_or(|outer| self.project_scripts.get(outer) > Some(&1))
            }
            _ => true,
        }
    }

    fn is_subpackage(&self, folder: &str) -> bool {
        [folder, paths::parent(folder)].iter().all(|dir| !dir.is_empty() && self.tree.has_any(dir, ["__init__.py"]))
    }

    /// A Composer package inside an application runs as a part of it.
    fn is_php_module(&self, folder: &str) -> bool {
        self.tree.has_any(folder, ["composer.json"])
            && !self.dockerised.contains(folder)
            && !self.tree.has_any(folder, &CONVENTIONS.services.entry_points)
            && paths::ancestors(folder).any(|outer| self.tree.has_any(outer, &CONVENTIONS.services.php_applications))
    }

    fn is_run(&self, folder: &str) -> bool {
        let says_so = |manifest: &Manifest| {
            let scripts = &manifest.document["scripts"];
            let commands = ["start", "start:prod", "serve"].into_iter().filter_map(|name| scripts[name].as_str());
            // Libraries often name their compiler's watch mode `start`.
            let only_compiles = |command: &str| command.contains("watch") && !command.contains("node");
            manifest.document["projectType"] == "application"
                || manifest.document["runs"] == true
                || commands.into_iter().any(|it| !only_compiles(it))
        };
        // The Dockerfile of a module with several programs builds those.
        self.dockerised.contains(folder) && self.listed_projects.get(folder) != Some(&UnitKind::Library)
            || self.listed_projects.get(folder) == Some(&UnitKind::Service)
            || self.tree.has_any(folder, &CONVENTIONS.services.entry_points)
            || self.manifests.at(folder).iter().any(says_so)
    }

    fn is_library(&self, folder: &str) -> bool {
        let says_so = |manifest: &Manifest| match manifest.format {
            Format::Npm => manifest.has_any(&["types", "typings", "exports", "peerDependencies"]),
            Format::Nx => manifest.document["projectType"] == "library",
            Format::Composer => manifest.document["type"]
                .as_str()
                .is_some_and(|it| CONVENTIONS.services.composer_library_types.contains(it)),
            _ => false,
        };
        let is_required = |name: &String| {
            self.dependents.get(name.as_str()).is_some_and(|all| all.iter().any(|other| *other != folder))
        };
        let mut manifests = self.manifests.at(folder).iter();
        self.listed_projects.get(folder) == Some(&UnitKind::Library)
            || manifests.any(|it| says_so(it) || (!folder.is_empty() && it.name.as_ref().is_some_and(is_required)))
    }

    fn dependencies(&self, folder: &str) -> BTreeSet<String> {
        let declared = |folder| self.manifests.at(folder).iter().flat_map(|it| it.dependencies.iter().cloned());
        let mut names: BTreeSet<String> = declared(folder).collect();
        for outer in paths::ancestors(folder) {
            if names.is_empty() || self.is_workspace(outer) {
                names.extend(declared(outer));
            }
        }
        names
    }

    fn requirements(&self, folder: &str) -> BTreeMap<(Ecosystem, String), Requirement> {
        let mut all = BTreeMap::new();
        for outer in std::iter::once(folder).chain(paths::ancestors(folder)) {
            if !all.is_empty() && !self.is_workspace(outer) {
                continue;
            }
            let mut here = BTreeMap::new();
            for (name, requirement) in self.manifests.at(outer).iter().flat_map(|it| &it.requirements) {
                let known = here.entry((requirement.ecosystem(), name.clone())).or_insert_with(|| requirement.clone());
                *known = known.clone().and(requirement.clone());
            }
            here.append(&mut all);
            all = here;
        }
        all
    }

    /// A workspace's root may also be an application. Then it has an entry point, a folder of code, or a script that starts a file.
    fn is_mere_workspace(&self, folder: &str, units: &BTreeMap<String, String>) -> bool {
        let known = &CONVENTIONS.services;
        let is_own =
            |path: &str| paths::ancestors(path).take_while(|it| *it != folder).all(|it| !units.contains_key(it));
        let holds_code =
            |name: &String| self.tree.paths_under(&paths::join(folder, name)).any(|it| is_source(it) && is_own(it));
        let starts_own_file = |Manifest { document, .. }: &Manifest| {
            let commands = [&document["main"], &document["scripts"]["start"], &document["scripts"]["dev"]];
            let words = commands.into_iter().filter_map(|it| it.as_str()).flat_map(|it| it.split([' ', '"', '\'']));
            let mut files = words.map(|word| paths::join(folder, word));
            files.any(|it| is_source(&it) && is_own(&it) && self.tree.file(&it).is_some() && !is_in_support_folder(&it))
        };
        self.is_workspace(folder)
            && !self.tree.has_any(folder, &known.entry_points)
            && !self.tree.has_any(folder, ["index.html"])
            && !known.source_folders.iter().any(holds_code)
            && !self.manifests.at(folder).iter().any(starts_own_file)
    }

    fn is_workspace(&self, folder: &str) -> bool {
        let says_so = |it: &Manifest| {
            it.has_any(&["workspaces"])
                || it.document["gathers"] == true
                || !it.document["tool"]["uv"]["workspace"].is_null()
        };
        self.tree.has_any(folder, &CONVENTIONS.services.workspace_files)
            || self.manifests.at(folder).iter().any(says_so)
    }
}

fn is_in_support_folder(folder: &str) -> bool {
    folder.split('/').any(|part| part.starts_with('.') || CONVENTIONS.folders.support.contains(part))
}

fn is_source(path: &str) -> bool {
    Grammar::of_path(path).is_some() || source::unsupported_language(path).is_some()
}
