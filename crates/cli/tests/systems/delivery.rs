//! Who receives a message, by each broker's own rules.

use crate::workspace::{Workspace, text};

/// One service for each name, whose code follows the opening that all share.
fn system(file: &str, opening: &str, services: &[(&str, &str)]) -> Workspace {
    let manifest = if file.ends_with(".py") {
        "requirements.txt\n"
    } else {
        "package.json\n{\"scripts\": {\"start\": \"node .\"}}"
    };
    let service =
        |(name, code): &(&str, &str)| format!("--- {name}/{manifest}\n--- {name}/{file}\n{opening}\n{code}\n");
    Workspace::analysed(&services.iter().map(service).collect::<String>())
}

/// Each that hears the service `sender`, with the tier.
fn hearers(workspace: &Workspace) -> Vec<String> {
    workspace.links().iter().map(|link| link.replace(" -> sender (message)", "")).collect()
}

fn with_pika(services: &[(&str, &str)]) -> Workspace {
    let opening = "import os, pika\nc = pika.BlockingConnection(pika.URLParameters('amqp://mq.example.com')).channel()\n\
        def hear(queue, *binding):\n  c.queue_bind(queue, *binding)\n  c.basic_consume(queue, print)";
    system("main.py", opening, services)
}

#[test]
fn only_a_topic_exchange_has_wildcards() {
    let through = |kind: &str| {
        let sender = format!("c.exchange_declare('farm', '{kind}')\nc.basic_publish('farm', 'crop.sown', b'')");
        hearers(&with_pika(&[
            ("sender", &sender),
            ("named", "hear('crop.sown', 'farm')"),
            ("star", "hear('a', 'farm', 'crop.*')"),
            ("arrow", "hear('b', 'farm', 'crop.>')"),
        ]))
    };
    assert_eq!(through("direct"), ["named: high"]);
    assert_eq!(through("topic"), ["named: high", "star: high"]);
    assert_eq!(through("x-consistent-hash"), ["arrow: medium", "named: medium", "star: medium"]);
}

#[test]
fn a_headers_exchange_compares_headers() {
    let workspace = with_pika(&[
        ("sender", "c.basic_publish('amq.headers', '', b'', pika.BasicProperties(headers={'crop': 'winter-rye'}))"),
        ("any", "hear('a', 'amq.headers', '', {'x-match': 'any', 'crop': 'winter-rye', 'soil': 'clay'})"),
        ("all", "hear('b', 'amq.headers', '', {'crop': 'winter-rye', 'soil': 'clay'})"),
        ("other", "hear('c', 'amq.headers', '', {'crop': 'oats'})"),
        ("open", "hear('d', 'amq.headers', '', {'crop': input()})"),
    ]);
    assert_eq!(hearers(&workspace), ["any: high", "open: medium"]);
    assert!(!workspace.run(&["export", "--full"]).contains("winter-rye"));
}

#[test]
fn each_binding_between_exchanges_must_let_the_key_in() {
    let workspace = with_pika(&[
        ("sender", "c.basic_publish('amq.topic', 'crop.sown', b'')"),
        ("wiring", "c.exchange_bind('amq.fanout', 'amq.topic', 'crop.*')\nc.exchange_bind('amq.topic', 'amq.fanout')"),
        ("fed", "hear('a', 'amq.fanout', 'ignored')"),
        ("unfed", "c.exchange_bind('pens', 'amq.topic', 'herd.*')\nhear('b', 'pens', '#')"),
        ("namesake", "c.basic_consume('amq.fanout', print)"),
    ]);
    assert_eq!(hearers(&workspace), ["fed: high"]);
}

#[test]
fn a_channel_never_has_an_empty_name() {
    let code = "c.basic_publish('farm', os.getenv('KEY_PREFIX', ''), b'')\nc.basic_consume(os.getenv('QUEUE_PREFIX', ''), print)\n\
        c.queue_bind('', 'farm', 'a')\nc.queue_bind('b', '', 'b')";
    let workspace = system("main.py", "import os, pika\nc = pika.BlockingConnection().channel()", &[("sender", code)]);
    assert_eq!(workspace.nodes("MessageChannel"), ["farm: high", "{$QUEUE_PREFIX}: low"]);
}

#[test]
fn kafka_has_regular_expressions_and_no_wildcards() {
    let opening =
        "import confluent_kafka, kafka\nat = 'kafka.example.com'\nc = kafka.KafkaConsumer(bootstrap_servers=at)";
    let workspace = system(
        "main.py",
        opening,
        &[
            ("sender", "kafka.KafkaProducer(bootstrap_servers=at).send('farm.sown')"),
            ("pattern", r"c.subscribe(pattern=r'farm\.(sown|reaped)')"),
            ("narrow", r"c.subscribe(pattern=r'farm\.(sold|reaped)')"),
            ("inner", "c.subscribe(pattern='sown')"),
            ("star", "c.subscribe(['farm.*'])"),
            ("caret", "confluent_kafka.Consumer({'bootstrap.servers': at}).subscribe(['^(?!_).*sown'])"),
        ],
    );
    assert_eq!(hearers(&workspace), ["caret: high", "pattern: high"]);
}

#[test]
fn mqtt_has_its_own_wildcards_and_shared_subscriptions() {
    let workspace = system(
        "index.js",
        "const c = require('mqtt').connect('mqtt://mq.example.com');",
        &[
            ("sender", "c.publish('farm/north', '');"),
            ("shared", "c.subscribe('$share/pumps/farm/+');"),
            ("all", "c.subscribe('farm/#');"),
            ("star", "c.subscribe('farm/*');"),
        ],
    );
    assert_eq!(hearers(&workspace), ["all: high", "shared: high"]);
}

