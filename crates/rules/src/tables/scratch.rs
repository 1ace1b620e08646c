//! Tables that one function creates and then drops or renames, as it does to rebuild another.
//!
//! The drop may stand on a path that is seldom taken, so such a table is kept, below Verified.

use cr_resolve::{Actor, FileId, Symbol, Text};
use rustc_hash::FxHashMap;

use crate::table::Table;

pub(super) const DOUBT: &str = "a later statement that drops or renames the table";

/// A table's name, and the function or the top level that acts.
type Key = (Text, Option<Symbol>, FileId);

/// For each table that some code has created, whether its last statement there took it away.
#[derive(Default)]
pub(crate) struct Scratch(FxHashMap<Key, bool>);

impl Scratch {
    pub fn note_created(&mut self, table: &Table, by: &Actor) {
        self.0.extend(key(table, by).map(|key| (key, false)));
    }

    /// Returns whether the same code had created it.
    pub fn note_removed(&mut self, table: &Table, by: &Actor) -> bool {
        key(table, by).and_then(|key| self.0.get_mut(&key)).map(|is_gone| *is_gone = true).is_some()
    }

    pub(super) fn has(&self, table: &Table, by: &Actor) -> bool {
        !self.0.is_empty() && key(table, by).and_then(|key| self.0.get(&key)) == Some(&true)
    }
}

fn key(table: &Table, by: &Actor) -> Option<Key> {
    Some((table.name.as_text()?.clone(), by.symbol.clone(), by.site.file))
}
