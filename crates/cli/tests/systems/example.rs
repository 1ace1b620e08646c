use std::fs;
use std::path::{Path, PathBuf};

use crate::workspace::Workspace;

const LINKS: [&str; 3] = [
    "shipping -> storefront (data): high",
    "shipping -> storefront (message): high",
    "storefront -> catalogue (http): high",
];
const REPOSITORIES: [&str; 4] = ["catalogue", "deploy", "shipping", "storefront"];

fn shop() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/shop")
}

fn sync_alone(workspace: &Workspace, name: &str) {
    workspace.copy(&shop().join(name), name);
    workspace.analyse(name);
    fs::remove_dir_all(workspace.path(name)).unwrap();
}

fn orders<'a>(names: &[&'a str]) -> Vec<Vec<&'a str>> {
    let starting_with = |first: &&'a str| {
        let rest: Vec<_> = names.iter().copied().filter(|name| name != first).collect();
        orders(&rest).into_iter().map(|order| [vec![*first], order].concat()).collect::<Vec<_>>()
    };
    if names.is_empty() { vec![Vec::new()] } else { names.iter().flat_map(starting_with).collect() }
}

#[test]
fn as_one_repository_it_is_linked_and_holds_no_password() {
    let workspace = Workspace::new("");
    workspace.copy(&shop(), "shop");
    workspace.analyse("shop");
    assert_eq!(workspace.links(), LINKS);
    assert_eq!(workspace.nodes("DataContainer"), ["orders: exact", "products: exact", "shipments: exact"]);
    assert_eq!(workspace.nodes("Database"), ["db/catalogue: high", "db/orders: high"]);
    assert_eq!(workspace.nodes("MessageBroker"), ["rabbit: high"]);
    assert!(workspace.concerns().is_empty());
    let stored = String::from_utf8_lossy(&fs::read(workspace.path("graph.db")).unwrap()).into_owned();
    assert!(stored.contains("amqp://rabbit") && !stored.contains("guest") && !stored.contains(":example"));
}

#[test]
fn each_part_synced_alone_gives_one_graph_in_any_order() {
    let mut first = None;
    for order in orders(&REPOSITORIES) {
        let workspace = Workspace::new("");
        order.iter().for_each(|name| sync_alone(&workspace, name));
        let export = workspace.run(&["export"]);
        let first = first.get_or_insert_with(|| {
            assert_eq!(workspace.links(), LINKS);
            export.clone()
        });
        assert!(export == *first, "{order:?} gives another graph");
    }
}

#[test]
fn without_the_manifests_links_are_only_assumed_and_they_come_and_go_with_them() {
    let workspace = Workspace::new("");
    ["catalogue", "shipping", "storefront"].iter().for_each(|name| sync_alone(&workspace, name));
    let assumed = ["shipping -> storefront (message): medium", "storefront -> catalogue (http): medium"];
    assert_eq!(workspace.links(), assumed);
    let before = workspace.run(&["export"]);

    sync_alone(&workspace, "deploy");
    assert_eq!(workspace.links(), LINKS);
    workspace.write("deploy/notes.txt", "");
    workspace.analyse("deploy");
    assert_eq!(workspace.links(), assumed);
    assert!(workspace.run(&["export"]).len() > before.len(), "the empty repository is still known");
}

#[test]
fn a_link_goes_with_the_rejected_call_or_read_that_it_rested_on() {
    let workspace = Workspace::new(
        "--- shop/coderadius.yaml
entities:
  - {label: APIEndpoint, name: 'GET /products/{id}', edge: CALLS, service: storefront, reject: true}
  - {label: DataContainer, name: orders, edge: READS, service: shipping, reject: true}",
    );
    workspace.copy(&shop(), "shop");
    workspace.analyse("shop");
    assert_eq!(workspace.links(), ["shipping -> storefront (message): high"]);
}
