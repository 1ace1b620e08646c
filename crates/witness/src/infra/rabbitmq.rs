//! RabbitMQ definitions, of a cluster or of one virtual host. Users, permissions and parameters are never read.

use std::collections::BTreeMap;

use cr_formats::yaml::Node;
use cr_graph::claim::{ChannelKind, ChannelName, Host, Listed};

use super::{Snapshot, items_at, text_at};

pub fn is_one(root: &Node) -> bool {
    let has = |keys: &[&str]| keys.iter().filter(|key| root.get(key).is_some()).count();
    has(&["rabbit_version", "rabbitmq_version"]) > 0 || has(&["queues", "exchanges", "bindings", "vhosts"]) > 1
}

pub fn read(root: &Node, snapshot: &mut Snapshot) {
    let mut parameters = items_at(root, "global_parameters");
    let cluster = parameters.find(|it| text_at(it, "name") == Some("cluster_name")).and_then(|it| text_at(it, "value"));
    let only_vhost = text_at(root, "original_vhost_name");
    let mut brokers = BTreeMap::new();
    let mut broker_of = |snapshot: &Snapshot, vhost: Option<&str>, line: u32| {
        let broker = snapshot.host("rabbitmq", cluster, vhost.or(only_vhost));
        brokers.entry(broker.clone()).or_insert(line);
        broker
    };
    for vhost in items_at(root, "vhosts") {
        broker_of(snapshot, text_at(vhost, "name"), vhost.line);
    }
    for (key, kind) in [("queues", ChannelKind::Queue), ("exchanges", ChannelKind::Exchange)] {
        for entry in items_at(root, key) {
            let broker = broker_of(snapshot, text_at(entry, "vhost"), entry.line);
            let routing = text_at(entry, "type").filter(|_| kind == ChannelKind::Exchange).map(str::to_owned);
            match text_at(entry, "name").map(|name| ChannelName::new("rabbitmq", kind, name)) {
                Some(channel) => snapshot.list(Listed::Channel { broker, channel, routing }, entry.line),
                None => snapshot.warn(entry.line, &format!("an entry of `{key}` has no name, and is left out")),
            }
        }
    }
    for entry in items_at(root, "bindings") {
        let broker = broker_of(snapshot, text_at(entry, "vhost"), entry.line);
        binding(entry, broker).into_iter().for_each(|binding| snapshot.list(binding, entry.line));
    }

    // A file that is written for import may leave either list to the applications.
    let lists = [("queues", ChannelKind::Queue), ("exchanges", ChannelKind::Exchange)];
    let lists_all: Vec<_> =
        lists.into_iter().filter(|(key, _)| root.get(key).is_some()).map(|(_, kind)| kind).collect();
    if brokers.is_empty() {
        brokers.insert(snapshot.host("rabbitmq", cluster, only_vhost), root.line);
    }
    for (broker, line) in brokers {
        snapshot.list(Listed::Broker { broker, lists_all: lists_all.clone() }, line);
    }
}

/// Terraform's `rabbitmq_binding` has the same fields.
pub fn binding(entry: &Node, broker: Host) -> Option<Listed> {
    let source = ChannelName::on_exchange(text_at(entry, "source")?, text_at(entry, "routing_key").unwrap_or_default());
    let kind =
        if text_at(entry, "destination_type") == Some("exchange") { ChannelKind::Exchange } else { ChannelKind::Queue };
    Some(Listed::Binding { broker, source, target: ChannelName::new("rabbitmq", kind, text_at(entry, "destination")?) })
}
