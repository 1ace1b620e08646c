//! The default form of the MCP server's answers.

use rmcp::model::CallToolRequestParams;
use rmcp::service::ClientLifecycleMode::Initialize;
use rmcp::{Peer, RoleClient};
use serde_json::{Value, json};

use crate::mcp::with_client;
use crate::shop::{service, shop};
use crate::workspace::{Workspace, text};

/// The text of an answer or an error, which must be all that the result holds, and under 4,000 bytes with it.
async fn ask(client: &Peer<RoleClient>, tool: &'static str, arguments: Value) -> String {
    let request = CallToolRequestParams::new(tool).with_arguments(arguments.as_object().unwrap().clone());
    let result = client.call_tool(request).await.unwrap();
    assert!(result.structured_content.is_none() && result.content.len() == 1);
    assert!(json!(result).to_string().len() < 4000, "{result:?}");
    text(&json!(result.content)[0]["text"]).to_owned()
}

async fn expect(client: &Peer<RoleClient>, tool: &'static str, arguments: Value, in_order: &[&str]) {
    let answer = ask(client, tool, arguments).await;
    in_order.iter().fold(answer.as_str(), |rest, it| {
        rest.split_once(it).unwrap_or_else(|| panic!("{tool} lacks, or has out of order, {it:?}:\n{answer}")).1
    });
}

#[test]
fn each_tool_answers_in_lines_with_tier_and_place() {
    let workspace = shop();
    with_client(&workspace, Initialize, async |client| {
        let sample = include_str!("../../../../docs/agents.md").split("```text\n").nth(1).unwrap();
        let sample = sample.split("Unchanged since").next().unwrap();
        expect(client, "impact", json!({ "name": "products" }), &[sample, "Unchanged since the analysis: shop at"])
            .await;
        let touched = [
            "It writes:\norders  Verified  storefront/src/orders.ts:13",
            "It calls:\nGET /products/{id} in catalogue  Strong",
            "GET /products/{id} in catalogue reads:\nproducts  Strong  catalogue/src/Products.php:25",
            "ship in shipping writes:\nshipments  Strong",
        ];
        expect(client, "trace", json!({ "name": "POST /api/orders" }), &touched).await;
        let parts =
            ["Services 3", "team checkout", "storefront -> catalogue (http)  Strong  storefront/", "table orders"];
        expect(client, "overview", json!({}), &parts).await;
        expect(client, "search", json!({ "query": "products" }), &["DataContainer:\nproducts  Verified  cat"]).await;
        let parts = ["cr:endpoint:shop:catalogue", "Witnesses:", "->get(", "HANDLED_BY to:\nProducts.list  Verified"];
        expect(client, "explain", json!({ "name": "GET /products" }), &parts).await;
        expect(client, "coverage", json!({}), &["Tables: Verified", "Blind spots: "]).await;
        let claims = json!({ "claims": ["shipping reads orders", "shipping does not read orders"] });
        expect(client, "verify", claims, &["contradicted:\n", "supported:\n", "shipping/worker.py:16"]).await;
        let sql = "SELECT name, tier FROM services WHERE name < 'd' OR service = 'shiping'";
        expect(client, "query", json!({ "sql": sql }), &["Rows: 1.", "`shipping`?", "name | tier:\ncatalogue | exact"])
            .await;
        let parts = ["endpoints-need-auth: fail", "Violates endpoints-need-auth", "  Verified  "];
        expect(client, "policy", json!({ "names": ["endpoints-need-auth"] }), &parts).await;
    });
}

#[test]
fn an_edit_leads_the_answer_as_a_warning() {
    let workspace = shop();
    workspace.replace("shop/catalogue/public/index.php", "/products", "/items");
    with_client(&workspace, Initialize, async |client| {
        let answer = ask(client, "overview", json!({})).await;
        assert!(
            answer.starts_with("Stale: ") && answer.lines().next().unwrap().ends_with("catalogue/public/index.php")
        );
        let parts = ["Verdict: breaks.", "GET /products/{id} (", "in storefront", "storefront/src/orders.ts:12"];
        expect(client, "impact", json!({ "base": "HEAD", "path": "shop" }), &parts).await;
    });
}

