//! The query tool.

use std::time::SystemTime;

use cr_query::{Error, Limits, Statement, VIEWS, View, Views};
use cr_store::Store;
use serde_json::{Value, json};

use super::Answer;
use crate::Failure;
use crate::arguments::{self, filter};
use crate::compact::{Compact, Line, clipped};

/// A row's cells share this, so that a long one does not cost those after it.
const MAX_ROW: usize = 700;

pub fn about() -> String {
    let groups = [("TRUST", View::TRUST), ("PLACE", View::PLACE)];
    let view = |view: &View| {
        let short = |columns: &&'static str| groups.iter().find(|it| it.1 == *columns).map_or(*columns, |it| it.0);
        let columns = Vec::from_iter([view.own_columns].into_iter().chain(view.shared_columns.iter().map(short)));
        format!("\n{}({}): {}", view.name, columns.join(" "), view.about)
    };
    format!(
        "Ask any other question with one read-only SQL SELECT, in SQLite's dialect. Select `tier`, `file` and `line` to \
         see how sure a row is and where. A missing row may lie behind one of the `gaps`. In the views, {}. A row of each is:{}",
        groups.map(|(name, columns)| format!("{name} stands for the columns `{columns}`")).join(", and "),
        String::from_iter(VIEWS.iter().map(view)),
    )
}

pub(super) fn answer(store: &dyn Store, given: arguments::Query) -> Result<Answer, Failure> {
    let statement = Statement::new(&given.sql)?;
    let mut views = Views::of(store, &filter(&given.repo, &None)?, SystemTime::now())?;
    let mut warnings = views.unknown_names(&statement)?;
    warnings.extend(statement.unknown_words().iter().map(|it| format!("{}; {}", it.message, it.help)));
    let found = views.run(&statement, Limits::default()).map_err(|error| -> Failure {
        match error {
            // Their own advice names options of the command.
            Error::TooSlow(time) => format!("the statement was stopped after {} s; narrow it", time.as_secs()).into(),
            Error::TooManyRows(rows) => format!("the statement gives over {rows} rows; add LIMIT or WHERE").into(),
            other => other.into(),
        }
    })?;
    let rows = Vec::from_iter(found.iter());
    if given.is_full() {
        let rows = given.page().of(&rows, |it| json!(it));
        return Ok(Answer::Full(json!({ "columns": found.columns, "rows": rows, "warnings": warnings })));
    }
    let mut compact = Compact::new(given.page());
    compact.say(format!("Rows: {}.", rows.len()));
    if !warnings.is_empty() {
        compact.say(format!("Warning: {}", warnings.join("; ")));
    }
    let (heading, share) = (found.columns.join(" | "), MAX_ROW / found.columns.len().max(1));
    compact.add(found.rows.iter().map(|cells| {
        let cells = Vec::from_iter(cells.iter().map(|it| match it {
            Value::String(text) => text.clone(),
            other => other.to_string(),
        }));
        let is_long = cells.iter().map(|it| it.len() + " | ".len()).sum::<usize>() > MAX_ROW;
        let cells = if is_long { Vec::from_iter(cells.iter().map(|it| clipped(it, share))) } else { cells };
        Line::from(cells.join(" | ")).under(&heading, "rows")
    }));
    Ok(Answer::Compact(compact))
}
