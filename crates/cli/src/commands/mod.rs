//! The commands. Each parses its arguments, calls one library function, and renders the answer.
//!
//! Help and completions come from these definitions.

pub mod agents;
pub mod analyze;
pub mod change;
pub mod explain;
pub mod graph;
pub mod list;
mod overlay;
pub mod policy;
pub mod query;
pub mod review;
pub mod rules;
pub mod setup;
mod sharing;
mod tuning;

use anyhow::Result;
use clap::{Parser, Subcommand};
use cr_workflows::StoreAddress;

use self::{analyze::Analyze, explain::Explain, list::List, review::Review};
use crate::args::Common;
use crate::render;

/// Builds a graph of a system's architecture from its code, with a trust tier on every fact.
#[derive(Debug, Parser)]
#[command(
    name = "cr",
    version,
    after_help = "Examples:\n  cr analyze code .\n  cr list\n  cr explain 'GET /users/{id}'"
)]
pub struct Args {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Add what a source says to the graph
    #[command(subcommand, alias = "analyse", after_help = "Example:\n  cr analyze code .")]
    Analyze(Analyze),
    /// List the facts by label, each with its tier and place
    #[command(
        after_help = "Examples:\n  cr list --label APIEndpoint --quality-at-least high\n  cr list --edges --label DataContainer"
    )]
    List(List),
    /// Triage what the analysis could not settle
    #[command(subcommand, after_help = "Example:\n  cr review pending")]
    Review(Review),
    /// Show one fact: its tier, the rule that gave it, its witnesses and its edges
    #[command(after_help = "Examples:\n  cr explain users\n  cr explain 'GET /users/{id}' --repo shop")]
    Explain(Explain),
    #[command(flatten)]
    Change(change::Command),
    /// Ask anything else, in one read-only SQL statement
    #[command(after_help = query::EXAMPLES)]
    Query(Box<query::Args>),
    /// Check the rules of the architecture, and gate CI on them
    #[command(after_help = policy::EXAMPLES, alias = "policies")]
    Policy(Box<policy::Args>),
    #[command(flatten)]
    Graph(graph::Command),
    #[command(flatten)]
    Agents(agents::Command),
    /// Test rule packs of your own
    #[command(subcommand, after_help = "Example:\n  cr rules test rules")]
    Rules(rules::Command),
    #[command(flatten)]
    Setup(setup::Command),
}

impl Common {
    fn store(&self) -> StoreAddress {
        StoreAddress { given: self.db.clone(), warn: render::warning }
    }
}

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
        Command::Rules(command) => return rules::run(command, &common),
        Command::Policy(args) => return policy::run(*args, &common),
        Command::Query(args) => query::run(*args, &common)?,
        Command::Analyze(command) => analyze::run(command, &common)?,
        Command::Review(command) => review::run(command, &common)?,
        Command::List(args) => list::run(args, &common)?,
        Command::Explain(args) => explain::run(args, &common)?,
        Command::Setup(command) => setup::run(command, &common)?,
    }
    Ok(Outcome::Passed)
}
