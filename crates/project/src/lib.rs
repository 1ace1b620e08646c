//! A repository on disk as files, summaries, services and module resolution.
//!
//! Every path is relative to the repository's root and separated by `/`. The root itself is the empty path.

mod cache;
pub mod config;
mod error;
mod exclusion;
mod generated;
mod imports;
mod json;
mod libraries;
mod manifest;
mod modules;
mod project;
mod redact;
pub mod sealed;
mod source;
mod threads;
mod tree;
mod units;
mod versions;

pub use cache::SummaryCache;
pub use cr_checkout::{
    Contents, Digest, Excluded, Exclusion, Listing, Location, SkipReason, Skipped, paths, repositories,
};
pub use error::Error;
pub use libraries::{Misfit, PackedLibrary};
pub use modules::PythonModule;
pub use project::{PARSER_STACK_BYTES, Project, Runs, Supplies};
pub use threads::{threads_for, with_pool};
pub use tree::FileId;
pub use units::{Unit, UnitKind};
pub use versions::{Ecosystem, Requirement, UsedVersion, Version};
