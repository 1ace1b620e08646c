//! The shared store: a Neo4j database.
//!
//! Nodes whose labels start with `Cr` hold what the SQLite tables hold. The facts are also a property graph, for people.

mod connection;
mod foreign;
mod projection;
mod reads;
mod server;
mod writes;

use std::time::{Duration, Instant};

use cr_queries::cypher;
use serde_json::{Value, json};

use self::connection::{Connection, Decoded, Statements};
pub use self::server::Server;
use crate::{
    Error, Overlay, Store,
    tables::{Tables, Transaction},
};

const FORMAT: u32 = 2;
/// How often a reader that writers overtake starts again before it takes their lock.
const UNLOCKED_READS: usize = 3;
/// How long a reader that may not take the lock goes on starting again.
const READ_PATIENCE: Duration = Duration::from_secs(60);

pub struct Neo4jStore {
    connection: Connection,
    has_schema: bool,
}

impl Neo4jStore {
    /// Opens a graph that exists. It writes only to bring an older one up to date.
    pub fn open(server: &Server) -> Result<Self, Error> {
        let store = Self::open_or_create(server)?;
        if store.has_schema { Ok(store) } else { Err(Error::Missing(server.address().into())) }
    }

    /// A new store gets its indexes with its first sync.
    pub fn open_or_create(server: &Server) -> Result<Self, Error> {
        let (mut store, is_older) = Self::connect(server)?;
        if is_older {
            store.write(&mut |_| Ok(()))?;
        }
        Ok(store)
    }

    /// Opens a graph that exists. For a user who may not write, an older one is brought up to date in memory.
    pub fn open_to_read(server: &Server) -> Result<Box<dyn Store>, Error> {
        let (mut store, is_older) = Self::connect(server)?;
        if !store.has_schema {
            return Err(Error::Missing(server.address().into()));
        }
        if is_older && store.write(&mut |_| Ok(())).is_err() {
            return Ok(Box::new(Overlay::new(Box::new(store)).upgraded()?));
        }
        Ok(Box::new(store))
    }

    /// Also tells whether it has an older format.
    fn connect(server: &Server) -> Result<(Self, bool), Error> {
        let mut store = Self { connection: Connection::to(server)?, has_schema: false };
        let found = store.connection.transaction(|db| store.state(db, cypher::GENERATION))?;
        store.has_schema = found.is_some();
        Ok((store, found.is_some_and(|(format, _)| format < FORMAT)))
    }

    /// Runs a statement of the caller's, such as a named query, in a transaction of its own. Each row is an object.
    pub fn cypher(&self, statement: &str, parameters: &Value) -> Result<Vec<Value>, Error> {
        let object = |row: &neo4rs::Row| {
            let columns = row.keys().into_iter().map(|key| Ok((&key.value, row.get::<Value>(&key.value)?)));
            columns.collect::<Decoded<Value>>()
        };
        self.connection.transaction(|db| db.rows(statement, parameters.clone(), object))
    }

    /// The number of writes so far, or `None` for a database without a graph.
    fn generation(&self, db: &Statements, statement: &str) -> Result<Option<i64>, Error> {
        Ok(self.state(db, statement)?.map(|(_, generation)| generation))
    }

    /// The format and the generation.
    fn state(&self, db: &Statements, statement: &str) -> Result<Option<(u32, i64)>, Error> {
        let found = db.rows(statement, json!({}), |row| Ok((row.get::<u32>("format")?, row.get("generation")?)))?;
        match found.first() {
            Some(&(found, _)) if found > FORMAT => {
                Err(Error::NewerFormat { path: self.connection.address().into(), found, known: FORMAT })
            }
            found => Ok(found.copied()),
        }
    }

    /// The node of the store comes last, so whoever finds it finds the indexes ready.
    fn create_schema(&mut self) -> Result<(), Error> {
        let statements: Vec<_> = cypher::SCHEMA.split(';').filter(|statement| !statement.trim().is_empty()).collect();
        for statement in statements {
            self.connection.transaction(|db| db.run(statement, json!({ "format": FORMAT })))?;
        }
        self.has_schema = true;
        Ok(())
    }

    /// Returns the format.
    fn lock(&self, db: &Statements, statement: &str) -> Result<u32, Error> {
        self.state(db, statement)?
            .map(|(format, _)| format)
            .ok_or_else(|| Error::Missing(self.connection.address().into()))
    }
}

impl Store for Neo4jStore {
    /// Neo4j shows each commit at once to open transactions. So a read counts only if no write came between its ends.
    fn read(&self, read: &mut dyn FnMut(&dyn Tables) -> Result<(), Error>) -> Result<(), Error> {
        let start = Instant::now();
        for attempt in (1..).take_while(|&attempt| attempt <= UNLOCKED_READS || start.elapsed() < READ_PATIENCE) {
            let was_undisturbed = self.connection.transaction(|db| {
                let Some(before) = self.generation(db, cypher::GENERATION)? else {
                    return Overlay::empty().read(read).map(|()| true);
                };
                read(&Cypher { db })?;
                Ok(self.generation(db, cypher::GENERATION)? == Some(before))
            })?;
            let under_lock =
                |db: &Statements| self.lock(db, cypher::LOCK_FOR_READING).and_then(|_| read(&Cypher { db }));
            if was_undisturbed || attempt == UNLOCKED_READS && self.connection.transaction(under_lock).is_ok() {
                return Ok(());
            }
        }
        Err(Error::Busy(self.connection.address().into()))
    }

    fn write(&mut self, write: &mut dyn FnMut(&dyn Transaction) -> Result<(), Error>) -> Result<(), Error> {
        if !self.has_schema {
            self.create_schema()?;
        }
        self.connection.transaction(|db| {
            if self.lock(db, cypher::LOCK)? < FORMAT {
                crate::upgrade::upgrade(&Cypher { db })?;
                db.run(cypher::SET_FORMAT, json!({ "format": FORMAT }))?;
            }
            write(&Cypher { db })?;
            foreign::tag(db)
        })
    }
}

/// The steps of a store, within an open transaction.
struct Cypher<'a> {
    db: &'a Statements<'a>,
}
