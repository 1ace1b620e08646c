//! Extractors for TypeScript and JavaScript.

mod express;

use crate::machinery::prelude::*;

pub const EXTRACTORS: &[Extractor] = &[
    Extractor { pack: include_str!("express.yaml"), code: Some(express::install) },
    Extractor { pack: include_str!("pg.yaml"), code: None },
];
