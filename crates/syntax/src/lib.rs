//! Language front ends, and the language-neutral summary that they produce.
//!
//! `script` parses TypeScript and JavaScript with oxc, and `typescript` lowers its tree. `php` and `python` each run a
//! parser of their own, and lower its tree. `go` and `java` lower a `tree` of tree-sitter's, and share `curly`.
//! All do so with the help of `lowering`, `branches` and `literal`.

mod brackets;
mod branches;
mod curly;
mod encoding;
mod go;
mod grammar;
mod java;
mod lines;
mod literal;
mod lowering;
mod markup;
mod name;
mod php;
mod python;
mod script;
mod stack;
mod summary;
mod tree;
mod type_text;
mod typescript;

pub use go::package_of as go_package_of;
pub use grammar::Grammar;
pub use markup::{Dialect, component_name, summarize_markup};
pub use name::{Name, intern};
pub use script::component_scripts;
pub use summary::*;

/// A file up to this size is parsed, whatever it holds.
const MAX_GARBLED_BYTES: usize = 64 << 10;

/// Why a file has no summary. A syntax error is no reason: see [`Summary::broken`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("it is nested too deeply")]
    TooDeep,
    #[error("it has so many syntax errors that parsing it would not end in time")]
    Garbled,
    #[error("its lists, names or conditions are so long that parsing it would not end in time")]
    TooSlow,
    #[error("it is larger than 2 GB")]
    TooLarge,
    #[error("the parser for its language does not run")]
    NoParser,
}

/// Parses a file and lowers it. The calling thread needs a stack of 8 MB.
pub fn summarize(grammar: Grammar, source: &str) -> Result<Summary, Refusal> {
    if source.len() > i32::MAX as usize {
        return Err(Refusal::TooLarge);
    }
    match grammar.language() {
        Language::TypeScript => script::summarize(grammar, source),
        Language::Php => php::summarize(source),
        Language::Python => python::summarize(source),
        Language::Go => go::summarize(source),
        Language::Java => java::summarize(source),
    }
}
