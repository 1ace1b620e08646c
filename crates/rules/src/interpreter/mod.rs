//! Gives a pack its meaning: `selectors` find what a rule applies to, `steps` runs it, `statements` states its facts,
//! and `expressions` and `functions` work out its values.

mod columns;
mod documents;
mod expressions;
mod functions;
mod middleware;
mod naming;
mod scope;
mod selectors;
mod statements;
mod steps;

pub(crate) use self::expressions::{Callee, Word};
use cr_resolve::Value;

pub use self::expressions::WORDS;
pub use self::functions::{Parameter, built_in, built_in_names};
use self::scope::{Run, Scope};
use crate::kit::{Cx, Kit, Place};

/// Turns a pack's types and rules into hooks.
pub fn install(kit: &mut Kit) {
    let pack = kit.pack;
    for (name, paths) in &pack.types {
        kit.place = Place::Type(name);
        for path in &paths.0 {
            if let (Some(end), Some(named)) = (kit.path(path), kit.session.find_type(pack, name)) {
                kit.library.imply(end, named);
            }
        }
    }
    for (position, naming) in pack.tables.iter().enumerate() {
        kit.place = Place::Item("tables", position);
        naming::install(kit, naming);
    }
    if pack.renaming.is_some() {
        kit.renames_tables(naming::rename);
    }
    for (position, rule) in pack.rules.iter().enumerate() {
        kit.place = Place::Item("rules", position);
        selectors::install(kit, rule);
    }
    kit.place = Place::Whole;
}

impl Cx<'_, '_> {
    /// Gives a dictionary or list a place, which a rule's `at` can point to.
    pub fn placed(&self, value: Value, site: cr_resolve::Site) -> Value {
        documents::placed(self, value, site)
    }

    /// Calls a function of this pack, or `other::function` of another.
    pub fn apply(&self, name: &str, given: impl IntoIterator<Item = Value>) -> Option<Value> {
        let (pack, name) = self.pack.locate(name, &self.session.packs)?;
        let given = given.into_iter().map(|it| Some(it).filter(|it| !it.is_null())).collect();
        Run::new(self).apply(pack, pack.functions.get(name)?, given, &Scope::new(self, Value::Null, self.site()))
    }
}
