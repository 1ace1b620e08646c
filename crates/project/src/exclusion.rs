//! Tells a repository's own production code from its tests, mocks, and vendored, built and generated code.
//!
//! A name such as `build` or `test` is also a business word, so it counts only where tools put such a folder.

use std::path::Path;

use cr_syntax::Grammar;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::Tree;
use crate::{manifest, paths};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Exclusion {
    Test,
    Mock,
    Fixture,
    Story,
    Vendored,
    Built,
    Generated,
    /// Type declarations and view templates, which look like source by their extension.
    NotSource,
    /// The caches and state of tools.
    Tooling,
}

impl Exclusion {
    pub fn label(self) -> &'static str {
        match self {
            Self::Test => "test",
            Self::Mock => "mock",
            Self::Fixture => "fixture",
            Self::Story => "story",
            Self::Vendored => "vendored",
            Self::Built => "built",
            Self::Generated => "generated",
            Self::NotSource => "declaration or template",
            Self::Tooling => "tooling",
        }
    }
}

/// How much of one kind is left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Excluded {
    /// Source files.
    pub files: usize,
    /// Folders such as `node_modules`, whose files are not even counted.
    pub folders: usize,
}

/// Folders that are never the repository's own code, and often too large to list.
pub(crate) fn of_unvisited_folder(folder: &Path) -> Option<Exclusion> {
    match folder.file_name()?.to_str()? {
        ".git" | ".hg" | ".svn" | ".jj" | ".coderadius" | ".idea" | ".cache" | ".turbo" | ".nx" | ".angular"
        | ".parcel-cache" | "__pycache__" | ".mypy_cache" | ".pytest_cache" | ".ruff_cache" | ".tox" | ".nox"
        | ".gradle" | ".terraform" | ".nyc_output" | ".phpunit.cache" | ".wrangler" => Some(Exclusion::Tooling),
        "node_modules" | "bower_components" | "jspm_packages" | "site-packages" | "__pypackages__" | ".yarn"
        | ".pnpm-store" | ".venv" | ".eggs" => Some(Exclusion::Vendored),
        ".next" | ".nuxt" | ".output" | ".svelte-kit" | ".vercel" | ".serverless" | ".aws-sam" | "cdk.out"
        | ".docusaurus" | "storybook-static" | "htmlcov" => Some(Exclusion::Built),
        "vendor" if folder.join("autoload.php").is_file() => Some(Exclusion::Vendored),
        _ => folder.join("pyvenv.cfg").is_file().then_some(Exclusion::Vendored),
    }
}

pub(crate) struct Conventions<'a> {
    tree: &'a Tree,
    scope: &'a str,
    package_roots: FxHashSet<&'a str>,
    folders: FxHashMap<&'a str, Option<Exclusion>>,
}

impl<'a> Conventions<'a> {
    pub fn new(tree: &'a Tree, scope: &'a str) -> Self {
        let manifests = tree.all().filter(|(_, path)| manifest::is_manifest(paths::file_name(path)));
        let package_roots = manifests.map(|(_, path)| paths::parent(path)).chain(["", scope]).collect();
        Self { tree, scope, package_roots, folders: FxHashMap::default() }
    }

    pub fn of_file(&mut self, path: &'a str) -> Option<Exclusion> {
        self.of_folder(paths::parent(path)).or_else(|| of_file_name(path))
    }

    fn of_folder(&mut self, folder: &'a str) -> Option<Exclusion> {
        // The folder that the user names is wanted, whatever it is called.
        if paths::is_under(self.scope, folder) {
            return None;
        }
        if let Some(known) = self.folders.get(folder) {
            return *known;
        }
        let kind = self
            .of_folder(paths::parent(folder))
            .or_else(|| self.by_name(folder).filter(|_| !self.is_feature_of_application(folder)));
        self.folders.insert(folder, kind);
        kind
    }

