//! What package manifests declare, in one shape for every ecosystem.

mod go;
mod jvm;

use std::collections::{BTreeMap, BTreeSet};

use cr_checkout::conventions::CONVENTIONS;
pub(crate) use cr_checkout::conventions::ManifestFormat as Format;
use rayon::prelude::*;
use serde_json::Value;

use crate::json::{entries, parse_json, strings};
use crate::tree::Tree;
use crate::versions::{Locks, distribution, indirect};
use crate::{Ecosystem, FileId, Requirement, UsedVersion, paths};

pub(crate) struct Manifest {
    pub file: FileId,
    pub format: Format,
    pub name: Option<String>,
    /// Python's names are normalised: lower case, with `-` for `_` and `.`.
    pub dependencies: BTreeSet<String>,
    /// The range that it gives each of those.
    pub requirements: BTreeMap<String, Requirement>,
    /// The whole of a JSON or TOML manifest, or what `go` or `jvm` has read of one. Null for the others, and for one that
    /// is broken.
    pub document: Value,
    /// The line and cause, if it is broken.
    pub fault: Option<String>,
}

/// The manifests of each folder, the main one first.
pub(crate) struct Manifests {
    folders: BTreeMap<String, Vec<Manifest>>,
    pub locks: Locks,
}

impl Manifests {
    pub fn read(tree: &Tree) -> Self {
        let mut candidates = Vec::new();
        for (file, path) in tree.all() {
            let mut folder = paths::parent(path);
            let mut format = Format::of(paths::file_name(path));
            if paths::file_name(folder) == "requirements" && matches!(paths::extension(path), "txt" | "in") {
                (folder, format) = (paths::parent(folder), Some(Format::Requirements));
            }
            candidates.extend(format.map(|format| (folder, file, format)));
        }
        let read = |(folder, file, format)| Some((folder, Manifest::read(tree, file, format)?));
        let mut folders: BTreeMap<String, Vec<Manifest>> = BTreeMap::new();
        for (folder, manifest) in candidates.into_par_iter().filter_map(read).collect::<Vec<(&str, _)>>() {
            folders.entry(folder.to_owned()).or_default().push(manifest);
        }
        for manifests in folders.values_mut() {
            manifests.sort_by_key(|manifest| (manifest.format, tree.path(manifest.file).len()));
        }
        Self { folders, locks: Locks::default() }
    }

    pub fn warnings(&self, tree: &Tree, scope: &str) -> Vec<String> {
        let broken = self.all().filter_map(|(_, manifest)| Some((tree.path(manifest.file), manifest.fault.as_ref()?)));
        let warning = |(path, fault)| format!("{path}:{fault}; its packages are left out until it is mended");
        broken.filter(|(path, _)| paths::is_under(path, scope)).map(warning).collect()
    }

    /// The packages that some manifest requires and none is, sorted.
    pub fn required_from_outside(&self) -> Vec<String> {
        let own: BTreeSet<_> =
            self.all().filter_map(|(_, it)| it.name.as_ref()).map(|name| name.to_lowercase()).collect();
        let required: BTreeSet<_> = self.all().flat_map(|(_, it)| &it.dependencies).collect();
        required.into_iter().filter(|name| !own.contains(&name.to_lowercase())).cloned().collect()
    }

    /// One answer for each folder whose manifests require the package.
    pub fn versions_of(&self, tree: &Tree, package: &str) -> Vec<(&str, UsedVersion)> {
        let mut found = Vec::new();
        for (folder, manifest) in self.all() {
            let Some(requirement) = manifest.requirements.get(package) else { continue };
            let locked = |folder: &str| self.locks.versions(tree, requirement.ecosystem(), package, folder);
            let used = UsedVersion::new(Some(requirement.clone()), folder, locked);
            found.push((folder, used));
        }
        found
    }

    pub fn at(&self, folder: &str) -> &[Manifest] {
        self.folders.get(folder).map_or(&[], Vec::as_slice)
    }

    /// Those of a folder and of the folders that hold it, nearest first.
    pub fn around(&self, folder: &str) -> impl Iterator<Item = &Manifest> {
        std::iter::once(folder).chain(paths::ancestors(folder)).flat_map(|folder| self.at(folder))
    }

