//! `cr impact` and `cr ui`, from source files to what a person sees.

mod bodies;
mod by_name;
mod dashboard;
mod orphans;
mod shop;
mod working_tree;
#[path = "../support/workspace.rs"]
mod workspace;
