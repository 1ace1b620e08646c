//! Tells a repository's own production code from its tests, mocks, and vendored, built and generated code.
//!
//! A name such as `build` or `test` is also a business word, so it counts only where tools put such a folder.

use std::collections::BTreeSet;

use cr_checkout::conventions::{self, CONVENTIONS};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::Tree;
use crate::{Exclusion, paths};

/// Why a file is left out.
#[derive(Clone, Copy)]
pub(crate) struct Reason<'a> {
    pub kind: Exclusion,
    /// The folder whose name says so. Nothing where the file's own does.
    pub folder: Option<&'a str>,
}

pub(crate) struct Exclusions<'a> {
    tree: &'a Tree,
    scope: &'a str,
    wanted: &'a BTreeSet<String>,
    package_roots: FxHashSet<&'a str>,
    folders: FxHashMap<&'a str, Option<Reason<'a>>>,
}

impl<'a> Exclusions<'a> {
    /// `tree` has every listed file.
    pub fn new(tree: &'a Tree, scope: &'a str, wanted: &'a BTreeSet<String>) -> Self {
        let manifests = tree.all().filter(|(_, path)| conventions::is_manifest(paths::file_name(path)));
        let package_roots = manifests.map(|(_, path)| paths::parent(path)).chain(["", scope]).collect();
        Self { tree, scope, wanted, package_roots, folders: FxHashMap::default() }
    }

