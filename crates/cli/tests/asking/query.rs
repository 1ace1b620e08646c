//! `cr query`.

use std::fs;

use serde_json::{Value, json};

use crate::workspace::{Workspace, items, text};
use crate::{project_path, service, shop};

#[track_caller]
fn rows(workspace: &Workspace, sql: &str) -> Value {
    workspace.json(&["query", sql])["rows"].clone()
}

#[track_caller]
fn refusal(workspace: &Workspace, args: &[&str]) -> String {
    let output = workspace.try_run(&[&["query"], args].concat());
    assert_eq!((output.code, output.out.as_str()), (2, ""), "{args:?}: {}", output.err);
    output.err
}

#[test]
fn nodes_and_edges_are_those_of_the_export() {
    let workspace = shop("");
    let graph = workspace.json(&["export"]);
    let nodes = items(&graph["nodes"]).map(|it| json!({"urn": it["urn"], "label": it["label"], "tier": it["quality"]}));
    assert_eq!(rows(&workspace, "SELECT urn, label, tier FROM nodes ORDER BY urn"), Value::from_iter(nodes));
    let edges =
        items(&graph["edges"]).map(|it| json!({"type": it["type"], "from_urn": it["from"], "to_urn": it["to"]}));
    assert_eq!(rows(&workspace, "SELECT type, from_urn, to_urn FROM edges ORDER BY 1, 2, 3"), Value::from_iter(edges));
    assert_eq!(
        rows(&workspace, "SELECT service, team, name, tier, file, line FROM uses WHERE type = 'PUBLISHES_TO'"),
        json!([{"service": "storefront", "team": "checkout", "name": "order.placed", "tier": "exact",
            "file": "storefront/src/orders.ts", "line": 17}])
    );
}

#[test]
fn each_recipe_of_the_manual_prints_what_it_shows() {
    let (workspace, manual) = (shop(""), fs::read_to_string(project_path("docs/query.md")).unwrap());
    let recipes: Vec<_> = manual.split("```sql\n").skip(1).collect();
    assert!(recipes.len() >= 10);
    for recipe in recipes {
        let (sql, rest) = recipe.split_once("```\n").unwrap();
        let shown = rest.trim_start().strip_prefix("```text\n").unwrap().split("```").next().unwrap();
        let output = workspace.try_run(&["query", sql]);
        assert_eq!((output.out.as_str(), output.err.as_str()), (shown, ""), "{sql}");
        assert!(!shown.ends_with("\n0 rows\n"), "{sql}");
    }
}

#[test]
fn the_manual_has_each_view_with_its_columns_and_each_can_be_read() {
    let (workspace, manual) = (shop(""), fs::read_to_string(project_path("docs/query.md")).unwrap());
    for view in items(&workspace.json(&["query", "--views"])["views"]) {
        let name = text(&view["name"]);
        let line = manual.lines().find(|it| it.starts_with(&format!("| `{name}` |"))).expect(name);
        let shared =
            |group: &str| manual.lines().find(|it| line.contains(group) && it.starts_with(&format!("| {group} |")));
        let listed = [Some(line), shared("*trust*"), shared("*place*")].into_iter().flatten().collect::<String>();
        items(&view["columns"]).for_each(|it| assert!(listed.contains(&format!("`{}`", text(it))), "{name}.{it}"));
        assert_eq!(workspace.json(&["query", &format!("SELECT * FROM {name}")])["columns"], view["columns"]);
    }
}

#[test]
fn a_view_that_is_only_counted_or_joined_is_filled() {
    let workspace = shop("");
    assert_eq!(rows(&workspace, "SELECT count(*) AS n FROM Services"), json!([{"n": 3}]));
    assert_eq!(rows(&workspace, "SELECT count(*) AS n FROM tiers JOIN services USING (tier)"), json!([{"n": 3}]));
}

#[test]
fn an_overlay_is_asked_and_not_stored() {
    let workspace = shop("");
    workspace.add(&service("shop/extra", "app.get('/new', (_, res) => res.end());"));
    let sql = "SELECT name FROM endpoints WHERE service IN (SELECT name FROM services WHERE path = 'extra')";
    assert_eq!(workspace.json(&["query", sql, "--overlay", "shop"])["rows"], json!([{"name": "GET /new"}]));
    assert_eq!(rows(&workspace, sql), json!([]));
}

#[test]
fn the_filters_leave_facts_out_and_the_history_is_a_view() {
    let workspace = shop("");
    let labels = workspace.json(&["query", "SELECT DISTINCT label FROM nodes", "--label", "Service"]);
    assert_eq!(labels["rows"], json!([{"label": "Service"}]));
    fs::remove_file(workspace.path("shop/shipping/shipping/api.py")).unwrap();
    workspace.analyse("shop");
    let gone = rows(&workspace, "SELECT name FROM history WHERE label = 'APIEndpoint'");
    assert_eq!(gone, json!([{"name": "GET /v1/shipments/{shipment_id}"}]));
    assert!(refusal(&workspace, &["SELECT 1", "--history"]).contains("the view `history`"));
}

