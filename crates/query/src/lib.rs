//! Answers one SQL `SELECT` over documented views of a graph.
//!
//! The views are filled from the folded facts into a SQLite database in memory. So every store gives the same rows, and
//! no statement has a way to the store.

mod database;
mod statement;
mod syntax_error;
mod views;

use std::collections::BTreeSet;
use std::time::{Duration, SystemTime};

use cr_insight::Filter;
use cr_store::Store;
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::Value;

use self::{database::Database, views::Source};
pub use self::{
    statement::{Comparison, Statement},
    syntax_error::SyntaxError,
    views::{VIEWS, View},
};

/// A graph that can be asked many statements. It reads the store once, and fills a view when it is first named.
pub struct Views<'a> {
    source: Source<'a>,
    database: Database,
    filled: BTreeSet<&'static str>,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Filling the views does not count.
    pub time: Duration,
    pub rows: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(10), rows: 100_000 }
    }
}

/// As JSON, `rows` is a list of objects.
#[derive(Debug, Default)]
pub struct Rows {
    /// No two are equal.
    pub columns: Vec<String>,
    /// Each cell is null, a number or a text.
    pub rows: Vec<Vec<Value>>,
}

impl<'a> Views<'a> {
    /// `filter` leaves facts out of the views. `now` decides which acceptances have expired.
    pub fn of(store: &'a dyn Store, filter: &Filter, now: SystemTime) -> Result<Self, Error> {
        if filter.history {
            return Err(Error::NoHistoryFilter);
        }
        Ok(Self { source: Source::new(store, filter, now)?, database: Database::new()?, filled: BTreeSet::new() })
    }

    pub fn run(&mut self, statement: &Statement, limits: Limits) -> Result<Rows, Error> {
        for view in VIEWS.iter().filter(|view| statement.reads(view.name)) {
            if !self.filled.contains(view.name) {
                self.database.fill(view, (view.rows)(&self.source)?)?;
                self.filled.insert(view.name);
            }
        }
        self.database.select(statement.text(), limits)
    }

    pub fn graph(&self) -> &cr_impact::GraphView<'a> {
        &self.source.graph
    }

    /// A sentence for each service, team, repository, file or thing that the statement names and the graph lacks.
    pub fn unknown_names(&self, statement: &Statement) -> Result<Vec<String>, Error> {
        // These views also name what is no node.
        let goes_beyond_nodes = ["history", "gaps", "review"].iter().any(|view| statement.reads(view));
        let mut sentences = Vec::new();
        for Comparison { column, value, is_negated } in statement.comparisons() {
            if ["name", "entry", "file"].contains(&column.as_str()) && (*is_negated || goes_beyond_nodes) {
                continue;
            }
            let Some((noun, known)) = self.source.names_in(column)? else { continue };
            // The column `team` joins the names of several owners.
            if !known.contains(value) && !value.split(", ").all(|it| known.iter().any(|name| name == it)) {
                sentences.push(lacking(noun, value, &known));
            }
        }
        sentences.dedup();
        Ok(sentences)
    }

    /// A sentence if the filter names an environment that the graph lacks, and so leaves out the facts of all others.
    pub fn unknown_environment(&self) -> Result<Option<String>, Error> {
        let Some(wanted) = &self.source.filter.env else { return Ok(None) };
        let known = self.source.environments()?;
        let is_known = known.is_empty() || known.iter().any(|it| self.source.filter.names_env(it));
        Ok((!is_known).then(|| lacking("environment", wanted, &known)))
    }
}

fn lacking(noun: &str, name: &str, known: &[String]) -> String {
    let near = cr_config::nearest(name, known.iter().map(String::as_str));
    let near = near.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
    format!("no {noun} is named `{name}`{near}")
}

impl Rows {
    pub fn iter(&self) -> impl Iterator<Item = Row<'_>> {
        self.rows.iter().map(|cells| Row { columns: &self.columns, cells })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    columns: &'a [String],
    cells: &'a [Value],
}

impl<'a> Row<'a> {
    /// Nothing for NULL, and for a column that is not there.
    pub fn get(self, column: &str) -> Option<&'a Value> {
        self.cells().find(|(name, _)| name.eq_ignore_ascii_case(column)).map(|it| it.1).filter(|it| !it.is_null())
    }

    pub fn text(self, column: &str) -> Option<&'a str> {
        self.get(column)?.as_str()
    }

    pub fn cells(self) -> impl Iterator<Item = (&'a str, &'a Value)> {
        self.columns.iter().map(String::as_str).zip(self.cells)
    }
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.cells())
    }
}

impl Serialize for Rows {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(2))?;
        map.serialize_entry("columns", &self.columns)?;
        map.serialize_entry("rows", &self.iter().collect::<Vec<_>>())?;
        map.end()
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    #[error("the statement was stopped at the time limit of {} s; narrow it, or raise --timeout", .0.as_secs_f64())]
    TooSlow(Duration),
    #[error("the statement gives more than the limit of {0} rows; add LIMIT or WHERE, or raise --max-rows")]
    TooManyRows(usize),
    #[error("the statement needs more than the limit of {0}; select less")]
    TooLarge(&'static str),
    #[error("the statement failed: {0}")]
    Failed(rusqlite::Error),
    #[error("the views hold the facts that stand, so --history does not apply; the view `history` has the others")]
    NoHistoryFilter,
    #[error(transparent)]
    Impact(#[from] cr_impact::Error),
    #[error(transparent)]
    Insight(#[from] cr_insight::Error),
    #[error(transparent)]
    Store(#[from] cr_store::Error),
}

/// Not as the source, whose text it repeats.
impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Failed(error)
    }
}
