use serde_json::{Value, json};

use crate::scripted::{Server, completion};
use crate::shop::{service, shop};
use crate::workspace::{Workspace, items, text};
use crate::{verdict, verified};

/// Each as `line verdict subject relation object`.
fn lines(report: &Value) -> Vec<String> {
    let words =
        |it: &Value| ["verdict", "subject", "relation", "object"].map(|key| text(&it[key]).to_owned()).join(" ");
    items(&report["claims"]).map(|it| format!("{} {}", it["line"], words(it))).collect()
}

#[test]
fn each_plain_form_gets_its_verdict() {
    let workspace = shop();
    for (claim, expected) in [
        ("storefront calls catalogue", "supported"),
        ("storefront calls GET /products/:id", "supported"),
        ("The shipping service listens to `order.placed`.", "supported"),
        ("storefront PUBLISHES_TO order.placed", "supported"),
        ("shipping depends on storefront via message", "supported"),
        ("shipping reads and writes the shipments table", "supported supported"),
        ("shipping reads orders and writes shipments", "supported supported"),
        ("products is read by catalogue", "supported"),
        ("catalogue serves GET /products", "supported"),
        ("fulfilment owns shipping", "supported"),
        ("shipping reaches catalogue", "supported"),
        ("storefront->catalogue", "supported"),
        ("shipping depends on catalogue", "contradicted"),
        ("shipping depends on storefront via http", "contradicted"),
        ("shipping writes orders", "contradicted"),
        ("shipping listens to placed", "contradicted"),
        ("storefront calls POST /products/{id}", "contradicted"),
        ("billing listens to order.placed", "unknown"),
        ("shipping does not write orders", "supported"),
        ("storefront never calls catalogue", "contradicted"),
        ("catalogue calls storefront", "contradicted"),
        ("storefront listens to order.placed", "contradicted"),
        ("storefront -> shipping", "ambiguous"),
        ("storefront does not read products and write orders", ""),
        ("storefront calls catalogue only on Sundays", "supported"),
        ("GET /products/7", "supported"),
        ("storefront sends to shipping", "supported"),
        ("catalogue communicates with storefront", "supported"),
        ("shiping reads orders", "contradicted"),
        ("fulfilment owns catalogue", "contradicted"),
    ] {
        assert_eq!(verdict(&workspace, claim), expected, "{claim}");
    }
    assert_eq!(verified(&workspace, &["billing reads orders"]).0, 2);
    assert_eq!(verified(&workspace, &["billing reads orders", "shipping reads orders"]).0, 0);
    assert_eq!(verified(&workspace, &["billing reads orders", "--strict"]).0, 1);
    assert_eq!(verified(&workspace, &["catalogue calls storefront"]).0, 1);
}

#[test]
fn code_that_was_not_understood_keeps_a_reversed_claim_unknown() {
    let workspace = shop();
    workspace.add("--- shop/storefront/src/hook.ts\nexport const notify = (url: string) => fetch(url);");
    workspace.analyse("shop");
    assert_eq!(verdict(&workspace, "storefront depends on shipping"), "unknown");
}

