//! The commands that need no graph: `init`, `validate`, `extractors` and `completions`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{CommandFactory, Subcommand};
use cr_workflows::Draft;
use serde_json::json;

use super::Args;
use crate::args::{Common, Format};
use crate::render;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Write a starting coderadius.yaml, from what an analysis finds
    #[command(after_help = "Examples:\n  cr init\n  cr init ../billing")]
    Init {
        /// One repository, or a folder in it
        #[arg(default_value = ".")]
        path: PathBuf,
    },
    /// Check a coderadius.yaml or a rule pack, without touching the graph
    #[command(after_help = "Examples:\n  cr validate\n  cr validate services/billing")]
    Validate {
        /// The file, or a folder in its repository
        #[arg(default_value = ".")]
        path: PathBuf,
        /// Print the file's JSON Schema instead
        #[arg(long)]
        schema: bool,
    },
    /// List each extractor, with its version and what it covers
    #[command(after_help = "Example:\n  cr extractors | grep -i kafka")]
    Extractors,
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(cr completions bash)")]
    Completions { shell: clap_complete::Shell },
}

pub fn run(command: Command, common: &Common) -> Result<()> {
    let format = common.plain_format()?;
    match command {
        Command::Init { path } => init(&path, format),
        Command::Validate { schema: true, .. } => render::print_text(&format!("{:#}\n", cr_config::schema())),
        Command::Validate { path, .. } => {
            let config = cr_engine::validate(&path)?;
            cr_policy::validate(&config)?;
            config.warnings.iter().for_each(|warning| render::warning(warning));
            let answer = json!({ "file": config.path(), "valid": true, "warnings": config.warnings });
            render::print(format, &answer, || format!("{} is valid.\n", render::escape(config.path())))
        }
        Command::Extractors => {
            let mut extractors = cr_engine::catalogue::extractors()?;
            match cr_engine::catalogue::own_packs(Path::new(".")) {
                Ok(own) => extractors.extend(own),
                Err(error) => render::warning(&format!("your own packs are not listed: {error}")),
            }
            render::print(format, &extractors, || render::setup::extractors(&extractors))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "cr", &mut script);
            let script = String::from_utf8(script)?;
            render::print(format, &json!({ "shell": shell.to_string(), "script": script }), || script.clone())
        }
    }
}

fn init(path: &Path, format: Format) -> Result<()> {
    let draft = Draft::of(path)?;
    let (text, questions) = render::setup::starting_file(&draft.services, &draft.review);
    draft.write(&text)?;
    let answer = json!({ "file": draft.file, "services": draft.services.len(), "suggestions": questions });
    render::print(format, &answer, || render::setup::written(&draft.file, draft.services.len(), questions))
}
