use crate::workspace::Workspace;
use crate::{definitions, disputes, is_witnessed_by, node, shop, stored, tier};

fn without_manifests() -> Workspace {
    let workspace = shop();
    std::fs::remove_dir_all(workspace.path("shop/deploy")).unwrap();
    workspace
}

fn python(name: &str, code: &str) -> String {
    format!(
        "--- {name}/requirements.txt\npika\nkafka-python\nboto3\n--- {name}/main.py\nimport os, pika, boto3, kafka\n{code}\n"
    )
}

const CHANNEL: &str = "channel = pika.BlockingConnection(pika.URLParameters(os.environ['URL'])).channel()";

#[test]
fn a_snapshot_confirms_a_broker_candidate_in_either_order_and_can_be_replaced() {
    let steps: [&[&str]; 2] = [&["analyze", "code", "shop"], &["analyze", "infra", "definitions.json"]];
    let [first, second] = [[0, 1], [1, 0]].map(|order| {
        let workspace = without_manifests();
        workspace.write("definitions.json", definitions(&["shipping.orders", "unused"]));
        order.iter().for_each(|step| drop(workspace.run(steps[*step])));
        workspace
    });
    assert_eq!(first.run(&["export"]), second.run(&["export"]));
    assert_eq!(
        (first.nodes("BrokerCandidate").len(), first.nodes("MessageBroker")),
        (0, vec!["rabbitmq: high".to_owned()])
    );
    assert!(first.links().contains(&"shipping -> storefront (message): high".to_owned()));
    assert_eq!((tier(&first, "shipping.orders"), tier(&first, "unused")), ("ast/exact".into(), "infra/high".into()));
    assert!(is_witnessed_by(&first, "shipping.orders", "infra") && !stored(&first).contains("hunter2"));

    first.write("definitions.json", r#"{"rabbit_version": "4", "queues": [], "exchanges": []}"#);
    first.run(steps[1]);
    assert!(first.links().contains(&"shipping -> storefront (message): medium".to_owned()));
    assert_eq!((first.nodes("BrokerCandidate").len(), disputes(&first).len()), (2, 0));
}

#[test]
fn a_binding_that_only_the_broker_has_links_a_listener_to_its_publisher() {
    let workspace = Workspace::new(
        &[
            python("sender", &format!("{CHANNEL}\nchannel.basic_publish('billing', 'invoice.due', b'')")),
            python("mailer", &format!("{CHANNEL}\nchannel.basic_consume('reminders', print)")),
        ]
        .concat(),
    );
    workspace.run(&["analyze", "code", "sender", "mailer"]);
    assert_eq!(workspace.links(), [""; 0]);
    workspace.write(
        "one-vhost.json",
        r#"{"original_vhost_name": "money", "queues": [{"name": "reminders"}], "exchanges": [{"name": "billing", "type": "topic"}],
            "bindings": [{"source": "billing", "destination": "reminders", "destination_type": "queue", "routing_key": "invoice.*"}]}"#,
    );
    workspace.run(&["analyze", "infra", "one-vhost.json", "--server", "amqps://admin:hunter2@mq.example.com"]);
    assert_eq!(workspace.links(), ["mailer -> sender (message): high"]);
    assert_eq!(workspace.nodes("MessageBroker"), ["mq.example.com/money: high"]);
    assert_eq!(workspace.edges("ROUTES_TO"), ["invoice.* -> reminders: high"]);
    assert!(disputes(&workspace).is_empty() && !stored(&workspace).contains("hunter2"));
}

#[test]
fn only_a_snapshot_of_its_own_broker_that_would_list_it_contradicts_a_channel() {
    let code = "producer = kafka.KafkaProducer(bootstrap_servers='kafka.example.com:9092')\n\
        producer.send('orders.placed')\nproducer.send('orders.typo')\nproducer.send(os.getenv('TOPIC', 'orders.local'))";
    let workspace = Workspace::new(&python("app", code));
    workspace.analyse("app");
    workspace.write("topics.txt", "__consumer_offsets\norders.placed\n");
    workspace.write("described.txt", "Topic: orders.placed\tPartitionCount: 1\n\tTopic: orders.placed\tPartition: 0\n");
    workspace.write("strimzi.yaml", "apiVersion: kafka.strimzi.io/v1beta2\nkind: KafkaTopic\nmetadata: {name: x}\nspec: {topicName: orders.placed}\n");
    let after = |args: &[&str]| {
        workspace.run(&[&["analyze", "infra", "--name", "kafka"], args].concat());
        disputes(&workspace)
    };
    assert_eq!(after(&["topics.txt"]), ["contradicted: orders.typo"]);
    assert_eq!(after(&["described.txt", "--server", "kafka.example.com"]), ["contradicted: orders.typo"]);
    assert_eq!(after(&["topics.txt", "--server", "other.example.com"]), [""; 0]);
    assert_eq!(after(&["strimzi.yaml"]), [""; 0]);
    assert!(is_witnessed_by(&workspace, "orders.placed", "infra"));
}