#[test]
fn a_large_answer_counts_what_it_leaves_out_and_its_pages_have_all_of_it() {
    let long = "é\\\"".repeat(300);
    let route = |at| {
        format!(
            "app.get('/pots/{at}{}', () => pool.query('SELECT glaze FROM pots'));\n",
            if at == 7 { &long } else { "" }
        )
    };
    let unseen = |at| {
        format!("--- job{at}.ts\nimport pg from 'pg';\nnew pg.Pool().query(`SELECT * FROM ${{process.argv[{at}]}}`);\n")
    };
    let code = format!("import pg from 'pg'; const pool = new pg.Pool();\n{}", String::from_iter((0..90).map(route)));
    let imports = String::from_iter((0..5).map(|at| format!("import './job{at}';")));
    let jobs = String::from_iter((0..5).map(unseen)).replace("--- ", "--- kiln/");
    let workspace = Workspace::analysed(&(service("kiln", &(imports + &code)) + &jobs));
    with_client(&workspace, Initialize, async |client| {
        let parts = ["break 180, gaps 5", "Gaps that", "breaks, step 1", "Not shown: break ", ", gaps 3. Call again"];
        expect(client, "impact", json!({ "name": "pots" }), &parts).await;
        let (mut offset, mut rows) = (Some(0), Vec::new());
        while let Some(at) = offset {
            let page = ask(client, "impact", json!({ "name": "pots", "offset": at })).await;
            assert!(page.contains("gaps 5"), "{page}");
            rows.extend(page.lines().skip(1).filter(|it| it.contains("  kiln/")).map(str::to_owned));
            offset =
                page.split("with offset ").nth(1).map(|it| it.split(' ').next().unwrap().parse::<usize>().unwrap());
        }
        let having = |text: &str| rows.iter().filter(|it| it.contains(text)).count();
        assert_eq!(
            (having("  Verified  kiln/main.ts:"), having("unresolved table"), having("...  Verified")),
            (180, 5, 2)
        );
        expect(client, "impact", json!({ "name": "pots", "offset": 999 }), &["past the last of 185 rows"]).await;
        expect(client, "review", json!({}), &["Pending: ", "unresolved-table", "kiln/job"]).await;
        let sql = "SELECT 'a' || char(10) || 'Stale: b' AS text, hex(zeroblob(9000)) AS long, 'end' AS last";
        expect(client, "query", json!({ "sql": sql }), &["a\\nStale: b | 000", "... | end"]).await;
    });
}

#[test]
fn a_gap_is_named_in_a_verdict_and_stays_named_once_it_is_accepted() {
    let workspace = Workspace::analysed(&format!(
        "{}--- kiln/schema.sql\nCREATE TABLE pots (id int);",
        service("kiln", "import pg from 'pg';\nnew pg.Pool().query(`SELECT * FROM ${process.argv[2]}`);"),
    ));
    with_client(&workspace, Initialize, async |client| {
        expect(client, "impact", json!({ "name": "pots" }), &["Verdict: unknown.", "gaps 1", "kiln/main.ts:3"]).await;
        let claims = json!({ "claims": ["kiln reads pots"] });
        expect(client, "verify", claims, &["unknown:\n", "; gap: ", "kiln/main.ts:3"]).await;
        workspace.run(&[
            "review",
            "accept",
            text(&workspace.concerns()[0]["id"]),
            "--because",
            "ok",
            "--hides-nothing",
        ]);
        let parts = ["Verdict: none found.", ", accepted as hiding nothing: ", "kiln/main.ts:3"];
        expect(client, "impact", json!({ "name": "pots" }), &parts).await;
    });
}

#[test]
fn columns_and_fields_are_found_and_a_guessed_name_gets_the_right_one() {
    let workspace = Workspace::analysed(
        r#"
        --- requirements.txt
        fastapi
        sqlalchemy
        --- main.py
        from fastapi import FastAPI
        from pydantic import BaseModel
        from sqlalchemy import select
        from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column
        app = FastAPI()
        class Base(DeclarativeBase): pass
        class PotRow(Base):
            __tablename__ = "pots"
            id: Mapped[int] = mapped_column(primary_key=True)
            glaze: Mapped[str] = mapped_column("glaze_name")
        class Glazing(BaseModel):
            glazeName: str
        @app.put("/api/pots/{id}")
        def paint(id: int, given: Glazing):
            Session().execute(select(PotRow).where(PotRow.glaze == given.glazeName))"#,
    );
    with_client(&workspace, Initialize, async |client| {
        let columns = ["columns, Verified, main.py:", "id: Mapped<int>  line 9", "`glaze` in the model  line 10"];
        expect(client, "shape", json!({ "name": "pots" }), &columns).await;
        let parts = ["What it returns is not known.", "glazeName: string, required"];
        expect(client, "shape", json!({ "name": "PUT /api/pots/{id}" }), &parts).await;
        expect(client, "shape", json!({ "name": "pots.glaze" }), &["Known: column 1."]).await;
        let found = ["pots.glaze_name", "Verified  main.py:10", "request field:\nPUT /api/pots/{id}.glazeName"];
        expect(client, "search", json!({ "query": "glazeName" }), &found).await;
        for name in ["glaze_name", "Pot.glazeName", "public.pots.glaze"] {
            expect(client, "impact", json!({ "name": name }), &["did you mean `pots.glaze_name`?"]).await;
        }
        expect(client, "impact", json!({ "name": "pots.glaze_name" }), &["Verdict: breaks.", "main.py:15"]).await;
        for name in ["PUT /pots/:id", "https://kiln.example/api/pots/12?now=1"] {
            expect(client, "trace", json!({ "name": name }), &["did you mean `PUT /api/pots/{id}`?"]).await;
        }
        expect(client, "trace", json!({ "name": "app" }), &["It serves:\nPUT /api/pots/{id}"]).await;
        expect(client, "trace", json!({ "name": "PUT /api/pots/:id" }), &["No write is seen", "It reads:\npots"]).await;
    });
}
