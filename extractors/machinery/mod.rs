//! What all extractors share: the rule format, the mount graph, tables, and the way from findings to observations.

pub mod calls;
mod capture;
mod claims;
pub mod doubts;
pub mod findings;
pub mod gaps;
mod grpc;
mod inner_calls;
pub mod kit;
pub mod messages;
pub mod observe;
mod overrides;
pub mod pack;
mod replay;
pub mod resources;
pub mod routes;
mod rules;
pub mod run;
mod sql_files;
mod structures;
mod system_rules;
pub mod tables;
pub mod unmodelled;

/// What an extractor's Rust needs.
pub mod prelude {
    pub use std::cell::RefCell;
    pub use std::rc::Rc;

    pub use cr_formats::route::Syntax;
    pub use cr_graph::claim::{BindingKind, ChannelKind, Role};
    pub use cr_grounding::FactKind;
    pub use cr_project::paths;
    pub use cr_resolve::{Arguments, Class, FileId, Function, Name, Site, Step, Symbol, Term, Text, Value};

    pub use super::calls::{HttpCall, Joining};
    pub use super::findings::Verb;
    pub use super::kit::{Cx, Extractor, Kit, Phase};
    pub use super::messages::{Binding, Delivery, Message};
    pub use super::resources::Connection;
    pub use super::routes::{Mount, Pattern, Route, RouterId};
    pub use super::tables::{Change, Table};
}
