//! The model, snapshots and traces as witnesses, and their disputes, from files to export.

mod disputes;
mod encodings;
#[allow(dead_code)]
#[path = "../change/shop.rs"]
mod git;
mod infra;
mod model;
mod scripted;
mod traces;
#[path = "../support/workspace.rs"]
mod workspace;

use std::path::Path;

use serde_json::Value;
use workspace::{Workspace, items, text};

/// The example system as the repository `shop`, not yet analysed.
fn shop() -> Workspace {
    let workspace = Workspace::new("");
    workspace.copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/shop"), "shop");
    workspace
}

#[track_caller]
fn node(workspace: &Workspace, name: &str) -> Value {
    let graph = workspace.json(&["export"]);
    let named: Vec<_> = items(&graph["nodes"]).filter(|node| node["name"] == name).collect();
    assert_eq!(named.len(), 1, "{name}: {named:#?}");
    named[0].clone()
}

/// As `source/quality`.
#[track_caller]
fn tier(workspace: &Workspace, name: &str) -> String {
    let node = node(workspace, name);
    format!("{}/{}", text(&node["source"]), text(&node["quality"]))
}

#[track_caller]
fn is_witnessed_by(workspace: &Workspace, name: &str, source: &str) -> bool {
    items(&node(workspace, name)["witnesses"]).any(|it| it["source"] == source && it["stance"] == "supports")
}

/// Each as `cause: title`.
fn disputes(workspace: &Workspace) -> Vec<String> {
    let describe = |it: &Value| format!("{}: {}", text(&it["cause"]), text(&it["fact"]["title"]));
    items(&workspace.json(&["review", "disputed"])["items"]).map(describe).collect()
}

fn stored(workspace: &Workspace) -> String {
    String::from_utf8_lossy(&std::fs::read(workspace.path("graph.db")).unwrap()).into_owned()
}

/// RabbitMQ definitions with the example system's exchange and these queues.
fn definitions(queues: &[&str]) -> String {
    let queues: Vec<_> = queues.iter().map(|name| serde_json::json!({ "name": name, "vhost": "/" })).collect();
    let exchanges = [serde_json::json!({ "name": "shop", "vhost": "/", "type": "topic" })];
    let users = [serde_json::json!({ "name": "admin", "password_hash": "hunter2" })];
    format!(
        "{:#}",
        serde_json::json!({ "rabbit_version": "4.1.0", "users": users, "queues": queues, "exchanges": exchanges })
    )
}
