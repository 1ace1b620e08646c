//! Each policy that `cr` ships: where it fails, where it passes, and where it cannot tell.

use crate::workspace::{Workspace, items, text};
use crate::{IN_GO, MAIN, OTHER, findings, service, sql};

const UNREAD: &str = "?: The code of c was not read: it is written in Ruby";

fn check(policy: &str, a: &str, b: &str, more: &str) -> Vec<String> {
    findings(&Workspace::analysed(&[service("a", a), service("b", b), more.to_owned()].concat()), &[policy])
}

#[test]
fn one_writer_per_table() {
    let check = |a: &str, b: &str, more| check("one-writer-per-table", a, b, more);
    let write = |database| sql(database, "DELETE FROM seeds");
    assert_eq!(
        check(&write(MAIN), &write(MAIN), ""),
        [
            "fail",
            "high: a writes seeds, which is also written by b",
            "high: b writes seeds, which is also written by a"
        ]
    );
    assert_eq!(check(&write(MAIN), &sql(MAIN, "SELECT * FROM seeds"), ""), ["pass"]);
    assert_eq!(check(&write(MAIN), &write(OTHER), ""), ["pass"]);
    assert_eq!(check(&write("process.env.A"), &write("process.env.B"), "")[0], "unknown");
    assert_eq!(check(&write(MAIN), "app.get('/', () => {});", IN_GO), ["unknown", UNREAD]);
}

#[test]
fn a_partly_known_table_is_a_doubt_only_where_it_could_be_the_written_one() {
    let write = |table: &str, database| {
        format!(
            "const pool = new Pool({{ connectionString: {database} }});\nexport const run = (year) => pool.query(`DELETE FROM {table}`);"
        )
    };
    let verdict = |b: String| check("one-writer-per-table", &write("seeds_2030", MAIN), &b, "").remove(0);
    assert_eq!(verdict(write("seeds_${year}", MAIN)), "unknown");
    assert_eq!(verdict(write("plots_${year}", MAIN)), "pass");
    assert_eq!(verdict(write("seeds_${year}", OTHER)), "pass");
}

#[test]
fn no_shared_database() {
    let check =
        |a, b, more| check("no-shared-database", &sql(a, "DELETE FROM seeds"), &sql(b, "DELETE FROM plots"), more);
    let shared = |tier, name| {
        ["a", "b"]
            .map(|it| format!("{tier}: {it} shares the database {name} with {}", if it == "a" { "b" } else { "a" }))
    };
    assert_eq!(check(MAIN, MAIN, "")[1..], shared("high", "db.example.net/main"));
    assert_eq!(check(MAIN, OTHER, ""), ["pass"]);
    assert_eq!(check(MAIN, "process.env.URL", "")[0], "unknown");
    let example = "--- .env.example\nURL=postgres://db/farm\n";
    assert_eq!(check("process.env.URL", "process.env.URL", example)[1..], shared("medium", "db/farm"));

    let declared = |plots| {
        format!(
            "--- coderadius.yaml\ndatabases:\n- {{id: one, technology: postgres, tables: [seeds]}}\n- {{id: two, technology: postgres, tables: [{plots}]}}\n"
        )
    };
    let (apart, together) = (declared("plots"), declared("none").replace("[seeds]", "[seeds, plots]"));
    assert_eq!(check("process.env.A", "process.env.B", &apart), ["pass"]);
    assert_eq!(check("process.env.A", "process.env.B", &together)[1..], shared("high", "one"));
}

#[test]
fn no_dependency_cycles() {
    let compose = "--- compose.yaml\nservices:\n  a: {build: a}\n  b: {build: b}\n";
    let calling = |own, other| format!("app.get('/{own}', () => fetch('http://{other}/{other}'));");
    let check = |b: &str| check("no-dependency-cycles", &calling("a", "b"), b, compose);
    assert_eq!(
        check(&calling("b", "a")),
        [
            "fail",
            "high: a depends on b (http), in the cycle a -> b -> a",
            "high: b depends on a (http), in the cycle b -> a -> b"
        ]
    );
    assert_eq!(check("app.get('/b', () => {});"), ["pass"]);
    assert_eq!(check("app.get('/b', () => fetch(`${process.env.NEXT}/hook`));")[0], "unknown");
}

