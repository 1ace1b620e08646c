//! Extractors for Java.

mod annotations;
mod beans;
mod grpc;
mod jackson;
mod settings;

use cr_rules::prelude::*;

/// The Rust that a pack can name under `code`.
pub const CODE: &[(&str, Code)] = &[
    ("annotations", annotations::install),
    ("beans", beans::install),
    ("grpc", grpc::install),
    ("jackson", jackson::install),
    ("settings", settings::install),
];
