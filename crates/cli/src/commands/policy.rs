//! `cr policy`: the rules of the architecture, and whether they hold.

use std::path::PathBuf;

use anyhow::Result;
use cr_policy::Options;
use cr_workflows::{BaselineSource, PolicyRequest};

use super::{Outcome, overlay::OverlayArgs, query::LimitArgs};
use crate::args::{Common, FilterArgs, Format};
use crate::render::{self, policy::Shown};

pub const EXAMPLES: &str = "Examples:
  cr policy --list
  cr policy one-writer-per-table no-dependency-cycles
  cr policy --policies fleet.yaml --overlay . --baseline --format github";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Check only these: the id of a policy of yours, or the name of one that `cr` ships
    #[arg(value_name = "POLICY")]
    names: Vec<String>,
    /// A file whose policies hold for the whole graph, beside those in CR_POLICIES (repeatable)
    #[arg(long, value_name = "FILE")]
    policies: Vec<PathBuf>,
    /// List the policies that `cr` ships instead
    #[arg(long, conflicts_with = "names")]
    list: bool,
    /// Fail only on what is not in this earlier `cr policy --format json`, or not below the overlay
    #[arg(long, value_name = "FILE", help_heading = "Gates")]
    baseline: Option<Option<PathBuf>>,
    /// Also fail where a gap could hide a violation, or a selector matches nothing
    #[arg(long, help_heading = "Gates")]
    fail_on_unknown: bool,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    overlay: OverlayArgs,
}

pub fn run(args: Args, common: &Common) -> Result<Outcome> {
    if args.list {
        render::print(common.plain_format()?, &render::policy::shipped_as_json(), render::policy::shipped)?;
        return Ok(Outcome::Passed);
    }
    let format =
        common.format_among(&[Format::Table, Format::Json, Format::Markdown, Format::Sarif, Format::Github])?;
    let (filter, limits) = (args.filter.into(), args.limits.into());
    let request = PolicyRequest {
        names: args.names,
        shared: args.policies,
        overlay: args.overlay.tree(common),
        baseline: args.baseline.map(|file| file.map_or(BaselineSource::BelowOverlay, BaselineSource::File)),
        options: Options { filter, limits, baseline: None, fails_on_unknown: args.fail_on_unknown },
    };
    let (report, repo) = cr_workflows::policy(&common.store(), request)?;
    let shown = Shown { report: &report, repo: repo.as_deref() };
    match format {
        Format::Sarif => render::print_json(&shown.marks().sarif())?,
        Format::Github => render::print_text(&shown.marks().github())?,
        Format::Markdown => render::print_text(&shown.markdown())?,
        _ => render::print(format, &report, || shown.table())?,
    }
    Ok(if report.passed { Outcome::Passed } else { Outcome::GateFailed })
}
