//! Extractors for Go.

mod grpc;
mod handlers;
mod settings;
mod wiring;

use cr_rules::prelude::*;

/// The Rust that a pack can name under `code`.
pub const CODE: &[(&str, Code)] = &[
    ("grpc", grpc::install),
    ("handlers", handlers::install),
    ("settings", settings::install),
    ("wiring", wiring::install),
];
