//! `cr coverage`: what is known, what could not be seen, and whether that passes.

use std::path::PathBuf;

use anyhow::Result;
use cr_coverage::{Floor, Gates};
use cr_workflows::{BaselineSource, CoverageRequest};

use crate::{
    args::{Common, FilterArgs, Format},
    commands::{Outcome, overlay::OverlayArgs},
    render::{self, Places},
};

pub const EXAMPLES: &str = "Examples:
  cr coverage --repo shop --quality-at-least high
  cr coverage --max-review 0 --max-disputed 0 --min-share high=80
  cr coverage --db graph.json --overlay . --baseline --format github";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Fail above this many review items
    #[arg(long, value_name = "COUNT", help_heading = "Gates")]
    max_review: Option<usize>,
    /// Fail above this many disputed facts
    #[arg(long, value_name = "COUNT", help_heading = "Gates")]
    max_disputed: Option<usize>,
    /// Fail if a smaller share of the facts is at this tier or better, as in high=80 (repeatable)
    #[arg(long, value_name = "TIER=PERCENT", help_heading = "Gates")]
    min_share: Vec<Floor>,
    /// Fail only on what got worse than in this earlier `cr coverage --format json`, or than below the overlay
    #[arg(long, value_name = "FILE", help_heading = "Gates")]
    baseline: Option<Option<PathBuf>>,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    overlay: OverlayArgs,
}

pub fn run(args: Args, common: &Common) -> Result<Outcome> {
    let format =
        common.format_among(&[Format::Table, Format::Json, Format::Markdown, Format::Sarif, Format::Github])?;
    let request = CoverageRequest {
        filter: args.filter.into(),
        overlay: args.overlay.tree(common),
        baseline: args.baseline.map(|file| file.map_or(BaselineSource::BelowOverlay, BaselineSource::File)),
        gates: Gates {
            max_review: args.max_review,
            max_disputed: args.max_disputed,
            floors: args.min_share,
            baseline: None,
        },
    };
    let (coverage, repositories) = cr_workflows::coverage(&common.store(), request)?;
    let places = if repositories > 1 { Places::AcrossRepositories } else { Places::InOneRepository };
    match format {
        Format::Sarif => render::print_json(&render::coverage::marks(&coverage, places).sarif())?,
        Format::Github => render::print_text(&render::coverage::marks(&coverage, places).github())?,
        Format::Markdown => render::print_text(&render::coverage::markdown(&coverage, places))?,
        _ => render::print(format, &coverage, || render::coverage::table(&coverage, places))?,
    }
    Ok(if coverage.passed { Outcome::Passed } else { Outcome::GateFailed })
}
