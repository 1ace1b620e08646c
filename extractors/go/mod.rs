//! Extractors for Go.

use cr_rules::prelude::*;

/// The Rust that a pack can name under `code`.
pub const CODE: &[(&str, Code)] = &[];
