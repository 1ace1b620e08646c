//! The versions that lock files give a package.

use serde_json::Value;

use super::{Ecosystem, Version};
use crate::manifest::{distribution, entries};
use crate::paths;

/// Is given a lock file's text and the package.
type Reader = fn(&str, &str) -> Vec<Version>;

/// Nothing if the folder has no lock file.
pub(super) fn versions(
    ecosystem: Ecosystem,
    package: &str,
    folder: &str,
    read: &dyn Fn(&str) -> Option<String>,
) -> Option<Vec<Version>> {
    let readers: &[(&str, Reader)] = match ecosystem {
        Ecosystem::Npm => &[
            ("npm-shrinkwrap.json", npm),
            ("package-lock.json", npm),
            ("yarn.lock", yarn),
            ("pnpm-lock.yaml", pnpm),
            ("bun.lock", bun),
        ],
        Ecosystem::Composer => &[("composer.lock", composer)],
        Ecosystem::Python => &[
            ("uv.lock", python),
            ("poetry.lock", python),
            ("pdm.lock", python),
            ("pylock.toml", python),
            ("Pipfile.lock", pipenv),
        ],
    };
    let found = readers.iter().filter_map(|(name, reader)| Some(reader(&read(&paths::join(folder, name))?, package)));
    found.reduce(|all, more| [all, more].concat())
}

fn npm(text: &str, package: &str) -> Vec<Version> {
    let lock: Value = serde_json::from_str(text).unwrap_or_default();
    // A copy inside another package's `node_modules` is that package's own.
    let is_installed = |path: &str| path.split_once("node_modules/").is_some_and(|(_, name)| name == package);
    let installed = entries(&lock["packages"]).filter(|(path, _)| is_installed(path)).map(|(_, entry)| entry);
    installed.chain([&lock["dependencies"][package]]).filter_map(version_in).collect()
}

fn yarn(text: &str, package: &str) -> Vec<Version> {
    let (mut found, mut is_wanted) = (Vec::new(), false);
    for line in text.lines() {
        if !line.starts_with(' ') {
            is_wanted = after_name(line.trim_start_matches('"'), package).is_some();
        } else if let Some(version) = line.strip_prefix("  version").filter(|_| is_wanted) {
            found.extend(Version::parse(version.trim_start_matches([':', ' ', '"'])));
        }
    }
    found
}

fn pnpm(text: &str, package: &str) -> Vec<Version> {
    let keys = text.lines().filter_map(|line| line.strip_prefix("  "));
    let versions =
        keys.filter_map(|key| key.trim_start_matches(['\'', '/']).strip_prefix(package)?.strip_prefix(['@', '/']));
    versions.filter_map(Version::parse).collect()
}

fn bun(text: &str, package: &str) -> Vec<Version> {
    let resolutions = text.lines().filter_map(|line| line.split_once(": [\""));
    resolutions.filter_map(|(_, resolution)| Version::parse(after_name(resolution, package)?)).collect()
}

fn composer(text: &str, package: &str) -> Vec<Version> {
    let lock: Value = serde_json::from_str(text).unwrap_or_default();
    listed(&lock, &["packages", "packages-dev"], &|name| name.eq_ignore_ascii_case(package))
}

fn python(text: &str, package: &str) -> Vec<Version> {
    let lock: Value = toml::from_str(text).unwrap_or_default();
    listed(&lock, &["package", "packages"], &|name| distribution(name) == package)
}

fn pipenv(text: &str, package: &str) -> Vec<Version> {
    let lock: Value = serde_json::from_str(text).unwrap_or_default();
    let all = entries(&lock["default"]).chain(entries(&lock["develop"]));
    all.filter(|(name, _)| distribution(name) == package).filter_map(|(_, entry)| version_in(entry)).collect()
}

fn listed(lock: &Value, lists: &[&str], is_wanted: &dyn Fn(&str) -> bool) -> Vec<Version> {
    let all = lists.iter().filter_map(|list| lock[list].as_array()).flatten();
    all.filter(|entry| entry["name"].as_str().is_some_and(is_wanted)).filter_map(version_in).collect()
}

fn version_in(entry: &Value) -> Option<Version> {
    Version::parse(entry["version"].as_str()?.trim_start_matches('='))
}

fn after_name<'a>(text: &'a str, package: &str) -> Option<&'a str> {
    text.strip_prefix(package)?.strip_prefix('@')
}
