//! One graph, whichever store holds it and however it got there.

use std::{fs, process::Child};

use serde_json::Value;

use crate::{command, expect, fleet, neo4j, neo4j::Neo4j, project_path, run, workspace::Workspace};

#[test]
fn every_command_answers_alike_on_both_stores_and_on_an_export() {
    let (workspace, neo4j) = (Workspace::new(""), Neo4j::empty());
    workspace.copy(&project_path("examples/shop"), "shop");
    let stores = ["graph.db", neo4j.server.address()];
    stores.iter().for_each(|db| drop(run(&workspace, &format!("analyze code shop --db {db}"))));
    fs::remove_file(workspace.path("shop/shipping/shipping/worker.py")).unwrap();
    stores.iter().for_each(|db| drop(run(&workspace, &format!("analyze code shop --db {db}"))));
    workspace.write("graph.json", run(&workspace, "export --full"));
    workspace
        .write("all.sql", "SELECT * FROM edges e JOIN nodes n ON n.urn = e.to_urn LEFT JOIN uses USING (from_urn)");

    let lines = [
        "export --full",
        "export --format dot",
        "list --edges --history",
        "review pending",
        "coverage",
        "query --file all.sql --format json",
        "policy every-service-owned one-writer-per-table --format json",
        "impact products",
    ];
    for line in lines {
        let [file, server, export] =
            [stores[0], stores[1], "graph.json"].map(|db| run(&workspace, &format!("{line} --db {db}")));
        assert_eq!(file, server, "{line}");
        // An export does not know where the code is.
        assert!(file == export || line.starts_with("impact"), "{line}");
    }
    assert_eq!(run(&workspace, "explain products"), run(&workspace, &format!("explain products --db {}", stores[1])));

    neo4j.wipe();
    run(&workspace, &format!("import graph.json --db {}", stores[1]));
    assert_eq!(run(&workspace, &format!("export --full --db {}", stores[1])), run(&workspace, "export --full"));
}

#[test]
fn eight_processes_at_once_give_the_graph_of_one() {
    let (workspace, neo4j) = (fleet(8), Neo4j::empty());
    // They also race to create the indexes.
    for (kind, listing) in [("CONSTRAINT", "CONSTRAINTS"), ("INDEX", "RANGE INDEXES")] {
        for row in neo4j.cypher(&format!("SHOW {listing} YIELD name LIMIT 2")) {
            neo4j.cypher(&format!("DROP {kind} {}", row["name"].as_str().unwrap()));
        }
    }
    run(&workspace, "analyze code fleet --db alone.db");
    assert_eq!(run(&workspace, "export --db alone.db").matches("DEPENDS_ON").count(), 16);
    for db in ["together.db", neo4j.server.address()] {
        let start = |n| command(&workspace, &format!("analyze code fleet/svc{n} --force --db {db}")).spawn().unwrap();
        for output in (0..8).map(start).collect::<Vec<Child>>().into_iter().map(|it| it.wait_with_output().unwrap()) {
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        }
        assert_eq!(run(&workspace, &format!("export --db {db}")), run(&workspace, "export --db alone.db"), "{db}");
    }
}

#[test]
fn tls_needs_a_trusted_certificate() {
    let (workspace, neo4j) = (fleet(1), Neo4j::empty());
    let authority = format!("{}/certificates/ca.pem", neo4j::variable("CR_TEST_NEO4J_HOME"));
    for (scheme, line) in [("bolt+s", "analyze code fleet --force"), ("neo4j+s", "repos")] {
        let line = format!("{line} --db {scheme}://{}", neo4j.host);
        expect(&mut command(&workspace, &line), 2, &["NEO4J_CA_FILE"]);
        expect(command(&workspace, &line).env("NEO4J_CA_FILE", &authority), 0, &["fleet/svc0"]);
    }
}

