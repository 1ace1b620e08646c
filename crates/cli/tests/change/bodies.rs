//! The gate on the fields of requests, responses and messages.

use serde_json::Value;

use crate::workspace::{Workspace, items, text};

const MODELS: &str = "pond/api/main.py";
const PAGE: &str = "pond/web/page.tsx";
const EVENT: &str = "pond/feeder/main.ts";

fn pond() -> Workspace {
    let workspace = Workspace::new(
        r#"
        --- pond/compose.yaml
        services: {api: {build: ./api}, web: {build: ./web}}
        --- pond/api/requirements.txt
        fastapi
        --- pond/api/main.py
        from fastapi import FastAPI
        from pydantic import BaseModel
        app = FastAPI()
        class Keeper(BaseModel):
            phone: str
        class Fish(BaseModel):
            name: str
            weight: int
            keeper: Keeper
        class Meal(BaseModel):
            grams: int
        @app.get("/fish")
        def fish() -> list[Fish]: ...
        @app.post("/meals")
        def feed(meal: Meal): ...
        --- pond/web/package.json
        {"name": "web", "dependencies": {"axios": "1", "react": "19"}}
        --- pond/web/page.tsx
        import axios from "axios";
        import { useEffect, useState } from "react";
        import { Card } from "cards";
        export function Page() {
          const [fish, setFish] = useState([]);
          useEffect(() => { axios.get("http://api/fish").then((it) => setFish(it.data)); }, []);
          return fish.map((it) => {
            const {
              name,
            } = it;
            return <Card title={name} of={it.keeper} />;
          });
        }
        export const feed = () => axios.post("http://api/meals", { grams: 3 });
        --- pond/feeder/package.json
        {"name": "feeder", "dependencies": {"amqplib": "0.10"}}
        --- pond/feeder/main.ts
        import type { Channel } from "amqplib";
        interface Fed { grams: number; at: string }
        const hear = ({ grams }: Fed) => console.log(grams);
        export const start = (channel: Channel) => channel.consume("fed", (it) => hear(JSON.parse(it.content)));
        "#,
    );
    workspace.commit("pond");
    workspace.analyse("pond");
    workspace
}

/// Each direct dependent as `effect file:lines`.
fn dependents(impact: &Value) -> Vec<String> {
    let describe = |it: &Value| {
        let lines: Vec<_> = items(&it["places"]).map(|place| place["line"].to_string()).collect();
        format!("{} {}:{}", text(&it["effect"]), text(&it["places"][0]["file"]), lines.join(","))
    };
    items(&impact["dependents"]).map(describe).collect()
}

/// The exit code, and each loss as `change field`, followed by its dependents.
fn gate(file: &str, old: &str, new: &str) -> (i32, Vec<String>) {
    gate_in(&pond(), file, old, new)
}

fn gate_in(pond: &Workspace, file: &str, old: &str, new: &str) -> (i32, Vec<String>) {
    pond.replace(file, old, new);
    let output = pond.try_run(&["impact", "--base", "main", "--path", "pond", "--format", "json", "--depth", "1"]);
    let answer: Value = serde_json::from_str(&output.out).expect(&output.err);
    let title = |it: &Value| format!("{} {}", text(&it["change"]), it["field"].as_str().unwrap_or("*"));
    (output.code, items(&answer["losses"]).flat_map(|it| [title(it)].into_iter().chain(dependents(it))).collect())
}

#[track_caller]
fn assert_gate(answer: (i32, Vec<String>), code: i32, lines: &[&str]) {
    assert_eq!((answer.0, answer.1.iter().map(String::as_str).collect::<Vec<_>>()), (code, lines.to_vec()));
}

#[test]
fn a_renamed_field_breaks_the_line_that_reads_it() {
    assert_gate(gate(MODELS, "name: str", "title: str"), 1, &["renamed name", "breaks web/page.tsx:6,9"]);
}

#[test]
fn a_field_that_nothing_reads_can_go() {
    assert_gate(gate(MODELS, "    weight: int\n", ""), 0, &["removed weight"]);
}

#[test]
fn a_field_of_a_value_that_is_lost_may_break() {
    assert_gate(gate(MODELS, "phone: str", "mail: str"), 0, &["renamed keeper.phone", "may-break web/page.tsx:6,11"]);
}

