//! What only the embedded store has: a file.

use std::fs;

use cr_store::{Error, Selection, SqliteStore, Store};
use rusqlite::Connection;
use tempfile::{TempDir, tempdir};

use crate::{origin, tables};

fn new_store() -> (TempDir, SqliteStore) {
    let folder = tempdir().unwrap();
    let store = SqliteStore::open_or_create(&folder.path().join("graph.db")).unwrap();
    (folder, store)
}

#[test]
fn a_failed_sync_leaves_the_graph_as_it_was() {
    let (folder, mut store) = new_store();
    store.sync(&tables(&origin("shop", "c1"), "", "t@v1", &["a"])).unwrap();
    let before = store.facts(Selection::All).unwrap();
    let failing = "CREATE TRIGGER fail BEFORE INSERT ON history BEGIN SELECT RAISE(ABORT, 'disk full'); END";
    Connection::open(folder.path().join("graph.db")).unwrap().execute_batch(failing).unwrap();
    assert!(store.sync(&tables(&origin("shop", "c2"), "", "t@v1", &["b"])).is_err());
    assert_eq!(store.facts(Selection::All).unwrap(), before);
}

#[test]
fn other_files_are_refused_and_left_untouched() {
    let (folder, mut store) = new_store();
    let path = |name| folder.path().join(name);
    store.sync(&tables(&origin("shop", "c1"), "", "t@v1", &["a"])).unwrap();
    Connection::open(path("graph.db")).unwrap().execute_batch("PRAGMA user_version = 99").unwrap();
    Connection::open(path("other.db")).unwrap().execute_batch("CREATE TABLE t (a)").unwrap();
    fs::write(path("notes"), "words ".repeat(500)).unwrap();
    fs::write(path("byte"), "x").unwrap();
    for (name, message) in
        [("graph.db", "format 99"), ("other.db", "no graph"), ("notes", "no graph"), ("byte", "no graph")]
    {
        let before = fs::read(path(name)).unwrap();
        for open in [SqliteStore::open, SqliteStore::open_or_create] {
            let error = open(&path(name)).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
        assert_eq!(fs::read(path(name)).unwrap(), before);
    }
    assert!(matches!(SqliteStore::open(&path("absent")), Err(Error::Missing(_))) && !path("absent").exists());
}
