//! The options that several commands share.

use std::path::PathBuf;

use clap::ValueEnum;
use cr_graph::Label;
use cr_grounding::{Quality, Source};
use cr_insight::Filter;

/// The options of every command.
#[derive(Debug, clap::Args)]
pub struct Common {
    /// The graph's file, or a bolt:// or neo4j:// address [default: .coderadius/graph.db, here or in a folder above]
    #[arg(
        long,
        global = true,
        env = "CR_DB",
        hide_env_values = true,
        value_name = "STORE",
        help_heading = "Common options"
    )]
    pub db: Option<PathBuf>,
    /// How to print the result [default: table; json for export]
    #[arg(long, global = true, value_enum, help_heading = "Common options")]
    pub format: Option<Format>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[value(alias = "text")]
    Table,
    Json,
    /// For query
    Csv,
    /// For coverage, policy and impact
    Markdown,
    /// One page, for impact
    Html,
    /// For coverage and policy
    Sarif,
    /// Workflow annotations, for coverage and policy
    Github,
    /// For export and trace
    Mermaid,
    /// For export
    Dot,
    /// An Open Knowledge Format bundle, for export
    Okf,
    /// An OpenAPI 3.1 document, for export
    Openapi,
}

impl Common {
    /// The format that was asked for, or else the first of those that the command has.
    pub fn format_among(&self, formats: &[Format]) -> anyhow::Result<Format> {
        let name = |format: &Format| format.to_possible_value().map(|value| value.get_name().to_owned());
        let choices: Vec<_> = formats.iter().filter_map(name).collect();
        let chosen = self.format.or(formats.first().copied()).filter(|format| formats.contains(format));
        chosen.ok_or_else(|| anyhow::anyhow!("this command has no such --format; choose from {}", choices.join(", ")))
    }

    /// For a command that prints a table or JSON.
    pub fn plain_format(&self) -> anyhow::Result<Format> {
        self.format_among(&[Format::Table, Format::Json])
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Filters")]
pub struct FilterArgs {
    /// Only this label, such as APIEndpoint or DataContainer (repeatable)
    #[arg(long, value_delimiter = ',')]
    label: Vec<Label>,
    /// Only this tier or better: exact, high, medium, low or speculative
    #[arg(long, value_name = "TIER")]
    quality_at_least: Option<Quality>,
    /// Only this source: ast, heuristic, llm, composite, declared, infra or runtime (repeatable)
    #[arg(long, value_delimiter = ',')]
    source: Vec<Source>,
    /// Only facts with a witness in this repository
    #[arg(long, value_name = "NAME")]
    repo: Option<String>,
    /// Only facts from this extractor, as `name@v1`, or `name` for all its versions
    #[arg(long, value_name = "ID")]
    extractor: Option<String>,
    /// Only facts that hold in this environment
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
    /// Include retracted facts, and those of earlier extractor versions
    #[arg(long)]
    history: bool,
}

impl From<FilterArgs> for Filter {
    fn from(args: FilterArgs) -> Self {
        let FilterArgs { label, quality_at_least, source, repo, extractor, env, history } = args;
        Self { labels: label, quality_at_least, sources: source, repo, extractor, env, history }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum GroupBy {
    Label,
    Cause,
    Team,
}
