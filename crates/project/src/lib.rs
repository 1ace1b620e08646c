//! A repository on disk as files, summaries, services and module resolution.
//!
//! Every path is relative to the repository's root and separated by `/`. The root itself is the empty path.

pub mod config;
mod error;
mod exclusion;
pub mod git;
mod location;
mod manifest;
mod modules;
pub mod paths;
mod project;
mod source;
mod tree;
mod units;
mod walk;

pub use error::Error;
pub use exclusion::{Excluded, Exclusion};
pub use location::{Location, repositories};
pub use modules::PythonModule;
pub use project::Project;
pub use source::{SkipReason, Skipped, decode};
pub use tree::FileId;
pub use units::{Unit, UnitKind};
