//! The forms of a policy, its exceptions, and where it holds.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::workspace::{Workspace, items, text};
use crate::{IN_GO, MAIN, findings, outcome, service, shop, sql};

/// Replaces the policies. No analysis is needed for that.
fn set(workspace: &Workspace, policy: &str) {
    workspace.write("shop/coderadius.yaml", format!("policies:\n  - {}\n", policy.replace('\n', "\n    ")));
}

#[test]
fn a_violation_has_its_tier_place_team_and_reason() {
    let workspace = shop("");
    set(
        &workspace,
        "id: hands-off\nbecause: Use the API.\nforbid: {service: shipping, edge: [reads, WRITES], name: 'order*'}",
    );
    let output = workspace.try_run(&["policy"]);
    assert_eq!(output.code, 1);
    for said in
        ["FAIL", "hands-off", "Use the API.", "Verified", "shipping reads orders", "worker.py:16", "team fulfilment"]
    {
        assert!(output.out.contains(said), "no `{said}` in {}", output.out);
    }
    set(&workspace, "id: hands-off\nlevel: warning\nforbid: {service: shipping, edge: READS, name: orders}");
    assert!(workspace.run(&["policy"]).contains("warning   hands-off: 1 violation"));
    set(&workspace, "id: hands-off\nforbid: {service: shipping, edge: WRITES, name: orders}");
    assert_eq!(findings(&workspace, &[]), ["pass"]);
}

#[test]
fn forbid_selects_by_team_file_label_and_dependency() {
    let workspace = shop("");
    for (selector, expected) in [
        ("team: '@shop/checkout', edge: DEPENDS_ON", "high: storefront depends on catalogue (http)"),
        ("file: '*/orders.ts', label: MessageChannel", "exact: storefront publishes to order.placed, in placeOrder"),
        ("repo: shop, edge: CALLS, name: '/products/:id'", "high: storefront calls GET /products/{id}, in placeOrder"),
    ] {
        set(&workspace, &format!("id: no\nforbid: {{{selector}}}"));
        assert_eq!(findings(&workspace, &[]), ["fail", expected]);
    }
}

#[test]
fn a_row_is_completed_from_its_node_unless_it_stands_for_an_edge() {
    let workspace = shop("");
    set(&workspace, "id: few\nquery: SELECT urn FROM nodes WHERE label = 'DataContainer' AND name = 'products'");
    let found = outcome(&workspace, &[]).1["violations"][0].clone();
    let parts = ["name", "tier", "team", "file"].map(|key| text(&found[key]));
    assert_eq!(parts, ["products", "exact", "merchandising", "catalogue/migrations/002_rename_items.sql"]);
    set(&workspace, "id: few\nquery: SELECT urn, service FROM uses WHERE type = 'CALLS'");
    let found = outcome(&workspace, &[]).1["violations"][0].clone();
    assert_eq!((&found["tier"], &found["team"]), (&json!(null), &json!("checkout")));
}

#[test]
fn a_selector_that_matches_nothing_does_not_pass() {
    let workspace = shop("");
    for (rule, said) in [
        ("forbid: {service: shiping, edge: WRITES}", "Did you mean `shipping`?"),
        ("forbid: {service: shipping, name: 'invoice*'}", "`name: invoice*` matches no"),
        ("query: SELECT urn FROM uses WHERE service = 'shiping'", "did you mean `shipping`?"),
        ("query: SELECT urn FROM uses WHERE name = 'ordres'", "did you mean `orders`?"),
        ("query: SELECT urn FROM uses WHERE file = 'src/orders.ts'", "no file is named"),
    ] {
        set(&workspace, &format!("id: typo\n{rule}"));
        let (code, policy) = outcome(&workspace, &[]);
        assert_eq!((code, text(&policy["verdict"])), (0, "matches-nothing"));
        assert!(workspace.run(&["policy"]).contains(said), "{policy}");
        assert_eq!(outcome(&workspace, &["--fail-on-unknown"]).0, 1);
    }
}

