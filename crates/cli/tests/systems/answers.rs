//! `cr review apply` and `accept`: what they write, and what that does.

use std::fs;

use serde_json::Value;

use crate::workspace::{Workspace, items, text};

const FILE: &str = "app/coderadius.yaml";
const HOOK: &str = "--- app.js\nexport const notify = (hook) => fetch(hook.url);\n";
const FARM: &str = "--- main.py
import sqlite3, flask
app, db = flask.Flask('farm'), sqlite3.connect('farm.db')
db.execute('CREATE TABLE beds (id int)')
def sow(): db.execute(f'DELETE FROM {pick()}')
def reap(): db.execute(f'DELETE FROM {choose()}')
def weed(): db.execute(f'DELETE FROM {guess()}')
@app.post('/sow')
def sowing(): sow()
@app.post('/reap')
def reaping(): reap()
";

fn ids(workspace: &Workspace) -> Vec<String> {
    workspace.concerns().iter().map(|it| text(&it["id"]).to_owned()).collect()
}

fn saved(workspace: &Workspace) -> String {
    fs::read_to_string(workspace.path(FILE)).unwrap()
}

/// The file after the one item is accepted, with `ID` for its id. A second run must change nothing.
#[track_caller]
fn accepted_in(workspace: &Workspace, id: &str, before: &[u8]) -> Vec<u8> {
    workspace.write(FILE, before);
    workspace.run(&["review", "accept", id, "--because", "ok", "--no-analyze"]);
    let after = fs::read(workspace.path(FILE)).unwrap();
    assert!(workspace.run(&["review", "accept", id, "--because", "ok", "--no-analyze"]).contains("has this already"));
    assert_eq!(fs::read(workspace.path(FILE)).unwrap(), after);
    after
}

#[test]
fn a_file_keeps_its_comments_order_and_style() {
    let workspace = Workspace::analysed(HOOK);
    let id = &ids(&workspace)[0];
    let cases = [
        ("", "accepted:\n  - id: \"ID\"\n    reason: \"ok\"\n"),
        ("# ours", "# ours\naccepted:\n  - id: \"ID\"\n    reason: \"ok\"\n"),
        (
            "accepted: # why\n# next\nversion: 1\n",
            "accepted: # why\n  - id: \"ID\"\n    reason: \"ok\"\n# next\nversion: 1\n",
        ),
        ("accepted: [] # none\n", "accepted: # none\n  - id: \"ID\"\n    reason: \"ok\"\n"),
        ("accepted: ~\n", "accepted:\n  - id: \"ID\"\n    reason: \"ok\"\n"),
        (
            "accepted:\n- id: a # one\n  reason: |\n    long\n\n# vars\nvariables: {A: b}\n",
            "accepted:\n- id: a # one\n  reason: |\n    long\n- id: \"ID\"\n  reason: \"ok\"\n\n# vars\nvariables: {A: b}\n",
        ),
        (
            "variables:\n    É: b\n    # C: d\n\nversion: 1",
            "variables:\n    É: b\n    # C: d\n\nversion: 1\n\naccepted:\n    - id: \"ID\"\n      reason: \"ok\"",
        ),
        (
            "accepted:\r\n  -   id: a\r\n      reason: b\r\n",
            "accepted:\r\n  -   id: a\r\n      reason: b\r\n  -   id: \"ID\"\r\n      reason: \"ok\"\r\n",
        ),
        ("accepted: [{id: a, reason: b}] # x\n", "accepted: [{id: a, reason: b}, {id: \"ID\", reason: \"ok\"}] # x\n"),
        (
            "accepted: [\n  {id: a, reason: b} # x\n]\n",
            "accepted: [\n  {id: a, reason: b}, # x\n  {id: \"ID\", reason: \"ok\"}\n]\n",
        ),
        (
            "accepted:\n  - {id: a, reason: b}\n---\nversion: 1\n",
            "accepted:\n  - {id: a, reason: b}\n  - {id: \"ID\", reason: \"ok\"}\n---\nversion: 1\n",
        ),
        ("{\"version\": 1}", "{\"version\": 1, accepted: [{id: \"ID\", reason: \"ok\"}]}"),
        (
            "packages: {ignore: [@acme/a]}\n",
            "packages: {ignore: [@acme/a]}\naccepted:\n  - id: \"ID\"\n    reason: \"ok\"\n",
        ),
        (
            "x-all: &all [{id: a, reason: b}]\naccepted: *all\n",
            "x-all: &all [{id: a, reason: b}]\naccepted: *all\n---\naccepted:\n  - id: \"ID\"\n    reason: \"ok\"\n",
        ),
        (
            "accepted:\n  - id: 'ID'\n    expires: 2001-01-01\n    reason: old # keep\n",
            "accepted:\n  - id: 'ID'\n    reason: \"ok\" # keep\n",
        ),
    ];
    for (before, after) in cases {
        let written = accepted_in(&workspace, id, before.replace("ID", id).as_bytes());
        assert_eq!(String::from_utf8(written).unwrap(), after.replace("ID", id));
    }
}

