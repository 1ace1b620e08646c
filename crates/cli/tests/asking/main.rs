//! Questions in SQL, and the policies that are made of them.

mod gates;
mod policies;
mod query;
mod shipped;
#[path = "../support/workspace.rs"]
mod workspace;

use std::path::{Path, PathBuf};

use serde_json::Value;
use workspace::{Workspace, items, text};

fn project_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The example, analysed, with this `coderadius.yaml`.
fn shop(config: &str) -> Workspace {
    let workspace = Workspace::new("");
    workspace.copy(&project_path("examples/shop"), "shop");
    workspace.write("shop/coderadius.yaml", config);
    workspace.analyse("shop");
    workspace
}

/// The exit code of `cr policy`, and its one policy.
#[track_caller]
fn outcome(workspace: &Workspace, args: &[&str]) -> (i32, Value) {
    let output = workspace.try_run(&[&["policy", "--format", "json"], args].concat());
    let report: Value = serde_json::from_str(&output.out).unwrap_or_else(|_| panic!("{}", output.err));
    let [only] = &report["policies"].as_array().unwrap()[..] else { panic!("{report:#}") };
    (output.code, only.clone())
}

/// The verdict, then each violation as `tier: message` and each doubt as `?: message`.
#[track_caller]
fn findings(workspace: &Workspace, args: &[&str]) -> Vec<String> {
    let (_, outcome) = outcome(workspace, args);
    let all = items(&outcome["violations"]).chain(items(&outcome["unknown"]));
    let lines = all.map(|it| format!("{}: {}", it["tier"].as_str().unwrap_or("?"), text(&it["message"])));
    [text(&outcome["verdict"]).to_owned()].into_iter().chain(lines).collect()
}

/// A service in `folder` with Express, pg and amqplib at hand as `app`, `pool` and `channel`.
fn service(folder: &str, code: &str) -> String {
    format!(
        r#"--- {folder}/package.json
{{"scripts": {{"start": "node main.js"}}, "dependencies": {{"express": "5", "pg": "8", "amqplib": "0.10"}}}}
--- {folder}/main.js
import express from "express"; import {{ Pool }} from "pg"; import amqp from "amqplib";
const app = express(); app.listen(80);
{code}
"#
    )
}

/// Connects `pool` to a database, and runs a statement in it.
fn sql(database: &str, statement: &str) -> String {
    format!(
        "const pool = new Pool({{ connectionString: {database} }});\nexport const run = () => pool.query({statement:?});"
    )
}

const MAIN: &str = "'postgres://db.example.net/main'";
const OTHER: &str = "'postgres://db.example.net/other'";
const IN_GO: &str = "--- c/Gemfile\n--- c/main.rb\nputs 1\n--- c/Dockerfile\nFROM ruby\n";