#[test]
fn a_gap_makes_unknown_only_the_policies_whose_violation_it_could_hide() {
    let partly = "export const wipe = (year) => pool.query(`DELETE FROM seeds_${year}`);";
    let files = [
        service("a", &format!("{}\n{partly}", sql(MAIN, "SELECT * FROM seeds_old, plots"))),
        service("b", "app.get('/', () => {});"),
    ];
    let workspace = Workspace::analysed(&files.concat());
    for (rule, verdict) in [
        ("forbid: {service: a, edge: WRITES, name: seeds_old}", "unknown"),
        ("forbid: {service: a, edge: WRITES, name: plots}", "pass"),
        ("forbid: {service: b, edge: WRITES, name: seeds_old}", "pass"),
        ("forbid: {service: a, edge: PUBLISHES_TO}", "pass"),
        ("query: SELECT urn FROM uses WHERE type = 'WRITES' AND name = 'seeds_old'", "unknown"),
        ("query: SELECT urn FROM uses WHERE type = 'WRITES' AND service = 'b'", "pass"),
        ("query: SELECT urn FROM nodes WHERE label = 'MessageChannel'", "pass"),
        ("query: SELECT urn, 0 AS unknown FROM uses WHERE name = 'plots' AND type = 'WRITES'", "pass"),
        ("query: SELECT urn FROM uses WHERE type = 'CALLS' OR line = 99", "unknown"),
        ("query: SELECT urn FROM uses WHERE type = 'CALLS' AND (line = 98 OR line = 99)", "pass"),
        (
            "query: SELECT 1 FROM nodes WHERE label = 'Service' AND urn IN (SELECT service_urn FROM uses WHERE line = 99)",
            "unknown",
        ),
        ("query: SELECT 1 FROM uses x, uses y WHERE x.service = 'b' AND x.urn = y.urn", "unknown"),
        ("query: SELECT 1 FROM dependencies WHERE service = 'b'", "unknown"),
        ("forbid: {service: b, edge: DEPENDS_ON, name: a}", "unknown"),
    ] {
        workspace.write("app/coderadius.yaml", format!("policies:\n- id: rule\n  {rule}\n"));
        assert_eq!(findings(&workspace, &[])[0], verdict, "{rule}");
        assert_eq!(outcome(&workspace, &["--fail-on-unknown"]).0, i32::from(verdict == "unknown"), "{rule}");
    }
    workspace.write("app/coderadius.yaml", "policies: [{id: rule, forbid: {edge: WRITES, name: seeds_old}}]\n");
    workspace.run(&["review", "accept", "unresolved-table", "--because", "Known."]);
    assert_eq!(findings(&workspace, &[])[0], "unknown");
    let id = workspace.json(&["query", "SELECT id FROM review WHERE accepted"])["rows"][0]["id"].clone();
    workspace.run(&["review", "accept", text(&id), "--because", "Only years.", "--hides-nothing"]);
    assert_eq!(findings(&workspace, &[]), ["pass"]);
}

#[test]
fn an_exception_holds_until_its_day_and_covers_only_what_it_names() {
    let workspace = shop("");
    let with = |last_day: &str| {
        let dated = format!("{{name: 'GET /products/:id', because: Public., expires: {last_day}}}");
        set(
            &workspace,
            &format!("use: endpoints-need-auth\nexcept:\n- /products\n- {dated}\n- service: s*\n- GET /gone"),
        );
        outcome(&workspace, &[])
    };
    let (code, policy) = with("2999-01-01");
    assert_eq!((code, &policy["violations"], items(&policy["excepted"]).count()), (0, &json!([]), 5), "{policy:#}");
    assert_eq!(policy["notes"], json!(["The exception for `GET /gone` matches no violation."]));
    let (code, policy) = with("2020-01-01");
    assert_eq!((code, text(&policy["violations"][0]["name"])), (1, "GET /products/{id}"));
    assert!(text(&policy["notes"][0]).ends_with("expired on 2020-01-01."));

    set(&workspace, &format!("use: endpoints-need-auth\nexcept: '{}'", text(&policy["violations"][0]["id"])));
    assert_eq!(outcome(&workspace, &[]).1["excepted"][0]["name"], "GET /products/{id}");
}

