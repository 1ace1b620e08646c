//! What the release with format 1 stored loses its secrets, and keeps its facts. `tests/formats/1-secrets` has the story.

use std::fs;
use std::path::Path;

use crate::secrets::occurring;
use crate::workspace::{Workspace, items, text};

const BARN: &str = "dev.azure.com/acme/Farm/_git/barn";
const SOWER: &str = r#"
--- sower/package.json
{"dependencies": {"@farm/kit": "^1.0.0", "amqplib": "1", "pg": "8"}}
--- sower/index.ts
import amqp from 'amqplib'; import { Pool } from 'pg';
import { BROKER, count, sow } from '@farm/kit';
sow(await (await amqp.connect(BROKER)).createChannel()); count(new Pool());"#;

fn old() -> Workspace {
    let workspace = Workspace::new(SOWER);
    workspace.copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/formats/1-secrets"), "old");
    workspace
}

fn leaks(bytes: &[u8]) -> Vec<String> {
    let secrets = ["library", "condition", "webhook", "history", "retired", "freepage"].map(|it| format!("hunter{it}"));
    occurring(&secrets, bytes).into_iter().cloned().collect()
}

#[track_caller]
fn assert_upgraded(workspace: &Workspace) {
    assert_eq!(leaks(workspace.run(&["export", "--full"]).as_bytes()), [""; 0]);
    assert_eq!(leaks(&fs::read(workspace.path("graph.db")).unwrap()), [""; 0]);
    let full = workspace.json(&["export", "--full"]);
    assert_eq!(Vec::from_iter(items(&full["repositories"]).map(|it| text(&it["name"]))), [BARN, "kit", "shop"]);
    let endpoints = workspace.nodes("APIEndpoint");
    for name in ["GET /admin: exact", "POST /services/T1/B2/{token}: exact"] {
        assert!(endpoints.contains(&name.to_owned()), "{endpoints:?}");
    }
    assert_eq!(endpoints.iter().filter(|it| it.starts_with("GET /cows")).count(), 1, "{endpoints:?}");
    let past = workspace.run(&["list", "--history"]);
    assert!(past.contains("GET /retired") && past.contains("GET /calves") && past.contains("GET /bulls"), "{past}");

    workspace.analyse("sower");
    assert!(workspace.nodes("MessageChannel").contains(&"seeds.sown: exact".to_owned()));
    assert!(workspace.nodes("DataContainer").contains(&"seeds: exact".to_owned()));
    assert!(workspace.run(&["export"]).contains("mq.farm.example"));
}

#[test]
fn a_graph_is_purged_when_it_is_first_opened_also_in_its_free_pages() {
    let workspace = old();
    fs::copy(workspace.path("old/graph.db"), workspace.path("graph.db")).unwrap();
    assert_eq!(leaks(&fs::read(workspace.path("graph.db")).unwrap()).len(), 6);
    assert_upgraded(&workspace);
    // The later of the two analyses holds.
    assert!(!workspace.run(&["list"]).contains("GET /calves"));
}

#[test]
fn a_full_export_is_purged_when_it_is_imported_or_read() {
    let workspace = old();
    assert_eq!(leaks(&fs::read(workspace.path("old/full.json")).unwrap()).len(), 5);
    assert_eq!(leaks(workspace.run(&["export", "--full", "--db", "old/full.json"]).as_bytes()), [""; 0]);
    let imported = workspace.json(&["import", "old/full.json"]);
    assert_eq!(imported["untagged"], 0, "{imported}");
    assert_upgraded(&workspace);
}

#[test]
fn every_remote_of_an_azure_repository_syncs_the_same_one() {
    let workspace = Workspace::new("--- barn/a.js\nlet a;");
    workspace.commit("barn");
    workspace.git("barn", &["remote", "add", "origin", "https://acme@dev.azure.com/acme/Farm/_git/barn"]);
    for url in
        ["git@ssh.dev.azure.com:v3/acme/Farm/barn", "https://acme.visualstudio.com/DefaultCollection/Farm/_git/barn"]
    {
        workspace.analyse("barn");
        workspace.git("barn", &["remote", "set-url", "origin", url]);
        workspace.analyse("barn");
    }
    assert_eq!(workspace.nodes("Repository"), [format!("{BARN}: exact")]);
    workspace.run(&["list", "--repo", "ssh.dev.azure.com/v3/acme/Farm/barn"]);
}

#[test]
fn a_name_that_only_the_remote_can_correct_moves_with_the_next_sync() {
    let workspace = Workspace::new("--- barn/a.js\nlet a;");
    workspace.commit("barn");
    workspace.git("barn", &["remote", "add", "origin", "ssh://git@git.example:7999/farm/barn.git"]);
    workspace.run(&["analyze", "code", "barn", "--repo-name", "git.example/farm/barn"]);
    workspace.analyse("barn");
    assert_eq!(workspace.nodes("Repository"), ["git.example/scm/farm/barn: exact"]);
}
