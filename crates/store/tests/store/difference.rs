//! A sync that stores the difference leaves the rows, the facts, the history and the report of one that starts afresh.

use std::collections::BTreeMap;

use cr_graph::claim::{About, Broker, ChannelKind, Claim, Message, Role};
use cr_graph::{EdgeType, Fact, Label, Observation, Origin, Piece, Scope, Template, Urn, fold};
use cr_grounding::ReviewCode;
use cr_store::tables::{Lookup, Row};
use cr_store::{Batch, Ending, Overlay, Selection, SqliteStore, Store};
use proptest::{prelude::*, sample::select};

use crate::{batch, by, neo4j::Neo4j, origin, urn};

/// Its kind, two names and a variety.
type Statement = (u8, &'static str, &'static str, u8);

/// Each sync takes most of one pool of statements, so that it has much in common with the last.
fn edits() -> impl Strategy<Value = Vec<Batch>> {
    let name = || select(&["a", "b", "c", "d"][..]);
    let pool = prop::collection::vec((0..9u8, name(), name(), 0..8u8), 16);
    let taken = prop::collection::vec(prop::bool::weighted(0.8), 16);
    let sync = (select(&["one", "t\"wo"][..]), select(&["c1", "c2", "c3"][..]), taken);
    (pool, prop::collection::vec(sync, 2..8)).prop_map(|(pool, syncs)| {
        let edited = |(repo, commit, taken): (&str, &str, Vec<bool>)| {
            let origin = origin(repo, commit);
            let statements = pool.iter().zip(taken).filter(|(_, is_taken)| *is_taken);
            let mut observations: Vec<_> = statements.map(|(it, _)| observe(&origin, *it)).collect();
            observations.push(origin.node(service(repo), Label::Service, repo, by("t@v1")));
            Batch { digest: Some("build inputs".into()), ..batch(&origin, "", observations) }
        };
        syncs.into_iter().map(edited).collect()
    })
}

fn observe(origin: &Origin, (kind, a, b, variety): Statement) -> Observation {
    let grounding = by(if variety == 2 { "t@v2" } else { "t@v1" });
    let message = |role| {
        let text = |text: &str| Template::new([Piece::Text(text.into())]);
        let broker = Broker { technology: "rabbitmq".into(), address: Some(text("amqp://mq.example.com")) };
        let (kind, name) = (ChannelKind::Queue, text(a));
        let about = About::Message(Message {
            role,
            broker,
            kind,
            name,
            within: None,
            routing: None,
            payload: None,
            jobs: Vec::new(),
        });
        origin.claim(Claim { holder: service(&origin.repo), actor: None, about }, by("t@v1"))
    };
    let observation = match kind {
        0 => origin.weld(urn(a), urn(b), "same", grounding),
        1 | 2 => origin.edge(EdgeType::Reads, urn(a), urn(b), grounding),
        3 => message(Role::Publishes),
        4 => message(Role::Listens),
        // These properties look like an observation's own keys.
        _ => origin.node(urn(a), Label::DataContainer, a, grounding).with("repo", "one").with("commit", "c1"),
    };
    match (variety, observation.at("file", 1)) {
        (0, observation) => observation.contradicting(),
        (1, observation) => observation.flagged(ReviewCode::UNRESOLVED_TABLE, ""),
        (_, observation) => observation,
    }
}

fn service(repo: &str) -> Urn {
    Urn::service(Scope { repo, service: "." })
}

fn rows(store: &dyn Store) -> Vec<Row> {
    let mut rows = Vec::new();
    store.read(&mut |tables| tables.observations(Lookup::All).map(|all| rows = all)).unwrap();
    rows
}

fn observations(store: &dyn Store) -> Vec<Observation> {
    let mut observations: Vec<_> = rows(store).into_iter().map(|row| row.observation).collect();
    observations.sort();
    observations
}