#[test]
fn an_exception_names_things_as_forbid_does() {
    let compose = "--- compose.yaml\nservices:\n  a: {build: apps/a}\n  b: {build: apps/b}\n";
    let calls = "export const run = () => [fetch('https://pay.example.net/charges'), fetch('http://b/seeds')];";
    let files = [service("apps/a", calls), service("apps/b", "app.get('/seeds', () => {});"), compose.to_owned()];
    let workspace = Workspace::analysed(&files.concat());
    for (rule, exception) in [
        ("name: /charges", "{service: apps/a}"),
        ("name: /charges", "pay.example.net"),
        ("edge: DEPENDS_ON", "a -> b"),
        ("edge: DEPENDS_ON", "apps/b"),
    ] {
        let policy = format!("policies:\n- {{id: rule, forbid: {{{rule}}}, except: [{exception}]}}\n");
        workspace.write("app/coderadius.yaml", policy);
        let (code, policy) = outcome(&workspace, &[]);
        assert_eq!((code, &policy["notes"]), (0, &json!([])), "{exception}");
    }
}

#[test]
fn code_that_was_not_read_could_have_any_function() {
    let policy = "query: SELECT urn FROM nodes WHERE label = 'Function' AND name LIKE 'debug%'";
    let config = format!("--- coderadius.yaml\npolicies:\n- id: rule\n  {policy}\n");
    let workspace = Workspace::analysed(&[&service("a", "app.get('/', () => {});"), IN_GO, &config].concat());
    assert_eq!(findings(&workspace, &[]), ["unknown", "?: The code of c was not read: it is written in Ruby"]);
}

#[test]
fn a_wrong_policy_is_an_error_with_its_line_and_cure() {
    let workspace = shop("");
    for (policy, place, said) in [
        ("use: one-writer-per-tabel", ":2", "did you mean `one-writer-per-table`?"),
        ("id: a\nforbid: {edge: READ}", ":3", "did you mean `READS`?"),
        ("id: a\nforbid: {label: [Table]}", ":3", "DataContainer"),
        ("id: a\nforbid: {table: orders}", ":3", "unknown key `table`"),
        ("id: a\nforbid: {edge: READS, label: MessageChannel}", ":3", "leads only to a DataContainer"),
        ("id: a\nforbid: {}", ":3", "`forbid` is empty"),
        ("id: a", ":2", "has no rule"),
        ("forbid: {edge: READS}", ":2", "add `id"),
        ("use: no-shared-database\nquery: SELECT 1", ":2", "one of `use`"),
        ("use: no-shared-database\nexcept: [{name: a, expires: 31.1.2030}]", ":3", "is no date"),
        ("use: no-shared-database\nexcept: [{because: b}]", ":3", "names nothing"),
        ("id: a\nquery: SELECT urn FROM nodes WHERE label = 'MessageChanel'", ":2", "did you mean `MessageChannel`?"),
        ("id: a\nquery: SELECT urn FROM edges WHERE type IN ('READS', 'WRITE')", ":2", "no such column"),
        ("id: a\nquery: SELECT 1 FROM edges WHERE type IN ('READS', 'WRITE')", ":2", "did you mean `WRITES`?"),
        ("id: a\nquery: SELECT urn FROM uses WHERE type = 'DEPENDS_ON'", ":2", "ask `dependencies`"),
        ("id: a\nquery: SELECT urn FROM uses WHERE tier < 'high'", ":2", "compare `rank`"),
        ("id: a\nquery: SELECT urn FROM fields WHERE part = 'columns'", ":2", "did you mean `column`?"),
        ("id: a\nquery: DELETE FROM nodes", ":2", "only a SELECT"),
    ] {
        set(&workspace, policy);
        for command in [&["policy"][..], &["validate", "shop"]] {
            let output = workspace.try_run(command);
            let is_told = output.err.contains(&format!("coderadius.yaml{place}")) && output.err.contains(said);
            assert!(output.code == 2 && is_told, "{policy}: {}", output.err);
        }
    }
    workspace.write("shop/coderadius.yaml", "");
    assert!(workspace.try_run(&["policy"]).err.contains("there is no policy to check"));
    assert!(workspace.try_run(&["policy", "no-dependency-cycle"]).err.contains("did you mean `no-dependency-cycles`?"));
}

