use serde_json::{Value, json};

use crate::workspace::{Workspace, text};
use crate::{disputes, is_witnessed_by, shop, stored, tier};

const SERVER: u8 = 2;
const CLIENT: u8 = 3;

/// One line of OTLP. `attributes` is `key=value`, with `; ` between them.
fn span(service: &str, kind: u8, (id, parent): (u32, u32), attributes: &str) -> String {
    let attribute = |(key, value)| json!({ "key": key, "value": { "stringValue": value } });
    let attributes: Vec<Value> = attributes.split("; ").filter_map(|it| it.split_once('=')).map(attribute).collect();
    let (id, parent) = (format!("{id:016x}"), format!("{parent:016x}"));
    let span = json!({ "traceId": "ab".repeat(16), "spanId": id, "parentSpanId": parent, "kind": kind, "attributes": attributes });
    let resource = json!({ "attributes": [attribute(("service.name", service))] });
    json!({ "resourceSpans": [{ "resource": resource, "scopeSpans": [{ "spans": [span] }] }] }).to_string() + "\n"
}

/// Each child comes before its parent.
fn checkout() -> String {
    let rabbit = "messaging.system=rabbitmq; messaging.rabbitmq.destination.routing_key=order.placed";
    [
        span("shipping", CLIENT, (7, 6), &format!("{rabbit}; messaging.operation.type=process; messaging.destination.name=shop:order.placed:shipping.orders")),
        span("storefront", CLIENT, (6, 1), &format!("{rabbit}; messaging.operation=publish; messaging.destination=shop")),
        span("storefront", CLIENT, (5, 1), "db.system=postgresql; db.statement=INSERT INTO orders VALUES ('hunter2')"),
        span("storefront", CLIENT, (4, 1), "http.method=POST; http.url=https://me:hunter2@pay.example.com/v1/charges/77?key=hunter2"),
        span("catalogue-svc", SERVER, (3, 2), "http.method=GET; http.target=/products/blue-mug?token=hunter2"),
        span("storefront", CLIENT, (2, 1), "http.request.method=GET; url.full=http://10.0.0.7/products/blue-mug"),
        span("storefront", SERVER, (1, 0), "http.request.method=POST; http.route=/; url.path=/api/orders; http.request.header.cookie=hunter2"),
        span("storefront", SERVER, (8, 0), "http.request.method=GET; http.route=/debug/:what; url.path=/debug/heap"),
        span("storefront", SERVER, (9, 0), "http.request.method=GET; url.path=/wp-admin; http.response.status_code=404"),
    ]
    .concat()
}

#[test]
fn traces_confirm_the_code_in_either_order_and_contradict_nothing() {
    let steps: [&[&str]; 2] =
        [&["analyze", "code", "shop"], &["analyze", "traces", "spans.jsonl", "--env", "production"]];
    let [workspace, reversed] = [[0, 1], [1, 0]].map(|order| {
        let workspace = shop();
        std::fs::remove_dir_all(workspace.path("shop/deploy")).unwrap();
        workspace.write("spans.jsonl", checkout());
        order.iter().for_each(|step| drop(workspace.run(steps[*step])));
        workspace
    });
    assert_eq!(workspace.run(&["export"]), reversed.run(&["export"]));
    assert_eq!(workspace.links(), ["shipping -> storefront (message): high", "storefront -> catalogue (http): high"]);
    for name in ["GET /products/{id}", "POST /api/orders", "order.placed", "shipping.orders"] {
        assert!(is_witnessed_by(&workspace, name, "runtime"), "{name}");
    }
    assert!(workspace.edges("WRITES").contains(&"storefront -> orders: high".to_owned()));
    assert_eq!(workspace.nodes("DataContainer").len(), 4);
    assert_eq!(tier(&workspace, "GET /debug/{what}"), "runtime/high");
    assert_eq!(tier(&workspace, "POST /v1/charges/{id}"), "runtime/medium");
    let graph = stored(&workspace);
    assert!(disputes(&workspace).is_empty() && !graph.contains("hunter2") && !graph.contains("wp-admin"));
}

#[test]
fn an_endpoint_that_only_production_has_goes_to_review_until_it_is_declared() {
    let workspace = shop();
    workspace.analyse("shop");
    workspace.write("spans.jsonl", checkout());
    workspace.run(&["analyze", "traces", "spans.jsonl"]);
    let [concern] = &workspace.concerns()[..] else { panic!("{:?}", workspace.concerns()) };
    assert_eq!((text(&concern["code"]), &concern["line"]), ("seen-without-code", &json!(8)));

    workspace.write("shop/coderadius.yaml", text(&concern["paste"]));
    workspace.analyse("shop");
    assert_eq!((workspace.concerns().len(), tier(&workspace, "GET /debug/{what}")), (0, "declared/exact".into()));
}

#[test]
fn two_samples_of_a_service_without_code_describe_one_service() {
    let workspace = Workspace::new("");
    workspace.write("monday.jsonl", checkout());
    workspace.write("tuesday.jsonl", checkout());
    workspace.run(&["analyze", "traces", "monday.jsonl"]);
    let before = ["Service", "APIEndpoint", "DataContainer", "MessageChannel"].map(|label| workspace.nodes(label));
    workspace.run(&["analyze", "traces", "tuesday.jsonl"]);
    assert_eq!(
        ["Service", "APIEndpoint", "DataContainer", "MessageChannel"].map(|label| workspace.nodes(label)),
        before
    );
}

#[test]
fn a_cut_off_file_names_the_place_and_changes_nothing() {
    let (workspace, whole) =
        (Workspace::new("--- other.json\n{\"name\": \"x\", \"data\": [1]}\n--- notes.txt\nBuy milk."), checkout());
    workspace.write("spans.jsonl", &whole);
    workspace.run(&["analyze", "traces", "spans.jsonl"]);
    let before = workspace.run(&["export"]);
    workspace.write("spans.jsonl", &whole[..whole.len() - 40]);
    let cut = format!("spans.jsonl:9: the file is cut off, at byte {}", whole.len() - 40);
    for (file, message) in
        [("spans.jsonl", &*cut), ("other.json", "Jaeger JSON and Zipkin"), ("notes.txt", "no known format")]
    {
        let output = workspace.try_run(&["analyze", "traces", file]);
        assert!(output.code == 2 && output.err.contains(message), "{}", output.err);
    }
    assert_eq!(workspace.run(&["export"]), before);
}
