//! Corroboration, claims, feedback, the MCP server and the OKF bundle, from files to output.

mod compact;
mod diagrams;
mod documents;
mod feedback;
mod formulas;
mod mcp;
mod okf;
mod openapi;
mod scores;
#[allow(dead_code)]
#[path = "../witnesses/scripted.rs"]
mod scripted;
#[allow(dead_code)]
#[path = "../change/shop.rs"]
mod shop;
mod verify;
#[path = "../support/workspace.rs"]
mod workspace;

use serde_json::{Value, json};
use workspace::{Workspace, items, text};

/// The exit code and the JSON of `cr verify`, with no model unless the arguments name one.
fn verified(workspace: &Workspace, args: &[&str]) -> (i32, Value) {
    let no_model = if args.contains(&"--llm-url") { &[][..] } else { &["--no-llm"][..] };
    let output = workspace.try_run(&[&["verify", "--format", "json"][..], no_model, args].concat());
    (output.code, serde_json::from_str(&output.out).unwrap_or_else(|_| panic!("{}", output.err)))
}

fn verdict(workspace: &Workspace, claim: &str) -> String {
    let (_, report) = verified(workspace, &[claim]);
    items(&report["claims"]).map(|it| text(&it["verdict"])).collect::<Vec<_>>().join(" ")
}

/// Adds a snapshot of the example system's broker that has these queues.
fn add_snapshot(workspace: &Workspace, queues: &[&str]) {
    let queues: Vec<_> = queues.iter().map(|name| json!({ "name": name, "vhost": "/" })).collect();
    let exchanges = [json!({ "name": "shop", "vhost": "/", "type": "topic" })];
    let definitions = json!({ "rabbit_version": "4.1.0", "queues": queues, "exchanges": exchanges });
    workspace.write("definitions.json", definitions.to_string());
    workspace.run(&["analyze", "infra", "definitions.json"]);
}
