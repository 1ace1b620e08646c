//! `cr query`: any other question, in SQL.

use std::io::Read;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use cr_query::{Limits, Statement, Views};

use super::overlay::OverlayArgs;
use crate::args::{Common, FilterArgs, Format};
use crate::render;

pub const EXAMPLES: &str = "Examples:
  cr query --views
  cr query \"SELECT service, name FROM endpoints WHERE auth = 'none'\"
  cr query --file writers.sql --format csv";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// One SELECT, in SQLite's dialect; `-` reads it from stdin
    #[arg(required_unless_present_any = ["file", "views"], conflicts_with_all = ["file", "views"])]
    // A statement may start with a comment.
    #[arg(allow_hyphen_values = true)]
    sql: Option<String>,
    /// Read the statement from this file
    #[arg(long, value_name = "FILE", conflicts_with = "views")]
    file: Option<PathBuf>,
    /// List the views and their columns instead
    #[arg(long)]
    views: bool,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    overlay: OverlayArgs,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// Refuse a statement that runs for longer
    #[arg(long, value_name = "SECONDS", default_value_t = Limits::default().time.as_secs())]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
    /// Refuse a statement that gives more rows
    #[arg(long, value_name = "COUNT", default_value_t = Limits::default().rows)]
    max_rows: usize,
}

impl From<LimitArgs> for Limits {
    fn from(args: LimitArgs) -> Self {
        Self { time: Duration::from_secs(args.timeout), rows: args.max_rows }
    }
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    if args.views {
        return render::print(common.plain_format()?, &render::rows::views_as_json(), render::rows::views);
    }
    let format = common.format_among(&[Format::Table, Format::Json, Format::Csv])?;
    let statement = Statement::new(&text_of(args.sql, args.file)?)?;
    for word in statement.unknown_words() {
        render::warning(&format!("{}; {}", word.message, word.help));
    }
    let (address, tree) = (common.store(), args.overlay.tree(common));
    let stored = address.open_below(tree.as_ref())?;
    let (store, _) = cr_workflows::overlaid(&*stored, tree, address.warn)?;
    let mut views = Views::of(&store, &args.filter.into(), SystemTime::now())?;
    for sentence in views.unknown_names(&statement)?.into_iter().chain(views.unknown_environment()?) {
        render::warning(&sentence);
    }
    let rows = views.run(&statement, args.limits.into())?;
    match format {
        Format::Csv => render::print_text(&render::rows::csv(&rows)?),
        _ => render::print(format, &rows, || render::rows::table(&rows)),
    }
}

fn text_of(sql: Option<String>, file: Option<PathBuf>) -> Result<String> {
    let mut bytes = Vec::new();
    match (sql, file) {
        (Some(sql), _) if sql != "-" => return Ok(sql),
        (_, Some(file)) => bytes = std::fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?,
        _ => _ = std::io::stdin().read_to_end(&mut bytes).context("cannot read the statement from stdin")?,
    }
    cr_checkout::decode(bytes).context("the statement is not text; save it as UTF-8")
}
