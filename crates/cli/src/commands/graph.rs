//! The commands about the stored graph as a whole.

use anyhow::Result;
use clap::Subcommand;
use cr_graph::Export;
use cr_store::Selection;

use super::Outcome;
use crate::{
    args::{Common, Format},
    db, render,
};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Print the whole graph, in the same bytes for the same graph
    #[command(after_help = "Example:\n  cr export --format json > graph.json")]
    Export,
}

pub fn run(command: Command, common: &Common) -> Result<Outcome> {
    match command {
        Command::Export => {
            common.format_among(&[Format::Json])?;
            render::print_json(&Export::new(&db::open(common)?.facts(Selection::All)?.facts))?;
        }
    }
    Ok(Outcome::Passed)
}
