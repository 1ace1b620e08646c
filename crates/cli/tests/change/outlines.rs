//! The gate on responses that have no known shape.

use serde_json::Value;

use crate::workspace::{Workspace, items, text};

const ROUTES: &str = "pond/api/main.ts";
const QUERIES: &str = "pond/api/queries.ts";
const PYTHON: &str = "pond/lab/main.py";
const PHP: &str = "pond/shop/routes/web.php";

fn pond() -> Workspace {
    let workspace = Workspace::new(
        r#"
        --- pond/compose.yaml
        services: {api: {build: ./api}, lab: {build: ./lab}, shop: {build: ./shop}, web: {build: ./web}}
        --- pond/api/package.json
        {"name": "api", "dependencies": {"express": "5", "pg": "8"}}
        --- pond/api/queries.ts
        import { Pool } from "pg";
        import { db } from "acme-db";
        const pool = new Pool();
        export async function meals(day) {
          const found = await pool.query(`SELECT sum(grams) AS total, max(at) AS latest FROM meals WHERE day = $1`, [day]);
          return found.rows;
        }
        export const fish = () => db.fish.findMany({ where: { alive: true }, select: { name: true, weight: true } });
        export const keeper = () => db.keeper.findFirst();
        --- pond/api/main.ts
        import express from "express";
        import { fish, keeper, meals } from "./queries";
        const app = express();
        app.get("/meals", async (request, response) => {
          if (!request.query.day) return response.status(400).json({ error: "Which day?" });
          const rows = await meals(request.query.day);
          response.json(rows);
        });
        app.get("/fish", async (request, response) => { response.json(await fish()); });
        app.get("/keeper", async (request, response) => {
          const person = await keeper();
          response.json({ person });
        });
        app.get("/uncalled", async (request, response) => response.json(await meals(1)));
        --- pond/lab/requirements.txt
        flask
        --- pond/lab/main.py
        from flask import Flask
        from probes import measure
        app = Flask(__name__)
        @app.get("/water")
        def water():
            sample = measure()
            sample["acidity"] = 7
            return sample
        --- pond/shop/composer.json
        {"require": {"laravel/framework": "^11"}}
        --- pond/shop/routes/web.php
        <?php
        use Illuminate\Support\Facades\{DB, Route};
        Route::get('/food', function () {
            $food = DB::table('food')->where('stocked', true)->select('brand', 'price')->first();
            return $food;
        });
        --- pond/web/package.json
        {"name": "web", "dependencies": {"axios": "1"}}
        --- pond/web/page.ts
        import axios from "axios";
        export const eaten = async () => console.log((await axios.get("http://api/meals")).data[0].total);
        export const named = async () => console.log((await axios.get("http://api/fish")).data[0].name);
        export const phone = async () => console.log((await axios.get("http://api/keeper")).data.person.phone);
        export const water = async () => console.log((await axios.get("http://lab/water")).data.acidity);
        export const price = async () => console.log((await axios.get("http://shop/food")).data.price);
        "#,
    );
    workspace.commit("pond");
    workspace.analyse("pond");
    workspace
}

/// The verdict, then each loss with the lines of its dependents, then each gap.
fn gate(edits: &[(&str, &str, &str)]) -> String {
    gate_of(&pond(), edits)
}

fn gate_of(pond: &Workspace, edits: &[(&str, &str, &str)]) -> String {
    edits.iter().for_each(|(file, old, new)| pond.replace(file, old, new));
    let answer = pond.json(&["impact", "--base", "main", "--path", "pond", "--depth", "1"]);
    let loss = |it: &Value| {
        let lines = items(&it["dependents"]).map(|it| format!(" :{}", it["places"][0]["line"]));
        format!("{} {}{}", text(&it["subject"]["name"]), it["field"].as_str().unwrap_or("*"), String::from_iter(lines))
    };
    let gaps = items(&answer["gaps"]).map(|it| format!("gap {}", text(&it["name"])));
    let lines = [text(&answer["verdict"]).to_owned()].into_iter().chain(items(&answer["losses"]).map(loss));
    Vec::from_iter(lines.chain(gaps)).join("; ")
}

