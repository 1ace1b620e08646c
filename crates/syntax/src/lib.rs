//! Language front ends, and the language-neutral summary that they produce.
//!
//! `parse` turns source into a flat `tree`, working around the grammars' faults. One front end for each language then
//! lowers that tree, with the help of `lowering`, `branches` and `literal`.

mod branches;
mod encoding;
mod grammar;
mod kind;
mod literal;
mod lowering;
mod markup;
mod name;
mod parse;
mod php;
mod python;
mod summary;
mod tree;
mod type_text;
mod typescript;

pub use grammar::Grammar;
pub use markup::{Dialect, component_name, summarize_markup};
pub use name::{Name, intern};
pub use parse::parse_only;
pub use summary::*;

/// Why a file has no summary. A syntax error is no reason: see [`Summary::broken`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("it is nested too deeply")]
    TooDeep,
    #[error("it has so many syntax errors that parsing it would not end in time")]
    Garbled,
    #[error("it is larger than 2 GB")]
    TooLarge,
    #[error("the parser for its language does not run")]
    NoParser,
}

/// Parses a file and lowers it. The calling thread needs a stack of 8 MB.
pub fn summarize(grammar: Grammar, source: &str) -> Result<Summary, Refusal> {
    let tree = parse::parse(grammar, source)?;
    let language = grammar.language();
    let mut state = lowering::State::new(&tree);
    let body = match language {
        Language::TypeScript => typescript::lower(tree.root(), &mut state),
        Language::Php => php::lower(tree.root(), &mut state),
        Language::Python => python::lower(tree.root(), &mut state),
    };
    state.finish(language, body, tree.broken_lines())
}
