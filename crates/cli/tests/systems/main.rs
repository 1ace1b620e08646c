//! Runs the binary on small systems, from source to export.

mod bad_input;
mod declarations;
mod example;
mod linking;
mod review;
mod structure;
#[path = "../support/workspace.rs"]
mod workspace;
