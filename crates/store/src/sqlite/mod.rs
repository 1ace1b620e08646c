//! The embedded store: one SQLite file.

mod format;
mod ledger;
mod neighbourhood;
mod sync;

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use cr_graph::{Graph, Observation, Urn, fold, index_name};
use cr_queries::sql;
use rusqlite::{Connection, ErrorCode, OpenFlags, Params, TransactionBehavior, types::FromSql};

use self::neighbourhood::{Anchor, Neighbourhood};
use crate::{Batch, Ending, Error, PastFact, Repository, Selection, Store, Synced, history::Record};

/// Many pipelines may be waiting their turn to write.
const LOCK_PATIENCE: Duration = Duration::from_secs(60);

#[derive(Debug)]
pub struct SqliteStore {
    connection: Connection,
    path: PathBuf,
}

impl SqliteStore {
    /// Opens a graph that exists, and never creates one.
    pub fn open(path: &Path) -> Result<Self, Error> {
        if !path.exists() {
            return Err(Error::Missing(path.to_owned()));
        }
        // Even a reader may have to roll back a killed sync. SQLite falls back to reading where it cannot write.
        let mut store = Self::connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        match store.read(format::version)? {
            0 => return Err(Error::Missing(path.to_owned())),
            format::CURRENT => {}
            _ => store.write(|_| Ok(()))?,
        }
        Ok(store)
    }

    /// A new store gets its tables with its first sync, which saves a round of writes to disk.
    pub fn open_or_create(path: &Path) -> Result<Self, Error> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)
                .map_err(|cause| Error::Unusable { path: path.into(), cause: cause.to_string() })?;
        }
        let store = Self::connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
        store.read(format::version)?;
        Ok(store)
    }

    fn connect(path: &Path, flags: OpenFlags) -> Result<Self, Error> {
        format::check_header(path)?;
        let connect = || {
            // As a relative path, `:memory:` and `file:…` would mean something else to SQLite.
            let file = Path::new(".").join(path);
            let connection = Connection::open_with_flags(file, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
            connection.busy_timeout(LOCK_PATIENCE)?;
            // A sync that fits the cache writes each page once, and keeps readers out only while it commits.
            connection.execute_batch("PRAGMA page_size = 16384; PRAGMA cache_size = -65536")?;
            Ok(connection)
        };
        let connection = connect().map_err(|fault: Fault| fault.at(path))?;
        Ok(Self { connection, path: path.to_owned() })
    }

    /// Reads from one snapshot.
    fn read<T>(&self, read: impl FnOnce(&Connection) -> Result<T, Fault>) -> Result<T, Error> {
        let run = || read(&*self.connection.unchecked_transaction()?);
        run().map_err(|fault| fault.at(&self.path))
    }

    /// Takes the store's lock before anything is read.
    fn write<T>(&mut self, write: impl FnOnce(&Connection) -> Result<T, Fault>) -> Result<T, Error> {
        let run = || {
            let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            format::migrate(&transaction, sql::MIGRATIONS)?;
            let result = write(&transaction)?;
            transaction.commit()?;
            Ok(result)
        };
        run().map_err(|fault: Fault| fault.at(&self.path))
    }

    /// Like `read`, for a store that may not have had its first sync.
    fn query<T: Default>(&self, query: impl FnOnce(&Connection) -> Result<T, Fault>) -> Result<T, Error> {
        self.read(|db| if format::version(db)? == 0 { Ok(T::default()) } else { query(db) })
    }
}

impl Store for SqliteStore {
    fn sync(&mut self, batch: &Batch) -> Result<Synced, Error> {
        self.write(|db| sync::sync(db, batch))
    }

    fn facts(&self, selection: Selection) -> Result<Graph, Error> {
        self.query(|db| Ok(fold(&observations_for(db, selection)?).to_graph()))
    }

    fn declarations(&self, repo: &str) -> Result<Vec<Observation>, Error> {
        self.query(|db| {
            let mut statement = db.prepare(sql::CLAIMS_OF_HOLDER)?;
            statement
                .query_and_then([Anchor::of(&Urn::repository(repo)).0], |row| neighbourhood::decode(row, 0))?
                .collect()
        })
    }

