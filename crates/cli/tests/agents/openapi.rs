use std::{env, process::Command};

use serde_json::{Value, json};

use crate::shop::{service, shop};
use crate::workspace::Workspace;

/// The document, once the public validator has passed it, and the warnings.
#[track_caller]
fn exported(workspace: &Workspace, args: &[&str]) -> (Value, String) {
    let output = workspace.try_run(&[&["export", "--format", "openapi"], args].concat());
    assert_eq!(output.code, 0, "{}", output.err);
    workspace.write("exported.json", &output.out);
    let validator = env::var("CR_TEST_OPENAPI_VALIDATOR")
        .expect("scripts/test installs openapi-spec-validator and sets CR_TEST_OPENAPI_VALIDATOR");
    let checked = Command::new(validator).arg(workspace.path("exported.json")).output().unwrap();
    assert!(checked.status.success(), "{}{}", String::from_utf8_lossy(&checked.stdout), output.out);
    (serde_json::from_str(&output.out).unwrap(), output.err)
}

#[test]
fn an_operation_has_its_shapes_its_security_and_its_place() {
    let workspace = Workspace::analysed(
        r#"
        --- requirements.txt
        fastapi
        --- main.py
        from fastapi import Depends, FastAPI
        from fastapi.security import HTTPBearer
        from pydantic import BaseModel
        app = FastAPI()
        class Glaze(BaseModel):
            colour: str
            coats: int = 1
        class Pot(BaseModel):
            name: str
            glazes: list[Glaze] = []
        @app.post("/kilns/{kiln}/pots", dependencies=[Depends(HTTPBearer())])
        def fire(kiln: str, pot: Pot) -> list[Glaze]:
            return pot.glazes
        @app.get("/health")
        def health():
            pass"#,
    );
    let (document, warnings) = exported(&workspace, &[]);
    assert_eq!(warnings, "");
    let item = &document["paths"]["/kilns/{kiln}/pots"];
    assert_eq!((&item["parameters"][0]["name"], &item["parameters"][0]["in"]), (&json!("kiln"), &json!("path")));
    let glaze = json!({ "colour": { "type": ["string", "null"] }, "coats": { "type": ["number", "null"] } });
    let glazes = json!({ "type": ["array", "null"], "items": { "properties": glaze, "required": ["colour"] } });
    let post = &item["post"];
    assert_eq!(
        post["requestBody"]["content"]["*/*"]["schema"],
        json!({
            "type": "object",
            "properties": { "name": { "type": ["string", "null"] }, "glazes": glazes },
            "required": ["name"],
        })
    );
    assert_eq!(
        post["responses"]["2XX"]["content"]["application/json"]["schema"],
        json!({ "type": "array", "items": { "properties": glaze } })
    );
    assert_eq!(post["security"], json!([{ "credentials": [] }]));
    assert_eq!((&post["x-cr-tier"], &post["x-cr-place"]), (&json!("Verified"), &json!("main.py:11")));
    let health = &document["paths"]["/health"]["get"];
    assert_eq!((&health["security"], health["responses"].get("2XX")), (&json!([]), None));
}

#[test]
fn what_is_not_known_is_not_claimed() {
    let workspace = Workspace::analysed(&service(
        "kiln",
        r#"import { z } from "zod"; import { gate, prefix } from "some-gate";
        app.get("/pots/:id", (req, res) => res.json({ ...req.app.locals.pot, name: "a" }));
        app.delete("/pots/:potId", gate(), (req, res) => { z.object({ why: z.string() }).parse(req.query); res.end(); });
        app.get("/pots", (req, res) => { z.object({ page: z.number().optional() }).parse(req.query); res.end(); });
        app.get("/pairs/:id/:id", (req, res) => res.end());
        app.all("/ping", (req, res) => res.end());
        app.get(`/${prefix()}/shards`, (req, res) => res.end());"#,
    ));
    let (document, warnings) = exported(&workspace, &[]);
    let paths = document["paths"].as_object().unwrap();
    assert_eq!(Vec::from_iter(paths.keys()), ["/pairs/{id}/{id2}", "/ping", "/pots", "/pots/{id}"]);
    assert_eq!(Vec::from_iter(paths["/ping"].as_object().unwrap().keys()), ["x-cr-any-method"]);
    let (get, delete) = (&paths["/pots/{id}"]["get"], &paths["/pots/{id}"]["delete"]);
    assert_eq!(
        get["responses"]["2XX"]["content"]["application/json"]["schema"],
        json!({ "properties": { "name": { "type": ["string", "null"] } }, "x-cr-open": true })
    );
    assert_eq!((&delete["x-cr-path"], &delete["x-cr-auth"]), (&json!("/pots/{potId}"), &json!("unknown")));
    assert_eq!(delete["x-cr-takes"]["required"], json!(["why"]));
    assert!(["security", "requestBody", "parameters"].iter().all(|it| delete.get(it).is_none()), "{delete:#}");
    assert_eq!(
        paths["/pots"]["get"]["parameters"],
        json!([{ "name": "page", "in": "query", "required": false, "schema": { "type": "number" } }])
    );
    assert_eq!(document["x-cr-unresolved"][0]["tier"], "Weak");
    assert!(warnings.contains("`x-cr-unresolved`: 1") && warnings.contains("any method"), "{warnings}");

    let (document, warnings) = exported(&workspace, &["--quality-at-least", "Strong"]);
    assert!(document.get("x-cr-unresolved").is_none() && warnings.contains("below the tier"), "{warnings}");
}

#[test]
fn a_procedure_s_shapes_are_not_taken_for_its_bodies() {
    let workspace = Workspace::analysed(&service(
        "kiln",
        r#"import { z } from "zod"; import { initTRPC } from "@trpc/server";
        import { createExpressMiddleware } from "@trpc/server/adapters/express";
        const t = initTRPC.create();
        const router = t.router({ fire: t.procedure.input(z.object({ heat: z.number() })).mutation(() => ({ id: 1 })) });
        app.use("/trpc", createExpressMiddleware({ router }));"#,
    ));
    let post = &exported(&workspace, &[]).0["paths"]["/trpc/fire"]["post"];
    assert_eq!((&post["x-cr-takes"]["required"], post.get("requestBody")), (&json!(["heat"]), None));
    assert!(post["x-cr-returns"]["properties"].get("id").is_some() && post["responses"].get("2XX").is_none());
}

#[test]
fn the_service_is_chosen_by_name_where_several_serve_http() {
    let workspace = shop();
    let (document, _) = exported(&workspace, &["--service", "catalogue"]);
    assert_eq!(Vec::from_iter(document["paths"].as_object().unwrap().keys()), ["/products", "/products/{id}"]);
    assert_eq!(document["info"]["version"], workspace.git("shop", &["rev-parse", "HEAD"]).trim());
    for (args, advice) in [
        (&["--format", "openapi"][..], "cr:service:shop:storefront"),
        (&["--format", "openapi", "--service", "catalog"], "`catalogue`"),
        (&["--service", "catalogue"], "--service goes with --format openapi"),
    ] {
        let output = workspace.try_run(&[&["export"], args].concat());
        assert!(output.code == 2 && output.err.contains(advice), "{args:?}: {}", output.err);
    }
    let silent = Workspace::analysed(&service("kiln", "")).try_run(&["export", "--format", "openapi"]);
    assert!(silent.code == 2 && silent.err.contains("no service serves HTTP"), "{}", silent.err);
}