#[test]
fn a_key_that_goes_may_break_those_who_read_that_name() {
    assert_eq!(gate(&[(QUERIES, "AS total", "AS eaten")]), "unknown; GET /meals total :2");
    assert_eq!(gate(&[(QUERIES, "name: true", "name: false")]), "unknown; GET /fish name :3");
    assert_eq!(gate(&[(PYTHON, "acidity", "ph")]), "unknown; GET /water acidity :5");
    assert_eq!(gate(&[(PHP, ", 'price'", "")]), "unknown; GET /food price :6");
}

#[test]
fn a_response_that_is_made_in_another_way_may_break_all_who_read_it() {
    assert_eq!(gate(&[(ROUTES, "json(rows)", "json({ ...request.query, rows })")]), "unknown; GET /meals * :2");
    assert_eq!(gate(&[(PYTHON, "    return", "    del sample['depth']\n    return")]), "unknown; GET /water * :5");
    assert_eq!(gate(&[(PHP, "    return", "    unset($food->price);\n    return")]), "unknown; GET /food * :6");
}

#[test]
fn a_row_inside_a_known_shape_is_watched_too() {
    let lost = "unknown; GET /keeper person :4";
    assert_eq!(gate(&[(QUERIES, "findFirst()", "findFirst({ select: { name: true } })")]), lost);
    assert_eq!(gate(&[(ROUTES, "await keeper();", "await keeper(); delete person.phone;")]), lost);
}

#[test]
fn without_a_known_caller_it_is_a_gap() {
    assert_eq!(gate(&[(ROUTES, "await meals(1)", "{ data: await meals(1) }")]), "unknown; gap GET /uncalled");
}

#[test]
fn what_leaves_the_fields_that_are_read_alone_is_quiet() {
    let edits = [
        (ROUTES, "const rows = await meals(request.query.day);", "// All of them.\nconst all =\n await meals(7);"),
        (ROUTES, "json(rows)", "json(all)"),
        (ROUTES, r#"400).json({ error: "Which day?" })"#, r#"422).json({ error: "No day" })"#),
        (QUERIES, "max(at) AS latest", "min(at) AS earliest"),
        (QUERIES, "WHERE day = $1", "WHERE day >= $1"),
        (QUERIES, "alive: true", "pond: 1"),
        (QUERIES, "weight: true", "length: true"),
        (PYTHON, "def water", "def describe_water"),
        (PYTHON, "= 7", "= 8\n    sample['depth'] = 2"),
        (PHP, "->where('stocked', true)", "->orderBy('brand')"),
    ];
    assert_eq!(gate(&edits), "none-found");
}

#[test]
fn a_property_that_leaves_a_group_of_api_platform_may_break_its_readers() {
    const TRAY: &str = "pond/api/src/Entity/Tray.php";
    let pond = Workspace::new(
        r#"
        --- pond/compose.yaml
        services: {api: {build: ./api}, web: {build: ./web}}
        --- pond/api/composer.json
        {"require": {"api-platform/symfony": "^4.1"}}
        --- pond/api/config/routes/api_platform.yaml
        api_platform: {resource: ., type: api_platform}
        --- pond/api/src/Entity/Tray.php
        <?php
        use ApiPlatform\Metadata\GetCollection;
        use Symfony\Component\Serializer\Attribute\Groups;
        #[GetCollection(normalizationContext: ['groups' => ['read']])]
        class Tray {
            #[Groups('read')] public int $id;
            #[Groups('read')] public string $name;
            #[Groups('read')] public int $depth;
        }
        --- pond/web/package.json
        {"name": "web", "dependencies": {"axios": "1"}}
        --- pond/web/page.ts
        import axios from "axios";
        export const named = async () => console.log((await axios.get("http://api/trays")).data.member[0].name);
        "#,
    );
    pond.commit("pond");
    pond.analyse("pond");
    assert_eq!(gate_of(&pond, &[(TRAY, "#[Groups('read')] public int $depth", "public int $depth")]), "none-found");
    let hidden = (TRAY, "#[Groups('read')] public string", "public string");
    assert_eq!(gate_of(&pond, &[hidden]), "unknown; GET /trays name :2");
}
