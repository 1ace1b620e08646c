//! `cr impact NAME`.

use cr_graph::{EdgeType, Label, Origin, Scope, Urn};
use cr_grounding::{Basis, ExtractorId, Grounding, Quality};
use cr_impact::Effect;
use cr_insight::Filter;
use cr_store::{Batch, Overlay, Store};

use crate::{
    shop::{dependents, service, shop},
    workspace::{Workspace, items, text},
};

#[test]
fn a_table_leads_to_its_endpoints_and_their_callers_at_the_tier_of_the_weakest_step() {
    let shop = shop();
    let impact = shop.json(&["impact", "products"]);
    assert_eq!((text(&impact["verdict"]), text(&impact["quality"])), ("breaks", "exact"));
    assert_eq!(
        dependents(&impact),
        [
            "1 breaks exact catalogue catalogue/src/Products.php:17 Products.list",
            "1 breaks exact catalogue catalogue/src/Products.php:25 Products.show",
            "2 breaks exact catalogue catalogue/public/index.php:13 GET /products",
            "2 breaks exact catalogue catalogue/public/index.php:14 GET /products/{id}",
            "3 breaks high storefront storefront/src/orders.ts:12 placeOrder",
        ]
    );
    assert_eq!(impact["dependents"][4]["teams"][0], "checkout");
    assert_eq!(impact["goesFurther"], true);

    let further = dependents(&shop.json(&["impact", "products", "--depth", "9"]));
    assert!(further.contains(&"4 breaks high storefront storefront/src/orders.ts:11 POST /api/orders".into()));
    assert_eq!(further.last().unwrap(), "5 breaks high shipping shipping/shipping/worker.py:25 ship");
}

#[test]
fn calls_inside_a_service_are_followed_and_named() {
    let workspace = Workspace::analysed(&service(
        "api",
        r#"import { Pool } from "pg"; const pool = new Pool();
        function load() { return pool.query("SELECT id FROM users"); }
        function users() { return load(); }
        app.get("/users", (request, response) => response.json(users()));
        app.get("/health", (request, response) => response.end());"#,
    ));
    let impact = workspace.json(&["impact", "users", "--depth", "2"]);
    assert_eq!(
        dependents(&impact),
        ["1 breaks exact api api/main.ts:3 load", "2 breaks exact api api/main.ts:5 GET /users"]
    );
    assert_eq!(impact["dependents"][1]["through"][0], "users");
    assert_eq!(workspace.json(&["impact", "function:users"])["subject"]["label"], "Function");
}

#[test]
fn a_path_through_generic_code_is_not_verified() {
    let origin = Origin { repo: "app".into(), commit: None };
    let scope = Scope { repo: "app", service: "." };
    let stated = || Grounding::observed(ExtractorId::new("test@v1"), Basis::Stated, &[]);
    let helper = Urn::function(scope, "db.ts", "all");
    let mut observations = vec![origin.node(helper.clone(), Label::Function, "all", stated())];
    for name in ["a", "b", "c", "d"] {
        let (table, route) = (Urn::table(scope, None, None, name), Urn::endpoint(scope, "GET", &format!("/{name}")));
        let handler = Urn::function(scope, "main.ts", &format!("list_{name}"));
        observations.extend([
            origin.node(table.clone(), Label::DataContainer, name, stated()),
            origin.node(route.clone(), Label::ApiEndpoint, format!("GET /{name}"), stated()),
            origin.node(handler.clone(), Label::Function, format!("list_{name}"), stated()),
            origin.edge(EdgeType::Reads, helper.clone(), table, stated()).at("db.ts", 1),
            origin.edge(EdgeType::Calls, handler.clone(), helper.clone(), stated()),
            origin.edge(EdgeType::HandledBy, route, handler, stated()),
        ]);
    }
    let mut store = Overlay::empty();
    store.sync(&Batch::new(origin, observations)).unwrap();
    let impact = cr_impact::impact(&store, "a", &Filter::default(), 2).unwrap();
    let found: Vec<_> = impact.dependents.iter().map(|it| (it.depth, it.effect, it.quality)).collect();
    assert_eq!(found[0], (1, Effect::Breaks, Quality::Exact));
    assert_eq!(found[1..], [(2, Effect::MayBreak, Quality::Medium); 4]);
}

