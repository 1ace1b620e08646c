//! One function for each command.

use std::{env, path::Path, time::SystemTime};

use anyhow::{Result, bail};
use clap::CommandFactory;
use cr_engine::Plan;
use cr_graph::{Export, Fact, Label};
use cr_insight::Listed;
use cr_store::{Selection, Store};
use serde_json::json;

use crate::{
    args::{Analyze, AnalyzeCode, Args, Command, Format, GroupBy, Review},
    db,
    progress::Progress,
    render::{self, Overview, Places},
};

pub fn run(Args { command, db, format }: Args) -> Result<()> {
    let db = db.as_deref();
    match command {
        Command::Analyze(Analyze::Code(args)) => analyze_code(&args, db, format),
        Command::List { edges, filter } => {
            let store = db::open(db)?;
            let entries = cr_insight::list(&store, &filter.into(), if edges { Listed::Edges } else { Listed::Nodes })?;
            let places = Places::of(&store)?;
            render::print(format, &entries, || render::list(&entries, places))
        }
        Command::Review(Review::Pending { group_by, filter }) => {
            let store = db::open(db)?;
            let mut review = cr_insight::review_pending(&store, &filter.into(), SystemTime::now())?;
            if group_by == GroupBy::Team {
                review.name_teams(&store)?;
            }
            let places = Places::of(&store)?;
            render::print(format, &review, || render::review(&review, group_by, places))
        }
        Command::Validate { schema: true, .. } => render::print(None, &(), || format!("{:#}\n", cr_config::schema())),
        Command::Validate { path, .. } => {
            let config = cr_engine::validate(&path)?;
            config.warnings.iter().for_each(|warning| render::warning(warning));
            let answer = json!({ "file": config.path(), "valid": true, "warnings": config.warnings });
            render::print(format, &answer, || format!("{} is valid.\n", render::escape(config.path())))
        }
        Command::Explain { name, filter } => {
            let store = db::open(db)?;
            let (explanation, places) = (cr_insight::explain(&store, &name, &filter.into())?, Places::of(&store)?);
            render::print(format, &explanation, || render::explain(&explanation, places))
        }
        Command::Export if format == Some(Format::Table) => bail!("a graph is no table; export it with --format json"),
        Command::Export => render::print_json(&Export::new(&db::open(db)?.facts(Selection::All)?.facts)),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "cr", &mut script);
            let script = String::from_utf8(script)?;
            render::print(format, &json!({ "shell": shell.to_string(), "script": script }), || script.clone())
        }
    }
}

fn analyze_code(args: &AnalyzeCode, db: Option<&Path>, format: Option<Format>) -> Result<()> {
    let plan = Plan::new(&args.paths, args.repo_name.as_deref())?;
    for duplicate in &plan.duplicates {
        let (name, kept, left_out) = (&duplicate.name, duplicate.kept.display(), duplicate.left_out.display());
        render::warning(&format!("{left_out} is left out: {kept} is also `{name}`; analyse it alone with --repo-name"));
    }
    let mut store = db::open_or_create(db)?;
    let progress = Progress::start();
    let mut analysis = cr_engine::analyze(&plan, &mut store, &|repo, stage| progress.show(repo, stage))?;
    drop(progress);
    cr_insight::drop_accepted(&store, &mut analysis.facts, SystemTime::now())?;
    analysis.warnings.iter().for_each(|warning| render::warning(warning));

    let overview = Overview::new(&analysis, next_commands(&store, &analysis.facts, db));
    render::print(format, &overview, || render::overview(&overview, args.show_skipped))
}

/// Three commands that run as printed: they call the program as it was called, and name the same store.
fn next_commands(store: &dyn Store, facts: &[Fact], db: Option<&Path>) -> Vec<String> {
    let example = [Label::ApiEndpoint, Label::DataContainer, Label::Service].into_iter().find_map(|label| {
        let nodes = facts.iter().filter(|fact| fact.label() == Some(label));
        nodes.rev().max_by_key(|fact| (fact.verdict.quality, fact.witnesses.len()))?.node()
    });
    let name = example.map(|node| cr_insight::shortest_name(store, node));
    let closer_look = name.as_deref().map_or(vec!["export", "--format", "json"], |name| vec!["explain", name]);

    let program = env::args_os().next().map_or("cr".into(), |program| program.to_string_lossy().into_owned());
    let db = db
        .map(|path| path.to_string_lossy())
        .map(|path| if path.starts_with('-') { format!("./{path}") } else { path.into() });
    let command = |words: Vec<&str>| {
        let store = db.iter().flat_map(|path| ["--db", path]);
        [program.as_str()].into_iter().chain(words).chain(store).map(shell_word).collect::<Vec<_>>().join(" ")
    };
    [vec!["list"], closer_look, vec!["review", "pending"]].map(command).into()
}

fn shell_word(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:@%+,".contains(c)) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
