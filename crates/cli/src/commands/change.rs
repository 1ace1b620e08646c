//! The commands that ask what a change will break.

use anyhow::Result;
use clap::Subcommand;

use super::Outcome;
use crate::args::Common;

#[derive(Debug, Subcommand)]
pub enum Command {}

pub fn run(command: Command, _: &Common) -> Result<Outcome> {
    match command {}
}
