//! A secret is planted at each place where a literal can stand, and is then found in nothing that `cr` writes or says.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use base64::prelude::{BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD, Engine};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::workspace::{Workspace, items, text};

/// A `¤` takes any secret. A `§` stands where a word could be a name that is needed, and takes one that is no word.
/// A `£` stands in a fact's name, and takes a generated key.
const PLANTED: &str = include_str!("secrets/planted.txt");
const MARKS: [char; 3] = ['¤', '§', '£'];
const KEY: &str = "[A-Z][0-9][a-z][0-9][A-Z][a-z][0-9][A-Za-z0-9]{13}";
const PASSWORD: &str = "([bdfgkmpt][aeiou]){4}[0-9]{3}";
const PASSPHRASE: &str = "([bdfgkmpt][aeiou]){6}";

struct Secrets(Vec<String>);

impl std::fmt::Debug for Secrets {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} secrets", self.0.len())
    }
}

fn secrets() -> impl Strategy<Value = Secrets> {
    let of = |mark| match mark {
        "£" => KEY.boxed(),
        "§" => prop_oneof![KEY, PASSWORD].boxed(),
        _ => prop_oneof![KEY, PASSWORD, PASSPHRASE].boxed(),
    };
    PLANTED.matches(MARKS).map(of).collect::<Vec<_>>().prop_map(Secrets).no_shrink()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3, rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_secret_is_stored_or_shown(Secrets(secrets) in secrets()) {
        let (mut files, mut next) = (String::new(), secrets.iter());
        for piece in PLANTED.split(MARKS) {
            files.extend([piece, next.next().map_or("", String::as_str)]);
        }
        let mut found = Vec::new();
        for (output, bytes) in outputs(&Workspace::new(&files)) {
            for secret in occurring(&secrets, &bytes) {
                found.extend(files.lines().find(|line| line.contains(secret)).map(|line| format!("{output} has {secret}, of {line}")));
            }
        }
        prop_assert!(found.is_empty(), "{}", found.join("\n"));
    }
}

#[test]
fn an_encoded_secret_would_be_found() {
    let secrets = ["hunter2hunter".to_owned()];
    for hidden in [
        "a aHVudGVyMmh1bnRlcg== b",
        "eGh1bnRlcjJodW50ZXI",
        "68756e7465723268756e746572",
        "hunter%32hunter",
        r"hunter\u0032hunter",
        "HUNTER2HUNTER",
    ] {
        assert_eq!(occurring(&secrets, hidden.as_bytes()).len(), 1, "{hidden}");
    }
}

/// Each with its name.
fn outputs(workspace: &Workspace) -> Vec<(String, Vec<u8>)> {
    let mut all = Vec::new();
    let mut run = |args: &[&str]| {
        let output = workspace.try_run(args);
        assert!(output.code < 2, "{args:?}: {}", output.err);
        all.push((args.join(" "), [output.out.as_str(), &output.err].concat().into_bytes()));
        output.out
    };
    for repo in ["kit-ts", "kit-php", "kit-py", "shop"] {
        run(&["analyze", "code", repo, "--show-skipped"]);
    }
    let export: Value = serde_json::from_str(&run(&["export", "--full"])).unwrap();
    let names: Vec<_> = items(&export["nodes"]).map(|node| text(&node["name"])).collect();
    for name in [
        "GET /admin",
        "GET /inside",
        "GET /barn",
        "cows",
        "people",
        "seeds.sown",
        "mysqldump",
        "POST /services/T1/B2/{token}",
    ] {
        assert!(names.contains(&name), "{name} is not among {names:?}");
    }
    assert_eq!(items(&export["libraries"]).count(), 3);
    run(&["review", "pending"]);
    run(&["review", "disputed"]);
    run(&["coverage", "--format", "sarif"]);
    run(&["impact", "service:web", "--format", "json"]);
    run(&["ui", "--out", "page.html"]);
    run(&["export", "--format", "okf", "--out", "okf"]);

    let explained = items(&export["nodes"])
        .filter(|node| !["SourceFile", "Package", "ProjectDirectory"].contains(&text(&node["label"])));
    let mut calls: Vec<_> = explained.map(|node| ("explain", json!({ "name": node["urn"] }))).collect();
    calls.extend([
        ("review", json!({ "limit": 100 })),
        ("coverage", json!({})),
        ("impact", json!({ "name": "service:web" })),
        ("verify", json!({ "claims": ["web reads orders (web/main.ts:10)"] })),
        ("trace", json!({ "name": "service:web" })),
        ("overview", json!({})),
        ("policy", json!({})),
    ]);
    for (tool, mut arguments) in calls.clone() {
        arguments["detail"] = "full".into();
        calls.push((tool, arguments));
    }
    let answers = json!(ask_mcp(workspace, &calls)).to_string();
    assert!(answers.contains("app.get('/admin', () => '***')"), "{answers}");
    all.push(("mcp".to_owned(), answers.into_bytes()));
    let page = unpacked(&fs::read_to_string(workspace.path("page.html")).unwrap());
    assert!(page.contains("app.get('/admin', () => '***')"));
    all.push(("page.html".to_owned(), page.into_bytes()));
    for name in ["graph.db", "graph.db.cache", "okf"] {
        all.push((name.to_owned(), bytes_under(&workspace.path(name))));
    }
    all
}

