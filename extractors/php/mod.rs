//! Extractors for PHP.

mod callables;
mod container;
mod doctrine;
mod eloquent;
mod laravel;
mod phinx;
mod slim;
mod symfony;
mod xml;

use crate::machinery::prelude::*;

pub const EXTRACTORS: &[Extractor] = &[
    Extractor { pack: include_str!("container.yaml"), code: Some(container::install) },
    Extractor { pack: include_str!("dbal.yaml"), code: Some(doctrine::dbal::install) },
    Extractor { pack: include_str!("doctrine.yaml"), code: Some(doctrine::install) },
    Extractor { pack: include_str!("laravel.yaml"), code: Some(laravel::install) },
    Extractor { pack: include_str!("eloquent.yaml"), code: Some(eloquent::install) },
    Extractor { pack: include_str!("mysqli.yaml"), code: None },
    Extractor { pack: include_str!("pdo.yaml"), code: None },
    Extractor { pack: include_str!("phinx.yaml"), code: Some(phinx::install) },
    Extractor { pack: include_str!("slim.yaml"), code: Some(slim::install) },
    Extractor { pack: include_str!("symfony.yaml"), code: Some(symfony::install) },
];
