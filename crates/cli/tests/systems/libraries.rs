//! A service resolves through an in-house library whose repository is absent from the disk.

use std::fs;

use crate::workspace::Workspace;

const NPM: &str = r#"
--- events/package.json
{"name": "@farm/events", "main": "build/index.js", "types": "build/index.d.ts"}
--- events/src/index.ts
import type { Channel } from 'amqplib';
export const BROKER = 'amqp://farm:hunter2@mq.example.com';
export const options = { password: 'hunter3' };
export abstract class Sender {
  abstract queue: string;
  constructor(private channel: Channel) {}
  send() { this.channel.sendToQueue(this.queue, Buffer.from('')); }
}
export enum Queues { Sown = 'seeds.sown' }
--- sower/package.json
{"dependencies": {"@farm/events": "^1.0.0"}, "scripts": {"start": "node index.js"}}
--- sower/index.ts
import { Queues, Sender } from '@farm/events';
class Sown extends Sender { queue = Queues.Sown; }
new Sown(connect()).send();"#;

const COMPOSER: &str = r#"
--- events/composer.json
{"name": "farm/events", "autoload": {"psr-4": {"Farm\\": "src"}}}
--- events/src/Queues.php
<?php namespace Farm; class Queues { const SOWN = 'seeds.sown'; }
--- sower/composer.json
{"require": {"farm/events": "^1"}}
--- sower/index.php
<?php function sow(\PhpAmqpLib\Channel\AMQPChannel $channel) { $channel->basic_publish($m, '', \Farm\Queues::SOWN); }"#;

const PYTHON: &str = r#"
--- events/pyproject.toml
[project]
name = "farm_events"
--- events/src/farm_events/__init__.py
SOWN = "seeds.sown"
--- sower/requirements.txt
farm-events==1.0
--- sower/main.py
import pika
from farm_events import SOWN
pika.BlockingConnection().channel().basic_publish("", SOWN, b"")"#;

#[test]
fn a_name_from_a_library_in_each_language() {
    for files in [NPM, COMPOSER, PYTHON] {
        let workspace = Workspace::new(files);
        workspace.analyse("events");
        fs::remove_dir_all(workspace.path("events")).unwrap();
        workspace.analyse("sower");
        assert_eq!(workspace.nodes("MessageChannel"), ["seeds.sown: exact"], "{files}");
    }
}

#[test]
fn a_library_that_comes_later_is_used_by_the_next_sync() {
    let workspace = Workspace::new(NPM);
    workspace.analyse("sower");
    workspace.analyse("events");
    assert!(workspace.run(&["review", "pending"]).contains("@farm/events"));
    workspace.analyse("sower");
    assert_eq!(workspace.nodes("MessageChannel"), ["seeds.sown: exact"]);
    assert!(!workspace.run(&["review", "pending"]).contains("@farm/events"));
}

#[test]
fn a_stored_library_holds_no_credentials() {
    let workspace = Workspace::new(NPM);
    let location = &cr_project::repositories(&[workspace.path("events")]).unwrap()[0];
    let libraries = cr_project::Project::load(location, &|_, _| {}).unwrap().libraries(&|_| true);
    let body = String::from_utf8_lossy(&libraries[0].body);
    assert!(
        body.contains("amqp://mq.example.com") && body.contains("seeds.sown") && !body.contains("hunter"),
        "{body}"
    );
}
