//! Recognises a graph file, and brings an older one up to date.

use std::path::Path;

use cr_queries::sql;
use rusqlite::Connection;

use super::Fault;
use crate::Error;

pub(super) const CURRENT: u32 = sql::MIGRATIONS.len() as u32;
const SQLITE_HEADER_SIZE: u64 = 100;
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"crGR");

/// SQLite takes a one-byte file for an empty database and would overwrite it, and it waits for ever on a pipe.
pub(super) fn check_header(path: &Path) -> Result<(), Error> {
    let Ok(metadata) = path.metadata() else { return Ok(()) };
    if !metadata.is_file() || (1..SQLITE_HEADER_SIZE).contains(&metadata.len()) {
        return Err(Error::NotAGraph(path.to_owned()));
    }
    Ok(())
}

/// Zero for an empty file.
pub(super) fn version(db: &Connection) -> Result<u32, Fault> {
    version_up_to(db, CURRENT)
}

/// Rewrites a file whose rows have been purged, as its free pages and its write-ahead log still hold the old ones.
pub(super) fn vacuum_if_due(db: &Connection) -> Result<(), Fault> {
    if db.table_exists(None, "needs_vacuum")? {
        db.execute_batch("VACUUM; DROP TABLE IF EXISTS needs_vacuum")?;
        db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))?;
    }
    Ok(())
}

/// Runs inside the caller's transaction, so a migration happens wholly or not at all. Returns the format that it found.
pub(super) fn migrate(db: &Connection, migrations: &[&str]) -> Result<u32, Fault> {
    let latest = migrations.len() as u32;
    let found = version_up_to(db, latest)?;
    if found < latest {
        for migration in migrations.iter().skip(found as usize) {
            db.execute_batch(migration)?;
        }
        db.pragma_update(None, "application_id", APPLICATION_ID)?;
        db.pragma_update(None, "user_version", latest)?;
    }
    Ok(found)
}

fn version_up_to(db: &Connection, latest: u32) -> Result<u32, Fault> {
    let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    match (pragma("application_id")?, u32::try_from(pragma("user_version")?)) {
        (APPLICATION_ID, Ok(found)) if found > latest => Err(Fault::NewerFormat(found)),
        (APPLICATION_ID, Ok(found @ 1..)) => Ok(found),
        (0, Ok(0)) if pragma("schema_version")? == 0 => Ok(0),
        _ => Err(Fault::NotAGraph),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_missing_migrations_run() {
        let steps = ["CREATE TABLE t (a); INSERT INTO t VALUES (1)", "UPDATE t SET a = a + 1"];
        let db = Connection::open_in_memory().unwrap();
        migrate(&db, &steps[..1]).unwrap();
        migrate(&db, &steps).unwrap();
        migrate(&db, &steps).unwrap();
        assert_eq!(db.query_row("SELECT a FROM t", [], |row| row.get::<_, i32>(0)).unwrap(), 2);
        assert!(matches!(migrate(&db, &steps[..1]), Err(Fault::NewerFormat(2))));
    }
}
