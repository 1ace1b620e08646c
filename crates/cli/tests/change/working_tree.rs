//! `cr impact --base REF`.

use std::fs;

use serde_json::Value;

use crate::{
    shop::{dependents, service, shop},
    workspace::{Output, Workspace, items, text},
};

const ROUTES: &str = "shop/catalogue/public/index.php";
const ORDERS: &str = "shop/storefront/src/orders.ts";
const SHOW_ROUTE: &str = "$group->get('/{id:[0-9]+}', [$products, 'show']);";

pub fn compare(workspace: &Workspace, repo: &str, args: &[&str]) -> Output {
    workspace.try_run(&[&["impact", "--base", "main", "--path", repo], args].concat())
}

/// The exit code, and each loss as `verdict change name`, followed by its direct dependents.
pub fn losses(workspace: &Workspace, repo: &str) -> (i32, Vec<String>) {
    let output = compare(workspace, repo, &["--format", "json", "--depth", "1"]);
    let answer: Value = serde_json::from_str(&output.out).expect(&output.err);
    let lines = items(&answer["losses"]).flat_map(|it| {
        let field = it["field"].as_str().map(|field| format!(".{field}")).unwrap_or_default();
        let title = format!("{} {} {}{field}", text(&it["verdict"]), text(&it["change"]), text(&it["subject"]["name"]));
        [title].into_iter().chain(dependents(it))
    });
    (output.code, lines.collect())
}

#[track_caller]
fn assert_starts(lines: &[String], title: &str, place: &str) {
    assert!(lines[0] == title && lines[1].starts_with("1 breaks") && lines[1].contains(place), "{lines:#?}");
}

#[test]
fn removing_a_route_names_the_caller_and_touches_nothing() {
    let shop = shop();
    assert_eq!(losses(&shop, "shop"), (0, vec![]));
    shop.replace(ROUTES, SHOW_ROUTE, "");
    let state = || ["graph.db", "shop/.git/index", ROUTES].map(|file| fs::read(shop.path(file)).unwrap());
    let before = state();

    let Output { code, out, .. } = compare(&shop, "shop", &[]);
    assert_eq!(code, 1);
    assert!(out.contains("### `GET /products/{id}` is removed"), "{out}");
    assert!(out.contains("| 1 | breaks | Strong | storefront | checkout | `storefront/src/orders.ts:12` |"), "{out}");
    assert!(out.contains("| removed | APIEndpoint | `GET /products/{id}` | Verified |"), "{out}");
    assert!(state() == before);
    assert_eq!(compare(&shop, "shop", &["--fail-on", "Verified"]).code, 0);
}

#[test]
fn a_caller_that_moves_with_its_route_does_not_break() {
    let shop = shop();
    shop.replace(ROUTES, "'/products'", "'/v2/products'");
    shop.replace(ORDERS, "`/products/", "`/v2/products/");
    let gone = ["none-found removed GET /products", "none-found removed GET /products/{id}"];
    assert_eq!(losses(&shop, "shop"), (0, gone.map(String::from).into()));
}

#[test]
fn the_base_is_the_merge_base_and_commits_count() {
    let shop = shop();
    shop.git("shop", &["branch", "topic"]);
    shop.replace(ROUTES, SHOW_ROUTE, &format!("{SHOW_ROUTE} $group->post('', [$products, 'list']);"));
    shop.commit("shop");
    shop.git("shop", &["switch", "--quiet", "topic"]);
    assert_eq!(losses(&shop, "shop"), (0, vec![]));
    shop.replace(ROUTES, SHOW_ROUTE, "");
    shop.commit("shop");
    assert_starts(&losses(&shop, "shop").1, "breaks removed GET /products/{id}", "orders.ts:12");
}

#[test]
fn a_caller_in_another_repository_breaks_even_where_a_catch_all_answers() {
    let routes = r#"app.get("/users/:id", (q, r) => r.end());
        app.all("*", (q, r) => r.status(404).end());"#;
    let caller = service("web", "export const show = (id) => axios.get(`http://users/users/${id}`);");
    let workspace = Workspace::new(&(service("users", routes) + &caller));
    for repo in ["users", "web"] {
        workspace.commit(repo);
        workspace.analyse(repo);
    }
    workspace.replace("users/main.ts", "/users/:id", "/people/:id");
    let (code, lines) = losses(&workspace, "users");
    assert_eq!(code, 1);
    assert_starts(&lines, "breaks removed GET /users/{id}", "web main.ts:2");
}

