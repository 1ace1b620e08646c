//! Policies in CI: baselines, overlays and formats.

use std::fs;

use serde_json::Value;

use crate::workspace::{Workspace, items, text};
use crate::{MAIN, OTHER, outcome, service, sql};

const OPEN: &str = "app.get('/old', (_, res) => res.end());";

fn with(policy: &str, code: &str) -> Workspace {
    Workspace::analysed(&format!("{}--- coderadius.yaml\npolicies: [{policy}]\n", service(".", code).replace("./", "")))
}

fn edit(workspace: &Workspace, code: &str) {
    workspace.add(&service("app", code));
}

#[track_caller]
fn new_ones(workspace: &Workspace, args: &[&str]) -> (i32, Vec<String>) {
    let (code, policy) = outcome(workspace, args);
    let new = items(&policy["violations"]).filter(|it| it["isNew"] == true);
    (code, new.map(|it| text(&it["message"]).to_owned()).collect())
}

#[test]
fn a_pull_request_fails_only_on_what_it_adds() {
    let workspace = with("{use: endpoints-need-auth}", OPEN);
    workspace.write("baseline.json", workspace.try_run(&["policy", "--format", "json"]).out);
    let stored = workspace.run(&["export", "--full"]);
    for baseline in [&["--baseline"][..], &["--baseline", "baseline.json"]] {
        let args = [&["--overlay", "app"], baseline].concat();
        edit(&workspace, &format!("\n\n{OPEN}"));
        assert_eq!(new_ones(&workspace, &args), (0, vec![]));
        edit(&workspace, &format!("app.get('/new', (_, res) => res.end());\n{OPEN}"));
        assert_eq!(new_ones(&workspace, &args), (1, vec!["GET /new answers a request without credentials".to_owned()]));
    }
    assert_eq!(workspace.run(&["export", "--full"]), stored);
    assert!(workspace.try_run(&["policy", "--baseline"]).err.contains("needs a file"));
    workspace.write("baseline.json", workspace.run(&["coverage", "--format", "json"]));
    assert!(workspace.try_run(&["policy", "--baseline", "baseline.json"]).err.contains("cannot use baseline.json"));
}

#[test]
fn code_that_is_renamed_or_moved_adds_nothing_and_a_second_use_does() {
    let read = sql(MAIN, "SELECT * FROM seeds");
    let (workspace, args) = (with("{id: no-seeds, forbid: {name: seeds}}", &read), ["--overlay", "app", "--baseline"]);
    edit(&workspace, &read.replace("run", "load"));
    assert_eq!(new_ones(&workspace, &args), (0, vec![]));
    fs::rename(workspace.path("app/main.js"), workspace.path("app/index.js")).unwrap();
    assert_eq!(new_ones(&workspace, &args), (0, vec![]));
    fs::remove_file(workspace.path("app/index.js")).unwrap();
    edit(&workspace, &format!("{read}\nexport const again = () => pool.query('SELECT 1 FROM seeds');"));
    assert_eq!(new_ones(&workspace, &args), (1, vec!["app reads seeds, in again".to_owned()]));
}

#[test]
fn what_a_change_causes_in_another_repository_is_its_own() {
    let connect = "const channel = await (await amqp.connect('amqp://mq.example.net')).createChannel();";
    let [sender, listener] = [("sender", "sendToQueue('sown', body)"), ("app", "consume('sown', () => {})")]
        .map(|(folder, call)| service(folder, &format!("{OPEN}{connect} channel.{call};")));
    let workspace = Workspace::new(&[sender, listener].concat());
    workspace.run(&["analyze", "code", "sender", "app"]);
    edit(&workspace, OPEN);
    let args = ["every-channel-heard", "--overlay", "app", "--baseline"];
    assert_eq!(
        new_ones(&workspace, &args),
        (1, vec!["sender publishes to sown, and nothing listens to it".to_owned()])
    );
    let marks = workspace.try_run(&[&["policy", "--format", "github"], &args[..]].concat()).out;
    assert!(marks.contains("at main.js:3 in sender") && !marks.contains("file="), "{marks}");
}