#[test]
fn a_channel_leads_through_a_wildcard_and_a_service_to_other_services() {
    let shop = shop();
    let listener = "1 breaks high shipping shipping/shipping/worker.py:25 ship";
    assert_eq!(dependents(&shop.json(&["impact", "order.placed"])), [listener]);
    let reader = "1 breaks high shipping shipping/shipping/worker.py:16 ship";
    assert_eq!(dependents(&shop.json(&["impact", "storefront"])), [reader, listener]);
}

#[test]
fn a_field_breaks_those_who_use_it_and_may_break_those_of_whom_that_is_not_known() {
    let shop = shop();
    let payload = dependents(&shop.json(&["impact", "order.placed.orderId"]));
    assert!(
        matches!(&payload[..], [only] if only.starts_with("1 breaks") && only.contains("worker.py:14")),
        "{payload:?}"
    );
    let column = dependents(&shop.json(&["impact", "shipments.address", "--depth", "1"]));
    assert!(column.contains(&"1 breaks exact shipping shipping/shipping/api.py:12 show_shipment".into()), "{column:?}");

    let workspace = Workspace::analysed(&service(
        "api",
        r#"import { Pool } from "pg"; const pool = new Pool();
        app.get("/users", async (request, response) => response.json(await pool.query("SELECT * FROM users")));"#,
    ));
    let impact = workspace.json(&["impact", "users.email"]);
    assert_eq!(impact["verdict"], "unknown");
    assert!(items(&impact["dependents"]).map(|it| text(&it["effect"])).eq(["may-break", "may-break"]));
}

#[test]
fn what_could_match_makes_the_answer_unknown() {
    let users =
        service("users", r#"app.get("/users/:id", (q, r) => r.end()); app.put("/avatars", (q, r) => r.end());"#);
    let workspace = Workspace::analysed(
        &(users + &service("web", "export const get = (q) => axios.get(`${process.env.TARGET}/${q.kind}/${q.id}`);")),
    );
    assert_eq!(workspace.json(&["impact", "PUT /avatars"])["verdict"], "none-found");
    let impact = workspace.json(&["impact", "GET /users/:id"]);
    assert_eq!(impact["verdict"], "unknown");
    assert_eq!(
        (text(&impact["gaps"][0]["kind"]), text(&impact["gaps"][0]["place"]["file"])),
        ("unresolved-call", "web/main.ts")
    );

    workspace.add("--- app/billing/Gemfile\n--- app/billing/main.rb\nputs 1\n--- app/billing/Dockerfile\nFROM ruby");
    workspace.analyse("app");
    let answer = workspace.run(&["impact", "PUT /avatars"]);
    assert!(
        answer.contains("Unknown: 1 unseen place could match") && answer.contains("unread service  billing"),
        "{answer}"
    );
}

#[test]
fn a_filter_never_gives_an_all_clear() {
    let shop = shop();
    let impact = shop.json(&["impact", "GET /products/:id", "--quality-at-least", "Verified"]);
    assert_eq!((text(&impact["verdict"]), impact["filteredOut"].as_u64()), ("unknown", Some(1)));
    let endpoints = shop.json(&["impact", "products", "--label", "APIEndpoint"]);
    assert!(items(&endpoints["dependents"]).map(|it| text(&it["name"])).eq(["GET /products", "GET /products/{id}"]));
}

#[test]
fn a_wrong_name_gets_near_ones() {
    let shop = shop();
    for (name, cure) in [("prodcts", "did you mean `products`"), ("products.prize", "choose from id, name, price")] {
        let output = shop.try_run(&["impact", name]);
        assert!(output.code == 2 && output.err.contains(cure), "{}", output.err);
    }
    let ambiguous = shop.try_run(&["impact", "database"]);
    assert!(ambiguous.code == 2 && ambiguous.err.contains("cr:datastore:shop:shipping"), "{}", ambiguous.err);
}

#[test]
fn names_stay_text_in_the_terminal_and_in_markdown() {
    let code = r#"import { connect } from "nats"; (await connect()).publish("a\u001b[31m|`<b>");"#;
    let workspace = Workspace::analysed(&service("api", code));
    let terminal = workspace.run(&["impact", "--orphans"]);
    assert!(terminal.contains(r"a\u{1b}[31m|`<b>") && !terminal.contains('\u{1b}'), "{terminal}");
    let markdown = workspace.run(&["impact", "--orphans", "--format", "markdown"]);
    assert!(markdown.contains(r"| `` a\u{1b}[31m\|`<b> `` |"), "{markdown}");
}