#[test]
fn nothing_but_a_select_runs() {
    let workspace = shop("");
    let before = fs::read(workspace.path("graph.db")).unwrap();
    for sql in [
        "DELETE FROM observations",
        "/* tidy */ update nodes SET name = 'x'",
        "WITH old AS (SELECT 1) DELETE FROM nodes",
        "WITH new AS (SELECT 1) INSERT INTO tiers SELECT 1, 2, 3 RETURNING tier",
        "SELECT 1; DROP TABLE nodes",
        "ATTACH 'graph.db' AS store",
        "VACUUM INTO 'copy.db'",
        "; VACUUM INTO 'copy.db'",
        "PRAGMA temp_store = FILE",
    ] {
        assert!(refusal(&workspace, &[sql]).contains("only a SELECT"), "{sql}");
    }
    assert!(refusal(&workspace, &["SELECT load_extension('x')"]).contains("not authorized"));
    assert!(refusal(&workspace, &["SELECT * FROM observations"]).contains("no such table"));
    assert!(before == fs::read(workspace.path("graph.db")).unwrap() && !workspace.path("copy.db").exists());
}

#[test]
fn a_statement_past_a_limit_is_refused_and_prints_no_row() {
    let (workspace, endless) = (shop(""), "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)");
    assert!(refusal(&workspace, &[&format!("{endless} SELECT i FROM n")]).contains("limit of 100000 rows"));
    assert!(
        refusal(&workspace, &[&format!("{endless} SELECT max(i) FROM n"), "--timeout", "1"])
            .contains("time limit of 1 s")
    );
    assert!(refusal(&workspace, &["SELECT zeroblob(1e8) || 'x'"]).contains("16 MB"));
    assert!(refusal(&workspace, &["SELECT * FROM tiers", "--max-rows", "4"]).contains("limit of 4 rows"));
    assert!(workspace.run(&["query", "SELECT * FROM tiers", "--max-rows", "5"]).ends_with("5 rows\n"));
}

#[test]
fn an_error_has_its_place_and_what_was_meant() {
    let workspace = shop("");
    for (sql, place, help) in [
        ("SELECT name,\n  servce FROM nodes", "line 2, column 3", "did you mean `service`?"),
        ("SELECT 'é' FROM node", "line 1, column 17", "did you mean `nodes`?"),
        ("SELECT name FORM nodes", "line 1, column 18", "did you mean `FROM`?"),
        ("SELECT auth FROM nodes", "line 1, column 8", "`auth` is a column of endpoints"),
        ("SELECT 1 FROM nodes WHERE name = \"orders\"", "line 1, column 34", "single quotes"),
        ("SELECT 1 FROM nodes WHERE label = \"Service\"", "line 1, column 35", "single quotes"),
        ("SELECT 1 FROM nodes WHERE name = ‘orders’", "line 1, column 34", "single quotes"),
        ("SELECT 1 FROM nodes WHERE name = :name", "line 1, column 34", "write the value"),
    ] {
        let error = refusal(&workspace, &[sql]);
        assert!(error.contains(place) && error.contains(help), "{error}");
    }
    let warned =
        workspace.try_run(&["query", "SELECT 1 FROM uses WHERE tier = 'Verified' OR service IN ('shiping')"]).err;
    assert!(warned.contains("write 'exact'") && warned.contains("did you mean `shipping`?"), "{warned}");
}

#[test]
fn no_cell_is_a_formula_or_drives_the_terminal() {
    let workspace = shop("");
    let sql = "SELECT '=1+1' AS \"@a\", ' -2' AS b, -3 AS c, 'x;=4' AS d, 'e,\"f\"' AS e, NULL AS f, char(27, 99) AS f";
    let csv = workspace.run(&["query", sql, "--format", "csv"]);
    assert_eq!(csv, "'@a,b,c,d,e,f,f_2\n'=1+1,' -2,-3,x;'=4,\"e,\"\"f\"\"\",,\\u{1b}c\n");
    assert!(!workspace.run(&["query", sql]).contains('\u{1b}'));
}

#[test]
fn a_file_is_read_as_it_was_saved() {
    let (workspace, sql) = (shop(""), "\u{feff}-- All of them\r\nSELECT count(*) AS n\r\nFROM services;\r\n");
    for bytes in [sql.as_bytes().to_vec(), sql.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        workspace.write("count.sql", bytes);
        assert_eq!(workspace.json(&["query", "--file", "count.sql"])["rows"], json!([{"n": 3}]));
    }
    assert_eq!(rows(&workspace, &sql[3..]), json!([{"n": 3}]));
}
