//! What all extractors share: the rule format, the mount graph, tables, and the way from findings to observations.

mod capture;
pub mod findings;
pub mod kit;
pub mod observe;
pub mod pack;
mod replay;
pub mod routes;
mod rules;
pub mod run;
mod sql_files;
pub mod tables;
pub mod unmodelled;

/// What an extractor's Rust needs.
pub mod prelude {
    pub use std::cell::RefCell;
    pub use std::rc::Rc;

    pub use cr_formats::route::Syntax;
    pub use cr_project::paths;
    pub use cr_resolve::{Arguments, Class, FileId, Function, Name, Site, Step, Symbol, Term, Text, Value};

    pub use super::findings::Verb;
    pub use super::kit::{Cx, Extractor, Kit, Phase};
    pub use super::routes::{Mount, Pattern, Route, RouterId};
    pub use super::tables::{Change, Table};
}
