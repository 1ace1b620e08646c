//! What only Neo4j has: people who read and write the graph in their own Cypher.

use std::{sync::mpsc, thread};

use cr_grounding::Quality;
use cr_queries::cypher;
use cr_store::{Error, Neo4jStore, Selection, Store, named};
use serde_json::{Value, json};

use crate::{contract::assorted, neo4j::Neo4j, origin, tables, urn};

fn column(rows: Vec<Value>, name: &str) -> Vec<String> {
    let mut values: Vec<_> = rows.iter().map(|row| row[name].as_str().unwrap().to_owned()).collect();
    values.sort();
    values
}

#[test]
fn the_facts_are_a_property_graph() {
    let neo4j = Neo4j::empty();
    neo4j.store().sync(&assorted()).unwrap();
    let rows = neo4j.cypher("MATCH (:Function {name: 'main'})-[r:READS]->(n:DataContainer) RETURN r {.*}, n {.*}");
    for (fact, extractor, needs_review) in [(&rows[0]["r"], "t@v1", true), (&rows[0]["n"], "orm@v2", false)] {
        let expected = json!({
            "source": "ast", "quality": "exact", "needsReview": needs_review, "lastSeenCommit": "c1",
            "evidence_extractors": extractor, "evidence_llmCalls": "", "evidence_fallbacksApplied": "", "evidence_mergedFrom": "",
        });
        expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&fact[key], value, "{key}"));
    }
    assert_eq!(column(neo4j.cypher(cypher::REVIEW_PENDING), "title"), ["flagged", "main → plain", "stray"]);
    assert_eq!(column(neo4j.cypher(cypher::DISPUTED), "title"), ["rejected"]);
    assert_eq!(neo4j.cypher("MATCH (n) WHERE n.evidence_extractors CONTAINS 'untagged@v1' RETURN n").len(), 1);
}

#[test]
fn what_others_write_is_untagged_whatever_it_claims() {
    let neo4j = Neo4j::empty();
    let mut store = neo4j.store();
    store.sync(&tables(&origin("shop", "c1"), "", "t@v1", &["a"])).unwrap();
    neo4j.cypher(
        "MATCH (a:DataContainer)
         CREATE (:DataContainer {urn: 'cr:table:shop:.:default:forged', name: 'forged', quality: 'exact', at: date(), share: 0.5})
         CREATE (:Service {name: 'legacy'})-[:READS {quality: 'exact'}]->(a), (:Person {name: 'Ada'})-[:OWNS]->(a)",
    );
    // Readers see them at once, and the next sync marks them for Cypher.
    for commit in ["c2", "c3"] {
        let pending = named::find_review_pending(&store).unwrap();
        assert_eq!(pending.len(), 3);
        assert!(pending.iter().all(|fact| fact.verdict.quality == Quality::Speculative));
        assert_eq!(named::find_untagged(&store).unwrap(), pending);
        assert_eq!(
            store.facts(Selection::Around(&urn("a"))).unwrap().facts.iter().filter_map(|it| it.edge()).count(),
            1
        );
        assert_eq!(store.tier_breakdown().unwrap().values().sum::<i64>(), 4);
        store.sync(&tables(&origin("shop", commit), "", "t@v1", &["a"])).unwrap();
    }
    assert_eq!(column(neo4j.cypher(cypher::UNTAGGED), "title"), ["forged", "legacy", "legacy → a"]);
    let forged = neo4j.cypher("MATCH (n {name: 'forged'}) RETURN n.quality AS now, n.claimedQuality AS claimed");
    assert_eq!(forged, [json!({ "now": "speculative", "claimed": "exact" })]);
}