/// The results of `cr mcp`, in the order of the calls.
pub fn ask_mcp(workspace: &Workspace, calls: &[(&str, Value)]) -> Vec<Value> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cr"));
    command.current_dir(workspace.path("")).args(["mcp", "--db", "graph.db"]);
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut lines) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let mut ask = |id: usize, method: &str, params: Value| {
        writeln!(input, "{}", json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params })).unwrap();
        if id == 0 {
            writeln!(input, "{}", json!({ "jsonrpc": "2.0", "method": "notifications/initialized" })).unwrap();
        }
        serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap()["result"].take()
    };
    let client = json!({ "name": "test", "version": "1" });
    ask(0, "initialize", json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }));
    let call = |(id, (name, arguments)): (usize, &(&str, Value))| {
        ask(id, "tools/call", json!({ "name": name, "arguments": arguments }))
    };
    let answers = (1..).zip(calls).map(call).collect();
    drop(input);
    assert!(server.wait().unwrap().success());
    answers
}

/// An offline page, and after it the text of its compressed parts.
fn unpacked(page: &str) -> String {
    let mut text = page.to_owned();
    for part in page.split("<script type=\"application/gzip\"").skip(1) {
        let bytes = base64::Engine::decode(&base64::prelude::BASE64_STANDARD, part.split(['>', '<']).nth(1).unwrap());
        std::io::Read::read_to_string(&mut flate2::read::GzDecoder::new(&bytes.unwrap()[..]), &mut text).unwrap();
    }
    text
}

pub fn bytes_under(path: &Path) -> Vec<u8> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| bytes_under(&entry.unwrap().path())).collect(),
        Err(_) => fs::read(path).unwrap(),
    }
}

/// Those that are in the bytes in any case, or encoded. A library's body is base64, and nothing is compressed.
pub fn occurring<'a>(secrets: &'a [String], bytes: &[u8]) -> Vec<&'a String> {
    let written = String::from_utf8_lossy(bytes);
    let byte_of = |digits: &str| u8::from_str_radix(digits.get(..2)?, 16).ok();
    let mut decoded = bytes.to_vec();
    for mark in ["%", r"\u00"] {
        for piece in written.split(mark) {
            decoded.extend(byte_of(piece));
            decoded.extend(&piece.as_bytes()[if byte_of(piece).is_some() { 2 } else { 0 }..]);
        }
    }
    let runs =
        written.split(|it: char| !it.is_ascii_alphanumeric() && !"+/-_".contains(it)).filter(|run| run.len() >= 14);
    // A page of the database may cut a run anywhere, so each is read from each of its first characters.
    for run in runs.collect::<std::collections::BTreeSet<_>>() {
        for run in (0..4).map(|start| &run[start..]) {
            for end in [run.len(), run.len() / 4 * 4] {
                let run = &run[..end];
                decoded.extend(
                    BASE64_STANDARD_NO_PAD
                        .decode(run)
                        .or_else(|_| BASE64_URL_SAFE_NO_PAD.decode(run))
                        .unwrap_or_default(),
                );
            }
            decoded.extend((0..run.len()).step_by(2).map_while(|at| byte_of(&run[at..])));
        }
    }
    decoded.make_ascii_lowercase();
    let words: std::collections::BTreeSet<_> =
        decoded.split(|it| !it.is_ascii_alphanumeric()).filter(|it| it.len() >= 7).collect();
    let words = String::from_utf8(Vec::from_iter(words).join(&b' ')).unwrap();
    secrets.iter().filter(|secret| words.contains(&secret.to_lowercase())).collect()
}

#[test]
fn a_condition_keeps_only_an_environment_or_a_switch() {
    let workspace = Workspace::analysed(
        r#"
        --- package.json
        {"dependencies": {"express": "4"}}
        --- main.js
        const app = require('express')();
        if (process.env.ADMIN_PASSWORD === "hunter2") app.get('/admin', show);
        if (process.env.NODE_ENV !== 'production' && process.env.DOCS === 'true') app.get('/docs', show);
        app.listen(80);"#,
    );
    let export = workspace.json(&["export"]);
    let conditions: Vec<_> =
        items(&export["nodes"]).filter_map(|it| it["properties"]["conditions"][0].as_str()).collect();
    assert_eq!(
        conditions,
        [
            r#"process.env.ADMIN_PASSWORD === "***""#,
            "process.env.NODE_ENV !== 'production' && process.env.DOCS === 'true'"
        ]
    );
}

#[test]
fn a_question_keeps_its_names_and_loses_what_reaches_a_credential() {
    let workspace = Workspace::new(
        r#"
        --- app/package.json
        {"dependencies": {"amqplib": "1", "sequelize": "6"}}
        --- app/names.ts
        export const DOOR = 'hunter1';
        export const REGIONS = ['north'];
        --- app/main.ts
        import amqp from 'amqplib'; import { Sequelize } from 'sequelize'; import { pick } from 'elsewhere';
        import { DOOR, REGIONS } from './names';
        const channel = await (await amqp.connect('amqp://mq')).createChannel();
        function open(name, password) { return new Sequelize(name, 'app', password); }
        open('shop', 'hunter\'2'); exec('curl -u app:hunter3 https://hunter4@a.example/b?sig=hunter5');
        jwt.sign({}, `hunter6${suffix}`); new Sequelize('shop', 'audit', DOOR);
        channel.sendToQueue(`audit.${pick(REGIONS)}`, body);"#,
    );
    let sent = workspace.run(&["analyze", "code", "app", "--llm", "--dry-run"]);
    assert!(!sent.contains("hunter"), "{sent}");
    assert!(
        ["['north']", "DOOR = '***'", "open('shop', '***')", "`audit.${"].iter().all(|it| sent.contains(it)),
        "{sent}"
    );
}
