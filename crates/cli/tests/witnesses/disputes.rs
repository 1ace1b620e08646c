use crate::model::AUDIT;
use crate::scripted::{Server, ask};
use crate::{definitions, disputes, shop};

#[test]
fn each_kind_of_dispute_shows_both_sides() {
    let workspace = shop();
    workspace.write("shop/storefront/src/audit.ts", AUDIT);
    workspace.write("definitions.json", definitions(&[]));
    workspace.add(
        "
        --- shop/coderadius.yaml
        entities:
          - { label: APIEndpoint, name: GET /products, reject: true }
          - { label: MessageChannel, name: shop, properties: { technology: kafka } }
          - { label: DataContainer, name: orders, properties: { tier: gold } }
          - { label: DataContainer, name: orders, properties: { tier: silver } }
          - { label: DataContainer, name: audit_2020, service: shipping, completes: 'audit_{year}' }
        --- shop/storefront/openapi.yaml
        openapi: 3.1.0
        paths:
          /api/orders: { post: {} }
          /api/orders/{id}: { get: {}, delete: {} }",
    );
    let server = Server::saying(&["publishes audit.eu"]);
    let output = ask(&workspace, "shop", &server.url, &["--llm"]);
    assert_eq!(output.code, 0, "{}", output.err);
    let shown = workspace.run(&["review", "disputed"]);
    assert!(shown.contains("[+] it is `audit.eu`") && shown.contains("[−] it is `audit.{region}`"), "{shown}");

    assert!(workspace.run(&["analyze", "infra", "definitions.json"]).contains("contradicts 2 facts"));
    let mut found = disputes(&workspace);
    found.retain(|it| !it.contains('→'));
    assert_eq!(
        found,
        [
            "rejected: GET /products",
            "conflicting-declarations: orders",
            "code-gone: audit_2020",
            "contradicted: DELETE /api/orders/{id}",
            "contradicted: audit.eu",
            "contradicted: shipping.orders",
            "contradicted: shop",
        ]
    );
    let shown = workspace.run(&["review", "disputed"]);
    let sides = [
        "[−] rejects it",
        "[+] tier is gold",
        "[−] tier is silver",
        "[−] the last analysis found no code for it",
        "[−] the code serves this path with GET, and not with DELETE",
        "[−] rabbitmq has no queue `shipping.orders`",
        "[+] technology is kafka",
        "[−] technology is rabbitmq",
    ];
    sides.iter().for_each(|side| assert!(shown.contains(side), "{side}\n{shown}"));

    let of_snapshot = workspace.run(&["review", "disputed", "--repo", "infra:definitions.json"]);
    assert!(of_snapshot.contains("shipping.orders") && !of_snapshot.contains("GET /products"), "{of_snapshot}");
}