#[test]
fn a_value_that_takes_too_many_steps_is_lost_and_keeps_only_its_near_reads() {
    let copies = |from, to| (from..to).map(|n| format!("const v{} = v{n}; ", n + 1)).collect::<String>();
    let (near, far) = (copies(0, 3_000), copies(3_000, 21_000));
    let pond = pond();
    pond.write(
        PAGE,
        format!(
            "import axios from 'axios';
export async function first() {{ const v0 = (await axios.get('http://api/fish')).data[0];
console.log(v0.name);
{near}
console.log(v3000.weight);
{far} }}"
        ),
    );
    pond.commit("pond");
    assert_gate(gate_in(&pond, MODELS, "    weight: int\n", ""), 0, &["removed weight", "may-break web/page.tsx:2"]);
    let (code, lines) = gate_in(&pond, MODELS, "    name: str\n", "");
    assert_eq!((code, &lines[..2]), (1, &["removed name".to_owned(), "breaks web/page.tsx:2,3".to_owned()][..]));
}

#[test]
fn a_response_that_can_no_longer_be_compared_is_unknown() {
    assert_gate(gate(MODELS, " -> list[Fish]", ""), 0, &["shape-unknown *", "may-break web/page.tsx:6,9,11"]);
}

#[test]
fn only_a_required_field_breaks_those_who_do_not_send_it() {
    assert_gate(
        gate(MODELS, "grams: int", "grams: int\n    food: str"),
        1,
        &["required food", "breaks web/page.tsx:14"],
    );
    assert_gate(gate(MODELS, "grams: int", "grams: int\n    food: str = 'flakes'"), 0, &[]);
}

#[test]
fn a_field_of_another_type_may_break_its_readers_and_senders() {
    assert_gate(gate(MODELS, "name: str", "name: list[str]"), 0, &["retyped name", "may-break web/page.tsx:6,9"]);
    assert_gate(gate(MODELS, "grams: int", "grams: str"), 0, &["retyped grams", "may-break web/page.tsx:14"]);
    assert_gate(gate(MODELS, "list[Fish]", "Fish"), 0, &["retyped *", "may-break web/page.tsx:6,9,11"]);
}

#[test]
fn a_caller_that_reads_the_new_form_is_not_listed() {
    let pond = pond();
    pond.replace(MODELS, "class Meal", "class Shoal(BaseModel):\n    members: list[Fish]\nclass Meal");
    pond.replace(MODELS, "-> list[Fish]", "-> Shoal");
    pond.replace(PAGE, "setFish(it.data)", "setFish(it.data.members)");
    assert_eq!(pond.json(&["impact", "--base", "main", "--path", "pond"])["verdict"], "none-found");
}

#[test]
fn a_type_that_gives_the_same_json_or_takes_more_is_no_change() {
    assert_gate(gate(MODELS, "weight: int", "weight: float"), 0, &[]);
    assert_gate(gate(MODELS, "grams: int", "grams: int | str"), 0, &[]);
}

#[test]
fn a_field_that_leaves_a_listeners_type_breaks_it_only_if_it_is_read() {
    assert_gate(gate(EVENT, "grams: number; ", ""), 1, &["removed grams", "breaks feeder/main.ts:3,4"]);
    assert_gate(gate(EVENT, "; at: string", ""), 0, &[]);
}

#[test]
fn the_readers_of_a_field_are_known_without_their_files() {
    let pond = pond();
    std::fs::remove_file(pond.path(PAGE)).unwrap();
    let of = |name: &str| dependents(&pond.json(&["impact", name, "--depth", "1"]));
    assert_eq!(of("GET /fish.name"), ["breaks web/page.tsx:6,9"]);
    assert_eq!(of("POST /meals.grams"), ["breaks web/page.tsx:14"]);
    assert!(of("GET /fish.weight").is_empty());
}

#[test]
fn a_field_that_leaves_several_endpoints_is_one_line() {
    let pond = pond();
    let more =
        "@app.get('/oldest')\ndef oldest() -> Fish: ...\n@app.get('/newest')\ndef newest() -> Fish: ...\n@app.post";
    pond.replace(MODELS, "@app.post", more);
    pond.commit("pond");
    pond.replace(MODELS, "    name: str\n", "");
    let answer = pond.try_run(&["impact", "--base", "main", "--path", "pond"]).out;
    assert!(answer.contains("1 change with dependents that break"), "{answer}");
    assert_eq!(
        Vec::from_iter(answer.lines().filter(|it| it.starts_with("- "))),
        ["- `name` of `GET /fish` and 2 other endpoints is removed, which breaks `web/page.tsx:6,9` (web)"]
    );
}