#[test]
fn a_file_keeps_its_encoding() {
    let workspace = Workspace::analysed(HOOK);
    let id = &ids(&workspace)[0];
    let (before, added) = ("# café\nversion: 1\n", format!("accepted:\n  - id: \"{id}\"\n    reason: \"ok\"\n"));
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |it| format!("\u{feff}{it}").into_bytes(),
        |it| format!("\u{feff}{it}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |it| format!("\u{feff}{it}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |it| it.chars().map(|letter| letter as u8).collect(),
    ];
    for encode in encodings {
        assert_eq!(accepted_in(&workspace, id, &encode(before)), encode(&format!("{before}{added}")));
    }
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_mode_and_a_link_stays_one() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let workspace = Workspace::analysed(&format!("{HOOK}--- ops/cr.yaml\nversion: 1"));
    let (id, real) = (&ids(&workspace)[0], workspace.path("app/ops/cr.yaml"));
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("ops/cr.yaml", workspace.path(FILE)).unwrap();
    workspace.run(&["review", "accept", id, "--because", "ok"]);
    assert!(workspace.path(FILE).is_symlink() && saved(&workspace).contains(id));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);

    workspace.write("outside.yaml", "version: 1\n");
    fs::remove_file(workspace.path(FILE)).unwrap();
    symlink("../outside.yaml", workspace.path(FILE)).unwrap();
    assert!(workspace.try_run(&["review", "accept", id, "--because", "ok"]).err.contains("out of the repository"));
    assert_eq!(saved(&workspace), "version: 1\n");
}

#[test]
fn what_a_user_types_stays_text() {
    let workspace = Workspace::analysed(&format!("{HOOK}--- schema.sql\nCREATE TABLE a (id int);"));
    let because = "- \"a\": b # c\nentities: [{label: Service, name: x}]\u{2028}\\ *é";
    workspace.run(&["review", "accept", &ids(&workspace)[0][..5].to_uppercase(), "--because", because]);
    assert_eq!(saved(&workspace).lines().count(), 3);
    let stored = workspace.run(&["export", "--full"]);
    assert!(stored.contains(&Value::from(because).to_string()), "{stored}");
    assert!(ids(&workspace).is_empty());
}

#[test]
fn a_wrong_answer_leaves_the_file_alone() {
    let workspace = Workspace::analysed(&format!("{FARM}--- coderadius.yaml\nversion: 1"));
    let id = &ids(&workspace)[0];
    let faults: [(&[&str], &str); 10] = [
        (&["accept", "0000", "--because", "x"], "no review item has the id `0000`"),
        (&["accept", &id[..2], "--because", "x"], "too short"),
        (&["accept", id, "unresolved-tabel", "--because", "x"], "did you mean `unresolved-table`"),
        (&["accept", id, "--because", " "], "--because is empty"),
        (&["accept", id, "--because", "x", "--expires", "2030-02-30"], "is no date"),
        (&["accept", id, "--because", "x", "--expires", "2001-01-01"], "has passed"),
        (&["apply", id], "takes --value '<table>'"),
        (&["apply", id, "--value", "<table>"], "nothing was written"),
        (&["apply", id, "--value", "https://me:pw@example.com"], "credentials"),
        (&["apply", id, "--value", "x", "--at", "other.py"], "choose from main.py:4"),
    ];
    for (args, message) in faults {
        let output = workspace.try_run(&[&["review"], args].concat());
        assert!(output.code == 2 && output.err.contains(message), "{args:?}: {}", output.err);
        assert_eq!(saved(&workspace), "version: 1\n");
    }
    workspace.write(FILE, "accepted: [");
    assert!(workspace.try_run(&["review", "accept", id, "--because", "x"]).err.contains("coderadius.yaml:"));
    assert_eq!(saved(&workspace), "accepted: [");
}

