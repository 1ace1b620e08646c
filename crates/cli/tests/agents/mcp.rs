use std::os::{fd::OwnedFd, unix::net::UnixStream};
use std::process::{Command, Stdio};

use rmcp::model::{CallToolRequestParams, ProtocolVersion};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt};
use rmcp::{Peer, RoleClient};
use serde_json::{Value, json};

use crate::workspace::{Workspace, items, text};
use crate::{add_snapshot, shop::shop};

/// Runs `cr mcp` under the official client, with a pair of sockets as its stdin and stdout.
pub fn with_client(workspace: &Workspace, lifecycle: ClientLifecycleMode, talk: impl AsyncFnOnce(&Peer<RoleClient>)) {
    let (ours, theirs) = UnixStream::pair().unwrap();
    let end = |stream: UnixStream| Stdio::from(OwnedFd::from(stream));
    let mut server = Command::new(env!("CARGO_BIN_EXE_cr"))
        .current_dir(workspace.path(""))
        .args(["mcp", "--db", "graph.db"])
        .stdin(end(theirs.try_clone().unwrap()))
        .stdout(end(theirs))
        .spawn()
        .unwrap();
    ours.set_nonblocking(true).unwrap();
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
        let transport = tokio::net::UnixStream::from_std(ours).unwrap().into_split();
        let client = ().serve_with_lifecycle(transport, lifecycle).await.unwrap();
        talk(client.peer()).await;
        client.cancel().await.unwrap();
    });
    assert!(server.wait().unwrap().success());
}

/// The full form of the answer.
async fn call(client: &Peer<RoleClient>, tool: &'static str, mut arguments: Value) -> Result<Value, String> {
    arguments["detail"] = "full".into();
    let request = CallToolRequestParams::new(tool).with_arguments(arguments.as_object().unwrap().clone());
    let result = client.call_tool(request).await.map_err(|error| error.to_string())?;
    result.structured_content.ok_or_else(|| text(&json!(result.content)[0]["text"]).to_owned())
}

#[test]
fn the_official_client_lists_and_calls_every_tool_in_both_revisions() {
    let workspace = shop();
    add_snapshot(&workspace, &[]);
    let commit = workspace.git("shop", &["rev-parse", "HEAD"]);
    let current = ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::LATEST] };
    for lifecycle in [current, ClientLifecycleMode::Initialize] {
        with_client(&workspace, lifecycle, async |client| {
            let calls = [
                (
                    "search",
                    json!({ "query": "shipping.orders" }),
                    "/facts/items/0/dispute/positions/0/for",
                    json!(true),
                ),
                ("explain", json!({ "name": "GET /products", "scores": true }), "/fact/tier", json!("Verified")),
                ("impact", json!({ "name": "GET /products/{id}" }), "/dependents/items/0/edge/place/line", json!(12)),
                ("review", json!({ "queue": "disputed" }), "/disputed/items/0/fact/name", json!("shipping.orders")),
                ("coverage", json!({}), "/disputed/items/0/name", json!("shipping.orders")),
                (
                    "verify",
                    json!({ "claims": ["shipping reads orders"] }),
                    "/claims/items/0/verdict",
                    json!("supported"),
                ),
                ("overview", json!({}), "/services/total", json!(3)),
                ("trace", json!({ "name": "POST /api/orders" }), "/steps/items/0/steps/0/name", json!("products")),
                ("shape", json!({ "name": "order.placed" }), "/fields/items/0/part", json!("payload")),
                (
                    "query",
                    json!({ "sql": "SELECT name FROM services ORDER BY 1" }),
                    "/rows/items/0/name",
                    json!("catalogue"),
                ),
                ("policy", json!({ "names": ["every-service-owned"] }), "/policies/0/verdict", json!("pass")),
            ];
            let tools = client.list_all_tools().await.unwrap();
            assert_eq!(Vec::from_iter(tools.iter().map(|it| &*it.name)), Vec::from_iter(calls.iter().map(|it| it.0)));
            assert!(tools.iter().all(|it| json!(it)["annotations"]["readOnlyHint"] == true));
            let about_query = json!(tools.iter().find(|it| it.name == "query"))["description"].take();
            assert!(text(&about_query).contains("\nuses(type label name urn"), "{about_query}");
            for (tool, arguments, pointer, expected) in calls {
                let answer = call(client, tool, arguments).await.unwrap();
                assert_eq!(answer.pointer(pointer), Some(&expected), "{answer:#}");
                let analysed = items(&answer["analysed"]).find(|it| it["repo"] == "shop").unwrap();
                assert_eq!(*analysed, json!({ "repo": "shop", "commit": commit.trim(), "filesChanged": false }));
            }
        });
    }
}

#[test]
fn an_edit_is_told_and_its_impact_found_without_changing_the_graph() {
    let workspace = shop();
    let before = workspace.run(&["export", "--full"]);
    with_client(&workspace, ClientLifecycleMode::Initialize, async |client| {
        workspace.replace("shop/catalogue/public/index.php", "/products", "/items");
        let answer = call(client, "impact", json!({ "base": "HEAD", "path": "shop" })).await.unwrap();
        assert_eq!(answer["verdict"], "breaks", "{answer:#}");
        assert_eq!(answer["losses"]["items"][0]["dependents"]["items"][0]["service"], "storefront");
        assert_eq!(answer["analysed"][0]["changed"], json!(["catalogue/public/index.php"]));
    });
    assert_eq!(workspace.run(&["export", "--full"]), before);
    let mut cached = std::fs::read_dir(workspace.path("graph.db.cache")).unwrap();
    assert!(cached.any(|it| it.unwrap().path().extension().is_some_and(|it| it == "revision")));
}

#[test]
fn answers_are_paged_and_a_bad_call_gets_advice() {
    let workspace = shop();
    with_client(&workspace, ClientLifecycleMode::Initialize, async |client| {
        for (tool, arguments, advice) in [
            ("delete", json!({}), "choose from search, explain"),
            ("search", json!({ "text": "a" }), "unknown field `text`"),
            ("search", json!({ "query": "a", "label": "Table" }), "DataContainer"),
            ("explain", json!({ "name": "ordrs" }), "`orders`"),
            ("explain", json!({ "name": "database" }), "cr:datastore:shop:"),
            ("query", json!({ "sql": "DELETE FROM nodes" }), "SELECT"),
            ("query", json!({ "sql": "SELECT nme FROM nodes" }), "`name`"),
            ("policy", json!({ "names": ["every-service-ownd"] }), "every-service-owned"),
            ("trace", json!({ "name": "table:products" }), "ask `impact`"),
            ("impact", json!({}), "give either `name`"),
            ("impact", json!({ "base": "nowhere", "path": "shop" }), "no revision `nowhere`"),
        ] {
            let error = call(client, tool, arguments).await.unwrap_err();
            assert!(error.contains(advice), "{error}");
        }
        let whole = call(client, "search", json!({ "query": "order", "limit": 100 })).await.unwrap();
        let (mut paged, mut offset) = (Vec::new(), json!(0));
        while !offset.is_null() {
            let page = call(client, "search", json!({ "query": "order", "limit": 3, "offset": offset })).await.unwrap();
            paged.extend(items(&page["facts"]["items"]).cloned());
            offset = page["facts"]["nextOffset"].clone();
        }
        assert!(paged.len() > 3 && json!(paged) == whole["facts"]["items"]);
    });
}
