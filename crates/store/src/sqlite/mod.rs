//! The embedded store: one SQLite file.

mod bulk;
mod format;
mod reads;
mod writes;

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use cr_queries::sql;
use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use crate::{
    Batch, Error, Overlay, Store, Synced,
    tables::{Tables, Transaction},
};

/// Many pipelines may be waiting their turn to write.
const LOCK_PATIENCE: Duration = Duration::from_secs(60);

/// A sync that fits the cache writes each page once, and keeps readers out only while it commits.
const CACHE_KIB: i32 = 64 << 10;
/// A first sync mostly appends, and nobody has anything to read yet.
const FIRST_CACHE_KIB: i32 = 3 << 10;
/// A question or a sync reads a little of many pages, and copying those pages would take most of its time.
const MAPPED_BYTES: i32 = 256 << 20;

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
        if store.version()? == 0 {
            return Err(Error::Missing(path.to_owned()));
        }
        store.upgrade().map(|()| store)
    }

    /// The same for one who only reads. An older file that may not be written is brought up to date in memory.
    pub fn open_to_read(path: &Path) -> Result<Box<dyn Store>, Error> {
        match Self::open(path) {
            Err(Error::Unusable { .. }) if let Ok(old) = Self::connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY) => {
                Ok(Box::new(Overlay::new(Box::new(old)).upgraded()?))
            }
            opened => Ok(Box::new(opened?)),
        }
    }

    fn upgrade(&mut self) -> Result<(), Error> {
        match self.version()? {
            0 => return Ok(()),
            format::CURRENT => {}
            _ => self.write(&mut |_| Ok(()))?,
        }
        format::vacuum_if_due(&self.connection).map_err(|fault| fault.at(&self.path))
    }

    /// A new store gets its tables with its first sync, which saves a round of writes to disk.
    pub fn open_or_create(path: &Path) -> Result<Self, Error> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)
                .map_err(|cause| Error::Unusable { path: path.into(), cause: cause.to_string() })?;
        }
        let mut store = Self::connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
        store.upgrade().map(|()| store)
    }

    fn connect(path: &Path, flags: OpenFlags) -> Result<Self, Error> {
        format::check_header(path)?;
        let connect = || {
            // As a relative path, `:memory:` and `file:…` would mean something else to SQLite.
            let file = Path::new(".").join(path);
            let connection = Connection::open_with_flags(file, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
            connection.busy_timeout(LOCK_PATIENCE)?;
            connection.set_prepared_statement_cache_capacity(64);
            connection.execute_batch("PRAGMA page_size = 16384")?;
            connection.pragma_update(None, "cache_size", -CACHE_KIB)?;
            map(&connection, MAPPED_BYTES)?;
            Ok(connection)
        };
        let connection = connect().map_err(|fault: Fault| fault.at(path))?;
        Ok(Self { connection, path: path.to_owned() })
    }

    fn set_cache(&self, kib: i32) -> Result<(), Error> {
        self.connection.pragma_update(None, "cache_size", -kib).map_err(|error| Fault::from(error).at(&self.path))
    }

    fn version(&self) -> Result<u32, Error> {
        let read = || format::version(&*self.connection.unchecked_transaction()?);
        read().map_err(|fault| fault.at(&self.path))
    }
}

impl Store for SqliteStore {
    fn sync(&mut self, batch: &Batch) -> Result<Synced, Error> {
        if self.version()? == 0 {
            self.set_cache(FIRST_CACHE_KIB)?;
        }
        let synced = crate::writing(self, |store| crate::sync::sync(store, batch));
        self.set_cache(CACHE_KIB).and(synced)
    }

    fn read(&self, read: &mut dyn FnMut(&dyn Tables) -> Result<(), Error>) -> Result<(), Error> {
        let mut run = || {
            let db = &*self.connection.unchecked_transaction()?;
            // A store that has not had its first sync has no tables.
            Ok(if format::version(db)? == 0 {
                Overlay::empty().read(read)
            } else {
                read(&Sql { db, path: &self.path })
            }?)
        };
        run().map_err(|fault: Fault| fault.at(&self.path))
    }

    fn write(&mut self, write: &mut dyn FnMut(&dyn Transaction) -> Result<(), Error>) -> Result<(), Error> {
        let mut run = || {
            let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let store = Sql { db: &transaction, path: &self.path };
            match format::migrate(&transaction, sql::MIGRATIONS)? {
                0 => {
                    map(&transaction, 0)?;
                    transaction.execute_batch("DROP TABLE needs_vacuum")?;
                }
                1 => crate::upgrade::upgrade(&store)?,
                _ => {}
            }
            write(&store)?;
            map(&transaction, 0)?;
            Ok(transaction.commit()?)
        };
        let written: Result<(), Fault> = run();
        written.and(map(&self.connection, MAPPED_BYTES)).map_err(|fault| fault.at(&self.path))
    }
}

/// Only reading gains from a mapping, and it changes how SQLite grows the file. So there is none while pages are written.
fn map(db: &Connection, bytes: i32) -> Result<(), Fault> {
    Ok(db.pragma_update(None, "mmap_size", bytes)?)
}

/// An open transaction.
struct Sql<'a> {
    db: &'a Connection,
    path: &'a Path,
}

impl Sql<'_> {
    fn attempt<T>(&self, step: impl FnOnce() -> Result<T, Fault>) -> Result<T, Error> {
        step().map_err(|fault| fault.at(self.path))
    }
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
