//! Terraform's state file, and what `terraform show -json` prints of a state or a plan.
//!
//! Terraform prints secrets beside everything else, so only the attributes that are named here are read.

use cr_formats::yaml::Node;
use cr_graph::claim::{ChannelKind, ChannelName, Host, Listed};
use cr_graph::secrets::without_credentials;

use super::{Snapshot, at, items_at, rabbitmq, text_at};
use crate::Error;

/// Each type with its technology, its kind and the attribute that names it.
const CHANNELS: [(&str, &str, ChannelKind, &str); 10] = [
    ("aws_sqs_queue", "sqs", ChannelKind::Queue, "name"),
    ("aws_sns_topic", "sns", ChannelKind::Topic, "name"),
    ("aws_kinesis_stream", "kinesis", ChannelKind::Stream, "name"),
    ("google_pubsub_topic", "pubsub", ChannelKind::Topic, "name"),
    ("google_pubsub_subscription", "pubsub", ChannelKind::Queue, "name"),
    ("kafka_topic", "kafka", ChannelKind::Topic, "name"),
    ("confluent_kafka_topic", "kafka", ChannelKind::Topic, "topic_name"),
    ("aiven_kafka_topic", "kafka", ChannelKind::Topic, "topic_name"),
    ("rabbitmq_queue", "rabbitmq", ChannelKind::Queue, "name"),
    ("rabbitmq_exchange", "rabbitmq", ChannelKind::Exchange, "name"),
];
const CONTAINERS: [(&str, &str, &str); 3] = [
    ("aws_s3_bucket", "s3", "bucket"),
    ("google_storage_bucket", "gcs", "name"),
    ("aws_dynamodb_table", "dynamodb", "name"),
];
/// Each type with the attributes for its name, its host and its database.
const DATABASES: [(&str, &str, &str, &str); 6] = [
    ("aws_db_instance", "identifier", "address", "db_name"),
    ("aws_rds_cluster", "cluster_identifier", "endpoint", "database_name"),
    ("aws_docdb_cluster", "cluster_identifier", "endpoint", ""),
    ("aws_elasticache_cluster", "cluster_id", "cluster_address", ""),
    ("aws_elasticache_replication_group", "replication_group_id", "primary_endpoint_address", ""),
    ("google_sql_database_instance", "name", "", ""),
];
const BROKERS: [(&str, &str, &str); 2] =
    [("aws_msk_cluster", "kafka", "cluster_name"), ("aws_mq_broker", "", "broker_name")];
/// A word in an engine's name, and the technology that it shows.
const ENGINES: [(&str, &str); 8] = [
    ("postgres", "postgres"),
    ("mysql", "mysql"),
    ("mariadb", "mysql"),
    ("sqlserver", "mssql"),
    ("docdb", "mongodb"),
    ("redis", "redis"),
    ("valkey", "redis"),
    ("memcached", "memcached"),
];

struct Resource<'a> {
    kind: &'a str,
    values: &'a Node,
    sensitive: Vec<&'a str>,
}

pub fn is_one(root: &Node) -> bool {
    root.get("terraform_version").is_some()
        || root.get("format_version").is_some() && root.get("planned_values").is_some()
}

pub fn read(root: &Node, snapshot: &mut Snapshot) -> Result<(), Error> {
    if root.get("modules").is_some() {
        return Err(
            snapshot.broken(1, "this state is from before Terraform 0.12; pass it through `terraform show -json`")
        );
    }
    let mut resources = Vec::new();
    for resource in items_at(root, "resources").filter(|it| is_managed(it)) {
        for instance in items_at(resource, "instances").filter(|it| it.get("deposed").is_none()) {
            let paths =
                items_at(instance, "sensitive_attributes").filter_map(|path| text_at(path.items().next()?, "value"));
            resources.extend(Resource::new(resource, instance.get("attributes"), paths.collect()));
        }
    }
    let mut modules = Vec::from_iter(at(root, "planned_values.root_module").or(at(root, "values.root_module")));
    while let Some(module) = modules.pop() {
        modules.extend(items_at(module, "child_modules"));
        for resource in items_at(module, "resources").filter(|it| is_managed(it)) {
            let marks = resource.get("sensitive_values").into_iter().flat_map(Node::entries);
            let sensitive = marks.filter(|(_, mark)| mark.as_bool() == Some(true)).map(|(name, _)| name);
            resources.extend(Resource::new(resource, resource.get("values"), sensitive.collect()));
        }
    }
    for resource in resources {
        match resource.entries(snapshot) {
            Some(entries) => entries.into_iter().for_each(|entry| snapshot.list(entry, resource.values.line)),
            None => {
                let message = format!("this `{}` is left out: its name is sensitive, or not yet known", resource.kind);
                snapshot.warn(resource.values.line, &message);
            }
        }
    }
    Ok(())
}

