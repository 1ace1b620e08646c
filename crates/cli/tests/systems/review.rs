//! For each reason, following the suggestion makes the item go.

use crate::workspace::{Workspace, text};

const EXPRESS: &str = "--- app.js\nconst express = require('express');\nconst app = express();\n";
const SQLITE: &str = "--- main.py\nimport sqlite3\ndb = sqlite3.connect('farm.db')\n";
const PIKA: &str = "--- main.py\nimport os, pika\n\
    channel = pika.BlockingConnection(pika.URLParameters('amqp://mq.example.com')).channel()\n";

/// Pastes the suggestion for `code`, with each placeholder replaced by the next answer; equal ones get the same.
#[track_caller]
fn follow(files: &str, code: &str, answers: &[&str]) -> Workspace {
    let workspace = Workspace::analysed(files);
    let concerns = workspace.concerns();
    let concern = concerns.iter().find(|it| it["code"] == code).unwrap_or_else(|| panic!("no {code} in {concerns:#?}"));
    assert!(concern["file"].is_string() && concern["line"].is_number());
    let mut paste = text(&concern["paste"]).to_owned();
    for answer in answers {
        let placeholder = paste[paste.find('<').unwrap()..=paste.find('>').unwrap()].to_owned();
        paste = paste.replace(&placeholder, answer);
    }
    assert!(!paste.contains('<'), "{paste}");
    workspace.write("app/coderadius.yaml", &paste);
    workspace.analyse("app");
    let left = workspace.concerns();
    assert!(left.is_empty(), "after\n{paste}\nthese are left: {left:#?}");
    workspace
}

#[test]
fn an_unmounted_router() {
    let workspace = follow(&[EXPRESS, "express.Router().get('/seeds', f);"].concat(), "unmounted-router", &["/v1"]);
    assert_eq!(workspace.nodes("APIEndpoint"), ["GET /v1/seeds: high"]);
}

#[test]
fn an_unresolved_path_whose_declaration_is_disputed_once_the_code_is_gone() {
    let workspace =
        follow(&[EXPRESS, "app.get(`/${prefix()}/seeds`, f);"].concat(), "unresolved-path", &["GET /v2/seeds"]);
    assert_eq!(workspace.nodes("APIEndpoint"), ["GET /v2/seeds: exact"]);
    workspace.write("app/app.js", "console.log('gone');");
    workspace.analyse("app");
    assert_eq!(workspace.nodes("APIEndpoint"), ["GET /v2/seeds: medium, disputed"]);
}

#[test]
fn a_table_known_in_part() {
    let code = "db.execute(f'SELECT * FROM crops_{year()}')";
    let workspace = follow(&[SQLITE, code].concat(), "unresolved-table", &["crops_2030"]);
    assert_eq!(workspace.edges("READS"), ["main.py -> crops_2030: high"]);
}

#[test]
fn a_table_not_known_at_all() {
    let workspace = follow(&[SQLITE, "db.execute(f'DELETE FROM {table()}')"].concat(), "unresolved-table", &["crops"]);
    assert_eq!(workspace.edges("WRITES"), ["main.py -> crops: exact"]);
    workspace.write("app/main.py", "print('gone')");
    workspace.analyse("app");
    assert_eq!(workspace.nodes("DataContainer"), ["crops: medium, disputed"]);
}

#[test]
fn unparsed_sql() {
    follow(&[SQLITE, "db.execute('UPDATE ((( SET')"].concat(), "unparsed-sql", &["crops", "READS"]);
}

#[test]
fn a_channel_in_a_variable() {
    let workspace =
        follow(&[PIKA, "channel.basic_publish('', os.environ['OUT'], b'')"].concat(), "unresolved-channel", &["seeds"]);
    assert_eq!(workspace.nodes("MessageChannel"), ["seeds: high"]);
}

#[test]
fn a_channel_known_in_part_whose_alias_is_disputed_once_the_code_is_gone() {
    let code = "channel.basic_publish('', f'seeds.{region()}', b'')";
    let workspace = follow(&[PIKA, code].concat(), "unresolved-channel", &["seeds.north"]);
    assert_eq!(workspace.nodes("MessageChannel"), ["seeds.north: exact"]);
    workspace.write("app/main.py", "print('gone')");
    workspace.analyse("app");
    assert_eq!(workspace.nodes("MessageChannel"), ["seeds.north: medium, disputed"]);
}

#[test]
fn a_channel_not_known_at_all() {
    let workspace = follow(&[PIKA, "channel.basic_consume(pick(), print)"].concat(), "unresolved-channel", &["seeds"]);
    assert_eq!(workspace.edges("LISTENS_TO"), ["main.py -> seeds: exact"]);
}

#[test]
fn dynamic_routing() {
    let files = r#"
--- composer.json
{"require": {"symfony/framework-bundle": "^7", "symfony/messenger": "^7"}}
--- config/packages/messenger.yaml
framework: {messenger: {transports: {seeds: 'amqp://mq.example.com/%2f/seeds'}}}
--- src/Sower.php
<?php
use Symfony\Component\Messenger\MessageBusInterface;
use Symfony\Component\Messenger\Stamp\TransportNamesStamp;
class Sown {}
class Sower {
    public function __construct(private MessageBusInterface $bus) {}
    public function sow(string $transport) { $this->bus->dispatch(new Sown(), [new TransportNamesStamp([$transport])]); }
}"#;
    follow(files, "dynamic-routing", &["seeds", "PUBLISHES_TO"]);
}

