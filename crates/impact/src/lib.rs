//! Answers what a change will break, and how sure that is. Nothing here changes a stored graph, and nothing prints.

mod answer;
mod change;
mod fields;
mod gaps;
mod likeness;
mod mentions;
mod orphans;
mod ownership;
mod steps;
mod subject;
mod walk;
mod web;

use std::sync::Arc;

use cr_graph::Fact;
use cr_insight::Filter;
use cr_store::Store;

pub use answer::{Dependent, Effect, Gap, GapKind, Impact, Place, Thing, Verdict};
pub use change::{
    ChangeImpact, Comparison, FactChange, GitError, Loss, LossKind, Movement, PastGraph, graph_at, impact_of_change,
};
pub use orphans::{Orphan, OrphanKind, Orphans, orphans};
pub use ownership::Home;
pub use web::{Link, Web};

/// Far enough to lead from a table to its queries, their endpoints, and those who call them.
pub const DEFAULT_DEPTH: usize = 3;

/// What depends on `name`: a URN or short form, with `.field` after it for one column or payload field.
pub fn impact(store: &dyn Store, name: &str, filter: &Filter, depth: usize) -> Result<Impact, Error> {
    let (web, filter) = (Web::new(store), filter.resolved(store)?);
    let (subject, field) = subject::find(&web, name, &filter)?;
    let impact = impact_of(&web, &subject, field.as_deref(), &filter, depth)?;
    subject::check_field(&web, &subject, &impact)?;
    Ok(impact)
}

/// The same for a node at hand. Many questions can share one `web`.
pub fn impact_of(
    web: &Web,
    subject: &Arc<Fact>,
    field: Option<&str>,
    filter: &Filter,
    depth: usize,
) -> Result<Impact, Error> {
    let first = steps::from_subject(web, subject)?;
    let first = match field {
        Some(field) => fields::narrow(web, subject, field, first)?,
        None => first,
    };
    let reach = walk::walk(web, subject, first, filter, depth)?;
    Ok(Impact::new(Thing::of(subject), field, reach, gaps::around(web, subject)?))
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Insight(#[from] cr_insight::Error),
    #[error(transparent)]
    Store(#[from] cr_store::Error),
    #[error(transparent)]
    Analysis(#[from] cr_engine::Error),
    #[error(transparent)]
    Git(#[from] GitError),
    #[error("`{holder}` has no field `{given}`; choose from {}", fields.join(", "))]
    UnknownField { holder: String, given: String, fields: Vec<String> },
}