    fn by_name(&self, folder: &str) -> Option<Exclusion> {
        let parent = paths::parent(folder);
        let at_top = self.package_roots.contains(parent);
        let is_asset = is_among_assets(parent);
        let is_python_package = || self.tree.has_any(folder, &["__init__.py"]);
        let is_package = self.package_roots.contains(folder);
        let holds_sql = || self.tree.paths_under(folder).any(|path| path.ends_with(".sql"));
        Some(match paths::file_name(folder) {
            "test" | "tests" | "Tests" | "__tests__" | "__test__" | "e2e" | "cypress" | "__snapshots__"
            | "test-utils" | "test_utils" | "testutils" | "test-helpers" | "unit_tests" | "unit-tests"
            | "integration_tests" | "integration-tests" | "e2e-tests" | "e2e_tests" | "tests_e2e"
            | "functional_tests" => Exclusion::Test,
            "Test" | "spec" | "testing" | "playwright" if at_top && !is_package => Exclusion::Test,
            name if is_package && (name.ends_with("-e2e") || name.ends_with(".Tests")) => Exclusion::Test,
            "__mocks__" | "mocks" | "mock" | "Mocks" => Exclusion::Mock,
            "__fixtures__" | "fixtures" | "testdata" | "test-data" | "test_data" | "DataFixtures" => Exclusion::Fixture,
            ".storybook" | "__stories__" => Exclusion::Story,
            "third_party" | "third-party" if at_top || is_asset => Exclusion::Vendored,
            "_vendor" | "vendored" => Exclusion::Vendored,
            "vendor" if is_asset || (at_top && !is_package) => Exclusion::Vendored,
            "dist" if !is_python_package() => Exclusion::Built,
            "build" | "out" | "coverage" | "target"
                if (at_top || is_asset) && !is_package && !is_python_package() && !holds_sql() =>
            {
                Exclusion::Built
            }
            "cache" if matches!(paths::file_name(parent), "var" | "bootstrap") => Exclusion::Built,
            "framework" if paths::file_name(parent) == "storage" => Exclusion::Built,
            "__generated__" | "generated" | "_generated" | ".generated" => Exclusion::Generated,
            _ => return None,
        })
    }

    /// Whether a file beside the folder that is no test names it in a relative import.
    fn is_imported_from_beside(&self, folder: &str) -> bool {
        let (parent, name) = (paths::parent(folder), paths::file_name(folder));
        let spellings =
            ["from './", "from \"./", "require('./", "require(\"./", "from ."].map(|start| [start, name].concat());
        let is_source = |path: &str| {
            paths::parent(path) == parent && Grammar::of_path(path).is_some() && of_file_name(path).is_none()
        };
        let mut texts = self
            .tree
            .under(parent)
            .filter(|file| is_source(self.tree.path(*file)))
            .filter_map(|file| self.tree.read(file));
        texts.any(|text| spellings.iter().any(|it| text.contains(it)))
    }

    /// Whether a framework's own conventions show that the folder is a route or a module that happens to have such a name.
    fn is_feature_of_application(&self, folder: &str) -> bool {
        let (parent, name) = (paths::parent(folder), paths::file_name(folder));
        if name.starts_with(['_', '.']) {
            return false;
        }
        if name == "fixtures" && self.is_imported_from_beside(folder) {
            return true;
        }
        let inside = |names: &[&str]| parent.split('/').any(|part| names.contains(&part));
        let holds = |is_sign: &dyn Fn(&str) -> bool| self.tree.paths_under(folder).map(paths::file_name).any(is_sign);
        let is_route_file = |file: &str| matches!(file.rsplit_once('.'), Some(("route" | "page" | "+server", _)));
        if (inside(&["app", "routes"]) && holds(&is_route_file)) || format!("/{folder}").contains("/pages/api/") {
            return true;
        }
        let is_test_suite = name.eq_ignore_ascii_case("tests") || holds(&|file| is_test_file(file));
        let is_nest_module = || self.tree.has_any(folder, &[&format!("{name}.module.ts")]);
        let is_django_app = || name != "tests" && self.tree.has_any(folder, &["apps.py"]);
        let is_nested = !self.package_roots.contains(parent);
        (is_nested && is_nest_module())
            || is_django_app()
            || (inside(ROUTE_FOLDERS) && !is_test_suite && name != "mocks")
    }
}

