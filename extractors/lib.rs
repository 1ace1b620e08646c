//! What each framework means: one folder for each language, with a rule pack for each library, Rust where rules do not
//! suffice, and the tests beside them. Also the readers of manifests, contracts and ownership.
//!
//! An extractor sees values, never a syntax tree or a store. It states findings; their tier follows from how the values
//! were obtained.

pub mod contracts;
pub mod declarations;
pub mod deployment;
mod go;
mod java;
pub mod liquibase;
pub mod packs;
mod php;
mod python;
pub mod sql_files;
pub mod structure;
mod typescript;
pub mod unmodelled;
