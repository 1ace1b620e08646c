//! A stored library serves only the services that require its version.

use crate::workspace::{Workspace, text};

const PHP_USE: &str = r"<?php function sow(\PhpAmqpLib\Channel\AMQPChannel $channel) { $channel->basic_publish($m, '', \Farm\Queues::SOWN); }";

fn npm(version: &str, required: &str) -> String {
    format!(
        r#"
--- events/package.json
{{"name": "@farm/events", "version": "{version}", "main": "index.ts"}}
--- events/index.ts
export const SOWN = 'seeds.sown';{}"#,
        npm_user("sower", required)
    )
}

fn npm_user(folder: &str, required: &str) -> String {
    format!(
        r#"
--- {folder}/package.json
{{"scripts": {{"start": "node index.js"}}, "dependencies": {{
  "@farm/events": "{required}"
}}}}
--- {folder}/index.ts
import type {{ Channel }} from 'amqplib';
import {{ SOWN }} from '@farm/events';
export const sow = (channel: Channel) => channel.sendToQueue(SOWN, body);"#
    )
}

fn composer(required: &str) -> String {
    format!(
        r#"
--- events/composer.json
{{"name": "farm/events", "autoload": {{"psr-4": {{"Farm\\": "src"}}}}}}
--- events/src/Queues.php
<?php namespace Farm; class Queues {{ const SOWN = 'seeds.sown'; }}
--- sower/composer.json
{{"require": {{"farm/events": "{required}"}}}}
--- sower/index.php
{PHP_USE}"#
    )
}

fn python(version: &str, code: &str, required: &str) -> String {
    format!(
        r#"
--- events/pyproject.toml
[project]
name = "farm_events"
{version}
--- events/farm_events/__init__.py
SOWN = "seeds.sown"
{code}
--- sower/requirements.txt
farm-events{required}
--- sower/main.py
import pika
from farm_events import SOWN
pika.BlockingConnection().channel().basic_publish("", SOWN, b"")"#
    )
}

/// Why the library was left out, or nothing if it gave its name.
fn objection(workspace: &Workspace) -> Option<String> {
    workspace.analyse("events");
    workspace.analyse("sower");
    let concerns = workspace.concerns();
    let reason = concerns.iter().find(|it| it["code"] == "library-version").map(|it| text(&it["reason"]).to_owned());
    let has_name = workspace.nodes("MessageChannel").iter().any(|it| it.starts_with("seeds.sown"));
    assert_eq!(has_name, reason.is_none(), "{concerns:?}");
    reason
}

#[test]
fn a_library_of_another_version_gives_no_name_and_says_why() {
    let lock =
        "\n--- sower/package-lock.json\n{\"packages\": {\"node_modules/@farm/events\": {\"version\": \"2.1.0\"}}}";
    for (files, said) in [
        (npm("1.4.0", "^2.0.0"), "`@farm/events` is required at ^2.0.0, and the store has version 1.4.0"),
        (npm("2.0.0", "~1.4"), "has version 2.0.0"),
        (npm("1.4.0", ">=1") + lock, "required at 2.1.0"),
        (npm("1.4.0", "git+https://git.example/events.git#v2.0.0"), "required at v2.0.0"),
        (npm("1.4.0", "file:../events-2.0.0.tgz"), "required at 2.0.0"),
        (npm("1.4.0", "workspace:^2.0.0"), "required at ^2.0.0"),
        (npm("1.4.0", "catalog:") + "\n--- sower/pnpm-workspace.yaml\ncatalog: {'@farm/events': ^2.0.0}", "at ^2.0.0"),
        (python("version = \"1.0\"", "", "\n-c pins.txt\n--- sower/pins.txt\nfarm-events==2.0"), "required at ==2.0"),
        (
            python("version = \"1.0\"", "", "").replace(
                "requirements.txt\nfarm-events",
                "pyproject.toml\nproject.dependencies = ['farm-events']\ntool.uv.sources.farm-events = {git = 'a', tag = 'v2.0'}",
            ),
            "required at v2.0",
        ),
        (npm("0.0.0-development", "^1.0.0"), "cannot be told"),
        (composer("^2.0"), "cannot be told"),
        (python("version = \"1.0\"", "", ">=2,<3"), "has version 1.0"),
        (python("dynamic = [\"version\"]", "", "==1.0"), "cannot be told"),
    ] {
        let reason = objection(&Workspace::new(&files));
        assert!(reason.as_ref().is_some_and(|it| it.contains(said)), "{reason:?} for {files}");
    }
}

#[test]
fn a_library_of_a_version_that_is_allowed_gives_its_names() {
    for files in [
        npm("2.3.0", "^2.0.0"),
        npm("2.3.0", "git+https://git.example/events.git#main"),
        python("dynamic = [\"version\"]", "__version__ = \"2.1\"", "~=2.0"),
    ] {
        assert_eq!(objection(&Workspace::new(&files)), None, "{files}");
    }
}

#[test]
fn a_tag_tells_the_version_that_a_manifest_does_not() {
    let workspace = Workspace::new(&composer("^2.0"));
    workspace.commit("events");
    workspace.git("events", &["tag", "v1.9.0"]);
    assert!(objection(&workspace).unwrap().contains("has version 1.9.0"));
    workspace.git("events", &["tag", "v2.0.1"]);
    assert_eq!(objection(&workspace), None);
}

#[test]
fn each_service_of_a_repository_is_judged_by_its_own_manifest() {
    let workspace =
        Workspace::new(&[npm("1.0.0", "*"), npm_user("farm/old", "^1"), npm_user("farm/new", "^2")].concat());
    workspace.analyse("events");
    workspace.analyse("farm");
    let named = workspace.run(&["explain", "seeds.sown"]);
    assert!(named.contains("old/index.ts") && !named.contains("new/index.ts"), "{named}");
    let concerns = workspace.concerns();
    let item = concerns.iter().find(|it| it["code"] == "library-version").unwrap();
    assert!(item["file"] == "new/package.json" && item["line"] == 2, "{item}");
}