/// A data source only looks something up.
fn is_managed(resource: &Node) -> bool {
    text_at(resource, "mode") != Some("data")
}

impl<'a> Resource<'a> {
    fn new(resource: &'a Node, values: Option<&'a Node>, sensitive: Vec<&'a str>) -> Option<Self> {
        Some(Self { kind: text_at(resource, "type")?, values: values?, sensitive })
    }

    fn get(&self, attribute: &str) -> Option<&'a str> {
        text_at(self.values, attribute).filter(|_| !self.sensitive.contains(&attribute))
    }

    /// In a state, the id ends in the name.
    fn name(&self, attribute: &str) -> Option<&'a str> {
        self.get(attribute).or_else(|| self.get("id").filter(|_| !self.sensitive.contains(&attribute)).map(last_part))
    }

    /// `None` if it is of a known type and has no name.
    fn entries(&self, snapshot: &Snapshot) -> Option<Vec<Listed>> {
        if let Some(&(_, technology, kind, attribute)) = CHANNELS.iter().find(|it| it.0 == self.kind) {
            let (broker, channel) =
                (self.broker(technology, "arn", snapshot), ChannelName::new(technology, kind, self.name(attribute)?));
            let topic =
                self.get("topic").map(|topic| ChannelName::new(technology, ChannelKind::Topic, last_part(topic)));
            let binding =
                topic.map(|source| Listed::Binding { broker: broker.clone(), source, target: channel.clone() });
            let routing = items_at(self.values, "settings").find_map(|it| text_at(it, "type")).map(str::to_owned);
            return Some([Listed::Channel { broker, channel, routing }].into_iter().chain(binding).collect());
        }
        if let Some(&(_, technology, attribute)) = CONTAINERS.iter().find(|it| it.0 == self.kind) {
            let database = host(technology, technology, None, "");
            return Some(vec![Listed::Container { database, schema: None, name: self.name(attribute)?.to_owned() }]);
        }
        if let Some(&(_, name, address, database)) = DATABASES.iter().find(|it| it.0 == self.kind) {
            let engine = self.get("engine").or(self.get("database_version")).unwrap_or(self.kind).to_lowercase();
            let technology = ENGINES.iter().find(|(word, _)| engine.contains(word)).map_or("", |it| it.1);
            let address =
                self.get(address).map(|host| self.get("port").map_or(host.to_owned(), |port| format!("{host}:{port}")));
            let database = self.get(database).unwrap_or_default();
            return Some(vec![Listed::Database(host(technology, self.name(name)?, address.as_deref(), database))]);
        }
        if let Some(&(_, technology, attribute)) = BROKERS.iter().find(|it| it.0 == self.kind) {
            let technology = self.get("engine_type").unwrap_or(technology).to_lowercase();
            return Some(vec![Listed::Broker {
                broker: host(&technology, self.name(attribute)?, None, ""),
                lists_all: Vec::new(),
            }]);
        }
        Some(match self.kind {
            "rabbitmq_binding" => vec![rabbitmq::binding(self.values, self.broker("rabbitmq", "", snapshot))?],
            "aws_sns_topic_subscription" if self.get("protocol") == Some("sqs") => vec![Listed::Binding {
                broker: self.broker("sqs", "endpoint", snapshot),
                source: ChannelName::new("sns", ChannelKind::Topic, last_part(self.get("topic_arn")?)),
                target: ChannelName::new("sqs", ChannelKind::Queue, last_part(self.get("endpoint")?)),
            }],
            _ => Vec::new(),
        })
    }

    /// In a cloud, the account or the project stands for the broker.
    fn broker(&self, technology: &str, arn: &str, snapshot: &Snapshot) -> Host {
        match technology {
            "sqs" | "sns" => host(technology, "aws", self.get(arn).and_then(|arn| arn.split(':').nth(4)), ""),
            "pubsub" => host(technology, "gcp", self.get("project").filter(|it| !it.contains('{')), ""),
            _ => snapshot.host(technology, None, Some(self.get("vhost").unwrap_or_default())),
        }
    }
}

fn host(technology: &str, name: &str, address: Option<&str>, part: &str) -> Host {
    Host {
        technology: technology.to_owned(),
        name: name.to_owned(),
        address: address.map(without_credentials),
        part: part.to_owned(),
    }
}

/// Of an ARN, a URL or a resource's path.
fn last_part(name: &str) -> &str {
    name.rsplit(['/', ':']).next().unwrap_or(name)
}
