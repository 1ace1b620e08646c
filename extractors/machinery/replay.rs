//! Replays migrations, so that only the tables that they leave are facts.

use std::collections::{BTreeMap, BTreeSet};

use cr_formats::sql::{Column, natural_order};
use cr_grounding::ExtractorId;
use cr_resolve::Site;

use super::findings::{Certainty, Finding, Kind, TableName};

/// One change to one table.
pub struct Step {
    /// The series of migrations that it belongs to. A dump or a set-up script belongs to none, and is replayed alone.
    pub history: Option<String>,
    /// Where its migration comes in that series; the path of a file that belongs to none.
    pub position: String,
    pub table: TableName,
    pub kind: StepKind,
    pub extractor: ExtractorId,
    pub site: Site,
    pub certainty: Certainty,
}

pub enum StepKind {
    Create(Vec<Column>),
    Drop,
    Rename(TableName),
    Alter { added: Vec<Column>, dropped: Vec<String>, renamed: Vec<(String, String)> },
}

pub fn replay(mut steps: Vec<Step>) -> Vec<Finding> {
    steps.sort_by(|a, b| b.history.cmp(&a.history).then_with(|| natural_order(&a.position, &b.position)));
    let (mut findings, mut gone) = (Vec::new(), BTreeSet::new());
    for series in steps.chunk_by(|a, b| a.history == b.history && (a.history.is_some() || a.position == b.position)) {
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
fn apply(step: &Step, tables: &mut BTreeMap<TableName, Finding>) -> Option<TableName> {
    let define = |table: &TableName, columns: Vec<Column>| Finding {
        certainty: step.certainty.clone(),
        ..Finding::new(Kind::Table { table: table.clone(), model: None, columns }, &step.extractor, step.site)
    };
    let name = step.table.folded();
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
            tables.insert(to.folded(), define(&to, columns));
            return Some(name);
        }
        StepKind::Alter { added, dropped, renamed } => {
            let Kind::Table { columns, .. } = &mut tables.get_mut(&name)?.kind else { return None };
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
