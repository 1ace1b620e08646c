//! Runs the binary on small systems, from source to export.

mod bad_input;
mod cache;
mod databases;
mod declarations;
mod delivery;
mod deployment;
mod example;
mod gaps;
#[cfg(unix)]
mod hostile;
mod libraries;
mod linking;
mod manual;
mod review;
mod rewrites;
mod setup;
mod stored;
mod structure;
#[path = "../support/workspace.rs"]
mod workspace;