    pub fn all(&self) -> impl Iterator<Item = (&str, &Manifest)> {
        self.folders
            .iter()
            .flat_map(|(folder, manifests)| manifests.iter().map(move |manifest| (folder.as_str(), manifest)))
    }
}

pub(crate) const NPM_DEPENDENCIES: [&str; 4] =
    ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

impl Manifest {
    /// `None` for a file that only has a manifest's name.
    fn read(tree: &Tree, file: FileId, format: Format) -> Option<Self> {
        let text = tree.read(file).unwrap_or_default();
        let document = match format {
            Format::Composer | Format::Npm | Format::Nx => parse_json(&text),
            Format::Pyproject | Format::Pipfile => toml::from_str(&text).unwrap_or_default(),
            Format::GoMod => go::document(&text),
            Format::Maven => jvm::maven(&text),
            Format::Gradle => jvm::gradle(paths::parent(tree.path(file)), &text),
            _ => Value::Null,
        };
        let has = |keys: &[&str]| keys.iter().any(|key| document.get(key).is_some());
        let is_genuine = match format {
            Format::Nx => has(&["targets", "projectType", "sourceRoot"]),
            Format::SetupPy => text.contains("setuptools") || text.contains("distutils"),
            Format::SetupCfg => text.contains("[metadata]") || text.contains("[options]"),
            Format::ProjectScript => {
                let sign = CONVENTIONS.services.project_scripts.get(paths::file_name(tree.path(file)));
                !tree.has_any(paths::parent(tree.path(file)), ["__init__.py"])
                    || sign.is_some_and(|it| text.contains(it))
            }
            _ => true,
        };
        let name = match format {
            Format::Pyproject => {
                document["project"]["name"].as_str().or(document["tool"]["poetry"]["name"].as_str()).map(distribution)
            }
            Format::SetupPy | Format::SetupCfg => setup_name(&text),
            _ => document["name"].as_str().map(str::to_owned),
        };
        let mut requirements = BTreeMap::new();
        for (name, requirement) in required(tree, tree.path(file), format, &document, &text) {
            // Extras and markers list one package several times, as alternatives.
            let known: &mut Requirement = requirements.entry(name).or_insert_with(|| requirement.clone());
            *known = known.clone().or(requirement);
        }
        for (name, further) in narrowing(tree, tree.path(file), format, &document, &text) {
            requirements.entry(name).and_modify(|known| *known = known.clone().and(further));
        }
        let dependencies = requirements.keys().cloned().collect();
        let fault = document.is_null().then(|| fault_in(format, &text)).flatten();
        is_genuine.then_some(Self { file, format, name, dependencies, requirements, document, fault })
    }

    pub fn has_any(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.document.get(key).is_some())
    }
}

fn fault_in(format: Format, text: &str) -> Option<String> {
    match format {
        Format::Composer | Format::Npm => {
            serde_json::from_str::<Value>(text).err().map(|error| format!("{}: {error}", error.line().max(1)))
        }
        Format::Maven => jvm::fault(text),
        Format::Pyproject | Format::Pipfile => toml::from_str::<Value>(text).err().map(|error| {
            let before = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
            format!("{}: {}", before.matches('\n').count() + 1, error.message())
        }),
        _ => None,
    }
}

/// What says more of packages that are required elsewhere: uv's sources and pip's constraints.
fn narrowing(tree: &Tree, path: &str, format: Format, document: &Value, text: &str) -> Vec<(String, Requirement)> {
    match format {
        Format::Pyproject => in_table(tree, path, Ecosystem::Python, &document["tool"]["uv"]["sources"]),
        Format::Requirements => {
            let files = indirect::constraint_files(tree, path, text);
            files.iter().flat_map(|it| it.lines()).filter_map(python_requirement).collect()
        }
        _ => Vec::new(),
    }
}