#[test]
fn a_renamed_payload_field_names_the_line_that_reads_it() {
    let shop = shop();
    shop.replace(ORDERS, "{ orderId:", "{ id:");
    let (code, lines) = losses(&shop, "shop");
    assert_eq!(code, 1);
    assert_starts(&lines, "breaks renamed order.placed.orderId", "worker.py:14");
}

#[test]
fn a_renamed_channel_breaks_its_listener() {
    let shop = shop();
    shop.replace("shop/storefront/src/events.ts", "order.placed", "basket.paid");
    assert_starts(&losses(&shop, "shop").1, "breaks no-longer-published order.placed", "worker.py:25");
}

#[test]
fn migrations_break_the_queries_of_what_they_drop_or_retype() {
    let shop = shop();
    for (statement, title) in [
        ("ALTER TABLE products DROP COLUMN price;", "breaks removed products.price"),
        ("ALTER TABLE products RENAME COLUMN price TO cost;", "breaks renamed products.price"),
        ("ALTER TABLE products ALTER COLUMN price TYPE text;", "breaks retyped products.price"),
        ("DROP TABLE products;", "breaks removed products"),
    ] {
        shop.write("shop/catalogue/migrations/003_change.sql", statement);
        let (code, lines) = losses(&shop, "shop");
        assert_eq!(code, 1, "{statement}");
        assert_starts(&lines, title, "Products.php:");
    }
}

#[test]
fn a_change_that_cannot_be_read_is_unknown_and_fails_only_if_asked() {
    let shop = shop();
    shop.write("shop/storefront/src/extra.ts", "import axios from 'axios';\nexport function broken( {{{");
    let output = compare(&shop, "shop", &[]);
    assert!(
        output.code == 0 && output.out.contains("**Unknown**") && output.out.contains("extra.ts"),
        "{}",
        output.out
    );
    assert_eq!(compare(&shop, "shop", &["--fail-on-unknown"]).code, 1);
}

#[test]
fn a_revision_that_cannot_be_had_gets_its_cure() {
    let shop = shop();
    let fails = |repo, base: &str, cure| {
        let output = shop.try_run(&["impact", &format!("--base={base}"), "--path", repo]);
        assert!(output.code == 2 && output.err.contains(cure), "{}", output.err);
    };
    fails("shop", "mian", "git knows no revision `mian`");
    fails("shop", "--output=x", "git knows no revision");
    fails(".", "main", "is not in a git repository");

    shop.git("shop", &["switch", "--quiet", "--create", "topic"]);
    shop.replace(ROUTES, SHOW_ROUTE, "");
    shop.commit("shop");
    let origin = format!("file://{}", shop.path("shop").display());
    shop.git(".", &["clone", "--quiet", "--depth", "1", "--no-single-branch", &origin, "shallow"]);
    fails("shallow", "origin/main", "git fetch --unshallow");
}

#[test]
fn the_cache_gives_the_same_answer_and_keeps_the_base() {
    let shop = shop();
    let uncached = || compare(&shop, "shop", &["--no-cache"]).out;
    let kept_base = || {
        let files = fs::read_dir(shop.path("graph.db.cache")).unwrap().map(|entry| entry.unwrap().path());
        let [file] = &Vec::from_iter(files.filter(|it| it.extension().is_some_and(|it| it == "revision")))[..] else {
            panic!("the cache should have one revision");
        };
        (file.clone(), file.metadata().unwrap().modified().unwrap())
    };
    shop.replace(ROUTES, SHOW_ROUTE, "");
    assert_eq!(compare(&shop, "shop", &[]).out, uncached());
    let first = kept_base();
    shop.replace(ORDERS, "{ orderId:", "{ id:");
    assert_eq!((compare(&shop, "shop", &[]).out, kept_base()), (uncached(), first.clone()));

    fs::write(first.0, "damaged").unwrap();
    assert_eq!(compare(&shop, "shop", &[]).out, uncached());
    shop.commit("shop");
    assert_eq!(losses(&shop, "shop"), (0, vec![]));
}

#[test]
fn a_comparison_makes_no_cache_folder_of_its_own() {
    let shop = shop();
    fs::remove_dir_all(shop.path("graph.db.cache")).unwrap();
    assert_eq!(losses(&shop, "shop"), (0, vec![]));
    assert!(!shop.path("graph.db.cache").exists());
}
