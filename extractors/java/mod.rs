//! Extractors for Java.

mod annotations;
mod beans;
mod grpc;
mod jackson;
mod jpa;
mod mybatis;
mod settings;

use cr_rules::prelude::*;

/// The Rust that a pack can name under `code`.
pub const CODE: &[(&str, Code)] = &[
    ("annotations", annotations::install),
    ("beans", beans::install),
    ("grpc", grpc::install),
    ("jackson", jackson::install),
    ("jpa", jpa::install),
    ("mybatis", mybatis::install),
    ("settings", settings::install),
];
