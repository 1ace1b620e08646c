//! Extractors for Python.

use crate::machinery::prelude::*;

pub const EXTRACTORS: &[Extractor] = &[];
