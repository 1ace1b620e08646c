use serde_json::json;

use crate::workspace::{items, text};
use crate::{add_snapshot, shop::shop};

#[test]
fn a_route_stated_once_is_verified_and_has_little_corroboration() {
    let workspace = shop();
    assert!(!workspace.run(&["explain", "GET /products"]).contains("Corroboration"));
    assert!(workspace.json(&["explain", "GET /products"]).get("scores").is_none());
    let shown = workspace.run(&["explain", "GET /products", "--scores"]);
    for part in
        ["little corroboration. Its tier stays Verified", "0.00, Mixed or insufficient", "Tentative", "unverified by"]
    {
        assert!(shown.contains(part), "{part}\n{shown}");
    }
}

#[test]
fn a_snapshot_confirms_or_disputes_within_the_scope() {
    let workspace = shop();
    let scores = |more: &[&str]| {
        workspace.json(&[&["explain", "shipping.orders", "--scores"][..], more].concat())["scores"].clone()
    };
    add_snapshot(&workspace, &["shipping.orders"]);
    assert_eq!(scores(&[])["claimStatus"]["status"], "verified");
    assert!(text(&scores(&[])["claimStatus"]["reader"]).ends_with("infra:definitions.json"));
    assert!(scores(&[])["balance"].as_f64() > scores(&["--repo", "shop"])["balance"].as_f64());
    assert_eq!(scores(&["--repo", "shop"])["claimStatus"]["status"], "unverified");

    add_snapshot(&workspace, &[]);
    let disputed = scores(&[]);
    assert!(items(&disputed["claimStatus"]["positions"]).any(|it| text(&it["says"]).contains("has no queue")));
    assert!(disputed["agreement"].as_f64() < Some(1.0));
}

#[test]
fn a_system_holds_only_its_own_witnesses_and_unread_code_is_told() {
    let workspace = shop();
    workspace.add(
        "
        --- shop/shipping/catalog-info.yaml
        apiVersion: backstage.io/v1alpha1
        kind: Component
        metadata: { name: shipping }
        spec: { system: logistics }
        --- shop/search/Gemfile
        --- shop/search/Dockerfile
        FROM scratch
        --- shop/search/main.rb
        puts 1",
    );
    workspace.analyse("shop");
    let scores =
        |more: &[&str]| workspace.json(&[&["explain", "orders", "--scores"][..], more].concat())["scores"].clone();
    let (all, within) = (scores(&[]), scores(&["--system", "logistics"]));
    let witnesses = |scores: &serde_json::Value| scores["counts"]["witnesses"].as_u64().unwrap();
    assert!((1..witnesses(&all)).contains(&witnesses(&within)), "{all}\n{within}");
    assert_eq!(all["coverage"], json!(["The code of search could not be read, and counts on neither side."]));
    assert!(workspace.try_run(&["list", "--system", "none"]).err.contains("no system is named `none`"));
}

#[test]
fn a_retracted_fact_is_historical_with_its_commit() {
    let workspace = shop();
    workspace.replace("shop/shipping/shipping/api.py", "/shipments", "/parcels");
    workspace.commit("shop");
    workspace.analyse("shop");
    let scores = &workspace.json(&["explain", "GET /v1/shipments/{id}", "--scores", "--history"])["scores"];
    let commit = workspace.git("shop", &["rev-parse", "HEAD"]);
    assert_eq!(scores["claimStatus"], json!({ "status": "retracted", "commit": commit.trim() }));
    assert_eq!(scores["agreement"], 0.0);
    let historical = workspace.run(&["list", "--status", "historical"]);
    assert!(historical.contains("/v1/shipments/") && !historical.contains("/v1/parcels/"), "{historical}");
    let summary = workspace.json(&["list", "--edges", "--by-status"]);
    assert_eq!(items(&summary).find(|it| it["kind"] == "WRITES").unwrap()["facts"], json!({ "INSUFFICIENT_DATA": 2 }));
}
