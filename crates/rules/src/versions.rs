//! Naming rules that differ by the version of their library.

use std::cell::RefCell;

use cr_project::{Ecosystem, UsedVersion};
use cr_resolve::{Language, Value};
use rustc_hash::FxHashMap;

use crate::kit::Cx;
use crate::table::Table;

#[derive(Default)]
struct Versions(RefCell<FxHashMap<String, UsedVersion>>);

impl Cx<'_, '_> {
    /// By the service's lock file, or else its manifest. Nothing if they allow versions on both sides.
    pub fn is_at_least(&self, package: &str, version: &str) -> Option<bool> {
        let ecosystem = match self.language() {
            Language::TypeScript => Ecosystem::Npm,
            Language::Php => Ecosystem::Composer,
            Language::Python => Ecosystem::Python,
            Language::Go => Ecosystem::Go,
            Language::Java => Ecosystem::Maven,
        };
        let versions = self.state::<Versions>();
        let mut known = versions.0.borrow_mut();
        let read = || self.unit().version_of(self.project(), ecosystem, package);
        known.entry(package.to_owned()).or_insert_with(read).is_at_least(version)
    }

    /// The table that is called `newer` since that version, and was called `older` before it.
    pub fn table_by_version(&self, (package, version): (&str, &str), older: &str, newer: &str) -> Table {
        let table = |name: &str| Table::named(Value::text(name));
        match if older == newer { Some(true) } else { self.is_at_least(package, version) } {
            Some(is_newer) => table(if is_newer { newer } else { older }),
            None => {
                table(newer).doubted(format!("the version of `{package}`, which gave another name before {version}"))
            }
        }
    }
}
