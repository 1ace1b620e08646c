//! The rule language, and the mechanisms that frameworks share: the mount graph, tables, messages and calls.
//! `docs/rules.md` is the manual of the language.

pub mod calls;
mod check;
mod claims;
pub mod column_names;
pub mod columns;
pub mod databases;
mod dispatch;
pub mod doubts;
pub mod encoding;
pub mod fields;
pub mod findings;
pub mod format;
mod gaps;
mod grpc;
pub mod guards;
mod inner_calls;
mod interpreter;
pub mod kit;
pub mod messages;
mod migrations;
mod overrides;
mod pipelines;
pub mod placement;
pub mod replay;
pub mod resources;
mod results;
pub mod retired;
pub mod routes;
mod search_path;
mod sql_text;
mod structures;
mod table;
mod tables;
mod variables;
mod versions;

pub use check::check;
pub use interpreter::install;

/// What an extractor's Rust needs.
pub mod prelude {
    pub use std::cell::RefCell;
    pub use std::rc::Rc;

    pub use cr_formats::route::Syntax;
    pub use cr_graph::claim::{BindingKind, ChannelKind, Role};
    pub use cr_grounding::FactKind;
    pub use cr_project::paths;
    pub use cr_resolve::{Arguments, Class, FileId, Function, Name, Site, Step, Symbol, Term, Text, Value};

    pub use crate::calls::{HttpCall, Joining};
    pub use crate::columns::Rows;
    pub use crate::databases::Connection;
    pub use crate::findings::Verb;
    pub use crate::kit::{Code, Cx, Kit, Phase};
    pub use crate::messages::{Binding, Delivery, Message};
    pub use crate::migrations::Change;
    pub use crate::routes::{Middleware, Mount, Pattern, Route, RouterId};
    pub use crate::table::Table;
}
