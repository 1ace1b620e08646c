//! `cr ui`. What happens in the page is tested in Chromium, by `crates/dashboard/browser`.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::Path,
    process::{Child, Command, Stdio},
};

use cr_graph::{EdgeType, Label, Origin, Scope, Urn};
use cr_grounding::{Anchoring, Basis, ExtractorId, Fallback, Grounding, LlmCall, ReviewCode};
use cr_store::{Batch, SqliteStore, Store};
use serde_json::{Value, json};

use crate::{
    shop::{service, shop},
    workspace::{Workspace, text},
};

const HOSTILE: &str = "</script><img src=x onerror=alert(1)><!--";

#[test]
fn every_element_works_in_chromium() {
    let workspace = system_with_everything();
    workspace.run(&["ui", "--out", "offline.html"]);
    let empty = Workspace::new("");
    let servers = [Served::start(&workspace, &["--db", "graph.db"]), Served::start(&empty, &[])];
    let page = workspace.path("offline.html").display().to_string();
    in_chromium("dashboard", &[("PAGE", &page), ("URL", &servers[0].url), ("EMPTY_URL", &servers[1].url)]);
}

#[test]
fn a_fleet_is_shown_as_the_terminal_has_it() {
    let workspace = fleet_with_everything();
    workspace.run(&["ui", "--out", "offline.html"]);
    let (server, folder) = (Served::start(&workspace, &["--db", "graph.db"]), workspace.path("").display().to_string());
    in_chromium("fleet", &[("FOLDER", &folder), ("URL", &server.url), ("PROGRAM", env!("CARGO_BIN_EXE_cr"))]);
}

fn in_chromium(tests: &str, settings: &[(&str, &str)]) {
    let mut node = Command::new("node");
    node.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../dashboard"));
    node.envs(settings.iter().map(|(name, value)| (format!("CR_TEST_{name}"), value)));
    let output = node.args(["--test-reporter=spec", &format!("browser/{tests}.test.js")]).output();
    let output = output.expect("this test needs Node.js; run it through scripts/test");
    let report = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && report.contains("fail 0"), "{report}");
}

#[test]
fn a_change_is_one_page_in_which_names_stay_text() {
    let shop = shop();
    shop.replace("shop/catalogue/public/index.php", "'/products'", "'/<b>&'");
    let output = shop.try_run(&["impact", "--base", "HEAD", "--path", "shop", "--format", "html"]);
    assert!(output.code == 1 && output.out.starts_with("<!doctype html>"), "{}", output.err);
    for part in ["<strong>Breaks</strong>", "<code>GET /&lt;b&gt;&amp;/{id}</code>", "storefront/src/orders.ts:12"] {
        assert!(output.out.contains(part), "no {part} in {}", output.out);
    }
    assert!(!output.out.contains("<script"));
}

#[test]
fn the_server_is_read_only_and_answers_only_to_its_own_names() {
    let shop = shop();
    let (stored, server) = (fs::read(shop.path("graph.db")).unwrap(), Served::start(&shop, &["--db", "graph.db"]));
    let own = server.address();
    assert!(own.starts_with("127.0.0.1:"));
    for (request, host, status) in [
        ("GET /", own, 200),
        ("GET /api/summary", "localhost:9000", 200),
        ("GET /api/summary", "dashboard.example", 403),
        ("GET /", "localhost.example", 403),
        ("POST /api/summary", own, 405),
        ("GET /graph.db", own, 404),
    ] {
        let reply = server.request(request, host);
        assert!(reply.starts_with(&format!("HTTP/1.1 {status}")), "{request} at {host}: {reply}");
    }
    assert!(fs::read(shop.path("graph.db")).unwrap() == stored);

    let taken = shop.try_run(&["ui", "--port", own.rsplit(':').next().unwrap()]);
    assert!(taken.code == 2 && taken.err.contains("choose another with --port"), "{}", taken.err);
}

#[test]
fn a_page_replaces_only_a_page() {
    let shop = shop();
    shop.run(&["ui", "--out", "page.html"]);
    let first = fs::read(shop.path("page.html")).unwrap();
    shop.run(&["ui", "--out", "page.html"]);
    assert!(fs::read(shop.path("page.html")).unwrap() == first);
    let output = shop.try_run(&["ui", "--out", "graph.db"]);
    assert!(output.code == 2 && output.err.contains("is not a page"), "{}", output.err);
    shop.run(&["list"]);
}