#[test]
fn a_declaration_for_one_function_reaches_its_endpoint_and_moves_no_other_id() {
    let workspace = Workspace::analysed(FARM);
    let before = ids(&workspace);
    workspace.run(&["review", "accept", &before[2], "--because", "unused"]);
    workspace.run(&["review", "apply", &before[0], "--value", "seeds", "--value", "pots"]);
    assert_eq!(ids(&workspace), before[1..2]);
    assert_eq!(workspace.edges("WRITES"), ["sow -> pots: exact", "sow -> seeds: exact"]);
    let impact = workspace.run(&["impact", "seeds"]);
    assert!(impact.contains("POST /sow") && !impact.contains("POST /reap"), "{impact}");

    let written = saved(&workspace);
    assert_eq!(workspace.try_run(&["review", "apply", &before[0], "--value", "seeds"]).code, 2);
    assert_eq!(saved(&workspace), written);
    workspace.write("app/main.py", "print('gone')");
    assert!(workspace.try_run(&["analyze", "code", "app"]).err.contains("`main.py` has no function `sow`"));
    assert_eq!(workspace.nodes("DataContainer"), ["pots: medium, disputed", "seeds: medium, disputed"]);
}

#[test]
fn a_declaration_may_name_a_function_that_has_no_gap() {
    let entry = "entities: [{label: DataContainer, name: beds, edge: READS, file: plots.py, function: 'Plots::load'}]";
    let plots = "--- plots.py\nclass Plots:\n    def load(self): pass\n--- coderadius.yaml\n";
    let main = "from plots import Plots\n@app.get('/plots')\ndef plots(): Plots().load()\n";
    let workspace = Workspace::analysed(&[FARM, main, plots, entry].concat());
    assert_eq!(workspace.edges("READS"), ["Plots.load -> beds: exact"]);
    assert!(workspace.run(&["impact", "beds"]).contains("GET /plots"));
}

#[test]
fn a_cause_stands_for_its_pending_items() {
    let workspace = Workspace::analysed(&[FARM, HOOK].concat());
    let done =
        workspace.json(&["review", "accept", "unresolved-table", "--because", "by hand", "--expires", "2999-01-01"]);
    assert_eq!((items(&done["items"]).count(), &done["pending"]), (3, &Value::from(1)));
    assert!(workspace.run(&["review", "accept", "unresolved-table", "--because", "x"]).contains("No pending item"));
    workspace.run(&["review", "apply", "unresolved-call", "--value", "https://hooks.example.com/in"]);
    assert_eq!(workspace.edges("CALLS").iter().filter(|it| *it == "notify -> GET /in: exact").count(), 1);
    assert!(ids(&workspace).is_empty());

    let hosts = Workspace::analysed("--- a.js\nfetch(`${process.env.A}/a`);\nfetch(`${process.env.B}/b`);");
    assert!(hosts.try_run(&["review", "apply", "unresolved-host", "--value", "x"]).err.contains("each by its id"));
}

