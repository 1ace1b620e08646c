//! Runs the binary on small systems, from source to export.

mod accepted;
mod answers;
mod bad_input;
mod cache;
mod databases;
mod declarations;
mod delivery;
mod deployment;
mod example;
mod freshness;
mod gaps;
mod generated;
#[cfg(unix)]
mod hostile;
mod libraries;
mod library_versions;
mod linking;
mod manual;
mod order;
mod packs;
mod queue;
mod review;
mod rewrites;
mod secrets;
mod setup;
#[allow(dead_code)]
#[path = "../change/shop.rs"]
mod shop;
mod stored;
mod structure;
mod upgrade;
#[path = "../support/workspace.rs"]
mod workspace;
mod workspaces;
