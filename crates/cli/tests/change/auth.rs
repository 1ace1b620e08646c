//! Middleware in `cr impact`.

use serde_json::Value;

use crate::{
    shop::{dependents, service},
    workspace::{Workspace, items, text},
};

const MAIN: &str = "club/desk/main.ts";

fn club() -> Workspace {
    let code = r#"
        import { Pool } from "pg"; import gate from "gatehouse"; const pool = new Pool();
        async function member(request, response, next) {
          if (!request.cookies.sid) return response.sendStatus(401);
          await pool.query("SELECT 1 FROM visits"); next();
        }
        const unlessOpen = (request, response, next) => process.env.OPEN ? next() : member(request, response, next);
        app.get("/hours", (request, response) => response.end());
        app.get("/lockers", member, (request, response) => response.end());
        app.get("/lanes", unlessOpen, (request, response) => response.end());"#;
    let workspace = Workspace::new(&service("desk", code).replace("--- ", "--- club/"));
    workspace.commit("club");
    workspace.analyse("club");
    workspace
}

/// The exit code, and each loss as `verdict tier change name`.
fn after(old: &str, new: &str) -> (i32, Vec<String>) {
    let club = club();
    club.replace(MAIN, old, new);
    let output = club.try_run(&["impact", "--base", "main", "--path", "club", "--format", "json"]);
    let answer: Value = serde_json::from_str(&output.out).expect(&output.err);
    let line = |it: &Value| {
        let tier = it["quality"].as_str().unwrap_or("-");
        format!("{} {tier} {} {}", text(&it["verdict"]), text(&it["change"]), text(&it["subject"]["name"]))
    };
    (output.code, items(&answer["losses"]).map(line).collect())
}

#[test]
fn a_table_that_middleware_reads_reaches_the_endpoints_behind_it() {
    let answer: Value = serde_json::from_str(&club().run(&["impact", "visits", "--format", "json"])).unwrap();
    let found = dependents(&answer);
    let names = ["GET /lockers", "GET /lanes", "GET /hours"].map(|name| found.iter().any(|it| it.ends_with(name)));
    assert_eq!(names, [true, true, false], "{found:#?}");
}

#[test]
fn taking_a_guard_off_fails_the_gate() {
    assert_eq!(
        after(r#""/lockers", member,"#, r#""/lockers","#),
        (1, vec!["breaks exact auth-removed GET /lockers".into()])
    );
    assert_eq!(
        after(r#""/lanes", unlessOpen,"#, r#""/lanes","#),
        (1, vec!["breaks medium auth-removed GET /lanes".into()])
    );
}

#[test]
fn a_guard_that_is_no_longer_understood_is_unknown() {
    let lost = vec!["unknown - auth-unknown GET /lockers".to_owned()];
    assert_eq!(after(r#""/lockers", member,"#, r#""/lockers", gate(),"#), (0, lost));
}

#[test]
fn adding_a_guard_loses_nothing() {
    assert_eq!(after(r#""/hours","#, r#""/hours", member,"#), (0, vec![]));
}
