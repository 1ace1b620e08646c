//! The driver behind blocking calls, each with a deadline.

use std::{cell::RefCell, io, thread, time::Duration};

use neo4rs::{BoltType, ConfigBuilder, Graph, Neo4jErrorKind, Query, Txn};
use serde_json::Value;
use tokio::runtime::{Builder, Runtime};

use super::Server;
use crate::Error;

const CONNECT_PATIENCE: Duration = Duration::from_secs(5);
/// For one statement. Many pipelines may be waiting for the lock before this one.
const STATEMENT_PATIENCE: Duration = Duration::from_secs(300);
/// Before each new attempt. They add up to three seconds.
const PAUSES_MS: [u64; 6] = [50, 100, 200, 400, 800, 1600];
const ROWS_PER_FETCH: usize = 20_000;

pub(super) struct Connection {
    server: Server,
    graph: RefCell<Option<Graph>>,
    runtime: Runtime,
}

impl Connection {
    /// Nothing is opened before the first transaction.
    pub fn to(server: &Server) -> Result<Self, Error> {
        let runtime = Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|cause| failure(server, cause.into()))?;
        Ok(Self { server: server.clone(), graph: RefCell::default(), runtime })
    }

    pub fn address(&self) -> &str {
        self.server.address()
    }

    /// Commits what `work` did, unless it fails. After a deadlock or a lost connection, it starts again.
    pub fn transaction<T>(&self, mut work: impl FnMut(&Statements) -> Result<T, Error>) -> Result<T, Error> {
        let mut pauses = PAUSES_MS.into_iter();
        loop {
            let error = match self.attempt(&mut work) {
                Ok(answer) => return Ok(answer),
                Err(error) => error,
            };
            // Closing the connection rolls back, and frees the lock.
            self.graph.take();
            match (&error, pauses.next()) {
                (Error::Server { is_transient: true, .. }, Some(pause)) => thread::sleep(Duration::from_millis(pause)),
                _ => return Err(error),
            }
        }
    }

    fn attempt<T>(&self, work: &mut impl FnMut(&Statements) -> Result<T, Error>) -> Result<T, Error> {
        let txn = self.wait(CONNECT_PATIENCE, async { self.graph()?.start_txn().await })?;
        let statements = Statements { connection: self, txn: RefCell::new(txn) };
        let answer = work(&statements)?;
        self.wait(STATEMENT_PATIENCE, statements.txn.into_inner().commit())?;
        Ok(answer)
    }

    fn graph(&self) -> Result<Graph, neo4rs::Error> {
        if let Some(graph) = &*self.graph.borrow() {
            return Ok(graph.clone());
        }
        let Server { user, password, database, ca_file, .. } = &self.server;
        let mut config = ConfigBuilder::new().uri(self.address()).user(user).password(password);
        if let Some(database) = database {
            config = config.db(database.as_str());
        }
        if let Some(file) = ca_file {
            let unreadable =
                |cause| io::Error::other(format!("cannot read NEO4J_CA_FILE, {}: {cause}", file.display()));
            file.metadata().map_err(unreadable)?;
            config = config.with_client_certificate(file);
        }
        let config = config.fetch_size(ROWS_PER_FETCH).connection_timeout(STATEMENT_PATIENCE).build()?;
        Ok(self.graph.borrow_mut().insert(Graph::connect(config)?).clone())
    }

    fn wait<T>(&self, patience: Duration, step: impl Future<Output = Result<T, neo4rs::Error>>) -> Result<T, Error> {
        let outcome = self.runtime.block_on(async { tokio::time::timeout(patience, step).await });
        outcome.unwrap_or(Err(neo4rs::Error::ConnectionTimedOut)).map_err(|error| failure(&self.server, error))
    }
}

/// An open transaction.
pub(super) struct Statements<'a> {
    connection: &'a Connection,
    txn: RefCell<Txn>,
}

pub(super) type Decoded<T> = Result<T, Box<dyn std::error::Error>>;

impl Statements<'_> {
    /// `parameters` is a JSON object. No value is ever part of a statement's text.
    pub fn rows<T>(
        &self,
        statement: &str,
        parameters: Value,
        decode: impl Fn(&neo4rs::Row) -> Decoded<T>,
    ) -> Result<Vec<T>, Error> {
        let txn = &mut *self.txn.borrow_mut();
        self.connection.wait(STATEMENT_PATIENCE, async {
            let mut query = Query::new(statement.to_owned());
            if let BoltType::Map(parameters) = BoltType::try_from(parameters)? {
                query = query.with_params(parameters);
            }
            let (mut stream, mut rows) = (txn.execute(query).await?, Vec::new());
            while let Some(row) = stream.next(&mut *txn).await? {
                let unreadable = |cause| format!("a record of the graph is damaged ({cause})");
                rows.push(decode(&row).map_err(|cause| neo4rs::Error::UnknownType(unreadable(cause)))?);
            }
            Ok(rows)
        })
    }

    pub fn run(&self, statement: &str, parameters: Value) -> Result<(), Error> {
        self.rows(statement, parameters, |_| Ok(())).map(drop)
    }
}

fn failure(server: &Server, error: neo4rs::Error) -> Error {
    use io::ErrorKind::{
        BrokenPipe, ConnectionAborted, ConnectionRefused, ConnectionReset, InvalidData, UnexpectedEof,
    };
    use neo4rs::Error as Driver;

    let (cause, is_transient) = match &error {
        Driver::AuthenticationError(_) if server.password.is_empty() => {
            ("it asks for a password; set NEO4J_PASSWORD".to_owned(), false)
        }
        Driver::AuthenticationError(said) => {
            (format!("{}; check NEO4J_USERNAME and NEO4J_PASSWORD", said.trim_end_matches('.')), false)
        }
        Driver::ConnectionTimedOut => ("it does not answer; check the address, and that the server runs".into(), false),
        Driver::IOError { detail } => match detail.kind() {
            ConnectionRefused => ("connection refused; check the address, and that the server runs".to_owned(), true),
            BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof => {
                ("the connection was lost; if the server takes only TLS, use bolt+s://".to_owned(), true)
            }
            InvalidData => (format!("{detail}; for a private authority, set NEO4J_CA_FILE"), false),
            _ => (detail.to_string(), false),
        },
        Driver::Neo4j(said) if said.code().ends_with("DatabaseNotFound") => {
            (format!("{}; check NEO4J_DATABASE", said.message().trim_end_matches('.')), false)
        }
        Driver::Neo4j(said) => {
            // These come of meeting another writer, or a cluster's change of leader.
            let passing = ["EntityNotFound", "EquivalentSchemaRuleAlreadyExists", "NotALeader"];
            let is_transient =
                said.kind() == Neo4jErrorKind::Transient || passing.iter().any(|it| said.code().ends_with(it));
            (format!("{} ({})", said.message(), said.code()), is_transient)
        }
        Driver::UnexpectedMessage(said) => (said.clone(), said.contains("Neo.TransientError")),
        _ => (error.to_string(), false),
    };
    Error::Server { address: server.address().to_owned(), cause, is_transient }
}
