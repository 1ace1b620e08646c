//! The commands about the stored graph as a whole.

mod coverage;
mod export;

use std::{cmp::Reverse, path::PathBuf};

use anyhow::Result;
use clap::Subcommand;
use cr_insight::repository_called;
use serde_json::json;

use super::Outcome;
use crate::{
    args::Common,
    render::{self, escape, graph::RepositoryRow, text::count},
};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Show what is known and what could not be seen, and gate CI on it
    #[command(after_help = coverage::EXAMPLES)]
    Coverage(Box<coverage::Args>),
    /// Print the whole graph, a diagram of its services, or one service's OpenAPI document
    #[command(after_help = export::EXAMPLES)]
    Export(export::Args),
    /// Put an export into the store, in place of the repositories that it holds
    #[command(after_help = "Example:\n  cr export --full > graph.json\n  cr import graph.json --db bolt://localhost")]
    Import {
        /// What `cr export --full` printed
        file: PathBuf,
        /// Also replace repositories that a shared store has at another commit
        #[arg(long)]
        force: bool,
    },
    /// List the repositories, the latest sync first
    #[command(after_help = "Examples:\n  cr repos\n  cr repos rename shop github.com/acme/storefront")]
    Repos {
        #[command(subcommand)]
        action: Option<ReposAction>,
    },
    /// Retract all that a repository, snapshot or trace file stated; it stays in the history
    #[command(after_help = "Example:\n  cr forget github.com/acme/legacy")]
    Forget {
        /// Its name, as `cr repos` lists it
        repo: String,
    },
}

#[derive(Debug, Subcommand)]
pub enum ReposAction {
    /// Give a repository the name under which it will be synced from now on
    #[command(after_help = "Example:\n  cr repos rename shop github.com/acme/storefront")]
    Rename {
        /// Its name, as `cr repos` lists it
        old: String,
        /// Its remote's new host/path, or what --repo-name will say
        new: String,
    },
}

pub fn run(command: Command, common: &Common) -> Result<Outcome> {
    match command {
        Command::Coverage(args) => return coverage::run(*args, common),
        Command::Export(args) => export::run(args, common)?,
        Command::Import { file, force } => {
            let (format, archive) = (common.plain_format()?, cr_workflows::read_export(&file, render::warning)?);
            let imported = common.store().open_or_create()?.import(&archive, force)?;
            render::print(format, &imported, || render::graph::imported(&imported))?;
        }
        Command::Repos { action: None } => {
            let (format, store) = (common.plain_format()?, common.store().open()?);
            let (mut repositories, stale) = (store.repositories()?, store.stale_library_uses(None)?);
            repositories.sort_by_key(|repository| Reverse(repository.synced_at()));
            let rows: Vec<_> = repositories.iter().map(|repository| RepositoryRow::new(repository, &stale)).collect();
            render::print(format, &rows, || render::graph::repositories(&rows))?;
        }
        Command::Repos { action: Some(ReposAction::Rename { old, new }) } => {
            let (format, mut store) = (common.plain_format()?, common.store().open_to_change()?);
            let (old, new) = (repository_called(&*store, &old)?.name, new.trim());
            store.rename(&old, new)?;
            let text = || format!("Renamed {} to {}.\n", escape(&old), escape(new));
            render::print(format, &json!({ "old": old, "new": new }), text)?;
        }
        Command::Forget { repo } => {
            let (format, mut store) = (common.plain_format()?, common.store().open_to_change()?);
            let repo = repository_called(&*store, &repo)?.name;
            let retracted = store.forget(&repo)?;
            let text = || format!("Forgot {}: {} retracted.\n", escape(&repo), count(retracted, "fact"));
            render::print(format, &json!({ "repo": repo, "retracted": retracted }), text)?;
        }
    }
    Ok(Outcome::Passed)
}
