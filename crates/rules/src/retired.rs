//! What a series of migrations has taken away: the columns and tables that it dropped or renamed, and did not bring back.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::columns::ColumnFact;
use crate::findings::{Finding, Kind, TableName};
use crate::replay::{Step, StepKind};

/// What became of one table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct History {
    /// The series of migrations, or the file that belongs to none.
    pub series: String,
    pub connection: Option<String>,
    /// Those that it is seen to add. A table may have more.
    pub columns: BTreeSet<String>,
    /// Each with its new name, if it was renamed.
    pub retired: BTreeMap<String, Option<String>>,
    pub former_names: BTreeSet<String>,
    pub is_gone: bool,
}

/// One for each table, at the last step that changed it.
pub(crate) fn findings(series: &[Step]) -> Vec<Finding> {
    let mut tables: BTreeMap<(&Option<String>, TableName), (History, &Step)> = BTreeMap::new();
    for step in series.iter().filter(|it| !matches!(it.kind, StepKind::Unknown(_))) {
        let entry = tables.entry((&step.connection, step.table.folded())).or_insert((History::default(), step));
        entry.1 = step;
        let (history, gone) = (&mut entry.0, History { is_gone: true, ..History::default() });
        match &step.kind {
            StepKind::Create(columns) => {
                history.is_gone = false;
                columns.iter().for_each(|it| history.add(&it.name));
            }
            StepKind::Alter { added, dropped, renamed } => {
                dropped.iter().for_each(|it| history.retire(it, None));
                added.iter().for_each(|it| history.add(&it.name));
                for (from, to) in renamed {
                    history.retire(from, Some(to));
                    history.add(to);
                }
            }
            StepKind::Drop => *history = gone,
            StepKind::Rename(to) => {
                let mut moved = History { is_gone: false, ..std::mem::replace(history, gone) };
                moved.former_names.insert(step.table.name.clone());
                let to = TableName { schema: to.schema.clone().or(step.table.schema.clone()), name: to.name.clone() };
                tables.insert((&step.connection, to.folded()), (moved, step));
            }
            StepKind::Unknown(_) => {}
        }
    }
    let finding = |((connection, table), (history, step)): ((&Option<String>, TableName), (History, &Step))| {
        let series = step.history.clone().unwrap_or_else(|| step.position.clone());
        let fact = ColumnFact::Migrated(History { series, connection: connection.clone(), ..history }.into());
        let finding =
            Finding::new(Kind::Columns { table, facts: vec![(step.site.line, fact)] }, &step.extractor, step.site);
        Finding { certainty: step.certainty.clone(), ..finding }
    };
    tables.into_iter().map(finding).collect()
}

impl History {
    fn add(&mut self, column: &str) {
        self.retired.retain(|name, _| !name.eq_ignore_ascii_case(column));
        self.columns.insert(column.to_owned());
    }

    fn retire(&mut self, column: &str, to: Option<&String>) {
        self.columns.retain(|name| !name.eq_ignore_ascii_case(column));
        self.retired.insert(column.to_owned(), to.cloned());
    }
}
