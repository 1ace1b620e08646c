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

#[test]
fn its_users_still_get_names_paths_tables_and_addresses() {
    let workspace = Workspace::new(
        r#"
        --- kit/package.json
        {"name": "@farm/kit", "main": "index.js"}
        --- kit/index.js
        const PREFIX = 'farm';
        const named = (kind) => { if (kind === 'late') return `${PREFIX}.late`; return `${PREFIX}.early`; };
        export const Events = { RESET_PASSWORD: 'user.password.reset', auth: { login: '/auth/login' } };
        export const sow = (channel, kind) => channel.sendToQueue(named(kind), body);
        export const reap = (channel) => channel.publish('harvest', 'wheat.reaped', body);
        export const count = (pool) => pool.query(`SELECT count(*) FROM seeds s JOIN "Plots" p ON s.a = 'hunter2'`);
        export const weed = (knex) => knex('weeds').where('a', 'hunter2');
        export const rain = (http, day) => http.get(`https://app:hunter2@rain.example/v1/days/${day}?key=hunter2`);
        export const health = (app) => app.get('/health', show);
        --- sower/package.json
        {"dependencies": {"@farm/kit": "*", "amqplib": "1", "pg": "8", "axios": "1", "express": "4", "knex": "3"}}
        --- sower/index.js
        import amqp from 'amqplib'; import axios from 'axios'; import express from 'express'; import { Pool } from 'pg';
        import knex from 'knex';
        import * as kit from '@farm/kit';
        const app = express(), channel = await (await amqp.connect('amqp://mq')).createChannel();
        kit.sow(channel, 'late'); kit.reap(channel); channel.sendToQueue(kit.Events.RESET_PASSWORD, body);
        kit.count(new Pool()); kit.weed(knex({ client: 'pg' })); kit.rain(axios, process.argv[2]);
        kit.health(app); app.post(kit.Events.auth.login, show); app.listen(80);"#,
    );
    workspace.analyse("kit");
    workspace.analyse("sower");
    let channels = workspace.nodes("MessageChannel");
    for name in ["farm.late", "wheat.reaped", "user.password.reset"] {
        assert!(channels.contains(&format!("{name}: exact")), "{channels:?}");
    }
    assert!(!channels.concat().contains("early"), "{channels:?}");
    assert_eq!(workspace.nodes("DataContainer"), ["Plots: exact", "seeds: exact", "weeds: exact"]);
    let endpoints = workspace.nodes("APIEndpoint").concat();
    assert!(
        ["GET /health: exact", "POST /auth/login: exact", "GET /v1/days/{"].iter().all(|it| endpoints.contains(it)),
        "{endpoints}"
    );
    assert!(workspace.run(&["export"]).contains("rain.example"));
}

#[test]
fn a_name_with_digits_or_spaces_reaches_its_users() {
    let mut names = ["dbserver1.stock.seeds", "tier1-alerts", "SyncS3Job", "uploads-7f3a9c2e", "Send Email", "orders2"];
    let workspace = Workspace::new(&format!(
        r#"
--- events/package.json
{{"name": "@farm/events", "version": "1.0.0", "main": "index.ts"}}
--- events/index.ts
export const ORDERS_2 = 'orders2', OTHERS = {:?};
--- sower/package.json
{{"scripts": {{"start": "node index.js"}}, "dependencies": {{"@farm/events": "1"}}}}
--- sower/index.ts
import type {{ Channel }} from 'amqplib';
import {{ ORDERS_2, OTHERS }} from '@farm/events';
export const sow = (channel: Channel) => [ORDERS_2, ...OTHERS].forEach(it => channel.sendToQueue(it, body));"#,
        &names[..5]
    ));
    workspace.analyse("events");
    workspace.analyse("sower");
    names.sort_unstable();
    assert_eq!(workspace.nodes("MessageChannel"), names.map(|it| format!("{it}: exact")));
}
