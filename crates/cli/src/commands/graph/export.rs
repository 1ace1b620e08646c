//! `cr export`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use cr_graph::Export;
use cr_grounding::Quality;
use cr_insight::{Filter, diagram::Diagram, openapi::OpenApi};
use cr_store::{Selection, Store};

use crate::{
    args::{Common, Format},
    commands::agents::export_okf,
    render,
};

pub const EXAMPLES: &str = "Examples:\n  cr export --full > graph.json\n  cr export --format mermaid --around orders\n  \
    cr export --format openapi --service orders > openapi.json\n  cr export --format okf --out docs/graph";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Add the observations and the history, for `cr import` and for --db
    #[arg(long)]
    full: bool,
    /// Only this repository's services, in a diagram or for --format openapi
    #[arg(long, value_name = "NAME")]
    repo: Option<String>,
    /// Only the arrows, or the endpoints, at this tier or better
    #[arg(long, value_name = "TIER")]
    quality_at_least: Option<Quality>,
    /// Draw one service, table, channel or outside API with its neighbours; `table:NAME` for one kind
    #[arg(long, value_name = "NAME")]
    around: Option<String>,
    /// How many arrows to follow from --around [default: 1]
    #[arg(long, value_name = "N", requires = "around",
          value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=100))]
    depth: Option<usize>,
    /// What to draw [default: all, or services where that would be too large to read]
    #[arg(long, value_enum)]
    detail: Option<Detail>,
    /// The service for --format openapi [default: the only one that serves HTTP]
    #[arg(long, value_name = "NAME")]
    service: Option<String>,
    /// The folder for --format okf [default: okf]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Detail {
    /// Services and their dependencies
    Services,
    /// Also tables, channels and outside APIs
    All,
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let format = common.format_among(&[Format::Json, Format::Mermaid, Format::Dot, Format::Openapi, Format::Okf])?;
    args.check(format)?;
    if format == Format::Okf {
        return export_okf(&args.out.unwrap_or_else(|| "okf".into()), common);
    }
    let store = common.store().open()?;
    let filter = Filter { repo: args.repo.clone(), quality_at_least: args.quality_at_least, ..Filter::default() };
    match format {
        Format::Json if args.full => render::print_json(&store.export_full()?),
        Format::Json => render::print_json(&Export::new(&store.facts(Selection::All)?.facts)),
        Format::Openapi => {
            let OpenApi { document, warnings } = OpenApi::of(&*store, args.service.as_deref(), &filter)?;
            warnings.iter().for_each(|it| render::warning(it));
            render::print_text(&format!("{document:#}\n"))
        }
        _ => draw(&*store, &args, &filter, format),
    }
}

impl Args {
    /// An option that the format would ignore is an error.
    fn check(&self, format: Format) -> Result<()> {
        let (is_diagram, is_openapi) = (matches!(format, Format::Mermaid | Format::Dot), format == Format::Openapi);
        ensure!(!self.full || format == Format::Json, "--full goes with --format json");
        ensure!(
            self.out.is_none() || format == Format::Okf,
            "--out goes with --format okf; redirect the other formats with `>`"
        );
        ensure!(self.service.is_none() || is_openapi, "--service goes with --format openapi; a diagram takes --around");
        ensure!(
            self.around.is_none() && self.detail.is_none() || is_diagram,
            "--around and --detail go with --format mermaid or dot"
        );
        ensure!(
            self.repo.is_none() && self.quality_at_least.is_none() || is_diagram || is_openapi,
            "a JSON export or a bundle is always the whole graph; `cr list --format json` takes filters"
        );
        Ok(())
    }
}

fn draw(store: &dyn Store, args: &Args, filter: &Filter, format: Format) -> Result<()> {
    let (mut diagram, mut note) = (Diagram::of(store, filter)?, None);
    if let Some(name) = &args.around {
        diagram = diagram.around(store, name, args.depth.unwrap_or(1))?;
    }
    let (nodes, arrows) = (diagram.nodes.len(), diagram.arrows.len());
    if args.detail.map_or(diagram.is_large(), |it| it == Detail::Services) {
        diagram = diagram.services_only();
    }
    if args.detail.is_none() && diagram.nodes.len() < nodes {
        note = Some(format!(
            "only services are drawn, as {nodes} nodes and {arrows} arrows are too many to read; --detail all adds \
             tables, channels and outside APIs, and --around NAME draws the neighbours of one"
        ));
    }
    note.iter().for_each(|it| render::warning(it));
    if args.detail.is_none() && diagram.is_large() {
        render::warning("the diagram is large even so; narrow it with --around, --repo or --quality-at-least");
    }
    let draw = if format == Format::Dot { render::graph::dot } else { render::graph::mermaid };
    render::print_text(&draw(&diagram, note.as_deref()))
}