#[test]
fn a_renamed_repository_is_as_if_synced_under_that_name() {
    let workspace = Workspace::new("");
    workspace.copy(&project_path("examples/shop"), "shop");
    run(&workspace, "analyze code shop");
    expect(&mut command(&workspace, "repos rename shop acme/shop"), 0, &["Renamed shop to acme/shop"]);
    run(&workspace, "analyze code shop --repo-name acme/shop --db direct.db");
    assert_eq!(run(&workspace, "export --full"), run(&workspace, "export --full --db direct.db"));
}

#[test]
fn a_forgotten_repository_is_as_if_never_synced() {
    let workspace = fleet(3);
    run(&workspace, "analyze code fleet");
    run(&workspace, "analyze code fleet/svc0");
    let repos: Value = serde_json::from_str(&run(&workspace, "repos --format json")).unwrap();
    assert_eq!([&repos[0]["name"], &repos[1]["name"]], ["git.example/fleet/svc0", "git.example/fleet/svc2"]);
    expect(&mut command(&workspace, "forget svc7"), 2, &["choose from git.example/fleet/svc0"]);
    expect(&mut command(&workspace, "forget svc0"), 0, &["Forgot git.example/fleet/svc0"]);
    run(&workspace, "analyze code fleet/svc1 fleet/svc2 --db direct.db");
    assert_eq!(run(&workspace, "export"), run(&workspace, "export --db direct.db"));
    expect(&mut command(&workspace, "list --history --label DataContainer"), 0, &["items_0", "retracted"]);
}

#[test]
fn an_imported_fact_without_observations_goes_to_review_whatever_it_claims() {
    let workspace = fleet(1);
    run(&workspace, "analyze code fleet");
    let node = |name| {
        format!(
            r#"{{"urn": "cr:table:git.example/fleet/svc0:.:default:{name}", "label": "DataContainer", "quality": "exact"}}"#
        )
    };
    workspace.write("more.json", format!(r#"{{"version": 1, "nodes": [{}, {}]}}"#, node("forged"), node("items_0")));
    expect(&mut command(&workspace, "import more.json"), 0, &["no grounding"]);
    run(&workspace, "analyze code fleet");
    assert_eq!(workspace.nodes("DataContainer"), ["forged: speculative", "items_0: exact"]);
    expect(
        &mut command(&workspace, "review pending --extractor untagged@v1"),
        0,
        &["forged", "arrived with no grounding"],
    );
}

#[test]
fn a_bad_export_names_its_fault_and_stores_nothing() {
    let workspace = Workspace::new("");
    let files = [
        ("", "line 1"),
        ("[]", "cr export --full"),
        (r#"{"version": 2, "shape": "new"}"#, "upgrade `cr`"),
        ("{\"version\": 1,\n\"nodes\": [{\"urn\": \"a\", \"label\": \"Tabel\"}]}", "line 2"),
        (r#"{"version": 1, "node": []}"#, "unknown field `node`"),
    ];
    for (text, said) in files {
        workspace.write("bad.json", text);
        expect(&mut command(&workspace, "import bad.json"), 2, &["bad.json", said]);
    }
    assert!(!workspace.path("graph.db").exists());
    workspace.write("empty.json", r#"{"version": 1}"#);
    expect(&mut command(&workspace, "forget shop --db empty.json"), 2, &["only read"]);
}

#[test]
fn a_diagram_keeps_names_as_text() {
    let workspace = fleet(2);
    let source = fs::read_to_string(workspace.path("fleet/svc0/main.ts")).unwrap();
    workspace.write("fleet/svc0/main.ts", source.replace("events.0", r#"a\"]-->b\\"#));
    run(&workspace, "analyze code fleet");
    expect(
        &mut command(&workspace, "export --format mermaid"),
        0,
        &[r#"["a#34;]--#62;b#92;"]"#, r#"-->|"reads, Verified"|"#],
    );
    expect(
        &mut command(&workspace, "export --format dot"),
        0,
        &[r#"[label="a\"]-->b\\" shape=ellipse]"#, "shape=cylinder"],
    );
    assert!(!run(&workspace, "export --format dot --repo svc1").contains("items_0"));
}
