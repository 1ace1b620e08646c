use cr_grounding::{Basis, Dispute, ExtractorId, Grounding, Looseness, Quality, ReviewCode};
use proptest::{prelude::*, sample::select};
use serde_json::json;

use crate::*;

const GUESS: Basis = Basis::Naming(Looseness::Tight);

fn origin() -> Origin {
    Origin { repo: "shop".into(), commit: Some("c1".into()) }
}

fn by(basis: Basis) -> Grounding {
    Grounding::observed(ExtractorId::new("test@v1"), basis, &[])
}

fn urn(service: &str) -> Urn {
    Urn::table(Scope { repo: "shop", service }, None, None, "users")
}

fn table(service: &str, basis: Basis) -> Observation {
    origin().node(urn(service), Label::DataContainer, "users", by(basis))
}

fn reads(from: &str, to: &str, basis: Basis) -> Observation {
    origin().edge(EdgeType::Reads, urn(from), urn(to), by(basis))
}

fn weld(from: &str, to: &str) -> Observation {
    origin().weld(urn(from), urn(to), "same-database", by(Basis::Snapshot))
}

fn facts(observations: &[Observation]) -> Vec<Fact> {
    fold(observations).to_graph().facts
}

/// Each node's service, with a `?` if it is in review.
fn nodes_after(welds: &[Observation]) -> Vec<String> {
    let tables = ["a", "b", "c"].map(|service| table(service, Basis::Stated));
    let show = |fact: &Fact| format!("{}{}", fact.key().anchor().service_path(), "?".repeat(fact.review.len()));
    facts(&[&tables, welds].concat()).iter().map(show).collect()
}

#[test]
fn the_export_has_its_frozen_shape() {
    let observed =
        table("a", Basis::Stated).at("a/db.ts", 3).with("schema", "auth").flagged(ReviewCode::UNRESOLVED_TABLE, "x");
    let facts = facts(&[observed, reads("a", "a", Basis::Stated)]);
    let export = serde_json::to_value(Export::new(&facts)).unwrap();
    let node = json!({
        "urn": "cr:table:shop:a:default:users", "label": "DataContainer", "name": "users", "properties": {"schema": "auth"},
        "source": "ast", "quality": "exact", "needsReview": true, "lastSeenCommit": "c1", "disputed": false,
        "review": [{"id": facts[0].review[0].id, "code": "unresolved-table", "file": "a/db.ts", "line": 3}],
        "evidence": {"extractors": ["test@v1"], "llmCalls": [], "fallbacksApplied": [], "mergedFrom": []},
        "witnesses": [{"extractor": "test@v1", "source": "ast", "quality": "exact", "stance": "supports",
                       "repo": "shop", "commit": "c1", "file": "a/db.ts", "line": 3}],
    });
    assert_eq!((&export["version"], &export["nodes"]), (&json!(1), &json!([node])));
    assert_eq!((&export["edges"][0]["type"], &export["edges"][0]["to"]), (&json!("READS"), &node["urn"]));
}

#[test]
fn the_survivor_inherits_edges_which_keep_their_tiers() {
    let observations =
        [table("", GUESS), table("b", Basis::Stated), table("c", GUESS), weld("", "b"), reads("c", "", GUESS)];
    let folded = fold(&observations);
    let facts = folded.to_graph().facts;
    assert_eq!(facts[0].evidence.merged_from, [urn("").to_string()]);
    assert_eq!((facts[0].key().anchor(), facts[0].verdict.quality), (&urn("b"), Quality::Exact));
    assert_eq!((facts[2].key().target(), facts[2].verdict.quality), (Some(&urn("b")), Quality::Medium));
    assert_eq!(folded.resolve(&urn("")), Some(&urn("b")));
}

