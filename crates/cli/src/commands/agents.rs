//! The commands that check agents and documents against the graph.

use anyhow::Result;
use clap::Subcommand;

use super::Outcome;
use crate::args::Common;

#[derive(Debug, Subcommand)]
pub enum Command {}

pub fn run(command: Command, _: &Common) -> Result<Outcome> {
    match command {}
}
