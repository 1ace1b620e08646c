//! What lies between a caller and a server: proxies, manifests and libraries. Also which gaps bear on an answer.

use std::fs;

use crate::{
    shop::service,
    working_tree::{compare, losses},
    workspace::{Workspace, items, text},
};

const COMPOSE: &str = "--- farm/compose.yaml
services:
  gate: {build: gate, environment: {BARN_URL: 'http://barn'}}
  barn: {build: barn}
";

#[test]
fn a_call_breaks_when_its_variable_leads_elsewhere_and_not_when_the_host_is_renamed_with_it() {
    let gate = service("gate", "export const count = () => axios.get(`${process.env.BARN_URL}/bales`);");
    let barn = service("barn", "app.get('/bales', (request, response) => response.end());");
    let farm = Workspace::new(&((gate + &barn).replace("--- ", "--- farm/") + COMPOSE));
    farm.commit("farm");
    farm.analyse("farm");
    farm.replace("farm/compose.yaml", "http://barn", "http://shed");
    let (code, lines) = losses(&farm, "farm");
    assert_eq!((code, lines[0].as_str()), (1, "breaks no-longer-reached GET /bales"), "{lines:#?}");
    assert!(lines[1].contains("gate/main.ts:2"), "{lines:#?}");
    farm.replace("farm/compose.yaml", "  barn:", "  shed:");
    assert_eq!(losses(&farm, "farm"), (0, vec![]));
}

#[test]
fn a_library_is_tried_on_its_users_or_they_are_named_as_unknown() {
    let fleet = Workspace::new(
        r#"
--- events/package.json
{"name": "@farm/events", "version": "1.0.0", "main": "index.ts"}
--- events/index.ts
export const BALES = '/bales';
--- barn/package.json
{"name": "barn", "dependencies": {"@farm/events": "^1.0.0", "express": "4"}, "scripts": {"start": "node main.js"}}
--- barn/main.ts
import express from 'express';
import { BALES } from '@farm/events';
const app = express();
app.get(BALES, (request, response) => response.end());
app.listen(80);"#,
    );
    fleet.add(&service("gate", "export const count = () => axios.get('http://barn/bales');"));
    fleet.commit("events");
    ["events", "barn", "gate"].iter().for_each(|repo| drop(fleet.analyse(repo)));
    fleet.replace("events/index.ts", "/bales", "/stacks");
    let (code, lines) = losses(&fleet, "events");
    assert!(code == 1 && lines[0] == "breaks removed GET /bales" && lines[1].contains("gate main.ts:2"), "{lines:#?}");

    fs::remove_dir_all(fleet.path("barn")).unwrap();
    let output = compare(&fleet, "events", &[]);
    assert!(output.code == 0 && output.out.contains("**Unknown**") && output.out.contains("`barn`"), "{}", output.out);
}

#[test]
fn a_job_that_loses_its_handler_breaks_its_sender_while_the_queue_stays() {
    let app = Workspace::new(
        "
        --- app/requirements.txt
        celery==5.4
        --- app/tasks.py
        from celery import Celery
        app = Celery(broker='redis://queue.example.org')
        @app.task(name='water')
        def water(): pass
        @app.task
        def weed(): pass
        def morning(): app.send_task('water')",
    );
    app.commit("app");
    app.analyse("app");
    app.replace("app/tasks.py", "name='water'", "name='sprinkle'");
    let (code, lines) = losses(&app, "app");
    assert!(
        code == 1 && lines[0] == "breaks no-longer-heard celery.water" && lines[1].contains("tasks.py:7"),
        "{lines:#?}"
    );
    app.replace("app/tasks.py", "task('water')", "task('sprinkle')");
    assert_eq!(losses(&app, "app"), (0, vec![]));
}

#[test]
fn a_url_of_which_nothing_is_known_bears_only_on_paths_that_the_repository_spells() {
    let code = "app.get('/bales', (request, response) => response.end());
                app.get('/silos', (request, response) => response.end());
                export const load = (link: any) => axios.get(link.address);
                export const menu = [{ address: '/silos' }];";
    let fleet = Workspace::new(
        &(service("barn", code) + &service("stranger", "export const load = (it: any) => axios.get(it.to, '/bales');")),
    );
    fleet.analyse("barn");
    fleet.analyse("stranger");
    let gaps = |name| {
        Vec::from_iter(items(&fleet.json(&["impact", name])["gaps"]).map(|it| text(&it["place"]["repo"]).to_owned()))
    };
    assert_eq!((gaps("GET /bales"), gaps("GET /silos")), (vec![], vec!["barn".to_owned()]));
}

#[test]
fn a_removed_route_is_unknown_while_a_script_spells_its_path() {
    let route = "app.get('/barn/bales', (request, response) => response.end());";
    let farm = Workspace::new(&service("farm", &format!("{route}\nexport const form = {{ action: '/barn/bales' }};")));
    farm.commit("farm");
    farm.analyse("farm");
    farm.replace("farm/main.ts", route, "app.get('/', () => {});");
    assert_eq!(losses(&farm, "farm"), (0, vec!["unknown removed GET /barn/bales".to_owned()]));
    farm.replace("farm/main.ts", "/barn/bales", "/");
    assert_eq!(losses(&farm, "farm"), (0, vec!["none-found removed GET /barn/bales".to_owned()]));
}

#[test]
fn none_found_says_what_was_compared_and_a_break_has_its_line_at_the_top() {
    let shop = crate::shop::shop();
    shop.write("shop/NOTES.md", "Nothing");
    let out = compare(&shop, "shop", &[]).out;
    assert!(out.contains("**None found**") && out.contains("Compared across 1 changed file: "), "{out}");
    shop.replace("shop/catalogue/public/index.php", "'/products'", "'/goods'");
    let out = compare(&shop, "shop", &[]).out;
    let first = out.lines().find(|it| it.starts_with("- "));
    assert_eq!(
        first,
        Some("- `GET /products/{id}` is removed, which breaks `storefront/src/orders.ts:12` (storefront)")
    );
}

#[test]
fn a_file_that_is_deleted_from_an_unread_service_is_no_all_clear() {
    let mill = "--- farm/mill/Gemfile\n--- farm/mill/main.rb\nputs 1\n--- farm/mill/routes.rb\nputs 1";
    let farm = Workspace::new(&[mill, "\n--- farm/mill/Dockerfile\nFROM ruby"].concat());
    farm.commit("farm");
    farm.analyse("farm");
    fs::remove_file(farm.path("farm/mill/routes.rb")).unwrap();
    let out = compare(&farm, "farm", &[]).out;
    assert!(out.contains("**Unknown**") && out.contains("Compared across 1 changed file"), "{out}");
}
