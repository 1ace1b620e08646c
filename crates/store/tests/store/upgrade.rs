//! A store of format 1 is purged when it is opened. The commands' tests have one that the release itself wrote.

use std::fs;

use cr_graph::Label;
use cr_store::{Neo4jStore, Selection, SqliteStore, Store};
use rusqlite::Connection;

use crate::{batch, by, neo4j::Neo4j, origin, urn};

const OLD_NAME: &str = "ssh.dev.azure.com/v3/acme/Farm/barn";

/// The store itself takes what it is given, as it did then.
fn fill(store: &mut dyn Store) {
    let origin = origin(OLD_NAME, "c1");
    for table in ["gone", "kept"] {
        let node = origin.node(urn(table), Label::DataContainer, table, by("t@v1")).at("a.ts", 1);
        store.sync(&batch(&origin, "", vec![node.with("conditions", vec!["door === 'hunter2'"])])).unwrap();
    }
}

#[track_caller]
fn assert_upgraded(store: &dyn Store) {
    let export = serde_json::to_string(&store.export_full().unwrap()).unwrap();
    assert!(!export.contains("hunter2") && !export.contains(OLD_NAME) && export.contains("door === '***'"), "{export}");
    assert_eq!((store.facts(Selection::All).unwrap().facts.len(), store.history().unwrap().len()), (1, 1));
    assert_eq!(store.repositories().unwrap()[0].name, "dev.azure.com/acme/Farm/_git/barn");
}

#[test]
fn sqlite_is_purged_also_in_a_write_ahead_log() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("graph.db");
    fill(&mut SqliteStore::open_or_create(&path).unwrap());
    // While this stays open, the log is not deleted.
    let other = Connection::open(&path).unwrap();
    other
        .execute_batch("PRAGMA journal_mode = WAL; PRAGMA user_version = 1; UPDATE history SET body = body || ' '")
        .unwrap();
    let has_secret = |name| String::from_utf8_lossy(&fs::read(folder.path().join(name)).unwrap()).contains("hunter2");
    assert!(has_secret("graph.db") && has_secret("graph.db-wal"));
    assert_upgraded(&SqliteStore::open(&path).unwrap());
    assert!(!has_secret("graph.db") && !has_secret("graph.db-wal"));
}

#[test]
fn sqlite_that_may_not_be_written_is_purged_in_memory() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("graph.db");
    fill(&mut SqliteStore::open_or_create(&path).unwrap());
    Connection::open(&path).unwrap().execute_batch("PRAGMA user_version = 1").unwrap();
    // SQLite only reads a file with a later write version, whoever the user is.
    let mut bytes = fs::read(&path).unwrap();
    bytes[18] = 3;
    fs::write(&path, &bytes).unwrap();
    assert_upgraded(&*SqliteStore::open_to_read(&path).unwrap());
    assert!(fs::read(&path).unwrap() == bytes);
}

#[test]
fn neo4j_is_purged_also_in_its_property_graph() {
    let neo4j = Neo4j::empty();
    fill(&mut neo4j.store());
    neo4j.cypher("MATCH (s:CrStore) SET s.format = 1");
    assert_upgraded(&Neo4jStore::open(&neo4j.server).unwrap());
    let all = neo4j.cypher("MATCH (n) RETURN properties(n) AS properties");
    assert!(!serde_json::to_string(&all).unwrap().contains("hunter2"), "{all:?}");
    assert_eq!(neo4j.cypher("MATCH (s:CrStore) RETURN s.format AS format")[0]["format"], 2);
}
