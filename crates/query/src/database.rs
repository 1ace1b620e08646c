//! The SQLite database in memory that holds the views, and the guards around a user's statement.

use std::collections::BTreeSet;
use std::sync::mpsc;
use std::time::Instant;

use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, params_from_iter};
use serde_json::Value;

use crate::views::{Cells, VIEWS, View};
use crate::{Error, Limits, Rows, SyntaxError};

const MAX_VALUE: i32 = 16 << 20;
const MAX_RESULT: usize = 256 << 20;
/// It holds for all of SQLite in the process. A sort without an end would take a gigabyte in a second.
const MAX_MEMORY: i64 = 2 << 30;
const STEPS_BETWEEN_CHECKS: i32 = 100;

pub struct Database(Connection);

impl Database {
    /// Each view is there, and empty.
    pub fn new() -> Result<Self, Error> {
        let connection = Connection::open_in_memory()?;
        connection.pragma_update(None, "temp_store", "MEMORY")?;
        connection.pragma_update(None, "hard_heap_limit", MAX_MEMORY)?;
        connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
        connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE)?;
        // Otherwise a misspelt "column" is a text, and matches nothing in silence.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
        for view in VIEWS {
            let columns: Vec<_> = view.columns().map(|name| format!("{name} {}", declared_type(name))).collect();
            connection.execute(&format!("CREATE TABLE {} ({})", view.name, columns.join(", ")), [])?;
        }
        Ok(Self(connection))
    }

    pub fn fill(&mut self, view: &View, rows: Vec<Cells>) -> Result<(), Error> {
        let (name, transaction) = (view.name, self.0.transaction()?);
        let places = vec!["?"; view.columns().count()].join(", ");
        let mut insert = transaction.prepare(&format!("INSERT INTO {name} VALUES ({places})"))?;
        for cells in rows {
            insert.execute(params_from_iter(cells))?;
        }
        drop(insert);
        for column in view.columns().filter(|it| it.ends_with("urn") || ["name", "repo"].contains(it)) {
            transaction.execute(&format!("CREATE INDEX {name}_by_{column} ON {name} ({column})"), [])?;
        }
        transaction.execute(&format!("ANALYZE {name}"), [])?;
        Ok(transaction.commit()?)
    }

    /// Compiles the statement without running it. Returns the views that it reads.
    pub fn check(&mut self, sql: &str) -> Result<BTreeSet<String>, Error> {
        let (tell, told) = mpsc::channel();
        self.0.authorizer(Some(move |context: AuthContext| {
            if let AuthAction::Read { table_name, .. } = context.action {
                _ = tell.send(table_name.to_lowercase());
            }
            reading_only(context)
        }))?;
        let statement = self.0.prepare(sql).map_err(|error| SyntaxError::of(sql, error))?;
        if !statement.readonly() || statement.column_count() == 0 {
            return Err(SyntaxError::not_a_select(sql).into());
        }
        if statement.parameter_count() > 0 {
            return Err(SyntaxError::parameter(sql, statement.parameter_name(1).unwrap_or("?")).into());
        }
        Ok(told.try_iter().collect())
    }

    pub fn select(&mut self, sql: &str, limits: Limits) -> Result<Rows, Error> {
        let start = Instant::now();
        self.0.authorizer(Some(reading_only))?;
        self.0.progress_handler(STEPS_BETWEEN_CHECKS, Some(move || start.elapsed() > limits.time))?;
        let rows = self.rows(sql, limits.rows);
        self.0.progress_handler(0, None::<fn() -> bool>)?;
        self.0.authorizer(None::<fn(AuthContext) -> Authorization>)?;
        rows.map_err(|error| match &error {
            Error::Failed(cause) => match cause.sqlite_error_code() {
                Some(ErrorCode::OperationInterrupted) => Error::TooSlow(limits.time),
                Some(ErrorCode::TooBig) => Error::TooLarge("16 MB for one value"),
                Some(ErrorCode::OutOfMemory) => Error::TooLarge("2 GB of memory"),
                _ => error,
            },
            _ => error,
        })
    }

    fn rows(&self, sql: &str, limit: usize) -> Result<Rows, Error> {
        let mut statement = self.0.prepare(sql)?;
        let mut result = Rows { columns: told_apart(statement.column_names()), rows: Vec::new() };
        let (mut rows, mut size) = (statement.query([])?, 0);
        while let Some(row) = rows.next()? {
            if result.rows.len() == limit {
                return Err(Error::TooManyRows(limit));
            }
            let mut cells = Vec::with_capacity(result.columns.len());
            for at in 0..result.columns.len() {
                let cell = as_json(row.get_ref(at)?);
                size += size_of::<Value>() + cell.as_str().map_or(0, str::len);
                if size > MAX_RESULT {
                    return Err(Error::TooLarge("256 MB for its result"));
                }
                cells.push(cell);
            }
            result.rows.push(cells);
        }
        Ok(result)
    }
}

fn reading_only(context: AuthContext) -> Authorization {
    match context.action {
        AuthAction::Select | AuthAction::Read { .. } | AuthAction::Recursive => Authorization::Allow,
        AuthAction::Function { function_name } if function_name != "load_extension" => Authorization::Allow,
        _ => Authorization::Deny,
    }
}

fn declared_type(column: &str) -> &'static str {
    match column {
        "line" | "rank" | "disputed" | "needs_review" | "required" | "accepted" => "INTEGER",
        _ if ignores_case(column) => "TEXT COLLATE NOCASE",
        _ => "TEXT",
    }
}

pub fn ignores_case(column: &str) -> bool {
    ["label", "entry_label", "type", "tier", "source", "method"].contains(&column)
}

/// An object of JSON would keep only one of two columns `name`. The second becomes `name_2`.
fn told_apart<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut columns: Vec<String> = Vec::new();
    for name in names {
        let mut forms = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}_{number}")));
        columns.extend(forms.find(|form| !columns.contains(form)));
    }
    columns
}

fn as_json(cell: ValueRef) -> Value {
    match cell {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) if number.is_finite() => number.into(),
        ValueRef::Real(number) => number.to_string().into(),
        ValueRef::Text(bytes) => String::from_utf8_lossy(bytes).into(),
        ValueRef::Blob(bytes) => bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>().into(),
    }
}