#[test]
fn two_services_of_one_name_are_ambiguous() {
    let api = service("api", r#"app.get("/a", () => {});"#);
    let workspace = Workspace::new(&(api.replace("--- ", "--- one/") + &api.replace("--- ", "--- two/")));
    workspace.run(&["analyze", "code", "one", "two"]);
    let claim = &verified(&workspace, &["api serves GET /a"]).1["claims"][0];
    assert_eq!((text(&claim["verdict"]), items(&claim["candidates"]).count()), ("ambiguous", 2));
    assert_eq!(verdict(&workspace, &format!("{} serves GET /a", text(&claim["candidates"][0]))), "supported");
}

#[test]
fn the_score_is_made_of_its_parts() {
    let workspace = shop();
    let claim = verified(&workspace, &["shipping listens to order.placed"]).1["claims"][0].clone();
    let parts = json!({
        "linking": 1.0, "relation": 1.0, "validity": 1.0, "pathDecay": 0.9, "witnessWeight": 0.8, "recency": 1.0,
        "authority": 0.5, "consensus": 1.0, "contradictions": 0, "chain": "whole",
    });
    assert_eq!((&claim["parts"], claim["score"].as_f64()), (&parts, Some(0.7425)));

    let chain = |claim| verified(&workspace, &[claim]).1["claims"][0]["parts"]["chain"].clone();
    workspace.add("--- shop/coderadius.yaml\nentities: [{ label: Service, name: catalogue, service: shipping, edge: DEPENDS_ON }]");
    workspace.analyse("shop");
    assert_eq!(chain("shipping calls catalogue"), "circular");
    std::fs::remove_file(workspace.path("shop/shipping/shipping/worker.py")).unwrap();
    assert_eq!(chain("shipping reads orders"), "broken");
}

#[test]
fn a_stale_document_fails_now_and_holds_at_its_commit() {
    let workspace = shop();
    workspace.write(
        "design.md",
        "# Shop\n\nIt sells things. The storefront service calls\n[catalogue](c.md). Then shipping reads orders.\n\n\
         - **storefront** publishes `order.placed`\n\n```sh\ncatalogue calls storefront\n```\n\n\
         ```mermaid\ngraph LR\n  s[Storefront] -- REST --> c(catalogue) --> p[(products)]\n  s -.->|order.placed| shipping\n```\n\n\
         ```mermaid\nsequenceDiagram\n  participant s as storefront\n  s->>+catalogue: GET /products/{id}\n  catalogue-->>-s: JSON\n```\n",
    );
    let (code, report) = verified(&workspace, &["design.md", "--strict"]);
    assert_eq!(
        lines(&report),
        [
            "3 supported storefront service calls catalogue",
            "4 supported shipping reads orders",
            "6 supported storefront publishes to order.placed",
            "14 supported Storefront -> catalogue",
            "14 supported catalogue -> products",
            "15 supported Storefront publishes to order.placed",
            "15 supported shipping listens to order.placed",
            "21 supported storefront calls GET /products/{id}",
            "21 supported catalogue serves GET /products/{id}",
        ]
    );
    assert_eq!(code, 0, "{report}");

    workspace.replace("shop/storefront/src/events.ts", "order.placed", "order.created");
    workspace.commit("shop");
    workspace.analyse("shop");
    let (code, report) = verified(&workspace, &["design.md"]);
    assert_eq!((code, lines(&report)[2].as_str()), (1, "6 outdated storefront publishes to order.placed"));
    assert!(text(&report["claims"][2]["reason"]).contains(workspace.git("shop", &["rev-parse", "HEAD"]).trim()));
    assert_eq!(verified(&workspace, &["design.md", "--at", "HEAD~1", "--strict"]).0, 0);
    let (_, early) = verified(&workspace, &["storefront publishes order.created", "--at", "HEAD~1"]);
    assert_eq!(early["claims"][0]["verdict"], "contradicted");
    assert!(workspace.try_run(&["verify", "design.md", "--at", "nowhere"]).err.contains("revision `nowhere`"));
}

#[test]
fn each_cell_of_a_table_is_read_alone() {
    let workspace = shop();
    workspace.write("table.md", "| Flow | Why |\n| --- | --- |\n| shipping reads orders | Addresses |\n");
    assert_eq!(lines(&verified(&workspace, &["table.md"]).1), ["3 supported shipping reads orders"]);
}

#[test]
fn the_exported_diagram_is_supported() {
    let workspace = shop();
    let diagram = workspace.run(&["export", "--format", "mermaid"]);
    workspace.write("shop.mmd", &diagram);
    let (code, report) = verified(&workspace, &["shop.mmd", "--strict"]);
    assert_eq!((code, lines(&report).len()), (0, diagram.matches("->").count()), "{:#?}", lines(&report));
}

#[test]
fn what_cannot_be_parsed_is_reported_and_the_rest_is_checked() {
    let workspace = shop();
    workspace.write("claims.txt", "\u{feff}# Ours\r\nshipping reads orders\r\nshipping frobs é\r\n");
    let output = workspace.try_run(&["verify", "--no-llm", "claims.txt"]);
    assert_eq!(output.code, 2);
    for part in ["supported", "shipping frobs é  claims.txt:3", "A calls B", "1 not parsed"] {
        assert!(output.out.contains(part), "{part}\n{}", output.out);
    }
    let claims = json!({ "claims": ["shipping reads orders", 7, { "subject": "storefront", "relation": "WRITES", "object": "orders" }] });
    workspace.write("claims.json", claims.to_string());
    let (_, report) = verified(&workspace, &["claims.json"]);
    assert_eq!(lines(&report), ["1 supported shipping reads orders", "3 supported storefront writes orders"]);
    assert_eq!(report["unparsed"][0]["line"], 2);
    workspace.write("claims.json", "[\n1,");
    assert!(workspace.try_run(&["verify", "claims.json"]).err.contains("line 2"));
    assert!(workspace.try_run(&["verify", "missing.md"]).err.contains("cannot read missing.md"));
}

#[test]
fn a_cited_place_is_checked() {
    let workspace = shop();
    let cited = |place: &str| {
        let (code, report) =
            verified(&workspace, &[&format!("storefront publishes order.placed (see {place})"), "--strict"]);
        (
            code,
            report["claims"][0]["citation"]["supports"].clone(),
            report["claims"][0]["citation"]["termMatch"].clone(),
        )
    };
    assert_eq!(cited("src/orders.ts:17"), (0, json!(true), json!(1.0)));
    assert_eq!(cited("src/orders.ts:900"), (1, json!(false), json!(0.0)));
    assert_eq!(cited("../graph.db:1"), (1, json!(false), Value::Null));
}

#[test]
fn a_model_rewords_prose_and_judges_citations_but_gives_no_verdict() {
    let workspace = shop();
    let server = Server::start(|request, _| {
        let claim =
            json!({ "subject": "shipping", "relation": "listens to", "object": "order.placed", "negated": false });
        let is_entailment = request.body.to_string().contains("Claim: ");
        completion(
            &if is_entailment { json!({ "entails": false }) } else { json!({ "claims": [claim] }) }.to_string(),
            "stop",
        )
    });
    let model = ["--llm-url", &server.url, "--llm-model", "reader", "--llm-cache", "cache"];
    let claims = [
        "Whenever order.placed arrives, shipping wakes up",
        "Everything else is rather slow",
        "shipping reads orders (see worker.py:16)",
        "storefront calls catalogue",
    ];
    let (_, report) = verified(&workspace, &[&claims[..], &model[..]].concat());
    assert_eq!(lines(&report)[0], "1 supported shipping listens to order.placed");
    assert_eq!(report["claims"][0]["readBy"], "reader");
    assert!(text(&report["unparsed"][0]["cause"]).contains("names that the sentence lacks"));
    assert_eq!(report["claims"][1]["citation"]["entails"], false);
    assert_eq!(server.requests().len(), 3);
}
