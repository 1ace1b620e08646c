//! `cr impact` and `cr ui`, from source files to what a person sees.

mod auth;
mod between;
mod bodies;
mod by_name;
mod dashboard;
mod go;
mod java;
mod migrations;
mod orphans;
mod outlines;
mod shop;
mod trace;
mod working_tree;
#[path = "../support/workspace.rs"]
mod workspace;
