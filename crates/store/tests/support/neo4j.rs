//! The server that `scripts/test` starts. Community Neo4j has one database, so tests take turns.

// Each test binary uses a part of this.
#![allow(dead_code)]

use std::{
    env,
    sync::{Mutex, MutexGuard, Once, PoisonError},
    thread,
    time::{Duration, Instant},
};

use cr_store::{Neo4jStore, Server};
use serde_json::{Value, json};

/// The first run fetches the server.
const START_PATIENCE: Duration = Duration::from_secs(300);

pub struct Neo4j {
    /// `127.0.0.1:PORT`
    pub host: String,
    pub server: Server,
    _turn: MutexGuard<'static, ()>,
}

impl Neo4j {
    pub fn empty() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        static STARTED: Once = Once::new();
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let host = variable("CR_TEST_NEO4J");
        let mut server = Server::from_env(&format!("bolt://{host}")).unwrap();
        (server.user, server.password, server.database) = ("neo4j".into(), variable("CR_TEST_NEO4J_PASSWORD"), None);
        STARTED.call_once(|| {
            let start = Instant::now();
            while let Err(error) = Neo4jStore::open_or_create(&server) {
                let home = variable("CR_TEST_NEO4J_HOME");
                assert!(start.elapsed() < START_PATIENCE, "Neo4j did not start ({error}); see {home}/output.log");
                thread::sleep(Duration::from_millis(500));
            }
        });
        let neo4j = Self { host, server, _turn: turn };
        neo4j.wipe();
        neo4j
    }

    pub fn wipe(&self) {
        self.cypher("MATCH (n) DETACH DELETE n");
    }

    pub fn store(&self) -> Neo4jStore {
        Neo4jStore::open_or_create(&self.server).unwrap()
    }

    #[track_caller]
    pub fn cypher(&self, statement: &str) -> Vec<Value> {
        self.store().cypher(statement, &json!({})).unwrap()
    }
}

pub fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("{name} is not set; run these tests with scripts/test"))
}
