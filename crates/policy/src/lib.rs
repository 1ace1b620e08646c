//! Checks the rules of an architecture. A policy is a query whose rows are violations.

mod baseline;
mod checker;
mod doubts;
mod exceptions;
mod forbid;
mod names;
mod pattern;
mod report;
mod rows;
mod rule;
mod sources;

use std::path::PathBuf;
use std::time::SystemTime;

pub use cr_config::policies::Level;
use cr_insight::Filter;
pub use cr_queries::policies::{ALL as SHIPPED, Shipped};
use cr_query::Limits;
use cr_store::Store;

use self::checker::Checker;
pub use self::{
    baseline::Baseline,
    report::{Outcome, Report, Verdict, Violation},
    rule::validate,
    sources::{Found, SHARED_POLICIES, Search, find},
};

#[derive(Debug, Default)]
pub struct Options {
    /// Repository, label and tier choose among the violations. The others choose the facts that they may rest on.
    pub filter: Filter,
    pub limits: Limits,
    /// Only what it lacks fails the gate.
    pub baseline: Option<Baseline>,
    pub fails_on_unknown: bool,
}

/// `now` decides which exceptions have expired.
pub fn check(store: &dyn Store, policies: &[Found], options: &Options, now: SystemTime) -> Result<Report, Error> {
    let mut checker = Checker::new(store, options, now)?;
    let outcomes = policies.iter().filter_map(|found| checker.outcome(found).transpose());
    Ok(Report::of(outcomes.collect::<Result<_, _>>()?, options.baseline.is_some()))
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Config(#[from] cr_config::Error),
    #[error("{place}: the policy `{id}` cannot be checked: {cause}")]
    Broken { id: String, place: String, cause: Box<cr_query::Error> },
    #[error("cannot read the policies in {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: String },
    #[error("cannot use {} as a baseline: {cause}; write one with `cr policy --format json`", path.display())]
    BadBaseline { path: PathBuf, cause: String },
    #[error("there is no policy to check; add `policies` to coderadius.yaml, or name one of `cr policy --list`")]
    NoPolicies,
    #[error("no policy is named `{given}`; {advice}")]
    UnknownPolicy { given: String, advice: String },
    #[error(transparent)]
    Query(#[from] cr_query::Error),
    #[error(transparent)]
    Impact(#[from] cr_impact::Error),
    #[error(transparent)]
    Insight(#[from] cr_insight::Error),
    #[error(transparent)]
    Store(#[from] cr_store::Error),
}

/// Of a file that a user has saved. The error is the cause.
fn text_of(path: &std::path::Path) -> Result<String, String> {
    let bytes = std::fs::read(path).map_err(|cause| cause.to_string())?;
    cr_checkout::decode(bytes).ok_or_else(|| "it is not text".to_owned())
}