    fn history(&self) -> Result<Vec<PastFact>, Error> {
        self.query(|db| {
            let mut statement = db.prepare(sql::HISTORY)?;
            let rows = statement.query_and_then([], |row| {
                let record: Record = serde_json::from_str(&row.get::<_, String>(3)?)?;
                let parts = record.to_fact().zip(Ending::parse(&row.get::<_, String>(2)?));
                let (fact, ending) = parts.ok_or_else(|| Fault::Damaged("a row of the history is no fact".into()))?;
                Ok(PastFact { fact, ending, repo: row.get(0)?, commit: row.get(1)? })
            })?;
            rows.collect()
        })
    }

    fn repositories(&self) -> Result<Vec<Repository>, Error> {
        self.query(|db| {
            let mut statement = db.prepare(sql::REPOSITORIES)?;
            let rows = statement.query_and_then([], |row| {
                Ok(Repository { name: row.get(0)?, commit: row.get(1)?, folder: row.get::<_, String>(2)?.into() })
            })?;
            rows.collect()
        })
    }

    fn analysed_at(&self, repo: &str, file: &str) -> Result<Option<SystemTime>, Error> {
        let micros: Option<i64> =
            self.query(|db| Ok(db.query_row(sql::ANALYSED_AT, [repo, file], |row| row.get(0))?))?;
        Ok(micros.and_then(|micros| UNIX_EPOCH.checked_add(Duration::from_micros(micros.unsigned_abs()))))
    }

    fn node_names(&self) -> Result<Vec<String>, Error> {
        self.query(|db| column(db, sql::NODE_NAMES, []))
    }
}

fn observations_for(db: &Connection, selection: Selection) -> Result<Vec<Observation>, Fault> {
    let mut near = Neighbourhood::new(db)?;
    match selection {
        Selection::All => {
            let mut statement = db.prepare(sql::ALL_OBSERVATIONS)?;
            return statement.query_and_then([], |row| neighbourhood::decode(row, 0))?.collect();
        }
        Selection::Labelled(labels) => {
            for label in labels {
                near.add_nodes(column(db, sql::ANCHORS_WITH_LABEL, [label.as_str()])?)?;
            }
        }
        Selection::Repository(name) => near.add_with_edges(column(db, sql::ANCHORS_OF_REPOSITORY, [name])?)?,
        Selection::NeedsReview => near.add_with_edges(column(db, sql::REVIEW_PENDING, [])?)?,
        Selection::Disputed => near.add_with_edges(column(db, sql::DISPUTED, [])?)?,
        Selection::Named(name) => near.add_nodes(column(db, sql::ANCHORS_NAMED, [index_name(name)])?)?,
        Selection::Around(urn) => {
            near.add_with_edges(vec![Anchor::of(urn)])?;
            let sources = near.sources_of_edges_into(near.complete().iter().copied())?;
            near.add_with_edges(sources)?;
        }
    }
    Ok(near.into_observations())
}

fn column<T: FromSql>(db: &Connection, query: &str, parameters: impl Params) -> Result<Vec<T>, Fault> {
    Ok(db.prepare_cached(query)?.query_map(parameters, |row| row.get(0))?.collect::<Result<_, _>>()?)
}

/// An [`Error`] that does not yet know the store's path.
#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Store(#[from] Error),
    #[error("{0}")]
    Damaged(String),
    #[error("not a graph")]
    NotAGraph,
    #[error("format {0}")]
    NewerFormat(u32),
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl Fault {
    fn at(self, path: &Path) -> Error {
        let path = path.to_owned();
        match self {
            Self::Store(error) => error,
            Self::Damaged(cause) => Error::Damaged { path, cause },
            Self::NotAGraph => Error::NotAGraph(path),
            Self::NewerFormat(found) => Error::NewerFormat { path, found, known: format::CURRENT },
            Self::Sqlite(error) => match error.sqlite_error_code() {
                Some(ErrorCode::NotADatabase) => Error::NotAGraph(path),
                Some(ErrorCode::DatabaseBusy) => Error::Busy(path),
                Some(ErrorCode::DatabaseCorrupt) => Error::Damaged { path, cause: error.to_string() },
                _ => Error::Unusable { path, cause: error.to_string() },
            },
        }
    }
}
