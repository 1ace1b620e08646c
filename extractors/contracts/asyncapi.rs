//! AsyncAPI 2 and 3.

use cr_formats::yaml::Node;
use cr_graph::Template;
use cr_graph::claim::{About, Broker, ChannelKind, Message, Role};
use cr_grounding::ExtractorId;
use cr_project::FileId;
use cr_resolve::Site;

use super::resolve;
use cr_rules::findings::{Finding, Kind};

const ID: ExtractorId = ExtractorId::new("asyncapi@v1");

pub fn findings(file: FileId, document: &Node) -> Vec<Finding> {
    let server =
        document.get("servers").and_then(|servers| servers.entries().next()).map(|(_, it)| resolve(document, it));
    let protocol = server.and_then(|it| it.get("protocol")?.as_str()).unwrap_or_default();
    let (technology, kind) = match protocol {
        "amqp" | "amqps" => ("rabbitmq", ChannelKind::Queue),
        "kafka" | "kafka-secure" => ("kafka", ChannelKind::Topic),
        "nats" => ("nats", ChannelKind::Subject),
        "sqs" => ("sqs", ChannelKind::Queue),
        "googlepubsub" => ("pubsub", ChannelKind::Topic),
        other => (other, ChannelKind::Topic),
    };
    let mut findings = Vec::new();
    let mut state = |role: Role, name: &str, node: &Node| {
        // The servers of a contract are examples as often as not, so they identify no broker.
        let broker = Broker { technology: technology.to_owned(), address: None };
        let message = Message {
            role,
            broker,
            kind,
            name: Template::text(name),
            within: None,
            routing: None,
            payload: None,
            jobs: Vec::new(),
        };
        let kind = Kind::Claim { about: Box::new(About::Message(message)), by: None, payload: None };
        findings.push(Finding::new(kind, &ID, Site { file, line: node.key_line }));
    };
    let channels: Vec<_> = document.get("channels").into_iter().flat_map(Node::entries).collect();
    let address = |key: &str, channel: &Node| {
        resolve(document, channel).get("address").and_then(Node::as_str).unwrap_or(key).to_owned()
    };
    for (key, channel) in &channels {
        state(Role::Declares, &address(key, channel), channel);
        // Version 2 says what others may do: they subscribe to what the service publishes.
        for (operation, role) in [("subscribe", Role::Publishes), ("publish", Role::Listens)] {
            resolve(document, channel).get(operation).inspect(|operation| state(role, key, operation));
        }
    }
    for (_, operation) in document.get("operations").into_iter().flat_map(Node::entries) {
        let role = if operation.get("action").and_then(Node::as_str) == Some("send") {
            Role::Publishes
        } else {
            Role::Listens
        };
        let target = operation.get("channel").map(|channel| resolve(document, channel));
        if let Some((key, channel)) = channels.iter().find(|(_, channel)| Some(*channel) == target) {
            state(role, &address(key, channel), operation);
        }
    }
    findings
}
