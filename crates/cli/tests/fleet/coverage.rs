//! The coverage report and its gates.

use std::process::Command;

use serde_json::Value;

use crate::{command, expect, project_path, run, workspace::Workspace};

const SOURCE: &str = "import amqp from 'amqplib';
import express from 'express';
const app = express();
const channel = await (await amqp.connect('amqp://mq.acme.example')).createChannel();
app.get('/a_b', (request) => channel.sendToQueue(request.body.queue, ''));
app.post('/orders', () => channel.sendToQueue('orders', fetch('https://pay.acme.example/charges')));
channel.consume(process.env.QUEUE ?? 'mail', () => {});
app.listen(80);
";
const UNRESOLVED: &str = "app.get('/proxy', (request) => fetch(request.query.url));\n";

fn analysed() -> Workspace {
    let workspace = Workspace::new("--- shop/tool.rb\nputs 1");
    let dependencies = r#"{"express": "4", "amqplib": "1", "nestjs-trpc": "1"}"#;
    workspace.write("shop/package.json", format!(r#"{{"name": "shop", "dependencies": {dependencies}}}"#));
    workspace.write("shop/my app,1.ts", SOURCE);
    workspace.write("shop/binary.ts", [0, 159, 146, 150, 0, 0, 0, 1]);
    run(&workspace, "analyze code shop");
    workspace
}

#[test]
fn blind_spots_stand_apart_from_the_tiers() {
    let output = run(&analysed(), "coverage");
    let (facts, unseen) = output.split_once("BLIND SPOTS").unwrap();
    for text in ["Channels (2)", "● Verified  ast        orders", "Inbound endpoints (2)", "Outbound endpoints (1)"] {
        assert!(facts.contains(text), "{text}: {output}");
    }
    for text in [
        "binary.ts was skipped",
        "1 file is in Ruby",
        "nestjs-trpc is used and has no rule",
        "1 call was left unresolved",
    ] {
        assert!(unseen.contains(text), "{text}: {output}");
    }
}

#[test]
fn the_script_takes_the_filters() {
    let workspace = analysed();
    let mut script = Command::new(project_path("scripts/diag-graph-coverage"));
    script.env("CR", env!("CARGO_BIN_EXE_cr")).env("CR_DB", workspace.path("graph.db"));
    script.args(["--repo", "shop", "--quality-at-least", "exact", "--source", "ast"]);
    assert!(!expect(&mut script, 0, &["orders"]).out.contains("mail"));
}

#[test]
fn ceilings_and_floors_set_the_exit_code() {
    let workspace = analysed();
    let cases = [
        ("--max-review 1 --max-disputed 0 --min-share medium=100", 0, "pass  1 review item"),
        ("--max-review 0", 1, "FAIL  1 review item, and the ceiling is 0"),
        ("--min-share Verified=100%", 1, "the floor is 100%"),
        ("--min-share exact=100 --quality-at-least exact", 1, "the floor is 100%"),
        ("--min-share low=1 --source llm", 1, "No facts are"),
        ("--min-share high=0.8", 2, "write 80"),
        ("--min-share high", 2, "high=80"),
        ("--min-share high=NaN", 2, "0 to 100"),
        ("--baseline", 2, "needs a file"),
        ("--baseline shop/package.json", 2, "cannot use shop/package.json as a baseline"),
    ];
    for (gates, code, said) in cases {
        expect(&mut command(&workspace, &format!("coverage {gates}")), code, &[said]);
    }
    workspace
        .write("shop/coderadius.yaml", "entities:\n  - label: APIEndpoint\n    name: POST /orders\n    reject: true\n");
    expect(&mut command(&workspace, "coverage --overlay shop --max-disputed 0"), 1, &["FAIL  1 disputed fact"]);
}

#[test]
fn a_baseline_fails_only_on_what_got_worse() {
    let workspace = analysed();
    workspace.write("before.json", run(&workspace, "coverage --repo shop --format json"));
    let cases = [
        (format!("\n\n{SOURCE}app.get('/new', show);\n"), "--max-review 0 --min-share exact=100 ", 0, "0 new since"),
        (SOURCE.replace("app.post", "// "), "", 0, "Nothing got worse"),
        (format!("{SOURCE}{UNRESOLVED}"), "", 1, "WORSE THAN THE BASELINE\n  my app,1.ts"),
        (format!("{SOURCE}{UNRESOLVED}"), "--max-review 2 ", 0, "1 new since"),
        (format!("{SOURCE}{UNRESOLVED}"), "--max-review 1 ", 1, "1 new since"),
        (SOURCE.replace("('orders'", "(process.env.ORDERS ?? 'orders'"), "", 1, "orders was Verified and is now"),
    ];
    for (source, gates, code, said) in cases {
        workspace.write("shop/my app,1.ts", source);
        for baseline in ["--baseline", "--baseline before.json"] {
            expect(&mut command(&workspace, &format!("coverage --overlay shop {gates}{baseline}")), code, &[said]);
        }
    }
    expect(&mut command(&workspace, "coverage --baseline before.json"), 2, &["made with `--repo shop`"]);
}

#[test]
fn each_format_points_at_the_line() {
    let workspace = analysed();
    let report = |format, said: &[&str]| {
        expect(&mut command(&workspace, &format!("coverage --max-review 0 --format {format}")), 1, said).out
    };
    report("markdown", &["## Architecture coverage: failed", r"| GET /a\_b | Verified |"]);
    let marks =
        report("github", &["::error title=cr coverage --max-review::", "::error file=my app%2C1.ts,line=5,title="]);
    assert!(marks.lines().all(|line| line.starts_with("::")));
    let sarif: Value = serde_json::from_str(&report("sarif", &[])).unwrap();
    let first = &sarif["runs"][0]["results"][0];
    let place = &first["locations"][0]["physicalLocation"];
    assert_eq!(
        [&first["ruleId"], &first["level"], &place["artifactLocation"]["uri"]],
        ["unresolved-channel", "error", "my%20app%2C1.ts"]
    );
    assert_eq!(place["region"]["startLine"], 5);
}
