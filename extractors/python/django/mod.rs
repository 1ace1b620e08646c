//! Django and its REST frameworks.

mod apps;
mod databases;
mod generic_views;
mod migrations;
mod models;
mod operations;
mod queries;
mod relations;
pub mod rest;
pub mod settings;
mod urls;
mod views;

use cr_rules::prelude::*;

pub fn install(kit: &mut Kit) {
    settings::install(kit);
    urls::install(kit);
}

pub fn install_orm(kit: &mut Kit) {
    super::lazy_reads::install(kit);
    databases::install(kit);
    migrations::install(kit);
    models::install(kit);
    queries::install(kit);
    generic_views::install(kit);
}
