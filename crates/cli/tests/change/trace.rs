//! `cr trace`, and both directions narrowed to writes.

use serde_json::Value;

use crate::{
    shop::{dependents, service},
    workspace::{Workspace, items, text},
};

fn farm() -> Workspace {
    let gate =
        "app.post('/visits', async (request, response) => response.json(await axios.post('http://barn/bales')));";
    let barn = "import { Pool } from 'pg'; const pool = new Pool();
                const restock = () => pool.query('UPDATE bales SET weight = 1');
                app.post('/bales', async () => { await pool.query('SELECT id FROM fields'); await restock(); });
                app.get('/bales', () => pool.query('SELECT weight FROM bales'));";
    let farm = Workspace::new(&(service("gate", gate) + &service("barn", barn)).replace("--- ", "--- farm/"));
    farm.analyse("farm");
    farm
}

fn outline(step: &Value, margin: &str) -> Vec<String> {
    let own = |it: &Value| format!("{margin}{} {}", text(&it["action"]), text(&it["name"]));
    items(&step["steps"]).flat_map(|it| [own(it)].into_iter().chain(outline(it, &format!("{margin}  ")))).collect()
}

#[test]
fn a_trace_crosses_services_and_can_be_narrowed_to_writes() {
    let farm = farm();
    let trace = |args: &[&str]| outline(&farm.json(&[&["trace", "POST /visits"], args].concat()), "");
    assert_eq!(trace(&[]), ["calls POST /bales", "  reads fields", "  writes bales"]);
    assert_eq!(trace(&["--writes"]), ["calls POST /bales", "  writes bales"]);
    assert_eq!(trace(&["--depth", "1"]), ["calls POST /bales"]);
    let tree = farm.run(&["trace", "POST /visits"]);
    assert!(tree.contains("└─ writes bales") && tree.contains("barn/main.ts:3 by restock"), "{tree}");
    assert_eq!(
        outline(&farm.json(&["trace", "service:barn", "--writes"]), ""),
        ["serves POST /bales", "  writes bales"]
    );
}

#[test]
fn a_sequence_diagram_has_a_party_for_each_service_and_table() {
    let diagram = farm().run(&["trace", "POST /visits", "--writes", "--format", "mermaid"]);
    let lines: Vec<_> = diagram.lines().map(str::trim).collect();
    assert_eq!(lines[..3], ["sequenceDiagram", "actor p0 as caller", "participant p1 as gate"]);
    assert_eq!(lines[5..], ["p0->>p1: POST /visits", "p1->>p2: POST /bales (Probable)", "p2->>p3: writes (Probable)"]);
}

#[test]
fn the_writers_of_a_table_leave_its_readers_out_and_a_table_has_no_trace() {
    let farm = farm();
    let writers = dependents(&farm.json(&["impact", "table:bales", "--writes", "--depth", "2"]));
    assert!(
        writers.iter().any(|it| it.ends_with("POST /bales")) && !writers.iter().any(|it| it.ends_with("GET /bales"))
    );
    let output = farm.try_run(&["trace", "fields"]);
    assert!(output.code == 2 && output.err.contains("runs no code"), "{}", output.err);
}

#[test]
fn a_job_on_a_shared_queue_reaches_only_its_own_handler() {
    let app = Workspace::analysed(
        "
        --- requirements.txt
        celery==5.4
        --- tasks.py
        from celery import Celery
        app = Celery(broker='redis://queue.example.org')
        @app.task
        def water(): pass
        @app.task
        def weed(): pass
        def morning(): water.delay()",
    );
    assert_eq!(outline(&app.json(&["trace", "morning"]), ""), ["publishes celery", "  is-heard-by water"]);
}