#[test]
fn endpoints_need_auth() {
    let check = |a, more| check("endpoints-need-auth", a, &sql(MAIN, "SELECT * FROM seeds"), more);
    let guard = "app.use((req, res, next) => req.headers.authorization ? next() : res.sendStatus(401));";
    let route = "app.get('/seeds', (req, res) => res.end());";
    let guarded = format!("{guard}\n{route}");
    assert_eq!(check(route, ""), ["fail", "exact: GET /seeds answers a request without credentials"]);
    assert_eq!(check(&guarded, ""), ["pass"]);
    assert_eq!(check(&guarded, IN_GO), ["unknown", UNREAD]);
    assert_eq!(
        check("import gate from 'some-gate'; app.get('/seeds', gate(), (req, res) => res.end());", "")[0],
        "unknown"
    );
}

#[test]
fn every_service_owned() {
    let check = |owners| check("every-service-owned", "", "", &format!("--- CODEOWNERS\n{owners}\n"));
    assert_eq!(check("/a/ @farm/growers"), ["fail", "exact: b has no owner"]);
    assert_eq!(check("* @farm/growers"), ["pass"]);
}

fn on_broker(address: &str, code: &str) -> String {
    format!("const channel = await (await amqp.connect({address})).createChannel();\n{code}")
}

const BROKER: &str = "'amqp://mq.example.net'";

#[test]
fn every_channel_heard() {
    let send = "channel.assertExchange('farm', 'topic'); channel.publish('farm', 'seed.sown', body);";
    let listen = |key: &str| format!("channel.bindQueue('log', 'farm', '{key}'); channel.consume('log', () => {{}});");
    let check = |b: &str, more| check("every-channel-heard", &on_broker(BROKER, send), &on_broker(BROKER, b), more);
    assert_eq!(check(&listen("plot.*"), ""), ["fail", "high: a publishes to seed.sown, and nothing listens to it"]);
    assert_eq!(check(&listen("seed.*"), ""), ["pass"]);
    assert_eq!(check(&listen("plot.*"), IN_GO)[0], "unknown");
}

#[test]
fn a_queue_that_both_sides_declare_on_an_unknown_broker_is_heard() {
    let bind = "channel.assertQueue('log'); channel.bindQueue('log', 'farm', 'sown');";
    let [a, b] = ["channel.publish('farm', 'sown', body);", "channel.consume('log', () => {});"]
        .map(|it| on_broker("process.env.MQ", &format!("{bind}\n{it}")));
    assert_eq!(check("every-channel-heard", &a, &b, ""), ["pass"]);
}

#[test]
fn contract_matches_code() {
    let routes = "app.get('/seeds', () => {}); app.get('/seeds/:id', () => {});";
    let contract = |last| format!("--- a/openapi.yaml\nopenapi: 3.0.3\npaths:\n  /seeds: {{get: {{}}}}\n  {last}\n");
    let check = |more: &str| check("contract-matches-code", routes, "app.get('/free', () => {});", more);
    assert_eq!(check(&contract("/seeds/{key}: {get: {}}")), ["pass"]);
    assert_eq!(
        check(&contract("/plots: {post: {}}")),
        [
            "fail",
            "exact: a serves GET /seeds/{id}, which its contract lacks",
            "high: The contract says that a serves POST /plots, and no code was seen to"
        ]
    );
    assert_eq!(check(""), ["matches-nothing"]);
}

#[test]
fn a_contract_of_messages_matches_its_code() {
    let contract =
        "--- a/asyncapi.yaml\nasyncapi: 2.6.0\nservers: {main: {protocol: amqp}}\nchannels:\n  sown: {subscribe: {}}\n";
    let sending = |queue| on_broker(BROKER, &format!("export const sow = () => channel.sendToQueue('{queue}', body);"));
    assert_eq!(check("contract-matches-code", &sending("sown"), "", contract), ["pass"]);
    assert_eq!(
        check("contract-matches-code", &sending("reaped"), "", contract)[1..],
        [
            "exact: a publishes to reaped, which its contract lacks",
            "high: The contract says that a publishes to sown, and no code was seen to"
        ]
    );
}

#[test]
fn each_is_a_file_that_can_be_asked_alone_and_is_in_the_manual() {
    let (workspace, manual) =
        (crate::shop(""), std::fs::read_to_string(crate::project_path("docs/policies.md")).unwrap());
    for policy in items(&workspace.json(&["policy", "--list"])["policies"]) {
        let file = crate::project_path(&format!("queries/policies/{}.sql", text(&policy["id"])));
        let output = workspace.try_run(&["query", "--file", file.to_str().unwrap()]);
        assert_eq!((output.code, output.err.as_str()), (0, ""));
        assert!(!text(&policy["because"]).is_empty() && manual.contains(&format!("| `{}` |", text(&policy["id"]))));
    }
}
