//! Messaging spans, under the current and the older conventions, and Zipkin's own tags.

use cr_graph::claim::{Act, ChannelKind, ChannelName, Role};

use super::paths::looks_like_value;
use super::span::{Kind, Span};

const DEFAULT_EXCHANGES: [&str; 4] = ["", "<default>", "amq.default", "(default)"];
const OPERATION: [&str; 3] = ["messaging.operation.type", "messaging.operation", "messaging.operation.name"];

pub fn acts(span: &Span) -> Vec<Act> {
    let Some(role) = role(span).filter(|role| !is_temporary(span, *role)) else { return Vec::new() };
    let names = [
        "messaging.destination.template",
        "messaging.destination.name",
        "messaging.destination",
        "messaging.source.name",
    ];
    let destination = span.get(&names).or(span.get(&["kafka.topic", "message_bus.destination"]));
    let technology = technology(span);
    let channels = match (technology, destination) {
        ("rabbitmq", _) => on_rabbitmq(span, role, destination),
        ("pubsub", _)
            if role == Role::Listens
                && let Some(name) = span.get(&["messaging.destination.subscription.name"]) =>
        {
            vec![ChannelName::new(technology, ChannelKind::Queue, last_part(name))]
        }
        ("sqs", Some(name)) => vec![ChannelName::new(technology, ChannelKind::Queue, last_part(name))],
        ("sns" | "pubsub", Some(name)) => vec![ChannelName::new(technology, ChannelKind::Topic, last_part(name))],
        ("kafka" | "mqtt" | "pulsar" | "redis", Some(name)) => {
            vec![ChannelName::new(technology, ChannelKind::Topic, name)]
        }
        ("nats", Some(name)) => vec![ChannelName::new(technology, ChannelKind::Subject, name)],
        (_, Some(name)) => {
            let is_topic = span.get(&["messaging.destination.kind", "messaging.destination_kind"]) == Some("topic");
            vec![ChannelName::new(technology, if is_topic { ChannelKind::Topic } else { ChannelKind::Queue }, name)]
        }
        (_, None) => Vec::new(),
    };
    let lasting = channels.into_iter().filter(|it| !it.name.is_empty() && !is_generated(&it.name));
    lasting.map(|channel| Act::Message { role, channel }).collect()
}

fn is_temporary(span: &Span, role: Role) -> bool {
    let is_set = |key: &str| span.get(&[key]).is_some_and(|it| it.eq_ignore_ascii_case("true"));
    let is_marked = is_set("messaging.destination.temporary") || is_set("messaging.temp_destination");
    // The instrumentations of pika and aio-pika name no operation when they send, and mark each such span as temporary.
    let is_always_marked = technology(span) == "rabbitmq" && role == Role::Publishes && span.get(&OPERATION).is_none();
    is_set("messaging.destination.anonymous") || is_marked && !is_always_marked
}

/// The operation decides. A client's span can go either way, so without one only a producer's or a consumer's counts.
fn role(span: &Span) -> Option<Role> {
    let by_kind = match span.kind {
        Kind::Producer => Some(Role::Publishes),
        Kind::Consumer => Some(Role::Listens),
        _ => None,
    };
    match span.get(&OPERATION) {
        Some("create" | "send" | "publish") => Some(Role::Publishes),
        Some("receive" | "process" | "deliver") => Some(Role::Listens),
        Some("settle" | "ack" | "nack" | "commit") => None,
        _ => by_kind,
    }
}

fn technology<'a>(span: &'a Span) -> &'a str {
    match span.get(&["messaging.system"]) {
        Some("aws_sqs" | "aws.sqs" | "AmazonSQS") => "sqs",
        Some("aws_sns" | "aws.sns" | "AmazonSNS") => "sns",
        Some("gcp_pubsub" | "gcp.pubsub") => "pubsub",
        Some("amqp" | "RabbitMQ") => "rabbitmq",
        Some(system) => system,
        None if span.get(&["kafka.topic"]).is_some() => "kafka",
        None if span.attributes.iter().any(|(key, _)| key.starts_with("rabbit.")) => "rabbitmq",
        None => "",
    }
}

/// The destination is `exchange:key` for a producer and `exchange:key:queue` for a consumer, without the empty parts,
/// and without a queue that equals the key. It used to be the exchange alone, and for aio-pika is `exchange,key`.
fn on_rabbitmq(span: &Span, role: Role, destination: Option<&str>) -> Vec<ChannelName> {
    let keys = ["messaging.rabbitmq.destination.routing_key", "messaging.rabbitmq.routing_key", "rabbit.routing_key"];
    let (destination, stated_key) = (destination.unwrap_or_default(), span.get(&keys));
    let parts: Vec<_> = destination.splitn(3, ':').collect();
    let (exchange, key, queue) = match (stated_key, &parts[..]) {
        _ if destination.is_empty() => (
            span.get(&["rabbit.exchange"]).unwrap_or_default(),
            stated_key.unwrap_or_default(),
            span.get(&["rabbit.queue"]),
        ),
        (Some(key), _) if destination == key => ("", key, None),
        (Some(key), _) if let Some(exchange) = destination.strip_suffix(&format!(":{key}")) => {
            (exchange, key, Some(key))
        }
        (Some(key), _) if let Some((exchange, queue)) = destination.split_once(&format!(":{key}:")) => {
            (exchange, key, Some(queue))
        }
        (Some(key), _) if let Some(queue) = destination.strip_prefix(&format!("{key}:")) => ("", key, Some(queue)),
        (Some(key), _) => (destination, key, None),
        (None, _) if let Some((exchange, key)) = destination.split_once(',') => (exchange, key, None),
        (None, &[exchange, key, queue]) => (exchange, key, Some(queue)),
        (None, &[exchange, queue]) if role == Role::Listens => (exchange, "", Some(queue)),
        (None, &[exchange, key]) => (exchange, key, None),
        (None, _) => (destination, "", None),
    };
    let is_default = DEFAULT_EXCHANGES.contains(&exchange);
    let queue = queue.filter(|_| role == Role::Listens).or(is_default.then_some(key)).filter(|it| !it.is_empty());
    let queue = queue.map(|name| ChannelName::new("rabbitmq", ChannelKind::Queue, name));
    queue.into_iter().chain((!is_default).then(|| ChannelName::on_exchange(exchange, key))).collect()
}

/// A reply's queue or inbox, which lasts for one connection.
fn is_generated(name: &str) -> bool {
    let has_id = name
        .split(['.', ':', '/'])
        .any(|word| word.len() >= 16 && !word.contains(['_', '{']) && looks_like_value(word));
    has_id
        || ["amq.gen-", "amq.rabbitmq.reply-to", "_INBOX.", "(temporary)", "(anonymous)", "<generated>"]
            .iter()
            .any(|it| name.starts_with(it))
}

/// Of an ARN, a URL or a resource's path.
fn last_part(name: &str) -> &str {
    name.rsplit(['/', ':']).next().unwrap_or(name)
}