fn required(tree: &Tree, path: &str, format: Format, document: &Value, text: &str) -> Vec<(String, Requirement)> {
    let in_tables = |ecosystem, tables: &[&str]| {
        tables.iter().flat_map(|it| in_table(tree, path, ecosystem, &document[it])).collect()
    };
    let lines: Vec<&str> = match format {
        Format::Npm => return in_tables(Ecosystem::Npm, &NPM_DEPENDENCIES),
        Format::Composer => return in_tables(Ecosystem::Composer, &["require", "require-dev"]),
        Format::Pipfile => return in_tables(Ecosystem::Python, &["packages", "dev-packages"]),
        Format::GoMod => return pinned(Ecosystem::Go, document),
        Format::Maven | Format::Gradle => return pinned(Ecosystem::Maven, document),
        Format::Pyproject => return pyproject_requirements(tree, path, document),
        Format::Nx | Format::ProjectScript | Format::OtherLanguage => Vec::new(),
        Format::Requirements => text.lines().collect(),
        Format::SetupPy => {
            let list = text.split_once("install_requires").map_or("", |(_, rest)| rest);
            let mut parts = list.split(['"', '\'']);
            std::iter::from_fn(|| parts.next().filter(|code| !code.contains([']', ')'])).and(parts.next())).collect()
        }
        Format::SetupCfg => {
            let list = text.split_once("install_requires").map_or("", |(_, rest)| rest);
            list.trim_start_matches([' ', '='])
                .lines()
                .skip(1)
                .take_while(|line| line.starts_with([' ', '\t']))
                .collect()
        }
    };
    lines.into_iter().filter_map(python_requirement).collect()
}

fn pyproject_requirements(tree: &Tree, path: &str, document: &Value) -> Vec<(String, Requirement)> {
    let (project, poetry) = (&document["project"], &document["tool"]["poetry"]);
    let groups = entries(&project["optional-dependencies"]).chain(entries(&document["dependency-groups"]));
    let lists = groups.map(|(_, list)| list).chain([&project["dependencies"]]).flat_map(strings);
    let tables = entries(&poetry["group"]).map(|(_, group)| &group["dependencies"]);
    let tables = tables.chain([&poetry["dependencies"], &poetry["dev-dependencies"]]);
    let of_poetry =
        tables.flat_map(|table| in_table(tree, path, Ecosystem::Python, table)).filter(|(name, _)| name != "python");
    lists.filter_map(python_requirement).chain(of_poetry).collect()
}

/// Each package is required in one version, or in one that another file gives.
fn pinned(ecosystem: Ecosystem, document: &Value) -> Vec<(String, Requirement)> {
    let requirement = |version: &Value| match version.as_str().and_then(crate::Version::parse) {
        Some(version) => Requirement::parse(ecosystem, &version.to_string()),
        None => Requirement::unknown(ecosystem),
    };
    entries(&document["require"]).map(|(name, version)| (name.clone(), requirement(version))).collect()
}

/// Each key is a package.
fn in_table(tree: &Tree, path: &str, ecosystem: Ecosystem, table: &Value) -> Vec<(String, Requirement)> {
    let of = |(name, entry): (&String, _)| {
        (ecosystem.normal_name(name), indirect::of_entry(tree, path, ecosystem, name, entry))
    };
    entries(table).map(of).collect()
}

/// Reads `name[extra] >=1, <2 ; marker`.
fn python_requirement(line: &str) -> Option<(String, Requirement)> {
    let name = requirement_name(line)?;
    let rest = line.trim().trim_start_matches(is_in_name).split([';', '#', '\\']).next().unwrap_or_default();
    let range = rest.rsplit(']').next().and_then(|it| it.split(" --").next()).unwrap_or_default();
    let range = range.trim_matches([' ', '\t', '(', ')']);
    Some((name, Requirement::parse(Ecosystem::Python, indirect::of_archive(range).as_deref().unwrap_or(range))))
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || "-_.".contains(character)
}

fn requirement_name(line: &str) -> Option<String> {
    let line = line.split_once("#egg=").map_or(line, |(_, name)| name).trim();
    let (name, rest) = line.split_at(line.find(|it| !is_in_name(it)).unwrap_or(line.len()));
    (name.starts_with(char::is_alphanumeric) && !rest.starts_with([':', '+', '/'])).then(|| distribution(name))
}

fn setup_name(text: &str) -> Option<String> {
    let mut values =
        text.split(['\n', '(', ',']).filter_map(|part| part.trim().strip_prefix("name")?.trim().strip_prefix('='));
    requirement_name(values.next()?.trim_start_matches([' ', '"', '\'']))
}