#[test]
fn a_host_a_bucket_a_prefix_and_a_library_each_take_one_value() {
    let apply = |files: &str, value: &str| {
        let workspace = Workspace::analysed(files);
        let [id] = &ids(&workspace)[..] else { panic!("{:#?}", workspace.concerns()) };
        workspace.run(&["review", "apply", id, "--value", value]);
        assert!(ids(&workspace).is_empty(), "{}", saved(&workspace));
        workspace
    };
    let host = apply("--- a.js\nexport const load = (base) => fetch(`${base}/seeds`);", "https://soil.example.com/v1/");
    assert_eq!(host.nodes("APIEndpoint"), ["GET /v1/seeds: high"]);

    let store = "import boto3\ns3 = boto3.client('s3')\n\
        def put(it): s3.put_object(Bucket=it.bucket, Key='a')\ndef get(it): s3.get_object(Bucket=it.bucket, Key='a')";
    let bucket = apply(&format!("--- store.py\n{store}"), "photos");
    assert_eq!(
        [bucket.edges("READS"), bucket.edges("WRITES")].concat(),
        ["get -> photos: exact", "put -> photos: exact"]
    );
    assert!(bucket.run(&["export"]).contains("\"bucket\""));

    let routes =
        "const e = require('express'), r = e.Router();\nr.get('/a', f);\nr.get('/b', f);\ne().use(`/${v()}`, r);";
    assert_eq!(
        apply(&format!("--- a.js\n{routes}"), "v2").nodes("APIEndpoint"),
        ["GET /v2/a: exact", "GET /v2/b: exact"]
    );

    let client = "--- package.json\n{\"dependencies\": {\"soilkit\": \"1\"}}\n\
        --- a.js\nrequire('soilkit').post('https://soil.example.com/samples');";
    assert_eq!(apply(client, "POST https://soil.example.com/samples").edges("CALLS"), ["a.js -> POST /samples: exact"]);
}

#[test]
fn impact_names_an_accepted_gap_and_is_unknown_until_it_hides_nothing() {
    let workspace =
        Workspace::analysed(&FARM.replace("db.execute(f'DELETE FROM {choose()}')", "pass").replace("def weed", "#"));
    let id = &ids(&workspace)[0];
    let answer = |more: &[&str]| {
        workspace.run(&[&["review", "accept", id, "--because", "scratch tables"], more].concat());
        let impact = workspace.json(&["impact", "beds"]);
        assert!(text(&impact["gaps"][0]["reason"]).ends_with("scratch tables") && impact["gaps"][0]["id"] == **id);
        text(&impact["verdict"]).to_owned()
    };
    assert_eq!([answer(&[]), answer(&["--hides-nothing"]), answer(&[])], ["unknown", "none-found", "unknown"]);
    assert_eq!(saved(&workspace).matches("- id").count(), 1);
}

#[test]
fn each_repository_gets_its_own_file_wherever_that_lies() {
    let workspace = Workspace::new(
        "--- a/.git/HEAD\nref: refs/heads/main\n--- a/api/coderadius.yml\nversion: 1\n--- a/api/src/app.js\nfetch(pick());\n\
         --- b/app.js\nfetch(pick());",
    );
    workspace.analyse("a/api/src");
    workspace.run(&["analyze", "code", "b", "--repo-name", "acme/barn"]);
    let done = workspace.json(&["review", "apply", "unresolved-call", "--value", "GET https://soil.example.com/a"]);
    assert_eq!((items(&done["files"]).count(), &done["pending"]), (2, &Value::from(0)), "{done}");
    assert!(fs::read_to_string(workspace.path("a/api/coderadius.yml")).unwrap().contains("file: \"src/app.js\""));
    assert!(workspace.path("b/coderadius.yaml").exists() && !workspace.path("a/coderadius.yaml").exists());
    assert_eq!(workspace.nodes("Repository"), ["a: exact", "acme/barn: exact"]);
}

#[test]
fn it_says_what_to_run_or_to_paste_where_it_cannot_finish() {
    let workspace = Workspace::analysed(HOOK);
    let id = &ids(&workspace)[0];
    let said = workspace.run(&["review", "accept", id, "--because", "ok", "--no-analyze"]);
    assert!(said.contains(" analyze code ") && ids(&workspace).len() == 1, "{said}");
    fs::remove_dir_all(workspace.path("app")).unwrap();
    let output = workspace.try_run(&["review", "accept", id, "--because", "ok"]);
    assert!(
        output.code == 2 && output.err.contains("not on this machine") && output.err.contains(id),
        "{}",
        output.err
    );
}