/// What a step from one set of observations to another ends, by two whole folds.
fn ended(before: &[Observation], after: &[Observation]) -> Vec<(Fact, Ending)> {
    let (before, after) = (fold(before), fold(after));
    let mut ended = Vec::new();
    for was in before.rulings().iter().filter(|it| !it.verdict().is_rejected()) {
        let evidence = after.find(was.key()).filter(|it| !it.verdict().is_rejected()).map(|it| it.to_fact().evidence);
        let fact = was.to_fact();
        match evidence {
            None => ended.push((fact, Ending::Retracted)),
            Some(now) if fact.evidence.extractors.iter().all(|it| now.extractors.contains(it)) => {}
            Some(_) => ended.push((fact, Ending::Superseded)),
        }
    }
    ended
}

/// Syncs the batches from `first` on. The store has the earlier ones.
fn check(store: &mut dyn Store, batches: &[Batch], first: usize) {
    for (done, batch) in batches.iter().enumerate().skip(first) {
        let mut latest: BTreeMap<_, _> = batches[..done].iter().map(|it| (&it.origin.repo, it)).collect();
        latest.remove(&batch.origin.repo);
        let mut afresh = Overlay::empty();
        latest.values().for_each(|other| drop(afresh.sync(other).unwrap()));
        let expected = afresh.sync(batch).unwrap();

        let (before, past) = (observations(store), store.history().unwrap().len());
        let synced = store.sync(batch).unwrap();
        let after = observations(store);
        assert_eq!(after, observations(&afresh));
        assert_eq!(synced.facts, expected.facts);
        assert_eq!(store.report(&[&batch.origin.repo]).unwrap(), expected.facts);
        assert_eq!(store.tier_breakdown().unwrap(), afresh.tier_breakdown().unwrap());
        assert_eq!(store.node_names().unwrap(), afresh.node_names().unwrap());
        let pending = |store: &dyn Store| {
            Vec::from_iter(store.facts(Selection::NeedsReview).unwrap().facts.into_iter().filter(Fact::needs_review))
        };
        assert_eq!(pending(store), pending(&afresh));

        let mut history = store.history().unwrap().split_off(past);
        history.sort_by(|a, b| a.fact.key().cmp(&b.fact.key()));
        let ended = ended(&before, &after);
        assert_eq!(
            Vec::from_iter(history.iter().map(|it| (it.fact.key(), &it.fact.witnesses, it.ending))),
            Vec::from_iter(ended.iter().map(|(fact, ending)| (fact.key(), &fact.witnesses, *ending))),
        );
        assert_eq!(synced.retracted, ended.iter().filter(|(_, ending)| *ending == Ending::Retracted).count());
    }
}

#[test]
fn a_row_that_stays_is_not_written_again() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = SqliteStore::open_or_create(&folder.path().join("graph.db")).unwrap();
    let mut sync = |commit, names: &[&'static str]| {
        let origin = origin("shop", commit);
        store.sync(&batch(&origin, "", names.iter().map(|name| observe(&origin, (8, name, "", 7))).collect())).unwrap();
        let of_b = |row: &Row| *row.observation.subject.anchor() == urn("b");
        rows(&store).into_iter().find(of_b).map(|row| (row.id, row.observation.commit.unwrap())).unwrap()
    };
    sync("c1", &["b"]);
    let (id, _) = sync("c1", &["a", "b", "c"]);
    assert_eq!((id, sync("c2", &["d", "c", "b", "a"])), (1, (1, "c2".to_owned())));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(128))]
    #[test]
    fn on_sqlite_and_an_overlay(batches in edits(), stored in 0..8usize) {
        let (folder, stored) = (tempfile::tempdir().unwrap(), stored % batches.len());
        let mut store = SqliteStore::open_or_create(&folder.path().join("graph.db"))?;
        check(&mut store, &batches[..stored], 0);
        check(&mut Overlay::over(&store), &batches, stored);
        check(&mut store, &batches, stored);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, max_shrink_iters: 30, ..ProptestConfig::default() })]
    #[test]
    fn on_neo4j_and_an_overlay(batches in edits()) {
        let (neo4j, stored) = (Neo4j::empty(), batches.len() / 2);
        let mut store = neo4j.store();
        check(&mut store, &batches[..stored], 0);
        check(&mut Overlay::over(&store), &batches, stored);
        check(&mut store, &batches, stored);
    }
}
