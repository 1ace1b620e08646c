//! The commands. Each parses its arguments, calls one library function, and renders the answer.

pub mod analyze;
pub mod change;
pub mod graph;
pub mod review;
mod sharing;
mod tuning;

use anyhow::Result;
use clap::CommandFactory;
use cr_insight::Listed;
use serde_json::json;

use crate::{
    args::{Args, Command, Common},
    db,
    render::{self, Places},
};

/// How a command that ran to its end went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    #[allow(dead_code)]
    GateFailed,
}

pub fn run(Args { command, common }: Args) -> Result<Outcome> {
    match command {
        Command::Change(command) => return change::run(command, &common),
        Command::Graph(command) => return graph::run(command, &common),
        Command::Analyze(command) => analyze::run(command, &common)?,
        Command::Review(command) => review::run(command, &common)?,
        Command::List { edges, filter } => {
            let (format, store) = (common.plain_format()?, db::open(&common)?);
            let entries = cr_insight::list(&*store, &filter.into(), if edges { Listed::Edges } else { Listed::Nodes })?;
            let places = Places::of(&*store)?;
            render::print(format, &entries, || render::list(&entries, places))?;
        }
        Command::Explain { name, filter } => {
            let (format, store) = (common.plain_format()?, db::open(&common)?);
            let (explanation, places) = (cr_insight::explain(&*store, &name, &filter.into())?, Places::of(&*store)?);
            render::print(format, &explanation, || render::explain(&explanation, places))?;
        }
        Command::Validate { schema: true, .. } => render::print_text(&format!("{:#}\n", cr_config::schema()))?,
        Command::Validate { path, .. } => {
            let (format, config) = (common.plain_format()?, cr_engine::validate(&path)?);
            config.warnings.iter().for_each(|warning| render::warning(warning));
            let answer = json!({ "file": config.path(), "valid": true, "warnings": config.warnings });
            render::print(format, &answer, || format!("{} is valid.\n", render::escape(config.path())))?;
        }
        Command::Completions { shell } => completions(shell, &common)?,
    }
    Ok(Outcome::Passed)
}

fn completions(shell: clap_complete::Shell, common: &Common) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "cr", &mut script);
    let script = String::from_utf8(script)?;
    render::print(common.plain_format()?, &json!({ "shell": shell.to_string(), "script": script }), || script.clone())
}
