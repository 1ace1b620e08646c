//! The entry points and aliases of a `package.json`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::script::probe;
use super::tsconfig::{Patterns, best_match};
use crate::manifest::{Manifest, NPM_DEPENDENCIES, entries};
use crate::tree::Tree;
use crate::{FileId, paths};

pub(super) struct Package {
    pub folder: String,
    pub name: Option<String>,
    pub version: Option<String>,
    /// Each dependency with its range.
    pub dependencies: BTreeMap<String, String>,
    pub exports: Patterns,
    /// Node's `imports`.
    pub imports: Patterns,
    /// The `_moduleAliases` of the `module-alias` package.
    pub aliases: Vec<(String, String)>,
    main: Vec<String>,
}

impl Package {
    pub fn new(folder: &str, manifest: &Manifest) -> Self {
        let document = &manifest.document;
        let text = |key: &str| document[key].as_str().map(str::to_owned);
        let texts = |table| entries(table).filter_map(|(key, value)| Some((key.clone(), value.as_str()?.to_owned())));
        let patterns = |table| entries(table).map(|(key, value)| (key.clone(), targets(value))).collect();
        let exports = match &document["exports"] {
            Value::Null => Vec::new(),
            table if entries(table).any(|(key, _)| key.starts_with('.')) => patterns(table),
            single => vec![(".".to_owned(), targets(single))],
        };
        Self {
            folder: folder.to_owned(),
            name: manifest.name.clone(),
            version: text("version"),
            dependencies: NPM_DEPENDENCIES.iter().flat_map(|table| texts(&document[table])).collect(),
            exports,
            imports: patterns(&document["imports"]),
            aliases: texts(&document["_moduleAliases"]).collect(),
            main: ["source", "main", "module", "types"].into_iter().filter_map(text).collect(),
        }
    }

    /// The file behind `name/subpath`; the subpath is empty for the package itself.
    pub fn entry(&self, tree: &Tree, subpath: &str) -> Option<FileId> {
        let key = if subpath.is_empty() { ".".to_owned() } else { format!("./{subpath}") };
        let exported = best_match(&self.exports, &key).and_then(|(star, targets)| {
            targets.iter().find_map(|target| self.source(tree, &target.replace('*', star)))
        });
        let main = || self.main.iter().filter(|_| subpath.is_empty()).find_map(|main| self.source(tree, main));
        exported
            .or_else(main)
            .or_else(|| self.source(tree, subpath))
            .or_else(|| self.source(tree, &format!("src/{subpath}")))
    }

    /// A file of the package or, for the compiler's output, the source that it is built from.
    pub fn source(&self, tree: &Tree, relative: &str) -> Option<FileId> {
        let relative = paths::join("", relative);
        let in_package = |path: &str| probe(tree, &paths::join(&self.folder, path));
        in_package(&relative).or_else(|| {
            let mut rest =
                [".d.ts", ".d.mts", ".d.cts"].iter().find_map(|end| relative.strip_suffix(end)).unwrap_or(&relative);
            loop {
                let (first, below) = rest.split_once('/').unwrap_or((rest, ""));
                if !matches!(first, "dist" | "build" | "lib" | "out" | "esm" | "cjs" | "es" | "types") {
                    return None;
                }
                rest = below;
                if let Some(file) = in_package(&format!("src/{rest}")).or_else(|| in_package(rest)) {
                    return Some(file);
                }
            }
        })
    }
}

/// `@scope/name/a/b` is the package `@scope/name` and the subpath `a/b`.
pub(super) fn split_specifier(specifier: &str) -> (&str, &str) {
    match specifier.match_indices('/').nth(usize::from(specifier.starts_with('@'))) {
        Some((slash, _)) => (&specifier[..slash], &specifier[slash + 1..]),
        None => (specifier, ""),
    }
}

/// Every target under any condition, those that a server uses first.
fn targets(value: &Value) -> Vec<String> {
    match value {
        Value::String(target) => vec![target.clone()],
        Value::Array(choices) => choices.iter().flat_map(targets).collect(),
        _ => {
            let mut conditions: Vec<_> = entries(value).collect();
            let preferred = ["source", "node", "import", "require", "default"];
            conditions.sort_by_key(|(key, _)| preferred.iter().position(|it| it == key).unwrap_or(preferred.len()));
            conditions.into_iter().flat_map(|(_, value)| targets(value)).collect()
        }
    }
}
