//! Runs the binary on small systems, from source to export.

mod bad_input;
mod cache;
mod declarations;
mod example;
mod libraries;
mod linking;
mod review;
mod structure;
#[path = "../support/workspace.rs"]
mod workspace;
