//! A repository on disk: where it is, which files it has, whether they have changed, and what git says of it.
//!
//! Nothing here parses code. Every path is relative to the repository's root and separated by `/`.

mod contents;
pub mod conventions;
mod error;
mod files;
mod git;
mod ignore_rules;
mod inputs;
mod links;
mod location;
pub mod paths;
mod stamp;
mod walk;

pub use contents::Contents;
pub use error::Error;
pub use files::{Excluded, Exclusion, MAX_DATA_BYTES, SkipReason, Skipped, decode};
pub use git::{Changes, Git, GitError};
pub use inputs::{Digest, Input, Inputs};
pub use location::{Location, repositories};
pub use walk::Listing;
