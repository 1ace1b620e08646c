//! What the review queue holds, and in which order.

use crate::workspace::{Workspace, items, text};

fn places(workspace: &Workspace) -> Vec<String> {
    let mut places: Vec<_> = workspace.concerns().iter().map(|it| text(&it["file"]).to_owned()).collect();
    places.sort();
    places
}

const WRAPPER: &str = "--- store.py
import sqlite3
db = sqlite3.connect('farm.db')
def clear(kind):
    db.execute(f'DELETE FROM {kind.table}')
    db.execute(f'SELECT * FROM {kind.table}')
def other(): db.execute(f'DELETE FROM {pick()}')
";

#[test]
fn one_cause_is_one_item_and_the_id_of_any_of_its_places_accepts_it() {
    let workspace = Workspace::analysed(WRAPPER);
    let concerns = workspace.concerns();
    assert_eq!(Vec::from_iter(concerns.iter().map(|it| text(&it["function"]))), ["clear", "other"]);
    assert_eq!((&concerns[0]["line"], &concerns[0]["also"][0]["line"]), (&4.into(), &5.into()));
    assert!(workspace.analyse("app").contains("2 items left for review"));

    let id = text(&concerns[0]["also"][0]["id"]);
    workspace.write("app/coderadius.yaml", format!("accepted: [{{id: '{id}', reason: a, expires: 2999-01-01}}]"));
    workspace.analyse("app");
    assert_eq!(workspace.concerns(), concerns[1..]);
}

#[test]
fn one_place_of_an_item_can_have_its_own_answer() {
    let workspace = Workspace::analysed(WRAPPER);
    let id = text(&workspace.concerns()[0]["id"]).to_owned();
    assert!(workspace.run(&["review", "apply", &id, "--value", "beds", "--at", "store.py:4"]).contains("Still open"));
    assert_eq!((workspace.edges("WRITES"), workspace.edges("READS").len()), (vec!["clear -> beds: exact".into()], 0));
    assert!(workspace.concerns().iter().any(|it| it["line"] == 5));
}

#[test]
fn what_settles_most_comes_first() {
    let calls: String = ["a", "b", "c"].iter().map(|it| format!("fetch(`${{process.env.SOIL}}/{it}`);\n")).collect();
    let workspace =
        Workspace::analysed(&format!("--- a.js\nfetch(pick());\nfetch(`${{process.env.AIR}}/a`);\n--- z.js\n{calls}"));
    let queue = workspace.json(&["review", "pending"]);
    let first = items(&queue["items"]).next().unwrap();
    assert_eq!((text(&first["title"]), &first["concerns"][0]["weight"]), ("{$SOIL}", &4.into()));
    assert!(workspace.run(&["review", "pending"]).starts_with("PENDING (3)\n  {$SOIL}"));
}

#[test]
fn code_that_no_service_runs_raises_nothing_and_keeps_its_facts() {
    let workspace = Workspace::analysed(
        r#"
        --- package.json
        {"scripts": {"start": "node scripts/boot.js", "seed": "node db/seeds/beds.js"}}
        --- Procfile
        clock: node scripts/clock.js
        --- app.js
        require('express')().get('/a', () => require('./tools/search').find());
        require('child_process').spawn('node', ['scripts/parse.js']);
        fetch(`${process.env.SOIL}/b`);
        --- tools/search.js
        exports.find = () => require('./deep')();
        --- tools/deep.js
        module.exports = () => fetch(pick());
        --- scripts/boot.js
        fetch(pick());
        --- scripts/clock.js
        fetch(pick());
        --- scripts/parse.js
        fetch(pick());
        --- resources/scripts/page.js
        fetch(pick());
        --- a/scripts/backfill.js
        fetch(process.argv[2]); fetch(`${process.env.SOIL}/a`);
        --- scripts/release.js
        fetch(pick()); fetch(`${process.env.REGISTRY}/a`); fetch('https://ci.example.com/builds');
        --- scripts/broken.py
        def (:
        --- db/seeds/beds.js
        fetch(pick());
        --- gulpfile.js
        require('child_process').exec(pick());
        "#,
    );
    let run = ["app.js", "resources/scripts/page.js", "scripts/boot.js", "scripts/clock.js", "scripts/parse.js"];
    assert_eq!(places(&workspace), [&run[..], &["tools/deep.js"]].concat());
    assert!(workspace.edges("CALLS").contains(&"scripts/release.js -> GET /builds: exact".to_owned()));
}

#[test]
fn a_service_is_no_tool_wherever_it_lies() {
    let workspace = Workspace::analysed(
        "--- app.js\nlet a;\n--- tools/mailer/Dockerfile\nFROM node\n--- tools/mailer/package.json\n{}\n\
         --- tools/mailer/send.js\nfetch(pick());",
    );
    assert_eq!(places(&workspace), ["tools/mailer/send.js"]);
    assert_eq!(places(&Workspace::analysed("--- scripts/sync.js\nfetch(pick());")), ["scripts/sync.js"]);
}

#[test]
fn a_helper_that_the_program_passes_over_adds_no_route() {
    let code = "--- main.py
from fastapi import APIRouter, FastAPI
def add(router: APIRouter, url: str): router.get(url)(lambda: 1)
def register(router: APIRouter, *urls: str):
    for url in urls: add(router, url)
routes = APIRouter()
routes.get('/a')(lambda: 1)
register(routes)
FastAPI().include_router(routes)";
    let workspace = Workspace::analysed(code);
    assert_eq!((workspace.nodes("APIEndpoint"), workspace.concerns().len()), (vec!["GET /a: exact".into()], 0));
    assert_eq!(Workspace::analysed(&code.replace("register(routes)", "register(routes, pick())")).concerns().len(), 1);
}

#[test]
fn a_url_with_a_hole_can_lose_its_first_slash() {
    let workspace = Workspace::analysed(
        "--- a.js
const whole = (path) => `https://soil.example.com/${path[0] === '/' ? path.slice(1) : path}`;
export const load = (id) => fetch(whole(`/beds/${id}`));",
    );
    assert_eq!((workspace.nodes("APIEndpoint"), workspace.concerns().len()), (vec!["GET /beds/{id}: exact".into()], 0));
}

#[test]
fn php_makes_a_name_with_positions_and_look_arounds() {
    let workspace = Workspace::analysed(
        r#"--- a.php
<?php
function table($class) {
    if (false !== strpos($class, '\\')) { $class = substr($class, strrpos($class, '\\') + 1); }
    return strtolower(preg_replace('/(?<!^)[A-Z]/', '_$0', $class));
}
(new PDO('sqlite:a'))->query('SELECT * FROM ' . table('Farm\Plots\SeedBed') . ', ' . table('Crop'));"#,
    );
    assert_eq!(workspace.nodes("DataContainer"), ["crop: exact", "seed_bed: exact"]);
}
