//! Laravel and Lumen: booting, configuration, helpers and routes.

mod auth_routes;
mod boot;
pub mod collections;
pub mod config;
mod helpers;
mod resources;
mod routing;

use crate::machinery::prelude::*;

pub fn install(kit: &mut Kit) {
    auth_routes::install(kit);
    boot::install(kit);
    collections::install(kit);
    config::install(kit);
    helpers::install(kit);
    resources::install(kit);
    routing::install(kit);
}

/// A file of the application, by its path from the application's folder.
fn app_file(cx: &Cx, path: &str) -> Option<FileId> {
    cx.project().file(&paths::join(&cx.unit().base, path))
}
