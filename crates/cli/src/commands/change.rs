//! The commands that ask what a change will break.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result};
use clap::{ArgGroup, Subcommand};
use cr_dashboard::Server;
use cr_grounding::Quality;
use cr_impact::GraphView;
use cr_insight::Filter;
use cr_store::Store;
use cr_workflows::Comparison;
use serde_json::json;

use super::{Outcome, tuning::Caching};
use crate::{
    args::{Common, FilterArgs, Format},
    render::{self, Places, impact::View},
};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Show what a change will break, and how sure that is
    #[command(after_help = "Examples:\n  cr impact 'GET /products/{id}'\n  cr impact orders.address\n  \
                            cr impact --base origin/main\n  cr impact --orphans")]
    Impact(Box<Impact>),
    /// Show the tables, channels and services that an endpoint, listener, job or service goes on to touch
    #[command(after_help = "Examples:\n  cr trace 'POST /orders'\n  cr trace order.placed --writes\n  \
                            cr trace 'POST /orders' --format mermaid")]
    Trace(Trace),
    /// Serve the dashboard on this machine, or write it as one page
    #[command(after_help = "Examples:\n  cr ui\n  cr ui --out architecture.html")]
    Ui(Ui),
}

#[derive(Debug, clap::Args)]
#[command(group(ArgGroup::new("question").required(true)))]
pub struct Impact {
    /// A service, endpoint, channel or table; `service:NAME` for one kind; NAME.field for a column or payload field
    #[arg(group = "question")]
    name: Option<String>,
    /// Compare the working tree with its merge base with REF, and print Markdown, or with --format html one page
    #[arg(long, value_name = "REF", group = "question")]
    base: Option<String>,
    /// List channels with a missing end, endpoints that nothing calls, and tables with several writers
    #[arg(long, group = "question")]
    orphans: bool,
    /// How many steps to follow
    #[arg(long, value_name = "N", default_value_t = cr_impact::DEFAULT_DEPTH, conflicts_with = "orphans",
          value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=1000))]
    depth: usize,
    /// Follow only the code that writes a table, and not the code that reads it
    #[arg(long, conflicts_with_all = ["base", "orphans"])]
    writes: bool,
    #[command(flatten)]
    change: Change,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    caching: Caching,
}

#[derive(Debug, clap::Args)]
#[group(conflicts_with_all = ["name", "orphans"])]
#[command(next_help_heading = "With --base")]
struct Change {
    /// Exit 1 on a break at this tier or better
    #[arg(long, value_name = "TIER", default_value = "Probable")]
    fail_on: Quality,
    /// Also exit 1 unless the answer is "none found"
    #[arg(long)]
    fail_on_unknown: bool,
    /// The working tree, or a folder in it
    #[arg(long, default_value = ".")]
    path: PathBuf,
    /// The repository's name in the graph, if it was analysed with --repo-name
    #[arg(long, value_name = "NAME")]
    repo_name: Option<String>,
}

#[derive(Debug, clap::Args)]
pub struct Trace {
    /// An endpoint, channel, scheduled job, function or service; `service:NAME` for one kind
    name: String,
    /// How many calls and messages in a row to follow
    #[arg(long, value_name = "N", default_value_t = cr_impact::DEFAULT_TRACE_DEPTH,
          value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=100))]
    depth: usize,
    /// Keep only the branches that end in a write
    #[arg(long)]
    writes: bool,
    #[command(flatten)]
    filter: FilterArgs,
}

#[derive(Debug, clap::Args)]
pub struct Ui {
    /// The port on 127.0.0.1; 0 takes any free one [default: 4747, or else a free one]
    #[arg(long)]
    port: Option<u16>,
    /// Write one self-contained page that works offline, with the witnesses' lines of code in it
    #[arg(long, value_name = "FILE", conflicts_with = "port")]
    out: Option<PathBuf>,
}

pub fn run(command: Command, common: &Common) -> Result<Outcome> {
    match command {
        Command::Impact(args) => impact(*args, common),
        Command::Trace(args) => trace(args, common).map(|()| Outcome::Passed),
        Command::Ui(args) => ui(args, common).map(|()| Outcome::Passed),
    }
}

fn impact(
    Impact { name, base, depth, writes, change, filter, caching, .. }: Impact,
    common: &Common,
) -> Result<Outcome> {
    let filter = Filter::from(filter);
    if let Some(base) = base {
        let Change { fail_on, fail_on_unknown, path, repo_name } = change;
        let format = common.format_among(&[Format::Markdown, Format::Table, Format::Json, Format::Html])?;
        let store = common.store().open_or_empty(Some("only dependents in this repository can be found"))?;
        let comparison = Comparison { path, base, repo_name, filter, depth, options: caching.for_a_question(common) };
        let change = cr_workflows::impact_of_change(&*store, &comparison)?;
        let others = store.repository_count()? - usize::from(store.repository(&change.repo)?.is_some());
        let places = if others > 0 { Places::AcrossRepositories } else { Places::InOneRepository };
        render::print(format, &change, || View::new(format, places).change(&change))?;
        let fails = change.fails(fail_on, fail_on_unknown);
        return Ok(if fails { Outcome::GateFailed } else { Outcome::Passed });
    }
    let (format, store) =
        (common.format_among(&[Format::Table, Format::Json, Format::Markdown, Format::Html])?, common.store().open()?);
    let view = View::new(format, Places::of(&*store)?);
    if let Some(name) = name {
        let impact = cr_impact::impact_in(&view_of(&*store, writes), &name, &filter, depth);
        if cr_impact::hides_service(&*store, &name, impact.as_ref().ok())? {
            render::warning(&format!("`{name}` is also a service; for that, ask about `service:{name}`"));
        }
        let impact = impact?;
        render::print(format, &impact, || view.impact(&impact))?;
    } else {
        let orphans = cr_impact::orphans(&*store, &filter)?;
        render::print(format, &orphans, || view.orphans(&orphans))?;
    }
    Ok(Outcome::Passed)
}

fn trace(Trace { name, depth, writes, filter }: Trace, common: &Common) -> Result<()> {
    let (format, store) =
        (common.format_among(&[Format::Table, Format::Json, Format::Mermaid])?, common.store().open()?);
    let (trace, places) =
        (cr_impact::trace(&view_of(&*store, writes), &name, &filter.into(), depth)?, Places::of(&*store)?);
    render::print(format, &trace, || match format {
        Format::Mermaid => render::trace::sequence(&trace),
        _ => render::trace::tree(&trace, places),
    })
}

fn view_of(store: &dyn Store, is_of_writes: bool) -> GraphView<'_> {
    if is_of_writes { GraphView::of_writes(store) } else { GraphView::new(store) }
}

fn ui(Ui { port, out }: Ui, common: &Common) -> Result<()> {
    let (format, store) = (common.plain_format()?, common.store().open_or_empty(Some("the dashboard is empty"))?);
    if let Some(file) = out {
        cr_dashboard::check_replaceable(&file)?;
        let (page, name) = (cr_dashboard::offline_page(&*store)?, file.display().to_string());
        fs::write(&file, &page)
            .with_context(|| format!("cannot write {name}; give --out a file in a folder that exists"))?;
        return render::print(format, &json!({ "file": name, "bytes": page.len() }), || {
            format!("Wrote {}. Open it in a browser.\n", render::escape(&name))
        });
    }
    let server = Server::bind(port)?;
    let url = server.url();
    render::print(format, &json!({ "url": url }), || format!("The dashboard is at {url}\nPress Ctrl+C to stop it.\n"))?;
    server.serve(&*store);
    Ok(())
}
