//! Extractors for Go.

mod ent;
mod grpc;
mod handlers;
mod migrations;
mod settings;
mod wiring;

use cr_rules::prelude::*;

/// The Rust that a pack can name under `code`.
pub const CODE: &[(&str, Code)] = &[
    ("ent", ent::install),
    ("grpc", grpc::install),
    ("handlers", handlers::install),
    ("migrations", migrations::install),
    ("settings", settings::install),
    ("wiring", wiring::install),
];