    pub fn of_file(&mut self, path: &'a str) -> Option<Reason<'a>> {
        if self.wanted.contains(path) {
            return None;
        }
        let by_name = || of_file_name(path).map(|kind| Reason { kind, folder: None });
        match self.of_folder(paths::parent(path)) {
            // A generated folder is kept for imports, but its tests and type declarations are not.
            Some(reason) if reason.kind == Exclusion::Generated => by_name().or(Some(reason)),
            reason => reason.or_else(by_name),
        }
    }

    /// Whether an import shows that its target is source. It does not for a build's output or a copied library.
    pub fn yields_to_import(&self, reason: Reason) -> bool {
        let Some(folder) = reason.folder else {
            return matches!(reason.kind, Exclusion::Test | Exclusion::Mock | Exclusion::Fixture);
        };
        match paths::file_name(folder) {
            "_vendor" | "vendored" => false,
            "dist" if self.package_roots.contains(paths::parent(folder)) => false,
            _ => reason.kind != Exclusion::Generated && !is_among_assets(folder) && !is_cache(folder),
        }
    }

    fn of_folder(&mut self, folder: &'a str) -> Option<Reason<'a>> {
        // The folder that the user names is wanted, whatever it is called.
        if paths::is_under(self.scope, folder) || self.wanted.contains(folder) {
            return None;
        }
        if let Some(known) = self.folders.get(folder) {
            return *known;
        }
        let outer = self.of_folder(paths::parent(folder));
        let own = || {
            let kind = self.by_name(folder).filter(|_| !self.is_feature_of_application(folder))?;
            Some(Reason { kind, folder: Some(folder) })
        };
        let reason = if outer.is_some_and(|it| it.kind != Exclusion::Generated) { outer } else { own().or(outer) };
        self.folders.insert(folder, reason);
        reason
    }

    fn by_name(&self, folder: &str) -> Option<Exclusion> {
        let (parent, known) = (paths::parent(folder), &CONVENTIONS.folders);
        let at_top = self.package_roots.contains(parent);
        let is_asset = is_among_assets(parent);
        let is_go = |path: &str| path.ends_with(".go") && paths::parent(path) == folder;
        let is_importable = || self.tree.has_any(folder, ["__init__.py"]) || self.tree.paths_under(folder).any(is_go);
        let is_package = self.package_roots.contains(folder);
        let holds_sql = || self.tree.paths_under(folder).any(|path| path.ends_with(".sql"));
        Some(match paths::file_name(folder) {
            name if known.tests.contains(name) => Exclusion::Test,
            name if at_top && !is_package && known.top_level_tests.contains(name) => Exclusion::Test,
            // Maven's integration tests. Elsewhere such a folder holds Italian.
            "it" if self.tree.is_dir(&paths::join(folder, "java")) => Exclusion::Test,
            name if is_package && (name.ends_with("-e2e") || name.ends_with(".Tests")) => Exclusion::Test,
            name if known.mocks.contains(name) => Exclusion::Mock,
            name if known.fixtures.contains(name) => Exclusion::Fixture,
            name if known.stories.contains(name) => Exclusion::Story,
            name if known.generated.contains(name) => Exclusion::Generated,
            "third_party" | "third-party" if at_top || is_asset => Exclusion::Vendored,
            "_vendor" | "vendored" => Exclusion::Vendored,
            "vendor" if is_asset || (at_top && !is_package) => Exclusion::Vendored,
            "dist" if !is_importable() => Exclusion::Built,
            "build" | "out" | "coverage" | "target"
                if (at_top || is_asset) && !is_package && !is_importable() && !holds_sql() =>
            {
                Exclusion::Built
            }
            _ if is_cache(folder) => Exclusion::Built,
            _ => return None,
        })
    }

    /// Whether a framework's own conventions show that the folder is a route or a module that happens to have such a name.
    fn is_feature_of_application(&self, folder: &str) -> bool {
        let (parent, name, known) = (paths::parent(folder), paths::file_name(folder), &CONVENTIONS.features);
        if name.starts_with(['_', '.']) {
            return false;
        }
        let inside = |names: &BTreeSet<String>| parent.split('/').any(|part| names.contains(part));
        let holds = |is_sign: &dyn Fn(&str) -> bool| self.tree.paths_under(folder).map(paths::file_name).any(is_sign);
        let is_route_file = |file: &str| file.rsplit_once('.').is_some_and(|it| known.route_files.contains(it.0));
        let is_below = |path: &String| format!("/{folder}").contains(&format!("/{path}/"));
        let is_test_suite = || name.eq_ignore_ascii_case("tests") || holds(&is_test_file);
        let is_module = |file: &String| {
            let fits = if file.contains("{}") { !self.package_roots.contains(parent) } else { name != "tests" };
            fits && self.tree.has_any(folder, [file.replace("{}", name)])
        };
        inside(&known.route_roots) && holds(&is_route_file)
            || known.module_files.iter().any(is_module)
            || known.route_paths.iter().chain(&known.package_paths).any(is_below)
            || known.route_folders.iter().any(is_below) && name != "mocks" && !is_test_suite()
    }
}

/// Whether it lies in a folder whose files are served as they are.
pub(crate) fn is_among_assets(path: &str) -> bool {
    path.split('/').any(|part| CONVENTIONS.folders.assets.contains(part))
}

fn is_cache(folder: &str) -> bool {
    let ends_in = |end: &String| folder.strip_suffix(end).is_some_and(|it| it.is_empty() || it.ends_with('/'));
    CONVENTIONS.folders.caches.iter().any(ends_in)
}

/// Whether its path shows a file to configure or support the application's tools and tests, so that it is not served.
pub(crate) fn is_tooling(path: &str) -> bool {
    const WORDS: &str =
        "config conf gulpfile gruntfile test tests testing spec mock mocks stories seed seeds seeder seeders";
    let is_support = |part: &str| part.starts_with('.') || CONVENTIONS.folders.support.contains(part);
    let is_tool_word = |word: &str| WORDS.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    // A module or a folder named `config` is the application's own. `vite.config.ts` is a tool's.
    let (name, folder) = (paths::file_name(path), paths::parent(path));
    let is_own_settings = |word: &str| word.starts_with("conf") && !name.contains(&format!(".{word}."));
    let has_test_role = name.split('.').skip(1).any(|role| role.ends_with("test") && role != "latest");
    has_test_role
        || folder.split('/').any(is_support)
        || path.split(['/', '.', '-', '_']).any(|word| is_tool_word(word) && !is_own_settings(&word.to_lowercase()))
}

/// The output of Protocol Buffers' compiler and stubs for editors, which no call is followed into.
pub(crate) fn is_never_read(path: &str) -> bool {
    let (name, ends) = (paths::file_name(path), ["_pb", ".pb", ".pnp", "_pb2", "_pb2_grpc"]);
    name.rsplit_once('.').is_some_and(|(stem, _)| ends.iter().any(|end| stem.ends_with(end)))
        || CONVENTIONS.files.editor_stubs.iter().any(|start| name.starts_with(start))
}

pub(crate) fn of_file_name(path: &str) -> Option<Exclusion> {
    let name = paths::file_name(path);
    let (stem, extension) = name.rsplit_once('.')?;
    if is_test_file(name) {
        // `routes/test_runs.py` serves test runs; a test of routes lives in a folder of tests.
        let folder = paths::file_name(paths::parent(path));
        let is_route = name.starts_with("test_") && CONVENTIONS.features.route_folders.contains(folder);
        return (!is_route).then_some(Exclusion::Test);
    }
    match stem.rsplit_once('.').map_or("", |(_, role)| role) {
        _ if !conventions::is_source(name) => None,
        _ if CONVENTIONS.files.not_source.iter().any(|end| name.ends_with(end)) => Some(Exclusion::NotSource),
        _ if is_never_read(name) => Some(Exclusion::Generated),
        _ if !is_script(extension) => None,
        "mock" | "mocks" => Some(Exclusion::Mock),
        "fixture" | "fixtures" => Some(Exclusion::Fixture),
        "stories" => Some(Exclusion::Story),
        "min" | "bundle" | "chunk" => Some(Exclusion::Built),
        "generated" | "gen" => Some(Exclusion::Generated),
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
                || matches!(role.strip_suffix("test"), Some("unit" | "integration" | "client" | "server"))
                || CONVENTIONS.files.test_setup.contains(stem)
        }
        _ => false,
    }
}

fn is_script(extension: &str) -> bool {
    matches!(extension, "ts" | "tsx" | "mts" | "cts" | "js" | "jsx" | "mjs" | "cjs")
}
