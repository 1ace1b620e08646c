use std::{collections::BTreeMap, fs, path::Path};

use cr_graph::{EdgeType, Fact, Label, Observation, Origin, Scope, Urn, fold};
use cr_grounding::{Basis, ExtractorId, Grounding, Looseness, ReviewCode};
use cr_store::{Batch, Ending, Error, Selection, SqliteStore, Store};
use proptest::{prelude::*, sample::select};
use rusqlite::Connection;
use tempfile::{TempDir, tempdir};

fn origin(repo: &str, commit: &str) -> Origin {
    Origin { repo: repo.into(), commit: Some(commit.into()) }
}

fn by(extractor: &'static str) -> Grounding {
    Grounding::observed(ExtractorId::new(extractor), Basis::Stated, &[])
}

fn urn(name: &str) -> Urn {
    Urn::table(Scope { repo: "any", service: "." }, None, None, name)
}

fn batch(origin: &Origin, path: &str, observations: Vec<Observation>) -> Batch {
    Batch { analysed_path: path.into(), ..Batch::new(origin.clone(), observations) }
}

/// Each file holds the table of its own name.
fn tables(origin: &Origin, path: &str, extractor: &'static str, files: &[&str]) -> Batch {
    let table = |file: &&str| origin.node(urn(file), Label::DataContainer, *file, by(extractor)).at(*file, 1);
    batch(origin, path, files.iter().map(table).collect())
}

fn new_store() -> (TempDir, SqliteStore) {
    let folder = tempdir().unwrap();
    let store = SqliteStore::open_or_create(&folder.path().join("graph.db")).unwrap();
    (folder, store)
}

#[test]
fn a_sync_replaces_only_the_analysed_path() {
    let (_folder, mut store) = new_store();
    store.sync(&tables(&origin("shop", "c1"), "", "t@v1", &["api/a", "api/b", "api-2/c"])).unwrap();
    let synced = store.sync(&tables(&origin("shop", "c2"), "api", "t@v2", &["api/b"])).unwrap();
    assert_eq!((store.node_names().unwrap(), synced.retracted), (vec!["api-2/c".into(), "api/b".into()], 1));

    let history = store.history().unwrap();
    let mut past: Vec<_> = history.iter().map(|past| (&*past.fact.node().unwrap().name, past.ending)).collect();
    past.sort_by_key(|&(name, _)| name);
    assert_eq!(past, [("api/a", Ending::Retracted), ("api/b", Ending::Superseded)]);
    for past in &history {
        let recorded =
            (past.fact.evidence.extractors[0].as_str(), past.fact.last_seen_commit(), past.commit.as_deref());
        assert_eq!(recorded, ("t@v1", Some("c1"), Some("c2")));
    }
}

#[test]
fn what_surrounds_the_analysed_path_is_restated_and_not_doubled() {
    let (_folder, mut store) = new_store();
    for (commit, path) in [("c1", ""), ("c2", "api")] {
        let origin = origin("shop", commit);
        let repository = origin.node(Urn::repository("shop"), Label::Repository, "shop", by("t@v1"));
        store.sync(&batch(&origin, path, vec![repository])).unwrap();
    }
    let facts = store.facts(Selection::All).unwrap().facts;
    assert_eq!((facts[0].witnesses.len(), facts[0].last_seen_commit()), (1, Some("c2")));
    assert_eq!(store.history().unwrap(), []);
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
fn writers_take_turns() {
    let (folder, store) = new_store();
    let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
    std::thread::scope(|scope| {
        for name in names {
            let path = folder.path().join("graph.db");
            scope.spawn(move || {
                SqliteStore::open_or_create(&path)
                    .unwrap()
                    .sync(&tables(&origin(name, "c"), "", "t@v1", &[name]))
                    .unwrap()
            });
        }
    });
    assert_eq!(store.node_names().unwrap(), names);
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

/// Two repositories speak of the same few nodes, so their welds and edges meet.
fn random_batch() -> impl Strategy<Value = Batch> {
    let name = || select(&["a", "b", "c", "d", "e", "f"][..]);
    let basis = select(&[Basis::Stated, Basis::Declared, Basis::Naming(Looseness::Tight)][..]);
    let statements = prop::collection::vec((0..5, name(), name(), basis, 0..10), 0..9);
    (select(&["one", "two"][..]), select(&["x", "y"][..]), statements).prop_map(|(repo, path, statements)| {
        let origin = origin(repo, "c");
        let observe = |(kind, a, b, basis, variety)| {
            let grounding = Grounding::observed(ExtractorId::new("t@v1"), basis, &[]);
            let observation = match kind {
                0 => origin.weld(urn(a), urn(b), "same", grounding),
                1 | 2 => origin.edge(EdgeType::Reads, urn(a), urn(b), grounding),
                _ => origin.node(urn(a), Label::DataContainer, a, grounding),
            };
            match (variety, observation.at(format!("{path}/file"), 1)) {
                (0, observation) => observation.contradicting(),
                (1, observation) => observation.flagged(ReviewCode::UNRESOLVED_TABLE, ""),
                (_, observation) => observation,
            }
        };
        batch(&origin, path, statements.into_iter().map(observe).collect())
    })
}

fn stored_facts(folder: &Path) -> Vec<String> {
    let db = Connection::open(folder.join("graph.db")).unwrap();
    let query =
        "SELECT json_array(anchor, position, target, kind, name, source, quality, needs_review, disputed, rejected)
                 FROM facts ORDER BY anchor, position";
    db.prepare(query).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]
    #[test]
    fn incremental_equals_full(batches in prop::collection::vec(random_batch(), 1..7)) {
        let (folder, mut store) = new_store();
        let mut current = BTreeMap::new();
        for batch in batches {
            store.sync(&batch)?;
            current.insert((batch.origin.repo, batch.analysed_path), batch.observations);
        }
        let all: Vec<_> = current.into_values().flatten().collect();
        let whole = fold(&all).to_graph();
        prop_assert_eq!(&store.facts(Selection::All)?, &whole);

        let (full_folder, mut full) = new_store();
        let of_one = all.into_iter().map(|observation| Observation { repo: "all".into(), ..observation });
        full.sync(&batch(&origin("all", "c"), "", of_one.collect()))?;
        prop_assert_eq!(stored_facts(folder.path()), stored_facts(full_folder.path()));

        // A partial read gives the wanted facts exactly as the whole has them.
        let a = urn("a");
        let survivor = whole.facts.iter().find(|fact| fact.urns().any(|urn| urn == a)).map(|fact| fact.key().anchor());
        let is_wanted = |selection, fact: &Fact| match selection {
            Selection::Repository(repo) => fact.witnesses.iter().any(|witness| witness.repo == repo),
            Selection::Around(_) => survivor.is_some_and(|it| fact.key().anchor() == it || fact.key().target() == Some(it)),
            _ => fact.needs_review(),
        };
        for selection in [Selection::Repository("one"), Selection::Around(&a), Selection::NeedsReview] {
            let part = store.facts(selection)?.facts;
            prop_assert!(part.iter().all(|fact| whole.facts.contains(fact)));
            prop_assert!(whole.facts.iter().filter(|fact| is_wanted(selection, fact)).all(|fact| part.contains(fact)));
        }
    }
}
