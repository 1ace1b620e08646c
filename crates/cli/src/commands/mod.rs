//! The commands. Each parses its arguments, calls one library function, and renders the answer.

pub mod agents;
pub mod analyze;
pub mod change;
pub mod explain;
pub mod graph;
pub mod review;
pub mod setup;
mod sharing;
mod tuning;

use anyhow::Result;
use cr_insight::Listed;

use crate::{
    args::{Args, Command},
    db,
    render::{self, Places},
};

/// How a command that ran to its end went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    GateFailed,
}

pub fn run(Args { command, common }: Args) -> Result<Outcome> {
    match command {
        Command::Change(command) => return change::run(command, &common),
        Command::Agents(command) => return agents::run(command, &common),
        Command::Graph(command) => return graph::run(command, &common),
        Command::Analyze(command) => analyze::run(command, &common)?,
        Command::Review(command) => review::run(command, &common)?,
        Command::List { edges, filter } => {
            let (format, store) = (common.plain_format()?, db::open(&common)?);
            let entries = cr_insight::list(&*store, &filter.into(), if edges { Listed::Edges } else { Listed::Nodes })?;
            let places = Places::of(&*store)?;
            render::print(format, &entries, || render::list(&entries, places))?;
        }
        Command::Explain(args) => explain::run(args, &common)?,
        Command::Setup(command) => setup::run(command, &common)?,
    }
    Ok(Outcome::Passed)
}