#[test]
fn what_an_export_leaves_out_is_not_contradicted() {
    let code = "channel = pika.BlockingConnection(pika.URLParameters('amqp://mq.example.com')).channel()\n\
        channel.queue_declare('mine', exclusive=True)\nchannel.basic_consume('mine', print)\n\
        channel.exchange_declare('inner', internal=True)\nchannel.queue_declare('typo', exclusive=False)";
    let workspace = Workspace::new(&python("app", code));
    workspace.analyse("app");
    workspace.write("definitions.json", definitions(&[]));
    workspace.run(&["analyze", "infra", "definitions.json", "--server", "mq.example.com"]);
    assert_eq!(disputes(&workspace), ["contradicted: typo"]);
}

#[test]
fn a_span_of_pika_names_the_queue_that_a_snapshot_lists() {
    let workspace = Workspace::new("");
    workspace.write("definitions.json", definitions(&["grain"]));
    workspace.run(&["analyze", "infra", "definitions.json"]);
    workspace.write(
        "spans.json",
        r#"[{"traceId": "a1", "id": "01", "kind": "PRODUCER", "localEndpoint": {"serviceName": "mill"}, "tags":
            {"messaging.system": "rabbitmq", "messaging.temp_destination": "true", "messaging.destination": "grain"}}]"#,
    );
    workspace.run(&["analyze", "traces", "spans.json"]);
    assert_eq!(workspace.edges("PUBLISHES_TO"), ["mill -> grain: high"]);
    assert_eq!(node(&workspace, "grain")["properties"]["kind"], "queue");
}

#[test]
fn another_environment_or_virtual_host_neither_confirms_nor_contradicts() {
    let workspace = shop();
    std::fs::rename(workspace.path("shop/deploy/compose.yaml"), workspace.path("shop/deploy/compose.staging.yaml"))
        .unwrap();
    workspace.analyse("shop");
    workspace.write("definitions.json", definitions(&[]));
    workspace.run(&["analyze", "infra", "definitions.json", "--env", "prod"]);
    assert_eq!(disputes(&workspace), [""; 0]);
    workspace.run(&["analyze", "infra", "definitions.json", "--env", "staging"]);
    assert_eq!(disputes(&workspace), ["contradicted: shipping.orders"]);
    workspace.write("definitions.json", definitions(&[]).replace("\"/\"", "\"other\""));
    workspace.run(&["analyze", "infra", "definitions.json", "--env", "staging"]);
    assert_eq!(disputes(&workspace), [""; 0]);
}

#[test]
fn terraform_links_through_a_subscription_and_keeps_its_secrets() {
    let workspace = Workspace::new(
        &[
            python("sender", "boto3.client('sns').publish(TopicArn='arn:aws:sns:eu-west-1:123:paid', Message='')"),
            python(
                "worker",
                "boto3.client('sqs').receive_message(QueueUrl='https://sqs.eu-west-1.amazonaws.com/123/receipts')",
            ),
        ]
        .concat(),
    );
    workspace.run(&["analyze", "code", "sender", "worker"]);
    workspace.add(
        r#"
        --- shown.json
        {"format_version": "1.0", "terraform_version": "1.9.0", "values": {"root_module": {"child_modules": [{"resources": [
          {"mode": "managed", "type": "aws_sns_topic", "name": "a", "values": {"name": "paid", "arn": "arn:aws:sns:eu-west-1:123:paid"}},
          {"mode": "managed", "type": "aws_sqs_queue", "name": "b", "values": {"name": "receipts", "arn": "arn:aws:sqs:eu-west-1:123:receipts"}},
          {"mode": "managed", "type": "aws_sns_topic_subscription", "name": "c", "values":
            {"protocol": "sqs", "topic_arn": "arn:aws:sns:eu-west-1:123:paid", "endpoint": "arn:aws:sqs:eu-west-1:123:receipts"}},
          {"mode": "data", "type": "aws_sqs_queue", "name": "d", "values": {"name": "looked-up"}},
          {"mode": "managed", "type": "aws_sqs_queue", "name": "e", "values": {"name": "hunter2"}, "sensitive_values": {"name": true}}
        ]}]}}}
        --- terraform.tfstate
        {"version": 4, "terraform_version": "1.9.0", "resources": [{"mode": "managed", "type": "aws_db_instance", "name": "f", "instances":
          [{"attributes": {"identifier": "main", "engine": "postgres", "address": "db.example.com", "port": 5432, "db_name": "shop", "password": "hunter2"}}]}]}"#,
    );
    let output = workspace.try_run(&["analyze", "infra", "shown.json", "terraform.tfstate"]);
    assert!(output.code == 0 && output.err.contains("shown.json:7"), "{}", output.err);
    assert_eq!(workspace.links(), ["worker -> sender (message): high"]);
    assert_eq!(workspace.nodes("MessageChannel"), ["paid: exact", "receipts: exact"]);
    assert_eq!(workspace.nodes("Database"), ["db.example.com/shop: high"]);
    assert!(!stored(&workspace).contains("hunter2"));
}

