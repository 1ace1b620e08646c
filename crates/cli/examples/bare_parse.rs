//! Parses every source file that `cr` would read with tree-sitter, in parallel, and does nothing else: the unit of
//! `scripts/benchmark`. `cr` itself has other parsers, which must not change the unit.
//!
//! `bare_parse list PATH` prints those files, and `bare_parse parse LIST` parses them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs;
use std::ops::ControlFlow;

use anyhow::{Result, bail};
use cr_project::Project;
use cr_syntax::Grammar;
use rayon::prelude::*;
use tree_sitter::{Language, ParseOptions, ParseState, Parser};

/// The same as `cr`'s, so that the allocator is no part of the ratio.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The parser is handed this much text at a time.
const CHUNK: usize = 4_096;

thread_local!(static PARSERS: RefCell<HashMap<Grammar, Parser>> = RefCell::default());

fn main() -> Result<()> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [verb, path] if verb == "list" => list(path),
        [verb, list] if verb == "parse" => fs::read_to_string(list)?.lines().par_bridge().try_for_each(parse),
        _ => bail!("usage: bare_parse list PATH | bare_parse parse LIST"),
    }
}

fn list(path: &str) -> Result<()> {
    for location in cr_project::repositories(&[path.into()])? {
        let project = Project::load(&location, &|_, _| {})?;
        for file in project.files_under(&location.scope).filter(|file| project.summary(*file).is_some()) {
            println!("{}", location.root.join(project.path(file)).display());
        }
    }
    Ok(())
}

fn parse(path: &str) -> Result<()> {
    let Some(grammar) = Grammar::of_path(path) else { bail!("{path} is no source file") };
    let bytes = fs::read(path)?;
    let source = String::from_utf8_lossy(&bytes);
    match cr_syntax::component_scripts(grammar, &source) {
        Some((grammar, scripts)) => run_parser(grammar, scripts.as_bytes()),
        None => run_parser(grammar, source.as_bytes()),
    }
}

fn run_parser(grammar: Grammar, text: &[u8]) -> Result<()> {
    PARSERS.with_borrow_mut(|parsers| {
        let parser = match parsers.entry(grammar) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let parser = entry.insert(Parser::new());
                parser.set_language(&language(grammar))?;
                parser
            }
        };
        let mut read = |at: usize, _| text.get(at..text.len().min(at + CHUNK)).unwrap_or_default();
        let mut progress = |_: &ParseState| ControlFlow::Continue(());
        parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut progress)));
        Ok(())
    })
}

fn language(grammar: Grammar) -> Language {
    match grammar {
        Grammar::TypeScript | Grammar::Vue | Grammar::Svelte => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        Grammar::Tsx => tree_sitter_typescript::LANGUAGE_TSX,
        Grammar::Go => tree_sitter_go::LANGUAGE,
        Grammar::Java => tree_sitter_java_orchard::LANGUAGE,
        Grammar::Php => tree_sitter_php::LANGUAGE_PHP,
        Grammar::Python => tree_sitter_python::LANGUAGE,
    }
    .into()
}
