//! Extractors for PHP.

use crate::machinery::prelude::*;

pub const EXTRACTORS: &[Extractor] = &[];