#[test]
fn only_strong_and_uncontested_claims_weld() {
    assert_eq!(nodes_after(&[weld("c", "host"), weld("b", "host")]), ["a", "b"]);
    assert_eq!(nodes_after(&[origin().weld(urn("a"), urn("b"), "same-name", by(GUESS))]), ["a", "b", "c"]);
    assert_eq!(nodes_after(&[weld("a", "b"), weld("a", "c")]), ["a?", "b?", "c?"]);
    assert_eq!(nodes_after(&[weld("a", "b"), weld("a", "c"), weld("b", "c")]), ["a"]);
    assert_eq!(nodes_after(&[weld("a", "b").in_env("staging"), weld("a", "c").in_env("production")]), ["a"]);
    assert_eq!(nodes_after(&[weld("a", "b"), weld("b", "c"), weld("a", "c").contradicting()]), ["a?", "b?", "c?"]);
}

#[test]
fn a_declaration_overrides_or_rejects() {
    let declared =
        facts(&[table("a", Basis::Stated).with("kind", "table"), table("a", Basis::Declared).with("kind", "view")]);
    assert_eq!(declared[0].properties()["kind"], "view".into());
    assert_eq!(declared[0].verdict.dispute, Some(Dispute::Contradicted));

    let observations = [table("a", GUESS), table("a", Basis::Declared).contradicting(), reads("a", "a", GUESS)];
    let graph = fold(&observations).to_graph();
    assert_eq!((graph.facts.len(), graph.rejected.len()), (0, 1));
}

#[test]
fn conditions_survive_only_when_every_observation_has_some() {
    let when = |condition: &str| table("a", Basis::Stated).with("conditions", vec![condition]);
    assert_eq!(facts(&[when("y"), when("x")])[0].properties()["conditions"], vec!["x", "y"].into());
    assert!(facts(&[when("x"), table("a", GUESS)])[0].properties().is_empty());
}

#[test]
fn review_ids_are_distinct_and_survive_moved_lines() {
    let ids = |lines: [u32; 2]| {
        let flagged = lines.map(|line| table("a", GUESS).at("a.ts", line).flagged(ReviewCode::UNPARSED_SQL, ""));
        facts(&flagged)[0].review.iter().map(|item| item.id.clone()).collect::<Vec<_>>()
    };
    assert_eq!(ids([1, 5]), ids([11, 40]));
    assert_ne!(ids([1, 5])[0], ids([1, 5])[1]);
}

#[test]
fn an_untagged_fact_is_in_review_until_it_is_confirmed() {
    assert_eq!(facts(&[table("a", Basis::Untagged)])[0].review[0].flag.code, ReviewCode::UNTAGGED);
    assert!(!facts(&[table("a", Basis::Untagged), table("a", GUESS)])[0].needs_review());
}

fn observation() -> impl Strategy<Value = Observation> {
    let service = || select(&["a", "b", "c", "d"][..]);
    let basis = select(&[Basis::Stated, Basis::Declared, Basis::Trace, GUESS, Basis::Untagged][..]);
    (0..4, service(), service(), basis, 0..8u32).prop_map(|(kind, a, b, basis, variety)| {
        let observation = match kind {
            0 => weld(a, b),
            1 => reads(a, b, basis),
            _ => table(a, basis).with("owner", b),
        };
        if variety == 0 { observation.contradicting() } else { observation.at("f", variety % 2) }
    })
}

proptest! {
    #[test]
    fn order_and_repeats_change_nothing(
        (observations, shuffled) in prop::collection::vec(observation(), 0..16)
            .prop_flat_map(|all| (Just(all.clone()), Just([all.clone(), all].concat()).prop_shuffle()))
    ) {
        prop_assert_eq!(fold(&observations).to_graph(), fold(&shuffled).to_graph());
    }

    #[test]
    fn every_edge_joins_two_nodes(observations in prop::collection::vec(observation(), 0..16)) {
        let facts = facts(&observations);
        let is_node = |urn| facts.iter().any(|fact| fact.key() == FactKey::Node(urn));
        prop_assert!(facts.iter().filter_map(Fact::edge).all(|edge| is_node(&edge.from) && is_node(&edge.to)));
    }
}
