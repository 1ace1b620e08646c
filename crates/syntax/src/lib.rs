//! Language front ends, and the language-neutral summary that they produce.

mod summary;

pub use summary::*;
