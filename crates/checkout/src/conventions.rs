//! What tools and frameworks call their files and folders. `conventions.toml` says what each entry means.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::{Exclusion, paths};

pub static CONVENTIONS: LazyLock<Conventions> =
    LazyLock::new(|| toml::from_str(include_str!("conventions.toml")).expect("every test reads the built-in table"));

pub type Names = BTreeSet<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Conventions {
    pub unvisited: Unvisited,
    pub folders: Folders,
    pub features: Features,
    pub files: Files,
    pub generated: Generated,
    pub services: Services,
    pub scripts: Scripts,
    pub tooling: Tooling,
    pub python: Python,
    pub secrets: Secrets,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unvisited {
    pub tooling: Names,
    pub vendored: Names,
    pub built: Names,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Folders {
    pub tests: Names,
    pub top_level_tests: Names,
    pub mocks: Names,
    pub fixtures: Names,
    pub stories: Names,
    pub generated: Names,
    pub caches: Names,
    pub support: Names,
    pub assets: Names,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Features {
    pub route_folders: Names,
    pub route_roots: Names,
    pub route_files: Names,
    pub route_paths: Names,
    pub package_paths: Names,
    pub module_files: Names,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Files {
    pub source_extensions: Names,
    pub test_setup: Names,
    pub not_source: Names,
    pub editor_stubs: Names,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Generated {
    pub signatures: Vec<Names>,
    pub bundle_lines: Vec<Names>,
    pub headers: Names,
    pub known_by_name: Names,
    pub known_by_neighbour: Names,
    pub callbacks: Names,
    pub rewrites: Vec<(String, String)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Services {
    pub entry_points: Names,
    pub php_applications: Names,
    pub application_plugins: Names,
    pub name_settings: Names,
    pub composer_library_types: Names,
    pub workspace_files: Names,
    pub project_lists: Names,
    pub project_scripts: BTreeMap<String, String>,
    pub source_folders: Names,
    pub placeholder_names: Names,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tooling {
    pub folders: Names,
    pub nested_folders: Names,
    pub seeds: Names,
    pub seed_homes: Names,
    pub files: Names,
    pub command_line_signs: Names,
    pub page_signs: Names,
    pub starting_tasks: Names,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scripts {
    pub aliases: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Python {
    pub libraries: Names,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Secrets {
    pub naming_calls: Names,
    pub connecting_calls: Names,
}

/// A folder's main manifest is its first in this order: a PHP or Python application's `package.json` builds its assets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ManifestFormat {
    Composer,
    Pyproject,
    SetupPy,
    SetupCfg,
    Pipfile,
    Requirements,
    GoMod,
    Maven,
    Gradle,
    OtherLanguage,
    Npm,
    Nx,
    /// A Python script that marks a project's folder.
    ProjectScript,
}

impl ManifestFormat {
    pub fn of(name: &str) -> Option<Self> {
        Some(match name {
            "composer.json" => Self::Composer,
            "pyproject.toml" => Self::Pyproject,
            "setup.py" => Self::SetupPy,
            "setup.cfg" => Self::SetupCfg,
            "Pipfile" => Self::Pipfile,
            "package.json" => Self::Npm,
            "project.json" => Self::Nx,
            "go.mod" => Self::GoMod,
            "pom.xml" => Self::Maven,
            "build.gradle" | "build.gradle.kts" => Self::Gradle,
            "Cargo.toml" | "Gemfile" | "mix.exs" => Self::OtherLanguage,
            _ if CONVENTIONS.services.project_scripts.contains_key(name) => Self::ProjectScript,
            _ if name.ends_with(".csproj") => Self::OtherLanguage,
            _ if name.starts_with("requirements") && name.ends_with(".txt") => Self::Requirements,
            _ => return None,
        })
    }

    pub fn is_python(self) -> bool {
        matches!(
            self,
            Self::Pyproject | Self::SetupPy | Self::SetupCfg | Self::Pipfile | Self::Requirements | Self::ProjectScript
        )
    }
}

pub fn is_manifest(file_name: &str) -> bool {
    ManifestFormat::of(file_name).is_some()
}

/// By its extension alone.
pub fn is_source(path: &str) -> bool {
    CONVENTIONS.files.source_extensions.contains(paths::extension(path))
}

/// Whether its name shows it to be source, a schema, a contract or a manifest, and so of interest even unread.
pub fn may_state_facts(path: &str) -> bool {
    const EXTENSIONS: [&str; 13] =
        ["sql", "prisma", "proto", "graphql", "graphqls", "gql", "yaml", "yml", "json", "toml", "xml", "conf", "env"];
    let name = paths::file_name(path);
    is_source(path)
        || EXTENSIONS.contains(&paths::extension(path))
        || is_manifest(name)
        || ["CODEOWNERS", "Dockerfile", ".env."].iter().any(|start| name.starts_with(start))
}

/// Why a folder is not even listed.
pub(crate) fn of_unvisited_folder(folder: &Path) -> Option<Exclusion> {
    let Unvisited { tooling, vendored, built } = &CONVENTIONS.unvisited;
    match folder.file_name()?.to_str()? {
        name if tooling.contains(name) => Some(Exclusion::Tooling),
        name if vendored.contains(name) => Some(Exclusion::Vendored),
        name if built.contains(name) => Some(Exclusion::Built),
        "vendor" if ["autoload.php", "modules.txt"].iter().any(|it| folder.join(it).is_file()) => {
            Some(Exclusion::Vendored)
        }
        _ => folder.join("pyvenv.cfg").is_file().then_some(Exclusion::Vendored),
    }
}
