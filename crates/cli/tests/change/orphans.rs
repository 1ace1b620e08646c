//! `cr impact --orphans`.

use crate::{
    shop::shop,
    workspace::{Workspace, items, text},
};

fn orphans(workspace: &Workspace, label: &str) -> Vec<String> {
    let answer = workspace.json(&["impact", "--orphans", "--label", label]);
    items(&answer["orphans"]).map(|it| format!("{} {}", text(&it["kind"]), text(&it["name"]))).collect()
}

#[test]
fn loose_ends_are_listed_and_joined_ones_are_not() {
    let shop = shop();
    assert_eq!(orphans(&shop, "MessageChannel,DataContainer"), [""; 0]);
    let uncalled = ["GET /products", "GET /v1/shipments/{shipment_id}", "POST /api/orders", "GET /api/orders/{id}"];
    assert_eq!(orphans(&shop, "APIEndpoint"), uncalled.map(|name| format!("no-caller {name}")));

    shop.replace("shop/storefront/src/events.ts", "order.placed", "basket.paid");
    shop.replace("shop/shipping/shipping/worker.py", "SELECT address FROM orders", "DELETE FROM orders");
    shop.analyse("shop");
    assert_eq!(
        orphans(&shop, "MessageChannel,DataContainer"),
        ["no-listener basket.paid", "no-publisher order.*", "no-publisher shipping.orders", "several-writers orders"]
    );
    assert!(shop.run(&["impact", "--orphans"]).contains("written by shipping, storefront"));
}
