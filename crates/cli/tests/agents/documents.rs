use crate::shop::{service, shop};
use crate::workspace::{Workspace, items, text};
use crate::{verdict, verified};

/// Each of its claims as `verdict subject relation object`, and the near name after a `~`.
fn read(workspace: &Workspace, markdown: &str) -> String {
    workspace.write("notes.md", markdown);
    let (_, report) = verified(workspace, &["notes.md"]);
    let claims = items(&report["claims"]).map(|it| {
        let relation = [if it["negated"] == true { "never " } else { "" }, text(&it["relation"])].concat();
        let near = it["near"].as_str().map(|near| format!(" ~ {near}")).unwrap_or_default();
        format!("{} {} {relation} {}{near}", text(&it["verdict"]), text(&it["subject"]), text(&it["object"]))
    });
    claims.collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn assert_read(workspace: &Workspace, cases: &[(&str, &str)]) {
    let found = cases.iter().map(|(markdown, expected)| (markdown, expected, read(workspace, markdown)));
    let wrong =
        found.filter(|it| it.1 != &it.2).map(|(text, want, got)| format!("{text}\n  want {want}\n  got  {got}\n"));
    let wrong = String::from_iter(wrong);
    assert!(wrong.is_empty(), "\n{wrong}");
}

#[test]
fn ordinary_prose_is_read() {
    assert_read(
        &shop(),
        &[
            (
                "When a buyer pays, the Storefront Service checks the price, calls the [catalogue](c.md) and then\n\
                 publishes an `order.placed` event to keep others informed.",
                "supported Storefront Service calls catalogue; supported Storefront Service publishes to order.placed",
            ),
            (
                "`order.placed` is published by storefront and consumed by the shipping worker.",
                "supported storefront publishes to order.placed; supported shipping worker listens to order.placed",
            ),
            (
                "The storefront calls the catalogue, which reads from the `products` table.",
                "supported storefront calls catalogue; supported catalogue reads products",
            ),
            (
                "Storefront emits **OrderPlaced**, which shipping consumes to start a delivery.",
                "supported Storefront publishes to OrderPlaced; supported shipping listens to OrderPlaced",
            ),
            (
                "storefront calls catalogue and shipping reads orders.",
                "supported storefront calls catalogue; supported shipping reads orders",
            ),
            (
                "## Shipping\n\nIt wakes early. This service reads and writes the `shipments` table.",
                "supported Shipping reads shipments; supported Shipping writes shipments",
            ),
            (
                "The frontend (`storefront`) fetches prices from the catalogue service over HTTP.",
                "supported storefront depends on catalogue service",
            ),
            (
                "storefront → `order.placed` → shipping",
                "supported storefront publishes to order.placed; supported shipping listens to order.placed",
            ),
            ("The catalogue service does not call storefront.", "supported catalogue service never calls storefront"),
        ],
    );
}

#[test]
fn a_false_sentence_is_contradicted() {
    assert_read(
        &shop(),
        &[
            (
                "For each page, the catalogue calls the storefront to get prices.",
                "contradicted catalogue calls storefront",
            ),
            (
                "The shipping service publishes `order.placed` when it is done.",
                "contradicted shipping service publishes to order.placed",
            ),
            (
                "Storefront publishes `order.placd` events.",
                "contradicted Storefront publishes to order.placd ~ order.placed",
            ),
            (
                "Storefront publishes `order_placed`.",
                "contradicted Storefront publishes to order_placed ~ order.placed",
            ),
            ("Storefront sends a message to the `refunds` queue.", "contradicted Storefront publishes to refunds"),
            ("Shipping saves each parcel in the parcels table.", "contradicted Shipping writes parcels"),
            ("The Shiping Service reads the `orders` table.", "contradicted Shiping Service reads orders ~ shipping"),
            ("The catalogue calls shipping, so it can show dates.", "contradicted catalogue calls shipping"),
            ("The storefront calls the Billing Service first.", "contradicted storefront calls Billing Service"),
            ("The storefront never calls the catalogue.", "contradicted storefront never calls catalogue"),
        ],
    );
}

#[test]
fn what_is_not_stated_of_this_system_today_fails_nothing() {
    let workspace = shop();
    for markdown in [
        "The catalogue will call storefront.",
        "If tracking is enabled, shipping calls the catalogue.",
        "The catalogue used to call storefront.",
        "Does the catalogue call storefront?",
        "The storefront does not call the catalogue for cached prices.",
        "## Roadmap\n\n- `DELETE /products/{id}`",
        "- [ ] `POST /products`\n- ~~`PUT /products/{id}`~~",
        "| Method | Path | State |\n|-|-|-|\n| POST | /products | planned |",
        "We charge cards with Stripe's `POST /v1/charges`.",
        "```sh\ncurl https://api.weather.com/v1/products/today\ncurl localhost:9200/_cluster/health\n```",
        "Open `GET /docs` for the reference.",
        "```sh\ncurl localhost:3000/install.sh\n```",
        "Shipping writes `trackingCode`, and reads the `finance.costs` table.",
        "The storefront calls `loadPrices` and uses `express`. Shipping writes logs.",
        "The storefront calls the catalogue, and the buyer reads the `shipments` table.",
        "## Shipping\n\nSend a request to the catalogue to see a product.",
        "## Shipping\n\n### Docker Compose\n\nDepends on: `catalogue`",
        "Shipping reads `address` from the `orders` table.",
        "```js\n// catalogue calls storefront\nGET /nothing\n```\n\n<!-- catalogue calls storefront -->",
        "<!-- cr-verify off -->\n\ncatalogue calls storefront.\n\n<!-- cr-verify on -->",
    ] {
        let found = read(&workspace, markdown);
        assert!(!found.contains("contradicted"), "{markdown}\n{found}");
    }
    workspace.write("CHANGELOG.md", "- Added `POST /products`\n- Added `GET /products`");
    assert_eq!(verified(&workspace, &["CHANGELOG.md"]).0, 0);
}

#[test]
fn routes_are_read_wherever_they_stand() {
    assert_read(
        &shop(),
        &[
            (
                "### Catalogue service\n\n| Method | Endpoint | Why |\n|-|-|-|\n| GET | `/products/:id` | One |\n\
                 | **POST** | /products | Add |\n| GET | /api/orders/{id} | Order |",
                "supported Catalogue service serves GET /products/:id; \
                 contradicted Catalogue service serves POST /products ~ GET /products; \
                 contradicted Catalogue service serves GET /api/orders/{id}",
            ),
            (
                "## API\n\n- GET /products/<id>\n- `/orders` (POST): without the prefix\n- `GET /v2/shipments/7`\n- `GET /refunds`",
                "supported the system serves GET /products/<id>; supported the system serves POST /orders; \
                 contradicted the system serves GET /v2/shipments/7 ~ GET /v1/shipments/{shipment_id}; \
                 contradicted the system serves GET /refunds",
            ),
            (
                "Base URL: `/api/orders`\n\n```http\nGET /42 HTTP/1.1\n```",
                "supported the system serves GET /api/orders/42",
            ),
            (
                "```sh\n$ curl -s -H 'Accept: a/b' \\\n  -d '{\n  \"a\": 1}' http://localhost:3000/api/orders | jq\n\
                 curl \"$HOST/api/catalogue/products/teapot?full=1\"\ncurl -XPUT shipping:80/v1/shipments/1\n```",
                "supported the system serves POST /api/orders; supported the system serves GET /api/catalogue/products/teapot; \
                 contradicted shipping serves PUT /v1/shipments/1 ~ GET /v1/shipments/{shipment_id}",
            ),
            (
                "Send a POST request to `/api/order` to buy.",
                "contradicted the system serves POST /api/order ~ POST /api/orders",
            ),
            ("`GET /products/featured` lists the best.", "unknown the system serves GET /products/featured"),
            (
                "The storefront calls `GET /products/{id}` on the catalogue service.",
                "supported storefront calls GET /products/{id}; supported storefront calls catalogue service; \
                 supported catalogue service serves GET /products/{id}",
            ),
        ],
    );
}

#[test]
fn lists_and_tables_give_the_subject_and_the_verb() {
    assert_read(
        &shop(),
        &[
            (
                "- **Shipping**\n  - Subscribes to:\n    - `order.placed` - a new order\n      - `orderId`\n  - Publishes: `order.placed`",
                "supported Shipping listens to order.placed; contradicted Shipping publishes to order.placed",
            ),
            (
                "| Topic | Producer | Consumers |\n|-|-|-|\n| `order.placed` | storefront | shipping, catalogue |",
                "supported storefront publishes to order.placed; supported shipping listens to order.placed; \
                 contradicted catalogue listens to order.placed",
            ),
            (
                "| Service | Calls | Writes |\n|-|-|-|\n| Storefront | catalogue | orders |\n| Catalogue | - | orders |",
                "supported Storefront calls catalogue; supported Storefront writes orders; contradicted Catalogue writes orders",
            ),
            (
                "## Queues\n\n- `shipping.orders`\n- `mail.outbox`\n\n## Tables\n\n1. `shipment`: one for each order",
                "supported the system has shipping.orders; contradicted the system has mail.outbox; \
                 contradicted the system has shipment ~ shipments",
            ),
            (
                "### `order.placed`\n\n**Producer:** shipping\n**Consumer:** storefront",
                "contradicted shipping publishes to order.placed; \
                 contradicted storefront listens to order.placed",
            ),
        ],
    );
}

#[test]
fn a_readme_is_about_the_service_in_whose_folder_it_lies() {
    let workspace = shop();
    workspace.write("shop/catalogue/README.md", "This service reads the `shipments` table.");
    let (code, report) = verified(&workspace, &["shop/catalogue/README.md"]);
    assert_eq!((code, text(&report["claims"][0]["subject"])), (1, "catalogue"));
}

#[test]
fn only_a_gap_that_could_hide_the_fact_makes_it_unknown() {
    let workspace = shop();
    workspace.add(
        "--- shop/storefront/src/hook.ts\nexport const notify = (url: string) => fetch(url);\n\
         --- shop/billing/Gemfile\n--- shop/billing/main.rb\nputs 1\n\
         --- shop/billing/Dockerfile\nFROM ruby",
    );
    workspace.analyse("shop");
    assert_read(
        &workspace,
        &[
            ("The storefront calls shipping.", "unknown storefront calls shipping"),
            ("The storefront serves `GET /basket`.", "contradicted storefront serves GET /basket"),
            ("The billing service consumes `order.placed`.", "unknown billing service listens to order.placed"),
            ("## Endpoints\n\n- `GET /invoices`", "unknown the system serves GET /invoices"),
            ("## Endpoints\n\n- `GET /prodcts`", "contradicted the system serves GET /prodcts ~ GET /products"),
        ],
    );
    let gap = &verified(&workspace, &["storefront calls shipping"]).1["claims"][0]["gap"];
    assert_eq!((text(&gap["file"]), gap["line"].as_u64()), ("storefront/src/hook.ts", Some(1)));

    workspace.run(&["review", "accept", "unresolved-call", "--because", "buyers give the URL", "--hides-nothing"]);
    assert_eq!(verdict(&workspace, "storefront calls shipping"), "contradicted");
}

#[test]
fn a_route_that_answers_everything_supports_nothing() {
    let workspace = Workspace::analysed(&service("api", "app.get('/a', () => {});\napp.all('*', () => {});"));
    assert_eq!(read(&workspace, "## Routes\n\n- `GET /b`"), "contradicted the system serves GET /b");
}

#[test]
fn a_request_over_a_broker_is_a_message_too() {
    let workspace = Workspace::analysed(
        "--- till/requirements.txt\nnameko\n--- till/Dockerfile\nFROM python\n--- till/main.py\n\
         from nameko.rpc import RpcProxy, rpc\nclass Till:\n    name = 'till'\n    stock = RpcProxy('stock')\n    @rpc\n    \
         def sell(self):\n        return self.stock.count()\n\
         --- stock/requirements.txt\nnameko\n--- stock/Dockerfile\nFROM python\n--- stock/main.py\n\
         from nameko.rpc import rpc\nclass Stock:\n    name = 'stock'\n    @rpc\n    def count(self):\n        return 1",
    );
    assert_eq!(read(&workspace, "Stock listens for messages from the till."), "supported Stock listens to till");
    assert_eq!(read(&workspace, "The till listens to stock."), "contradicted till listens to stock");
}

#[test]
fn a_run_that_checked_nothing_is_no_pass() {
    let workspace = shop();
    for markdown in ["# Shop\n\nIt sells things.", "The catalogue will call storefront.", ""] {
        workspace.write("notes.md", markdown);
        let output = workspace.try_run(&["verify", "--no-llm", "notes.md"]);
        assert!(output.code == 2 && output.err.contains("nothing was checked"), "{markdown}: {}", output.err);
    }
}

#[test]
fn a_request_is_shown_without_its_keys() {
    let workspace = shop();
    workspace.write("notes.md", "```\ncurl -u me:hunter2 'http://me:hunter2@localhost/prodcts?key=hunter2'\n```\r\n");
    let (code, report) = verified(&workspace, &["notes.md"]);
    assert!(code == 1 && !report.to_string().contains("hunter2"), "{report}");
}
