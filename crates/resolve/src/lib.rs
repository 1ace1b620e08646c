//! The value resolver: a partial evaluator that does what a program's set-up code does, without running it.
//!
//! It evaluates the summaries of one service in one language. Whatever comes from a library is a [`Term`], which
//! remembers how it was reached from an import. Extractors describe the terms that they care about as paths
//! ([`Library`]), and are called back when the program uses one. The resolver itself knows no framework.

mod actor;
mod builtins;
mod cuts;
mod evaluate;
mod invocations;
mod languages;
mod library;
mod limits;
mod modules;
mod named_calls;
mod names;
mod paths;
mod places;
mod provided;
mod resolver;
mod schedule;

mod values;
mod visit;
mod written;

pub use actor::{Actor, Symbol};
pub use cr_project::FileId;
pub use cr_syntax::{Language, Line, Name};
pub use cuts::Limit;
pub use evaluate::{names_base_path, probe, trial};
pub use invocations::Invocation;
pub use languages::go::without_version;
pub use library::{Attribute, Injection, Library, UnmodelledCall};
pub use named_calls::written_name;
pub use paths::{PathError, Type};
pub use places::Moment;
pub use resolver::{Circumstances, Resolver, Site};
pub use values::{Arguments, Class, Function, Module, Object, Part, Shape, Step, Term, Text, Value};
pub use visit::each_expression;
pub use written::{Activation, SyntaxId, WatchedCall, Written, WrittenCall};

/// The stack that a thread needs to run a [`Resolver`] up to its limit on nesting.
pub const STACK_SIZE: usize = 512 << 20;
