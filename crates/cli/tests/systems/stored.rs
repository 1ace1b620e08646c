//! A graph of each format version opens whole. `tests/formats` holds them, each with the export that it gave then.
//!
//! Each is `examples/shop` after a route was removed, the library `@farm/events`, and a snapshot of the broker.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::workspace::Workspace;

const SOWER: &str = r#"
--- sower/package.json
{"dependencies": {"@farm/events": "^1.0.0"}}
--- sower/index.ts
import type { Channel } from 'amqplib';
import { SOWN } from '@farm/events';
export const sow = (channel: Channel) => channel.sendToQueue(SOWN, body);"#;

fn version_of(database: &[u8]) -> u32 {
    u32::from_be_bytes(database[60..64].try_into().unwrap())
}

#[test]
fn every_format_opens_with_its_facts_history_and_libraries() {
    let fresh = Workspace::analysed("--- a.js\nlet a;");
    for version in 1..=version_of(&fs::read(fresh.path("graph.db")).unwrap()) {
        let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../tests/formats/{version}"));
        let workspace = Workspace::new(SOWER);
        workspace.copy(&stored, ".");
        assert_eq!(version_of(&fs::read(workspace.path("graph.db")).unwrap()), version);
        let exported: Value = serde_json::from_slice(&fs::read(stored.join("export.json")).unwrap()).unwrap();
        assert!(workspace.json(&["export"]) == exported, "format {version} gives another export");
        assert!(workspace.run(&["list", "--history"]).contains("GET /old"));
        workspace.analyse("sower");
        assert!(workspace.nodes("MessageChannel").contains(&"seeds.sown: exact".to_owned()));
    }
}