#[test]
fn a_violation_below_the_wanted_tier_is_unknown_and_no_pass() {
    let workspace = with("{id: low, query: \"SELECT 'x' AS name, 'medium' AS tier\"}", OPEN);
    assert_eq!(outcome(&workspace, &[]).0, 1);
    let (code, policy) = outcome(&workspace, &["--quality-at-least", "high"]);
    assert_eq!((code, text(&policy["verdict"])), (0, "unknown"));
}

#[test]
fn one_more_user_of_a_shared_thing_does_not_make_the_others_new() {
    let write = sql(MAIN, "DELETE FROM seeds");
    let workspace = Workspace::new(&[service("app", OPEN), service("m", &write), service("n", &write)].concat());
    workspace.run(&["analyze", "code", "app", "m", "n"]);
    let tables = "{id: tables, query: \"SELECT urn FROM nodes WHERE label = 'DataContainer'\"}";
    workspace.write("fleet.yaml", format!("policies: [{tables}]"));
    let added = |policy| new_ones(&workspace, &[policy, "--policies", "fleet.yaml", "--overlay", "app", "--baseline"]);
    edit(&workspace, &sql(MAIN, "SELECT * FROM seeds"));
    assert_eq!([added("one-writer-per-table"), added("tables")], [(0, vec![]), (0, vec![])]);
    assert_eq!(added("no-shared-database").1, ["app shares the database db.example.net/main with m, n"]);
    edit(&workspace, &write);
    assert_eq!(added("one-writer-per-table").1, ["app writes seeds, which is also written by m, n"]);
    edit(&workspace, &sql(OTHER, "SELECT * FROM seeds"));
    assert_eq!(added("tables"), (1, vec!["seeds".to_owned()]));
}

#[test]
fn each_format_marks_the_line_and_keeps_a_name_as_text() {
    let workspace = with("{use: endpoints-need-auth, because: Guard it.}", "app.get('/a<b>%', (_, res) => res.end());");
    let print = |format| {
        let output = workspace.try_run(&["policy", "--format", format]);
        assert_eq!(output.code, 1, "{}", output.err);
        output.out
    };
    let marks = print("github");
    assert!(marks.contains("::error file=main.js,line=3,title=endpoints-need-auth::GET /a<b>%25 answers"), "{marks}");
    assert!(print("markdown").contains(r"- Verified: GET /a\<b\>% answers"));
    let result = serde_json::from_str::<Value>(&print("sarif")).unwrap()["runs"][0]["results"][0].clone();
    assert_eq!([&result["ruleId"], &result["level"]], ["endpoints-need-auth", "error"]);
    assert_eq!(result["locations"][0]["physicalLocation"]["region"]["startLine"], 3);
    assert!(text(&result["message"]["text"]).ends_with("(Verified). Guard it."));
}

#[test]
fn a_doubt_that_the_baseline_has_fails_nothing() {
    let low = "{id: low, query: \"SELECT 'x' AS name, 'medium' AS tier\"}";
    for policy in [low, "{id: unused, forbid: {name: pay.example.net}}"] {
        let (workspace, args) = (with(policy, OPEN), ["--quality-at-least", "high", "--fail-on-unknown"]);
        assert_eq!(outcome(&workspace, &args).0, 1, "{policy}");
        assert_eq!(outcome(&workspace, &[&args[..], &["--overlay", "app", "--baseline"]].concat()).0, 0, "{policy}");
    }
}

#[test]
fn repositories_that_ci_checks_out_in_one_folder_keep_their_own_policies() {
    let workspace = Workspace::new(&service("app", OPEN));
    let check_out = |repo| {
        let policy = format!("policies: [{{use: endpoints-need-auth, id: of-{repo}}}]");
        workspace.write("app/coderadius.yaml", policy);
    };
    for repo in ["first", "second"] {
        check_out(repo);
        workspace.run(&["analyze", "code", "app", "--repo-name", repo]);
    }
    for repo in ["first", "second"] {
        assert_eq!(outcome(&workspace, &["--repo", repo]).1["id"], format!("of-{repo}"));
    }
    edit(&workspace, &format!("{OPEN} app.get('/new', (_, res) => res.end());"));
    for repo in ["first", "second"] {
        check_out(repo);
        let (code, policy) = outcome(&workspace, &["--overlay", "app", "--repo-name", repo, "--baseline"]);
        assert_eq!((code, text(&policy["id"])), (1, &*format!("of-{repo}")));
    }
}
