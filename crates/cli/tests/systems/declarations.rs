//! Each section of `coderadius.yaml` takes effect.

use crate::workspace::{Workspace, items};

#[test]
fn a_shared_database_welds_its_tables_across_repositories() {
    let repository = |name: &str, sql: &str| {
        format!(
            "--- {name}/main.py\nimport psycopg\npsycopg.connect().execute('{sql}')\n\
             --- {name}/coderadius.yaml\ndatabases: [{{id: farm, technology: postgres, shared: true, tables: [Seed*]}}]\n"
        )
    };
    let workspace =
        Workspace::new(&(repository("a", "DELETE FROM seeds") + &repository("b", "SELECT * FROM seeds, tools")));
    workspace.run(&["analyze", "code", "a", "b"]);
    assert_eq!(workspace.links(), ["b -> a (data): high"]);
    assert_eq!(workspace.nodes("Database"), ["farm: exact"]);
    assert_eq!(workspace.nodes("DataContainer"), ["seeds: exact", "tools: exact"]);
}

#[test]
fn a_mirror_links_channels_on_two_brokers() {
    let workspace = Workspace::analysed(
        "
        --- a/requirements.txt
        --- a/main.py
        import kafka
        kafka.KafkaProducer(bootstrap_servers='eu.example.com').send('sown')
        --- b/requirements.txt
        --- b/main.py
        import kafka
        kafka.KafkaConsumer('eu.sown', bootstrap_servers='us.example.com')
        --- coderadius.yaml
        messageBrokers: [{id: eu, provider: kafka, host: eu.example.com}, {id: us, provider: kafka, host: us.example.com}]
        message_channels:
          mirrors: [{logical: Sown, physical: [{broker: eu, channel: sown}, {broker: us, channel: eu.sown}]}]",
    );
    assert_eq!(workspace.links(), ["b -> a (message): high"]);
    assert_eq!(workspace.nodes("MessageBroker"), ["eu: exact", "us: exact"]);
}

#[test]
fn in_house_decorators_clients_and_accessors_are_followed() {
    let workspace = Workspace::analysed(
        r#"
        --- a.ts
        import { OnMessage, vault } from "@farm/kit";
        import { Mail } from "@farm/mail";
        import bus from "@farm/bus";
        class Barn {
          @OnMessage({ queue: vault.read("IN", "hay.cut") })
          store() { new Mail().post("/letters"); bus.publishEvent("hay.stored"); }
        }
        --- b.py
        from kit import on_message
        @on_message(queue="eggs.laid")
        def collect(message): pass
        --- c.php
        <?php
        function order(Farm\Gateway $gateway) { $gateway->send('/feed'); $gateway->ask('{ feed { id } }'); }
        --- coderadius.yaml
        decorators:
          - {name: OnMessage, kind: message-consumer}
          - {name: on_message, kind: message-consumer, args: [queue]}
          - {name: 'Farm\Gateway::send', kind: http-client, httpMethod: PUT}
          - {name: 'Farm\Gateway::ask', kind: graphql-client}
        envAccessors: [{callee: vault.read, defaultArg: 1}]
        packages:
          analyze:
            - {name: "@farm/mail", kind: http-client, label: Post office, baseUrl: "https://mail.example.com/v1"}
            - {name: "@farm/bus", kind: broker-client, provider: nats}"#,
    );
    assert_eq!(workspace.edges("LISTENS_TO"), ["Barn.store -> hay.cut: high", "collect -> eggs.laid: exact"]);
    assert_eq!(workspace.edges("PUBLISHES_TO"), ["Barn.store -> hay.stored: high"]);
    assert_eq!(workspace.nodes("APIEndpoint"), ["POST /v1/letters: exact", "PUT /feed: exact", "QUERY feed: exact"]);
    assert!(workspace.nodes("APIInterface").contains(&"Post office: exact".to_owned()));
}

#[test]
fn a_package_is_ignored_or_sent_to_review() {
    let workspace = Workspace::analysed(
        "
        --- a.js
        require('axios').get('https://a.example.com/b');
        require('old-io').transmit('c');
        --- coderadius.yaml
        packages: {ignore: [axios], analyze: [old-io]}",
    );
    assert!(workspace.nodes("APIEndpoint").is_empty());
    assert_eq!(workspace.concerns()[0]["line"], 2);
}

#[test]
fn a_rule_pack_describes_an_in_house_framework() {
    let workspace = Workspace::analysed(
        "
        --- a.js
        require('farm-jobs').enqueue('hay.cut');
        --- coderadius.yaml
        rules:
          - {format: 1, id: farm-jobs-ts@v2, technology: sqs, rules: [{call: farm-jobs.enqueue, publishes: {queue: $0}}]}",
    );
    assert!(workspace.run(&["list", "--extractor", "farm-jobs-ts@v2"]).contains("hay.cut"));
}

#[test]
fn a_class_route_names_the_channel() {
    let workspace = Workspace::analysed(
        "
        --- a.py
        import kafka
        class Sown:
            bed: int
        kafka.KafkaProducer().send('Sown', Sown())
        --- coderadius.yaml
        message_channels: {class_routes: [{class: Sown, routing_key: farm.sown}]}",
    );
    assert_eq!(workspace.nodes("MessageChannel"), ["farm.sown: high"]);
}

#[test]
fn services_are_merged_split_and_renamed() {
    let services = |section: &str| {
        let code =
            "--- a/requirements.txt\n--- a/m.py\nx = 1\n--- b/requirements.txt\n--- b/m.py\nx = 1\n--- b/c/m.py\nx = 1";
        Workspace::analysed(&format!("{code}\n--- coderadius.yaml\nservices: {section}"))
            .nodes("Service")
            .join(", ")
            .replace(": exact", "")
    };
    assert_eq!(services("{topology: monolith}"), "app");
    assert_eq!(services("{nameOverrides: {a: barn}}"), "b, barn");
    assert_eq!(services("{overrides: {b/c: {role: independent-service}, a: {role: deployment-facet}}}"), "b, c");
}

#[test]
fn a_fact_of_any_label_is_declared_overridden_or_rejected() {
    let workspace = Workspace::analysed(
        "
        --- a/requirements.txt
        --- a/main.py
        import kafka, subprocess
        kafka.KafkaProducer().send('sown')
        subprocess.run(['convert'])
        --- b/requirements.txt
        --- b/main.py
        import kafka
        kafka.KafkaConsumer('sown')
        --- coderadius.yaml
        entities:
          - {label: Cache, name: sessions, service: a, properties: {technology: memcached}}
          - {label: SystemProcess, name: convert, properties: {kind: schedule}}
          - {label: MessageChannel, name: sown, service: b, reject: true}
          - {label: Service, name: b, service: a, edge: DEPENDS_ON, properties: {via: grpc}}",
    );
    assert_eq!(workspace.nodes("Cache"), ["sessions: exact"]);
    assert_eq!(workspace.nodes("SystemProcess"), ["convert: exact, disputed"]);
    assert_eq!(workspace.links(), ["a -> b (grpc): exact"]);
    assert_eq!(workspace.nodes("MessageChannel"), ["sown: exact"]);
    let graph = workspace.json(&["export"]);
    let process = items(&graph["nodes"]).find(|node| node["name"] == "convert").unwrap();
    assert_eq!((&process["source"], &process["properties"]["kind"]), (&"declared".into(), &"schedule".into()));
}