fn fleet() -> Workspace {
    let open = |path: &str, statement| format!("app.get('{path}', (_, res) => res.end());\n{}", sql(MAIN, statement));
    let workspace = Workspace::new(
        &[service("orders", &open("/o", "DELETE FROM orders")), service("billing", &open("/b", "SELECT 1"))].concat(),
    );
    let hands_off = "{id: hands-off, forbid: {service: billing, name: orders, edge: READS}}";
    workspace.write("orders/coderadius.yaml", format!("policies:\n- use: endpoints-need-auth\n- {hands_off}\n"));
    workspace.run(&["analyze", "code", "orders", "billing"]);
    workspace
}

#[test]
fn a_repository_s_policy_holds_where_it_has_a_part_and_a_shared_one_everywhere() {
    let workspace = fleet();
    let (_, own) = outcome(&workspace, &["endpoints-need-auth"]);
    assert_eq!(Vec::from_iter(items(&own["violations"]).map(|it| text(&it["name"]))), ["GET /o"]);
    assert!(text(&own["notes"][0]).contains("find 1 more"));

    workspace.write("fleet.yaml", "policies:\n- {use: endpoints-need-auth, id: all-guarded}\n");
    let count =
        |more: &[&str]| findings(&workspace, &[&["all-guarded", "--policies", "fleet.yaml"], more].concat()).len() - 1;
    assert_eq!((count(&[]), count(&["--repo", "billing"])), (2, 1));
    assert_eq!(workspace.try_run(&["policy", "--policies", "missing.yaml"]).code, 2);
}

#[test]
fn the_policy_of_a_repository_that_is_not_on_disk_stops_another_s_pull_request() {
    let workspace = fleet();
    workspace.write("graph.json", workspace.run(&["export", "--full"]));
    fs::remove_dir_all(workspace.path("orders")).unwrap();
    workspace.add(&service("billing", &sql(MAIN, "SELECT * FROM orders")));
    for store in ["graph.db", "graph.json"] {
        let (code, policy) = outcome(&workspace, &["--overlay", "billing", "--baseline", "--db", store]);
        assert_eq!((code, text(&policy["id"]), text(&policy["repo"])), (1, "hands-off", "orders"));
    }
}

#[test]
fn an_environment_that_the_graph_lacks_is_no_pass() {
    let files = ["a", "b"].map(|it| {
        service(it, &sql("process.env.URL", "SELECT * FROM seeds"))
            + &format!("--- {it}/.env.production\nURL=postgres://db.example.net/main\n")
    });
    let workspace = Workspace::analysed(&files.concat());
    assert_eq!(findings(&workspace, &["no-shared-database", "--env", "prod"])[0], "fail");
    let (code, policy) = outcome(&workspace, &["no-shared-database", "--env", "producton", "--fail-on-unknown"]);
    assert_eq!((code, text(&policy["verdict"])), (1, "matches-nothing"));
    assert!(text(&policy["notes"][0]).contains("did you mean `production`?"));
    assert!(workspace.try_run(&["query", "SELECT 1", "--env", "producton"]).err.contains("no environment is named"));
}

#[test]
fn a_shipped_policy_that_is_named_holds_though_only_another_repository_has_it() {
    let found = findings(&fleet(), &["endpoints-need-auth", "--repo", "billing"]);
    assert_eq!(found, ["fail", "exact: GET /b answers a request without credentials"]);
}

#[test]
fn a_folder_s_own_file_does_not_hide_that_of_its_repository() {
    let workspace = Workspace::new(&service("app/a", "app.get('/', (_, res) => res.end());"));
    workspace.write("app/coderadius.yaml", "policies: [{use: endpoints-need-auth}]");
    workspace.write("app/a/coderadius.yaml", "policies: [{use: no-dependency-cycles}]");
    assert!(Command::new("git").args(["init", "-q"]).current_dir(workspace.path("app")).status().unwrap().success());
    workspace.analyse("app");
    let mut command = Command::new(env!("CARGO_BIN_EXE_cr"));
    let output =
        command.args(["policy", "--db", "../../graph.db"]).current_dir(workspace.path("app/a")).output().unwrap();
    let out = String::from_utf8(output.stdout).unwrap();
    assert!(out.contains("FAIL      endpoints-need-auth") && out.contains("pass      no-dependency-cycles"), "{out}");
}