#[test]
fn an_unconfirmed_broker() {
    let files = [&PIKA.replace("mq.example.com", "localhost"), "channel.basic_publish('', 'seeds', b'')"].concat();
    let workspace = follow(&files, "unconfirmed-broker", &["farm"]);
    assert_eq!(
        (workspace.nodes("MessageBroker"), workspace.nodes("BrokerCandidate").len()),
        (vec!["farm: exact".into()], 0)
    );
}

#[test]
fn several_brokers() {
    let code = "pika.BlockingConnection(pika.URLParameters('amqp://other.example.com'))\n\
        def send(given: pika.channel.Channel): given.basic_publish('', 'seeds', b'')";
    follow(&[PIKA, code].concat(), "several-brokers", &["farm"]);
}

#[test]
fn competing_welds_of_a_channel() {
    let code = "channel.basic_publish('', 'seeds', b'')\n\
        pika.BlockingConnection(pika.URLParameters('amqp://other.example.com')).channel().basic_publish('', 'seeds', b'')";
    follow(&[PIKA, code].concat(), "competing-welds", &["farm"]);
}

#[test]
fn competing_welds_of_a_table() {
    let files = "--- main.py\nimport psycopg\npsycopg.connect('postgres://a.example.com/farm')\n\
        psycopg.connect('postgres://b.example.com/farm')\ndef load(db): db.execute('SELECT * FROM seeds')";
    follow(files, "competing-welds", &["farm", "postgres"]);
}

#[test]
fn an_unresolved_host() {
    let workspace = follow(
        "--- app.js\nfetch(`${process.env.SOIL}/samples`);",
        "unresolved-host",
        &["https://soil.example.com/v1"],
    );
    assert_eq!(workspace.nodes("APIEndpoint"), ["GET /v1/samples: high"]);
}

#[test]
fn an_unresolved_call() {
    let workspace = follow("--- app.js\nfetch(pick());", "unresolved-call", &["POST https://soil.example.com/samples"]);
    assert_eq!(workspace.edges("CALLS"), ["app.js -> POST /samples: exact"]);
}

#[test]
fn an_unresolved_command() {
    let workspace =
        follow("--- main.py\nimport subprocess\nsubprocess.run(pick())", "unresolved-command", &["convert"]);
    assert_eq!(workspace.nodes("SystemProcess"), ["convert: exact"]);
}

#[test]
fn a_contract_without_code_is_confirmed_or_rejected() {
    let rest = "app.get('/a', f);\n--- openapi.yaml\nopenapi: 3.0.0\npaths: {/a: {get: {}}, /b: {get: {}}}";
    let count =
        |reject| follow(&[EXPRESS, rest].concat(), "contract-without-code", &[reject]).nodes("APIEndpoint").len();
    assert_eq!([count("false"), count("true")], [2, 1]);
}

#[test]
fn a_syntax_error() {
    let workspace = Workspace::analysed("--- ok.js\nlet a;\n--- broken.js\nlet = = (;");
    let suggestion = text(&workspace.concerns()[0]["suggestion"]).to_owned();
    workspace.write("app/.crignore", suggestion.split('`').nth(1).unwrap());
    workspace.analyse("app");
    assert!(workspace.concerns().is_empty());
}

#[test]
fn an_accepted_item_keeps_its_tier_survives_moved_lines_and_comes_back_when_it_expires() {
    let code = "fetch(`https://${tenant()}.example.com/hooks`);";
    let workspace = Workspace::analysed(&format!("--- app.js\n{code}"));
    workspace.run(&["review", "accept", "unresolved-host", "--because", "each has its own", "--expires", "2999-01-01"]);
    workspace.write("app/app.js", format!("\n\n{code}"));
    assert!(workspace.analyse("app").contains("nothing needs review"));
    assert!(workspace.run(&["review", "pending"]).contains("1 item accepted"));
    assert!(workspace.nodes("APIInterface")[0].ends_with("medium"));

    let accepted = std::fs::read_to_string(workspace.path("app/coderadius.yaml")).unwrap();
    workspace.write("app/coderadius.yaml", accepted.replace("2999", "2001"));
    workspace.analyse("app");
    assert_eq!(workspace.concerns().len(), 1);
}

#[test]
fn the_queue_is_grouped_by_cause_or_team_and_names_what_clears_the_most() {
    let routes = "const r = express.Router();\nr.get('/a', f);\nr.get('/b', f);\n--- jobs/run.js\nfetch(pick());\nfetch(choose());";
    let workspace =
        Workspace::analysed(&[EXPRESS, routes, "\n--- CODEOWNERS\n* @farm/core\n/jobs/ @farm/night"].concat());
    let by = |key| workspace.run(&["review", "pending", "--group-by", key]);
    assert!(by("cause").contains("unmounted-router (1)\n") && by("cause").contains("unresolved-call (2)\n"));
    assert!(by("team").contains("core (1)\n") && by("team").contains("night (2)\n"), "{}", by("team"));
    assert!(by("label").contains("CLEARS THE MOST\n  2 items, with this in coderadius.yaml\n    entities:"));
}
