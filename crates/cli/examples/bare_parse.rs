//! Parses every source file that `cr` would read, in parallel, and does nothing else: the unit of `scripts/benchmark`.
//!
//! `bare_parse list PATH` prints those files, and `bare_parse parse LIST` parses them.

use std::fs;

use anyhow::{Result, bail};
use cr_project::Project;
use cr_syntax::Grammar;
use rayon::prelude::*;

/// The same as `cr`'s, so that the allocator is no part of the ratio.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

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
    cr_syntax::parse_only(grammar, &String::from_utf8_lossy(&fs::read(path)?));
    Ok(())
}