#[test]
fn what_others_write_is_never_deleted() {
    let neo4j = Neo4j::empty();
    let (mut store, all) = (neo4j.store(), ["linked", "noted", "plain"]);
    store.sync(&tables(&origin("shop", "c1"), "", "t@v1", &all)).unwrap();
    neo4j.cypher("MATCH (a {name: 'linked'}), (b {name: 'noted'}) CREATE (:Person)-[:KNOWS]->(a) SET b.pager = 'dba'");
    let state = || {
        let line =
            "n.name + ' ' + n.quality + ' ' + coalesce(n.pager, '-') + ' ' + toString(COUNT { (n)<-[:KNOWS]-() })";
        column(neo4j.cypher(&format!("MATCH (n:DataContainer) RETURN {line} AS line")), "line")
    };
    store.forget("shop").unwrap();
    assert_eq!(state(), ["linked speculative - 1", "noted speculative dba 0"]);
    store.sync(&tables(&origin("shop", "c2"), "", "t@v1", &all)).unwrap();
    assert_eq!(state(), ["linked exact - 1", "noted exact dba 0", "plain exact - 0"]);
    assert_eq!(named::find_untagged(&store).unwrap(), []);
}

#[test]
fn a_reader_that_writers_overtake_starts_again() {
    let neo4j = Neo4j::empty();
    let (reader, mut writer, mut counts) = (neo4j.store(), neo4j.store(), Vec::new());
    writer.sync(&tables(&origin("first", "c"), "", "t@v1", &["a"])).unwrap();
    let mut read = |view: &dyn cr_store::tables::Tables| {
        let before = view.repository_count()?;
        // The fourth attempt holds the lock.
        if counts.len() < 3 {
            writer.sync(&tables(&origin(&format!("repo{before}"), "c"), "", "t@v1", &["a"]))?;
        }
        counts.push((before, view.repository_count()?));
        Ok(())
    };
    reader.read(&mut read).unwrap();
    assert_eq!(counts, [(1, 2), (2, 3), (3, 4), (4, 4)]);
}

#[test]
fn a_deadlock_is_retried() {
    let neo4j = Neo4j::empty();
    neo4j.store().sync(&tables(&origin("shop", "c1"), "", "t@v1", &["a"])).unwrap();
    let (server, (locked, has_locked), mut attempts) = (neo4j.server.clone(), mpsc::channel(), 0);
    // Someone takes a fact's lock and then waits for the store's, while the sync takes them in the other order.
    let rival = thread::spawn(move || {
        has_locked.recv().unwrap();
        let statement = "MATCH (n:CrRepository) SET n.touched = true WITH n MATCH (s:CrStore) SET s.touched = true";
        Neo4jStore::open(&server).unwrap().cypher(statement, &json!({})).unwrap();
    });
    let mut write = |store: &dyn cr_store::tables::Transaction| {
        attempts += 1;
        if attempts == 1 {
            locked.send(()).unwrap();
            while neo4j.cypher("SHOW TRANSACTIONS WHERE status STARTS WITH 'Blocked'").is_empty() {}
        }
        store.save_repository(&store.repository("shop")?.unwrap())
    };
    neo4j.store().write(&mut write).unwrap();
    // Neo4j picks the victim. Either side has to start again, and both succeed.
    rival.join().unwrap();
    assert_eq!(neo4j.cypher("MATCH (n) WHERE n.touched RETURN n.touched").len(), 2);
}

#[test]
fn an_empty_or_newer_database_is_refused() {
    let neo4j = Neo4j::empty();
    assert!(matches!(Neo4jStore::open(&neo4j.server), Err(Error::Missing(_))));
    let mut store = neo4j.store();
    store.sync(&assorted()).unwrap();
    store.cypher("MATCH (s:CrStore) SET s.format = 99", &json!({})).unwrap();
    let (opened, synced) = (Neo4jStore::open_or_create(&neo4j.server).err(), store.sync(&assorted()).err());
    store.cypher("MATCH (s:CrStore) DELETE s", &json!({})).unwrap();
    assert!([opened, synced].iter().all(|error| matches!(error, Some(Error::NewerFormat { found: 99, .. }))));
}
