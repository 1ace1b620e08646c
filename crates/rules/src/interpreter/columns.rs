//! The statements about columns: those that a model maps, that code uses, and that a migration changes.

use cr_resolve::Value;

use super::expressions::items_of;
use super::naming::column;
use super::scope::{Run, Scope};
use crate::column_names;
use crate::columns::Rows;
use crate::format::{ColumnRule, MigrationRule};
use crate::migrations::Change;
use crate::table::Table;

impl Run<'_, '_, '_> {
    pub(super) fn columns(&self, rule: &'static ColumnRule, scope: &Scope) -> Option<()> {
        let rows = Rows::of(&self.value(&rule.of.0, scope)?);
        if let Some(used) = self.get(&rule.uses, scope) {
            self.cx.uses_columns(&rows, &column_names::in_value(&used), scope.site);
        }
        let field = self.get(&rule.maps, scope)?.to_key()?;
        let column = self.get(&rule.to, scope).and_then(|it| it.to_key()).unwrap_or(field);
        rows.into_iter().for_each(|rows| self.cx.maps_column(rows, field, column, scope.site));
        Some(())
    }

    pub(super) fn alteration(&self, rule: &'static MigrationRule, table: Table, scope: &Scope) -> Change {
        let given = |names| self.get(names, scope).iter().flat_map(Value::flatten).collect::<Vec<_>>();
        let names = |names| self.cx.column_names(given(names));
        let added = self.get(&rule.columns, scope).iter().flat_map(items_of).filter_map(column).collect();
        let renamed = names(&rule.renames).into_iter().zip(names(&rule.to)).collect();
        Change::Alter { table, added, dropped: names(&rule.drops), renamed }
    }
}
