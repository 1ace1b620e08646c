//! `cr analyze`: adds what a source says to the graph.

mod asking;
pub mod model;
mod sources;

use std::{
    env,
    mem::ManuallyDrop,
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::Result;
use clap::Subcommand;
use cr_engine::{Inference, Plan};
use cr_graph::{Fact, Label};
use cr_store::Store;
use serde::Serialize;

use self::asking::Asking;
use super::{sharing::Sharing, tuning::Tuning};
use crate::{
    args::Common,
    progress::Progress,
    render::{self, Overview},
};

#[derive(Debug, Subcommand)]
pub enum Analyze {
    /// Analyse repositories, without running their code
    #[command(
        after_help = "Examples:\n  cr analyze code .\n  cr analyze code services/billing --repo-name acme/shop\n  \
        cr analyze code . --llm --llm-url http://localhost:8080/v1 --llm-model qwen3-coder"
    )]
    Code(Box<AnalyzeCode>),
    /// Add snapshots: RabbitMQ definitions, Kafka topics, Kubernetes lists, Terraform JSON, SQL dumps
    #[command(
        after_help = "Examples:\n  cr analyze infra definitions.json --env production --server rabbit.example.com\n  \
        kubectl get deploy,svc,cm -o yaml | cr analyze infra - --name cluster"
    )]
    Infra(sources::Infra),
    /// Add traces: OTLP JSON and JSON Lines, Jaeger, Zipkin
    #[command(
        after_help = "Examples:\n  cr analyze traces spans.jsonl.gz --env production\n  cr analyze traces export/*.json --name monday"
    )]
    Traces(sources::Sources),
}

#[derive(Debug, clap::Args)]
pub struct AnalyzeCode {
    /// A repository, a folder inside one, or a folder of repositories
    #[arg(default_value = ".", value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The repository's name [default: its remote's host/path, or else its folder's name]
    #[arg(long, value_name = "NAME")]
    pub repo_name: Option<String>,
    /// List each skipped file with its reason
    #[arg(long)]
    pub show_skipped: bool,
    #[command(flatten)]
    pub sharing: Sharing,
    #[command(flatten)]
    pub tuning: Tuning,
    #[command(flatten)]
    asking: Asking,
}

#[derive(Serialize)]
struct Outcome<'a> {
    #[serde(flatten)]
    overview: Overview<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    llm: Option<cr_inference::Report>,
}

pub fn run(command: Analyze, common: &Common) -> Result<()> {
    match command {
        Analyze::Code(args) => analyze_code(&args, common),
        Analyze::Infra(args) => sources::infra(args, common),
        Analyze::Traces(args) => sources::traces(&args, common),
    }
}

fn analyze_code(args: &AnalyzeCode, common: &Common) -> Result<()> {
    let (format, options) = (common.plain_format()?, args.tuning.options(common)?);
    let mut plan = Plan::new(&args.paths, args.repo_name.as_deref())?;
    for duplicate in &plan.duplicates {
        let (name, kept, left_out) = (&duplicate.name, duplicate.kept.display(), duplicate.left_out.display());
        render::warning(&format!("{left_out} is left out: {kept} is also `{name}`; analyse it alone with --repo-name"));
    }
    if args.asking.dry_run {
        return asking::dry_run(&plan, format);
    }
    let mut model = args.asking.analyzer()?;
    let mut store = args.sharing.terms().open_store(&common.store(), &mut plan)?;
    let progress = Progress::start();
    let inference = model.as_mut().map(|model| model as &mut dyn Inference);
    let analysis =
        cr_engine::analyze(&plan, &options, &mut *store, inference, &|repo, stage| progress.show(repo, stage))?;
    // The process ends here, and the system frees it at once.
    let mut analysis = ManuallyDrop::new(analysis);
    drop(progress);
    args.tuning.report(&analysis);
    cr_review::drop_accepted(&*store, &mut analysis.facts, SystemTime::now())?;
    let llm = model.map(|model| model.report());
    analysis.warnings.extend(llm.iter().flat_map(render::sources::model::warnings));
    analysis.warnings.iter().for_each(|warning| render::warning(warning));

    let overview = Overview::new(&analysis, next_commands(&*store, &analysis.facts, common.db.as_deref()));
    let outcome = Outcome { overview, llm };
    render::print(format, &outcome, || {
        let asked = outcome.llm.as_ref().map(render::sources::model::report).unwrap_or_default();
        asked + &render::overview(&outcome.overview, args.show_skipped)
    })
}

fn next_commands(store: &dyn Store, facts: &[Fact], db: Option<&Path>) -> Vec<String> {
    let example = [Label::ApiEndpoint, Label::DataContainer, Label::Service].into_iter().find_map(|label| {
        let nodes = facts.iter().filter(|fact| fact.label() == Some(label));
        nodes.rev().max_by_key(|fact| (fact.verdict.quality, fact.witnesses.len()))?.node()
    });
    let name = example.map(|node| cr_insight::shortest_name(store, node));
    let closer_look = name.as_deref().map_or(vec!["export", "--format", "json"], |name| vec!["explain", name]);

    [vec!["list"], closer_look, vec!["review", "pending"]].map(|words| command_line(words, db)).into()
}

/// It runs as printed: it calls the program as it was called, and names the same store.
pub(super) fn command_line(words: Vec<&str>, db: Option<&Path>) -> String {
    let program = env::args_os().next().map_or("cr".into(), |program| program.to_string_lossy().into_owned());
    let db = db
        .map(|path| path.to_string_lossy())
        .map(|path| if path.starts_with('-') { format!("./{path}") } else { path.into() });
    let store = db.iter().flat_map(|path| ["--db", path]);
    [program.as_str()].into_iter().chain(words).chain(store).map(shell_word).collect::<Vec<_>>().join(" ")
}

fn shell_word(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:@%+,".contains(c)) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
