//! The import aliases of a `tsconfig.json` or `jsconfig.json`.

use crate::manifest::{entries, parse_json, strings};
use crate::tree::Tree;
use crate::{FileId, SkipReason, paths};

/// Specifiers that may hold a `*`, each with the paths that it stands for.
pub(super) type Patterns = Vec<(String, Vec<String>)>;

#[derive(Default)]
pub(super) struct TsConfig {
    pub base_url: Option<String>,
    /// The folder of the file that declares `paths`, and its patterns with their targets.
    aliases: Option<(String, Patterns)>,
    /// Not inherited through `extends`.
    pub references: Vec<FileId>,
}

impl TsConfig {
    /// `package_folder` finds a package of the repository, which `extends` may name.
    pub fn read(tree: &Tree, file: FileId, package_folder: &dyn Fn(&str) -> Option<String>) -> Self {
        let mut config = Self::default();
        let own_folder = paths::parent(tree.path(file));
        // The file itself, then its bases from the last to the first: the first value found wins.
        let (mut pending, mut seen) = (vec![file], Vec::new());
        while let Some(next) = pending.pop() {
            if seen.contains(&next) {
                continue;
            }
            seen.push(next);
            let folder = paths::parent(tree.path(next));
            let text = tree.read(next).unwrap_or_default();
            let document = parse_json(&text);
            if document.is_null() && text.contains('{') {
                tree.note_unread(
                    tree.path(next),
                    SkipReason::Malformed(1, "it is no JSON, also with comments".to_owned()),
                );
            }
            let options = &document["compilerOptions"];
            let anchored = |path: &str| path.replace("${configDir}", &format!("/{own_folder}"));
            config.base_url = config.base_url.or_else(|| Some(locate(folder, &anchored(options["baseUrl"].as_str()?))));
            if config.aliases.is_none() && options["paths"].is_object() {
                let patterns =
                    entries(&options["paths"]).map(|(key, to)| (key.clone(), strings(to).map(anchored).collect()));
                config.aliases = Some((folder.to_owned(), patterns.collect()));
            }
            if next == file {
                let listed = document["references"].as_array().into_iter().flatten();
                config.references =
                    listed.filter_map(|it| find(tree, &paths::join(folder, it["path"].as_str()?))).collect();
            }
            pending.extend(strings(&document["extends"]).filter_map(|base| {
                let (package, rest) = super::package::split_specifier(base);
                find(
                    tree,
                    &package_folder(package).map_or_else(|| paths::join(folder, base), |dir| paths::join(&dir, rest)),
                )
            }));
        }
        config
    }

    /// The paths to try for a specifier, in order.
    pub fn targets(&self, specifier: &str) -> Vec<String> {
        let Some((folder, patterns)) = &self.aliases else { return Vec::new() };
        let Some((star, targets)) = best_match(patterns, specifier) else { return Vec::new() };
        let base = self.base_url.as_ref().unwrap_or(folder);
        targets.iter().map(|target| locate(base, &target.replace('*', star))).collect()
    }
}

/// An exact key wins, then the pattern with the longest text before its `*`. Gives what the `*` stands for.
pub(super) fn best_match<'a, T>(patterns: &'a [(String, T)], specifier: &'a str) -> Option<(&'a str, &'a T)> {
    let matches = patterns.iter().filter_map(|(pattern, value)| match pattern.split_once('*') {
        None => (pattern == specifier).then_some(((usize::MAX, 0), "", value)),
        Some((before, after)) => {
            Some(((before.len(), after.len()), specifier.strip_prefix(before)?.strip_suffix(after)?, value))
        }
    });
    matches.max_by_key(|(rank, ..)| *rank).map(|(_, star, value)| (star, value))
}

fn locate(folder: &str, path: &str) -> String {
    paths::join(if path.starts_with('/') { "" } else { folder }, path)
}

fn find(tree: &Tree, path: &str) -> Option<FileId> {
    tree.file(path).or_else(|| tree.file(&format!("{path}.json"))).or_else(|| tree.file_in(path, "tsconfig.json"))
}
