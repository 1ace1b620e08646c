//! Inserts many rows: several with each statement, while another thread prepares the next ones.

use rusqlite::ToSql;

use super::{Fault, Sql};
use crate::{Error, threads::beside};

const ITEMS_PER_BATCH: usize = 1024;
const ROWS_PER_STATEMENT: usize = 32;

/// Takes the values of one row.
pub(super) type Bind<'a> = dyn FnMut(&[&dyn ToSql]) -> rusqlite::Result<()> + 'a;

impl Sql<'_> {
    /// `statement` ends in `VALUES` and one row of `?`. `prepare` makes the rows of an item.
    pub(super) fn insert<T: Sync, R: Send, Rows: IntoIterator<Item = R>>(
        &self,
        statement: &str,
        items: &[T],
        prepare: impl Fn(&T) -> Rows + Sync,
        values: impl Fn(&R, &mut Bind) -> rusqlite::Result<()>,
    ) -> Result<(), Error> {
        let (statement, mut batches) = (statement.trim_end(), items.chunks(ITEMS_PER_BATCH));
        let row = statement.rsplit("VALUES").next().unwrap_or_default();
        let for_several = statement.to_owned() + &format!(",{row}").repeat(ROWS_PER_STATEMENT - 1);
        let run = |statement: &str, rows: &[R], at_once: usize| {
            if rows.is_empty() {
                return Ok(());
            }
            let mut statement = self.db.prepare_cached(statement)?;
            rows.chunks(at_once).try_for_each(|rows| {
                let mut bound = 0;
                let mut bind = |values: &[&dyn ToSql]| {
                    values.iter().try_for_each(|value| {
                        bound += 1;
                        statement.raw_bind_parameter(bound, value)
                    })
                };
                rows.iter().try_for_each(|row| values(row, &mut bind))?;
                statement.raw_execute().map(drop)
            })
        };
        let write = |rows: &[R]| {
            let (whole, rest) = rows.split_at(rows.len() - rows.len() % ROWS_PER_STATEMENT);
            run(&for_several, whole, ROWS_PER_STATEMENT)?;
            run(statement, rest, 1).map_err(Fault::from)
        };
        let rows_of = |batch: &[T]| batch.iter().flat_map(&prepare).collect::<Vec<_>>();
        self.attempt(|| {
            let mut ready = rows_of(batches.next().unwrap_or_default());
            for batch in batches {
                let (written, next) = beside(|| write(&ready), || rows_of(batch));
                written?;
                ready = next;
            }
            write(&ready)
        })
    }
}
