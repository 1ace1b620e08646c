//! Whether a file is still what was analysed depends on its content, and never on its time.

use std::fs;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::secrets::ask_mcp;
use crate::workspace::Workspace;

const APP: &str = r#"
--- package.json
{"dependencies": {"express": "4", "pg": "8"}}
--- schema.sql
CREATE TABLE orders (id int, address text);
--- main.js
const app = require('express')(), pool = new (require('pg').Pool)();
app.get('/orders', async function list() {
  const { rows } = await pool.query('SELECT * FROM orders');
  return rows[0].address;
});
app.listen(80);"#;

fn set_time(workspace: &Workspace, file: &str, time: SystemTime) {
    fs::File::options().append(true).open(workspace.path(file)).unwrap().set_modified(time).unwrap();
}

fn analysed_in_mcp(workspace: &Workspace) -> Value {
    ask_mcp(workspace, &[("search", json!({ "query": "orders", "detail": "full" }))])[0]["structuredContent"]["analysed"][0].clone()
}

#[test]
fn touching_a_file_changes_no_answer() {
    let workspace = Workspace::analysed(APP);
    let verify = ["verify", "--no-llm", "app reads orders"];
    let answers =
        || [&["impact", "orders.address"][..], &["explain", "GET /orders"], &verify].map(|it| workspace.json(it));
    let before = answers();
    assert!(before[0].to_string().contains("names the field"), "{}", before[0]);
    set_time(&workspace, "app/main.js", SystemTime::now() + Duration::from_secs(3600));
    assert_eq!(answers(), before);
    assert_eq!(analysed_in_mcp(&workspace)["filesChanged"], false);
}

#[test]
fn an_edit_is_seen_though_the_file_keeps_its_time() {
    let workspace = Workspace::analysed(APP);
    workspace.replace("app/main.js", "/orders", "/others");
    workspace.write("app/more.js", "let a;");
    fs::remove_file(workspace.path("app/schema.sql")).unwrap();
    ["app/main.js", "app/more.js"].into_iter().for_each(|file| set_time(&workspace, file, SystemTime::UNIX_EPOCH));
    assert!(workspace.run(&["explain", "GET /orders"]).contains("has changed"));
    let mut changed: Vec<String> = serde_json::from_value(analysed_in_mcp(&workspace)["changed"].take()).unwrap();
    changed.sort();
    assert_eq!(changed, ["main.js", "more.js", "schema.sql"]);
    workspace.analyse("app");
    assert_eq!(analysed_in_mcp(&workspace)["filesChanged"], false);
}

#[test]
fn analysing_one_folder_does_not_vouch_for_another() {
    let workspace =
        Workspace::new(&[APP.replace("--- ", "--- farm/a/"), "\n--- farm/b/b.js\nlet b;".to_owned()].concat());
    workspace.commit("farm");
    workspace.analyse("farm");
    workspace.replace("farm/a/main.js", "/orders", "/others");
    workspace.commit("farm");
    workspace.analyse("farm/b");
    assert!(workspace.run(&["explain", "GET /orders"]).contains("has changed"));
}
