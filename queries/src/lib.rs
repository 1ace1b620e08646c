//! The graph queries. Each is a file, so that it can be read and run without `cr`.
//!
//! The named ones lie at the top of `sql/` and `cypher/`. Those in `steps/` are what a sync and a reader are made of.

macro_rules! queries {
    ($language:literal: $($name:ident = $file:literal,)*) => {
        $(pub const $name: &str = include_str!(concat!("../", $language, "/", $file));)*
    };
}

pub mod cypher;
pub mod policies;
pub mod sql;