#[test]
fn redis_channels_span_databases_and_only_psubscribe_takes_patterns() {
    let workspace = system(
        "main.py",
        "import redis\nr = lambda db: redis.Redis('redis.example.com', 6379, db)",
        &[
            ("sender", "r(1).publish('farm.sown', '')\nr(1).xadd('crops', {})"),
            ("pattern", "r(2).pubsub().psubscribe('farm.s?wn')"),
            ("star", "r(1).pubsub().subscribe('farm.*')"),
            ("channel", "r(1).pubsub().subscribe('crops')"),
            ("stream", "r(1).xread({'crops': 0})"),
            ("elsewhere", "r(2).xread({'crops': 0})"),
            (
                "pooled",
                "redis.Redis(connection_pool=redis.ConnectionPool(host='redis.example.com', db=2)).xread({'crops': 0})",
            ),
            ("open", "r(int(input())).xread({'crops': 0})"),
        ],
    );
    assert_eq!(hearers(&workspace), ["open: medium", "pattern: high", "stream: high"]);
}

#[test]
fn queues_in_redis_differ_by_the_prefix_of_their_keys() {
    let opening = "const { Queue, Worker } = require('bullmq'), connection = { host: 'redis.example.com' };";
    let workspace = system(
        "index.js",
        opening,
        &[
            ("sender", "new Queue('mill', { connection }).add('grind', {});"),
            ("same", "new Worker('mill', run, { connection, prefix: 'bull' });"),
            ("other", "new Worker('mill', run, { connection, prefix: 'shop' });"),
            ("open", "new Worker('mill', run, { connection, prefix: process.env.TENANT });"),
            (
                "third",
                "new Worker('mill', run, { connection: new (require('ioredis'))(6379, connection.host, { db: 3 }) });",
            ),
            ("bee", "new (require('bee-queue'))('mill', { redis: connection }).process(run);"),
        ],
    );
    assert_eq!(hearers(&workspace), ["open: medium", "same: high"]);
    assert_eq!(workspace.nodes("MessageChannel"), ["mill: exact"; 5]);
}

#[test]
fn task_queues_of_one_name_differ_by_library_and_namespace() {
    let opening = "import celery, dramatiq, redis, rq\nfrom dramatiq.brokers.redis import RedisBroker\nat = 'redis://redis.example.com'";
    let worker =
        |options: &str| format!("app = celery.Celery(broker=at, {options})\n@app.task(queue='mill')\ndef grind(): ...");
    let workspace = system(
        "main.py",
        opening,
        &[
            ("sender", "celery.Celery(broker=at).send_task('grind', queue='mill')"),
            ("same", &worker("")),
            ("prefixed", &worker("broker_transport_options={'global_keyprefix': 'shop'}")),
            ("by-rq", "rq.Worker(['mill'], connection=redis.from_url(at))"),
            ("by-dramatiq", "RedisBroker(url=at)\n@dramatiq.actor(queue_name='mill')\ndef grind(): ..."),
        ],
    );
    assert_eq!(hearers(&workspace), ["same: high"]);
}

#[test]
fn a_router_that_was_not_understood_costs_the_channel_and_its_links_the_tier() {
    let workspace = system(
        "main.py",
        "import celery, some_router\napp = celery.Celery(broker='amqp://mq.example.com')",
        &[
            (
                "sender",
                "app.conf.update(task_routes=[some_router.route], task_default_queue='mill')\napp.send_task('grind')",
            ),
            ("worker", "@app.task(queue='mill')\ndef grind(): ..."),
        ],
    );
    assert_eq!(hearers(&workspace), ["worker: medium"]);
    assert_eq!(workspace.nodes("MessageChannel"), ["mill: exact", "mill: medium"]);
    assert!(workspace.concerns().iter().any(|it| text(&it["code"]) == "unknown-option"));
}

#[test]
fn amazon_has_regions_and_filters() {
    let opening = "import boto3\nsns, sqs = boto3.client('sns'), boto3.client('sqs')\n\
        def hear(queue, region, **options):\n  \
        sns.subscribe(TopicArn=f'arn:aws:sns:{region}:123:sown', Protocol='sqs', Endpoint=f'arn:aws:sqs:{region}:123:{queue}', **options)\n  \
        sqs.receive_message(QueueUrl=f'https://sqs.{region}.amazonaws.com/123/{queue}')";
    let workspace = system(
        "main.py",
        opening,
        &[
            ("sender", "sns.publish(TopicArn='arn:aws:sns:eu-west-1:123:sown', Message='')"),
            ("near", "hear('a', 'eu-west-1')"),
            ("far", "hear('b', 'us-east-1')"),
            ("filtered", "hear('c', 'eu-west-1', Attributes={'FilterPolicy': '{}'})"),
        ],
    );
    assert_eq!(hearers(&workspace), ["filtered: medium", "near: high"]);
}

#[test]
fn a_route_with_more_paths_than_are_kept_says_so() {
    let code = "require('express')().get('{/a}{/b}{/c}{/d}{/e}{/f}{/g}', () => {});";
    let concerns = system("index.js", "", &[("web", code)]).concerns();
    assert!(concerns.iter().any(|it| it.to_string().contains("give too many paths")), "{concerns:?}");
}
