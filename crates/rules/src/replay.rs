//! Replays migrations, so that only the tables that they leave are facts.

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

use cr_formats::sql::{Column, natural_order};
use cr_grounding::{ExtractorId, FactKind, Flag, Looseness, ReviewCode};
use cr_resolve::Site;

use crate::encoding::{as_columns, as_json};
use crate::findings::{Certainty, Finding, Kind, TableName};
use crate::placement::{Home, Placement, Through};

/// It reads each `.sql` file by itself.
pub const SQL_FILES: ExtractorId = ExtractorId::new("sql-files@v4");

/// One change to one table.
#[derive(Serialize, Deserialize)]
pub struct Step {
    /// The series of migrations that it belongs to. A dump or a set-up script belongs to none, and is replayed alone.
    pub history: Option<String>,
    /// Where its migration comes in that series; the path of a file that belongs to none.
    pub position: String,
    /// The name of its connection, if the migration gives one.
    pub connection: Option<String>,
    pub table: TableName,
    pub kind: StepKind,
    pub extractor: ExtractorId,
    pub site: Site,
    pub certainty: Certainty,
    /// Whether the tables that its series leaves are facts. Otherwise models state them.
    pub defines: bool,
}

#[derive(Serialize, Deserialize)]
pub enum StepKind {
    Create(#[serde(with = "as_columns")] Vec<Column>),
    Drop,
    Rename(TableName),
    Alter {
        #[serde(with = "as_columns")]
        added: Vec<Column>,
        dropped: Vec<String>,
        renamed: Vec<(String, String)>,
    },
    /// What could not be read may have renamed or dropped any table.
    Unknown(#[serde(with = "as_json")] Flag),
}

/// A table by its connection and its folded name.
type Key = (Option<String>, TableName);

impl Step {
    /// For the migration in the file at `path`, which comes at a position of a history.
    pub fn unknown(
        (history, position): (&str, &str),
        code: ReviewCode,
        path: &str,
        extractor: &ExtractorId,
        site: Site,
    ) -> Self {
        let flag = Flag::new(code, format!("the later migration `{path}` may rename or drop this table"));
        Self {
            history: Some(history.to_owned()),
            position: position.to_owned(),
            connection: None,
            table: TableName::new(None, ""),
            kind: StepKind::Unknown(flag.hiding(&[FactKind::Tables])),
            extractor: extractor.clone(),
            site,
            certainty: Certainty::stated(),
            defines: true,
        }
    }
}

pub fn replay(mut steps: Vec<Step>) -> Vec<Finding> {
    // A script that a changelog includes has its place there, and none of its own.
    let included = BTreeSet::from_iter(steps.iter().filter(|it| it.extractor != SQL_FILES).map(|it| it.site.file));
    steps.retain(|it| it.extractor != SQL_FILES || !included.contains(&it.site.file));
    steps.sort_by(|a, b| b.history.cmp(&a.history).then_with(|| natural_order(&a.position, &b.position)));
    let (mut findings, mut gone) = (Vec::new(), BTreeSet::new());
    for series in steps.chunk_by(|a, b| a.history == b.history && (a.history.is_some() || a.position == b.position)) {
        findings.extend(crate::retired::findings(series));
        if series.iter().any(|step| !step.defines) {
            continue;
        }
        let is_history = series.first().is_some_and(|step| step.history.is_some());
        let mut tables = BTreeMap::new();
        let removed: Vec<_> = series.iter().filter_map(|step| apply(step, &mut tables)).collect();
        if is_history {
            gone.extend(removed.into_iter().filter(|name| !tables.contains_key(name)));
        }
        // A dump may be older than the migrations.
        findings.extend(tables.into_iter().filter(|(name, _)| is_history || !gone.contains(name)).map(|(_, it)| it));
    }
    findings
}

/// Returns the name that the step takes away, if any.
fn apply(step: &Step, tables: &mut BTreeMap<Key, Finding>) -> Option<Key> {
    let named = |name: &String| Home { connection: Through::Named(name.clone()), database: None };
    let define = |table: &TableName, columns: Vec<Column>| Finding {
        certainty: step.certainty.clone(),
        placement: Placement { homes: step.connection.iter().map(named).collect(), is_on_search_path: false },
        ..Finding::new(Kind::Table { table: table.clone(), model: None, columns }, &step.extractor, step.site)
    };
    let name = (step.connection.clone(), step.table.folded());
    match &step.kind {
        StepKind::Create(columns) => drop(tables.insert(name, define(&step.table, columns.clone()))),
        StepKind::Drop => {
            tables.remove(&name);
            return Some(name);
        }
        StepKind::Rename(to) => {
            let columns = match tables.remove(&name).map(|before| before.kind) {
                Some(Kind::Table { columns, .. }) => columns,
                _ => Vec::new(),
            };
            let to = TableName { schema: to.schema.clone().or(step.table.schema.clone()), name: to.name.clone() };
            tables.insert((step.connection.clone(), to.folded()), define(&to, columns));
            return Some(name);
        }
        StepKind::Unknown(flag) => {
            tables.values_mut().for_each(|table| table.certainty.doubt(Looseness::Tight, Some(flag.clone())));
        }
        StepKind::Alter { added, dropped, renamed } => {
            let Kind::Table { columns, .. } = &mut tables.get_mut(&name)?.kind else { return None };
            // Some columns are not all of them.
            columns.first()?;
            columns
                .retain(|column| !dropped.contains(&column.name) && !added.iter().any(|new| new.name == column.name));
            columns.extend(added.iter().cloned());
            for (from, to) in renamed {
                columns.iter_mut().filter(|column| column.name == *from).for_each(|column| column.name.clone_from(to));
            }
        }
    }
    None
}