/// The shop, a service with a crowd of endpoints and things to review, and a model's answer.
fn system_with_everything() -> Workspace {
    let workspace = Workspace::new("");
    workspace.copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/shop"), "shop");
    let routes: String = (1..=20).map(|n| format!("app.get('/reports/r{n}', (q, r) => r.json(load()));\n")).collect();
    let code = format!(
        r#"import {{ Pool }} from "pg"; const pool = new Pool();
        function load() {{ return pool.query("SELECT total FROM ledger"); }}
        {routes}
        export const lost = express.Router(); lost.get("/lost", (q, r) => r.json(load())); // {HOSTILE}
        app.get("/debug", (q, r) => r.end());
        app.get("/retired", (q, r) => r.end());"#
    );
    workspace.add(&service("reports", &code).replace("--- ", "--- shop/"));
    workspace
        .write("shop/coderadius.yaml", "entities:\n  - label: APIEndpoint\n    name: GET /debug\n    reject: true\n");
    workspace.commit("shop");
    workspace.git("shop", &["remote", "add", "origin", "https://git.example/acme/shop.git"]);
    workspace.analyse("shop");
    workspace.replace("shop/reports/main.ts", r#"app.get("/retired", (q, r) => r.end());"#, "");
    workspace.commit("shop");
    workspace.analyse("shop");

    let origin = Origin { repo: "legacy".into(), commit: None };
    let scope = Scope { repo: "legacy", service: "." };
    let (service, channel) = (Urn::service(scope), Urn::channel(scope, None, "invoice.sent"));
    let by = |basis, fallbacks: &[Fallback]| Grounding::observed(ExtractorId::new("reader@v1"), basis, fallbacks);
    let call = r#"{"model": "m", "promptHash": "h", "inputTokens": 1, "outputTokens": 1, "durationMs": 1}"#;
    let model = by(Basis::Model(Anchoring::Tied), &[]).with_llm_call(serde_json::from_str::<LlmCall>(call).unwrap());
    let sanitized = by(Basis::Stated, &[Fallback::ENV_DEFAULT]);
    let observations = vec![
        origin.node(service.clone(), Label::Service, "legacy", by(Basis::Stated, &[])),
        origin.node(channel.clone(), Label::MessageChannel, "invoice.sent", model.clone()).at("mail.php", 3),
        origin
            .node(Urn::file(scope, "mail.php"), Label::SourceFile, "mail.php", by(Basis::Stated, &[]))
            .at("mail.php", 3)
            .flagged(ReviewCode::UNPARSED_SQL, "CALL a/b; then c"),
        origin.node(Urn::channel(scope, None, "mail.out"), Label::MessageChannel, "mail.out", sanitized),
        origin.node(Urn::channel(scope, None, HOSTILE), Label::MessageChannel, HOSTILE, by(Basis::Stated, &[])),
        origin.edge(EdgeType::PublishesTo, service, channel, model),
    ];
    SqliteStore::open(&workspace.path("graph.db")).unwrap().sync(&Batch::new(origin, observations)).unwrap();
    workspace
}

/// The same with 60 more services, a weak link, shared code, a policy, an accepted item, a trace and an import.
fn fleet_with_everything() -> Workspace {
    let workspace = system_with_everything();
    let mut generate = Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scripts/generate-fleet"));
    assert!(generate.arg(workspace.path("fleet")).args(["--repositories", "60"]).status().unwrap().success());
    workspace.analyse("fleet");
    let code = r#"import { Pool } from "pg"; const pool = new Pool();
        function joined() { return pool.query("SELECT 1 FROM plots, seeds, soils, crops"); }
        function signedIn(q, r, next) { return q.headers.authorization ? next() : r.sendStatus(401); }
        app.get("/harvest", signedIn, (q, r) => r.json({ tons: joined() }));
        app.get("/yields", (q, r) => r.json(joined()));
        export const remind = () => fetch(`${process.env.BILLING_URL}/reports/r1`);"#;
    workspace.add(&service("mailer", code).replace("--- ", "--- shop/"));
    let component = "apiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata: {name: reports}\nspec: {type: service, system: farm}\n";
    workspace.write("shop/reports/catalog-info.yaml", component);
    let policy = "policies:\n  - {id: hands-off, because: Use the API., forbid: {service: shipping, name: orders}}\n";
    workspace.replace("shop/coderadius.yaml", "entities:", &format!("{policy}entities:"));
    workspace.analyse("shop");

    let item = workspace.concerns().into_iter().find(|it| text(&it["repo"]).ends_with("/svc3")).unwrap();
    let accepted = format!("accepted: [{{id: '{}', reason: Known., expires: 2999-01-01}}]", text(&item["id"]));
    workspace.write("fleet/svc3/coderadius.yaml", accepted);
    workspace.analyse("fleet/svc3");

    let attribute = |key, value| json!({ "key": key, "value": { "stringValue": value } });
    let attributes = [attribute("http.request.method", "GET"), attribute("http.route", "/seen")];
    let span = json!({ "traceId": "ab".repeat(16), "spanId": "ab".repeat(8), "kind": 2, "attributes": attributes });
    let resource = json!({ "attributes": [attribute("service.name", "storefront")] });
    let spans = json!({ "resourceSpans": [{ "resource": resource, "scopeSpans": [{ "spans": [span] }] }] });
    workspace.write("spans.jsonl", spans.to_string());
    workspace.run(&["analyze", "traces", "spans.jsonl"]);
    let forged = json!({ "urn": "cr:table:legacy:.:default:forged", "label": "DataContainer" });
    workspace.write("more.json", json!({ "version": 1, "nodes": [forged] }).to_string());
    workspace.run(&["import", "more.json"]);
    workspace
}

struct Served {
    process: Child,
    url: String,
}

impl Served {
    fn start(workspace: &Workspace, args: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cr"));
        command.current_dir(workspace.path("")).env_remove("CR_DB").stdout(Stdio::piped()).stderr(Stdio::null());
        let process = command.args(["ui", "--port", "0", "--format", "json"]).args(args).spawn().unwrap();
        let (mut served, mut line) = (Self { process, url: String::new() }, String::new());
        BufReader::new(served.process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        served.url = text(&serde_json::from_str::<Value>(&line).unwrap()["url"]).to_owned();
        served
    }

    fn address(&self) -> &str {
        self.url.trim_start_matches("http://").trim_end_matches('/')
    }

    fn request(&self, request: &str, host: &str) -> String {
        let (mut stream, mut reply) = (TcpStream::connect(self.address()).unwrap(), String::new());
        write!(stream, "{request} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
