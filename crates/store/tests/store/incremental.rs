//! Any series of syncs leaves what one fold of the final observations gives.

use std::collections::BTreeMap;

use cr_graph::{EdgeType, Fact, Graph, Label, Urn, fold};
use cr_grounding::{Basis, ExtractorId, Grounding, Looseness, ReviewCode};
use cr_store::{Batch, Overlay, Selection, SqliteStore, Store};
use proptest::{prelude::*, sample::select};
use rusqlite::Connection;

use crate::{batch, neo4j::Neo4j, origin, urn};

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

fn whole(batches: &[Batch]) -> Graph {
    let current: BTreeMap<_, _> = batches.iter().map(|it| ((&it.origin.repo, &it.analysed_path), it)).collect();
    fold(current.values().flat_map(|batch| &batch.observations)).to_graph()
}

fn sync_all(store: &mut dyn Store, batches: &[Batch]) {
    batches.iter().for_each(|batch| drop(store.sync(batch).unwrap()));
}

fn check(store: &dyn Store, whole: &Graph) {
    assert_eq!(&store.facts(Selection::All).unwrap(), whole);
    assert_eq!(store.tier_breakdown().unwrap().values().sum::<i64>(), whole.facts.len() as i64);

    // A partial read gives the wanted facts exactly as the whole has them.
    let a = urn("a");
    let survivor = whole.facts.iter().find(|fact| fact.urns().any(|urn| urn == a)).map(|fact| fact.key().anchor());
    let is_wanted = |selection, fact: &Fact| match selection {
        Selection::Repository(repo) => fact.witnesses.iter().any(|witness| witness.repo == repo),
        Selection::Around(_) => survivor.is_some_and(|it| fact.key().anchor() == it || fact.key().target() == Some(it)),
        Selection::Disputed => fact.verdict.dispute.is_some(),
        _ => fact.needs_review(),
    };
    for selection in [Selection::Repository("one"), Selection::Around(&a), Selection::NeedsReview, Selection::Disputed]
    {
        let part = store.facts(selection).unwrap().facts;
        assert!(part.iter().all(|fact| whole.facts.contains(fact)), "{selection:?}");
        assert!(whole.facts.iter().filter(|it| is_wanted(selection, it)).all(|it| part.contains(it)), "{selection:?}");
    }
}

/// As people who query the store see them: `a → b exact true`.
fn described(whole: &Graph) -> Vec<String> {
    let name = |urn: &Urn| whole.facts.iter().filter_map(Fact::node).find(|it| it.urn == *urn).unwrap().name.clone();
    let describe = |fact: &Fact| {
        let ends = [fact.key().anchor()].into_iter().chain(fact.key().target());
        let title = ends.map(name).collect::<Vec<_>>().join(" → ");
        format!("{title} {} {}", fact.verdict.quality, fact.needs_review())
    };
    sorted(whole.facts.iter().map(describe))
}

fn sorted(lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<_> = lines.collect();
    lines.sort();
    lines
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]
    #[test]
    fn on_sqlite_and_an_overlay(batches in prop::collection::vec(random_batch(), 1..7), stored in 0..7usize) {
        let folder = tempfile::tempdir().unwrap();
        let (path, whole) = (folder.path().join("graph.db"), whole(&batches));
        let (mut store, (first, rest)) = (SqliteStore::open_or_create(&path)?, batches.split_at(stored % batches.len()));
        sync_all(&mut store, first);
        let mut overlay = Overlay::over(&store);
        sync_all(&mut overlay, rest);
        check(&overlay, &whole);
        sync_all(&mut store, rest);
        check(&store, &whole);

        let db = Connection::open(&path)?;
        let mut rows = db.prepare(
            "SELECT title || ' ' || quality || iif(needs_review, ' true', ' false') FROM titled_facts WHERE NOT rejected",
        )?;
        prop_assert_eq!(sorted(rows.query_map([], |row| row.get(0))?.map(Result::unwrap)), described(&whole));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, max_shrink_iters: 30, ..ProptestConfig::default() })]
    #[test]
    fn on_neo4j(batches in prop::collection::vec(random_batch(), 3..7)) {
        let (neo4j, whole) = (Neo4j::empty(), whole(&batches));
        let mut store = neo4j.store();
        sync_all(&mut store, &batches);
        check(&store, &whole);

        let rows = neo4j.cypher(
            "MATCH (n:DataContainer) RETURN n.name + ' ' + n.quality + ' ' + toString(n.needsReview) AS line UNION ALL
             MATCH (a)-[r:READS]->(b) RETURN a.name + ' → ' + b.name + ' ' + r.quality + ' ' + toString(r.needsReview) AS line",
        );
        prop_assert_eq!(sorted(rows.iter().map(|row| row["line"].as_str().unwrap().to_owned())), described(&whole));
    }
}