/// Whether it lies in a folder whose files are served as they are.
pub(crate) fn is_among_assets(path: &str) -> bool {
    path.split('/').any(|part| matches!(part, "public" | "static" | "assets" | "wwwroot"))
}

const ROUTE_FOLDERS: &[&str] = &["routes", "routers", "controllers", "Controllers", "Controller", "endpoints"];

fn of_file_name(path: &str) -> Option<Exclusion> {
    let name = paths::file_name(path);
    let (stem, extension) = name.rsplit_once('.')?;
    if is_test_file(name) {
        // `routes/test_runs.py` serves test runs; a test of routes lives in a folder of tests.
        let is_route = name.starts_with("test_") && ROUTE_FOLDERS.contains(&paths::file_name(paths::parent(path)));
        return (!is_route).then_some(Exclusion::Test);
    }
    match (stem.rsplit_once('.').map_or("", |(_, role)| role), extension) {
        ("d", "ts" | "mts" | "cts") | ("blade", "php") => Some(Exclusion::NotSource),
        (role, _) if is_script(extension) => match role {
            "mock" | "mocks" => Some(Exclusion::Mock),
            "fixture" | "fixtures" => Some(Exclusion::Fixture),
            "stories" => Some(Exclusion::Story),
            "min" | "bundle" | "chunk" => Some(Exclusion::Built),
            "generated" | "gen" | "pb" | "pnp" => Some(Exclusion::Generated),
            _ => stem.ends_with("_pb").then_some(Exclusion::Generated),
        },
        (_, "py") if stem.ends_with("_pb2") || stem.ends_with("_pb2_grpc") => Some(Exclusion::Generated),
        (_, "php") if stem.starts_with("_ide_helper") || stem == ".phpstorm.meta" => Some(Exclusion::Generated),
        _ => None,
    }
}

/// PHP is absent: `LabTest.php` is as likely a model, and PHPUnit's tests have folders of their own.
fn is_test_file(name: &str) -> bool {
    let Some((stem, extension)) = name.rsplit_once('.') else { return false };
    match extension {
        // A migration starts with its number and may end in any word.
        "py" if stem.starts_with(|first: char| first.is_ascii_digit()) => false,
        "py" => matches!(stem, "tests" | "conftest") || stem.starts_with("test_") || stem.ends_with("_test"),
        "go" => stem.ends_with("_test"),
        _ if is_script(extension) => {
            let role = stem.rsplit_once('.').map_or("", |(_, role)| role);
            matches!(role, "test" | "tests" | "spec" | "e2e" | "cy" | "bench" | "test-d")
                || role.ends_with("-spec")
                || role.ends_with("-test")
                || matches!(stem, "setupTests" | "jest.setup" | "vitest.setup" | "test-setup")
        }
        _ => false,
    }
}

fn is_script(extension: &str) -> bool {
    matches!(extension, "ts" | "tsx" | "mts" | "cts" | "js" | "jsx" | "mjs" | "cjs")
}

/// Whether the comments that open a file say that a tool owns it.
///
/// "Generated" alone is not enough: migrations and scaffolds say so, and then belong to their authors.
pub(crate) fn has_generated_header(path: &str, text: &str) -> bool {
    if path.split('/').any(|part| part.eq_ignore_ascii_case("migrations")) {
        return false;
    }
    let is_comment = |line: &&str| ["//", "/*", "*", "#", "<?php", "\"", "'"].iter().any(|mark| line.starts_with(mark));
    let lines = text.lines().take(20).map(str::trim).filter(|line| !line.is_empty()).take_while(is_comment);
    let header = lines.flat_map(|line| line.chars().take(200).chain([' '])).collect::<String>().to_ascii_lowercase();
    let forbids_edits = ["do not edit", "don't edit", "do not modify", "do not make direct changes", "not be edited"];
    header.contains("@generated")
        || (header.contains("generated") && forbids_edits.iter().any(|words| header.contains(words)))
}