#[test]
fn a_cluster_fills_the_variables_of_analysed_code() {
    let workspace = without_manifests();
    workspace.analyse("shop");
    workspace.add(
        "
        --- cluster.yaml
        apiVersion: v1
        kind: List
        items:
          - { kind: ConfigMap, metadata: { name: urls }, data: { CATALOGUE_URL: 'http://a:hunter2@products', SEED: hunter2 } }
          - { kind: Secret, metadata: { name: urls }, stringData: { DB_HOST: hunter2 } }
          - { kind: Service, metadata: { name: products }, spec: { selector: { app: catalogue } } }
          - kind: Deployment
            metadata: { name: storefront }
            spec: { template: { spec: { containers: [{ image: shop/storefront, envFrom: [{ configMapRef: { name: urls } }] }] } } }
          - kind: Pod
            metadata: { name: x, labels: { app: catalogue, pod-template-hash: 7d }, ownerReferences: [{ kind: ReplicaSet, name: catalogue-7d }] }
            spec: { containers: [{ image: shop/catalogue }] }
          - kind: Deployment
            metadata: { name: search }
            spec: { template: { spec: { containers: [{ image: shop/search, env: [{ name: SOURCE_ADDR, value: 'products:80' }] }] } } }",
    );
    workspace.run(&["analyze", "infra", "cluster.yaml"]);
    let links = [
        "search -> catalogue (http): medium",
        "shipping -> storefront (message): medium",
        "storefront -> catalogue (http): high",
    ];
    assert_eq!(workspace.links(), links);
    assert!(!stored(&workspace).contains("hunter2"));
}

#[test]
fn a_dump_confirms_the_tables_of_the_services_that_use_its_database() {
    let workspace = shop();
    workspace.analyse("shop");
    workspace.write(
        "schema.sql",
        "-- PostgreSQL database dump\n\\restrict abc\nCREATE TABLE public.products (id int);\nCREATE TABLE archive.prices (id int);\n\
         CREATE VIEW public.cheap AS SELECT 1;\n-- PostgreSQL database dump complete\n",
    );
    workspace.run(&["analyze", "infra", "schema.sql"]);
    assert_eq!(
        workspace.nodes("DataContainer"),
        ["orders: exact", "prices: high", "products: exact", "shipments: exact"]
    );
    assert!(
        is_witnessed_by(&workspace, "products", "infra")
            && node(&workspace, "prices")["properties"]["schema"] == "archive"
    );

    workspace.run(&["analyze", "infra", "schema.sql", "--server", "db/another"]);
    assert_eq!(workspace.nodes("DataContainer").iter().filter(|it| it.starts_with("products")).count(), 2);
}

#[test]
fn a_bad_file_is_named_and_changes_nothing() {
    let workspace = Workspace::new(
        "--- notes.txt\nBuy milk.\n--- package.json\n{\"name\": \"x\"}\n--- cut.json\n{\"queues\": [\n{\"name\":",
    );
    workspace.write("a/definitions.json", definitions(&["one"]));
    workspace.write("b/definitions.json", definitions(&["two"]));
    workspace.write("good.json", definitions(&["three"]));
    workspace.run(&["analyze", "infra", "a/definitions.json"]);
    let before = workspace.run(&["export"]);
    let faults = [
        ("notes.txt", "RabbitMQ definitions, Kafka topic lists"),
        ("package.json", "no known format"),
        ("cut.json", "cut.json:3: the file is cut off"),
        ("missing.json", "cannot read missing.json"),
        ("a", "is a folder"),
        ("b/definitions.json", "--name"),
    ];
    for (file, message) in faults {
        let output = workspace.try_run(&["analyze", "infra", "good.json", file]);
        assert!(output.code == 2 && output.err.contains(message), "{}", output.err);
    }
    assert_eq!(workspace.run(&["export"]), before);
}
