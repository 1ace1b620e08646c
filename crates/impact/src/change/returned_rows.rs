//! A row that a handler returns as it comes from the database has no shape to compare. A column that goes may still be
//! what the endpoint's callers read.

use std::sync::Arc;

use cr_graph::Fact;
use cr_grounding::Quality;
use cr_insight::Filter;
use heck::ToSnakeCase;

use super::{LossKind, Removal, Versions};
use crate::{
    Effect, Error, Place,
    columns::{Columns, are_alike},
    consumers::{self, Body, ENVELOPES, last, parent},
    graph::{name, text, urn},
    steps::{self, Flow, Step},
    walk,
};

/// From a table to the code that uses it, and on to the endpoints that run that.
const DEPTH: usize = 2;

pub fn add_readers(versions: &Versions, removals: &mut [Removal]) -> Result<(), Error> {
    for Removal { subject: table, field, kind, users } in removals {
        let is_gone = matches!(kind, LossKind::Removed | LossKind::Renamed { .. });
        let is_table = table.label() == Some(cr_graph::Label::DataContainer);
        let Some(column) = field.as_deref().filter(|_| is_table && is_gone) else { continue };
        let names = lost_names(versions, table, column)?;
        if names.is_empty() {
            continue;
        }
        let first = steps::from(versions.after, table, Flow::Both)?;
        let reached = walk::walk(versions.after, table, first, &Filter::default(), DEPTH)?.dependents;
        for endpoint in reached.iter().map(|it| &it.node).filter(|it| steps::is_served(it)) {
            let callers = steps::from(versions.after, endpoint, Flow::Both)?;
            users.extend(callers.into_iter().filter_map(|caller| reader(caller, table, endpoint, &names)));
        }
    }
    Ok(())
}

/// The names under which a row had the column, and has it no longer. A model may keep its field, and map it anew.
fn lost_names(versions: &Versions, table: &Arc<Fact>, column: &str) -> Result<Vec<String>, Error> {
    let mut names = vec![column.to_owned()];
    if let Some(old) = versions.before.node(urn(table))? {
        let were = Columns::of(versions.before, &old)?;
        names.extend(were.mapped().filter(|it| are_alike(it.1, column)).map(|it| it.0.to_owned()));
    }
    let are = Columns::of(versions.after, table)?;
    names.retain(|name| !are.mapped().any(|it| are_alike(it.0, name)));
    Ok(names)
}

/// Most endpoints touch many tables, so what the field is read from must be named like this one.
fn reader(caller: Step, table: &Fact, endpoint: &Fact, names: &[String]) -> Option<Step> {
    let (returns, table) = (Body::of(endpoint, "returns"), name(table).to_snake_case());
    let stem = table.rsplit('_').next()?.trim_end_matches("ies").trim_end_matches(['s', 'y']);
    let is_of_row = |path: &str| {
        let (level, field) = (parent(path), last(path));
        let holder = level.rsplit('.').find(|it| !it.is_empty() && !ENVELOPES.contains(it) && *it != "items");
        let is_compared = returns.has(path) || returns.knows_inside(level) && returns.rest_of(level).is_none();
        names.iter().any(|it| are_alike(it, field))
            && !is_compared
            && holder.unwrap_or(text(endpoint, "path")).to_lowercase().contains(stem)
    };
    let places: Vec<Place> =
        consumers::reads(&caller).into_iter().filter(|it| is_of_row(it.0)).map(|it| it.1).collect();
    let (quality, note) = (caller.quality.min(Quality::Medium), Some("reads that name, and may be given the row"));
    (!places.is_empty()).then_some(Step { places, quality, effect: Effect::MayBreak, note, ..caller })
}
