//! Answers what a change will break, and how sure that is. Nothing here changes a stored graph, and nothing prints.

mod answer;
mod change;
mod columns;
mod consumers;
mod crossings;
mod fields;
mod gaps;
mod graph;
mod likeness;
mod mentions;
mod orphans;
mod ownership;
mod relevance;
mod rows;
mod shape;
mod step_graph;
mod steps;
mod subject;
mod trace;
mod walk;

use std::sync::Arc;

use cr_graph::{Fact, Label, Node};
use cr_insight::Filter;
use cr_store::{Selection, Store};

pub use answer::{Dependent, Effect, Gap, GapKind, Impact, Place, Thing, Verdict};
pub use change::{ChangeImpact, Compared, FactChange, Loss, LossKind, Movement, Versions, compare};
pub use crossings::{Crossing, Crossings};
pub use graph::{GraphView, Link, texts};
pub use orphans::{Orphan, OrphanKind, Orphans, orphans};
pub use ownership::Home;
pub use shape::{Member, Part, members, shape};
pub use step_graph::{KnownStep, StepGraph};
pub use trace::{Act, Action, DEFAULT_TRACE_DEPTH, Trace, TraceStep, acts_of, trace, trace_of};

/// Far enough to lead from a table to its queries, their endpoints, and those who call them.
pub const DEFAULT_DEPTH: usize = 3;

/// What depends on `name`: a URN or short form, with `.field` after it for one column or payload field.
pub fn impact(store: &dyn Store, name: &str, filter: &Filter, depth: usize) -> Result<Impact, Error> {
    impact_in(&GraphView::new(store), name, filter, depth)
}

/// The same in a view of one's own, such as that of writes alone.
pub fn impact_in(graph: &GraphView, name: &str, filter: &Filter, depth: usize) -> Result<Impact, Error> {
    let filter = filter.resolved(graph.store)?;
    let (subject, field) = subject::find(graph, name, &filter)?;
    let impact = impact_of(graph, &subject, field.as_deref(), &filter, depth)?;
    subject::check_field(graph, &subject, &impact)?;
    Ok(impact)
}

/// Whether `name` is also a service's, while the answer to it was about something else or failed.
pub fn hides_service(store: &dyn Store, name: &str, answer: Option<&Impact>) -> Result<bool, Error> {
    let is_namesake = |node: &Node| node.label == Label::Service && node.name == name;
    Ok(answer.is_none_or(|it| it.subject.label != Some(Label::Service))
        && store.facts(Selection::Named(name))?.facts.iter().filter_map(Fact::node).any(is_namesake))
}

/// The same as [`impact`] for a node at hand. Many questions can share one `web`.
pub fn impact_of(
    graph: &GraphView,
    subject: &Arc<Fact>,
    field: Option<&str>,
    filter: &Filter,
    depth: usize,
) -> Result<Impact, Error> {
    let first = steps::from_subject(graph, subject)?;
    let first = match field {
        Some(field) => fields::narrow(graph, subject, field, first)?,
        None => first,
    };
    let reach = walk::walk(graph, subject, first, filter, depth)?;
    Ok(Impact::new(Thing::of(subject), field, reach, gaps::around_field(graph, subject, field)?))
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Insight(#[from] cr_insight::Error),
    #[error(transparent)]
    Store(#[from] cr_store::Error),
    #[error("`{0}` runs no code; trace an endpoint, channel, job, function or service, or ask `cr impact` who uses it")]
    NothingToTrace(String),
    #[error("`{holder}` has no field `{given}`; choose from {}", fields.join(", "))]
    UnknownField { holder: String, given: String, fields: Vec<String> },
}
