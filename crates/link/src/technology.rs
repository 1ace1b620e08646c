//! What kind of thing a connection leads to.

use crate::vocabulary::VOCABULARY;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Database,
    Cache,
    Broker,
}

/// Each technology with its class, its default port, and the other names that code and URL schemes give it.
const TECHNOLOGIES: &[(&str, Class, u16, &[&str])] = &[
    ("postgres", Class::Database, 5432, &["postgresql", "pgsql", "pg", "postgis", "asyncpg"]),
    ("mysql", Class::Database, 3306, &["mariadb", "mysql2", "mysqli"]),
    ("sqlite", Class::Database, 0, &["sqlite3", "better-sqlite3", "file"]),
    ("mssql", Class::Database, 1433, &["sqlsrv", "sqlserver"]),
    ("mongodb", Class::Database, 27017, &["mongo"]),
    ("redis", Class::Cache, 6379, &["rediss", "valkey", "redis-streams"]),
    ("memcached", Class::Cache, 11211, &["memcache"]),
    ("rabbitmq", Class::Broker, 5672, &["amqp", "amqps", "pyamqp", "rmq"]),
    ("kafka", Class::Broker, 9092, &[]),
    ("nats", Class::Broker, 4222, &["stan", "nats-streaming"]),
    ("mqtt", Class::Broker, 1883, &["mqtts", "mosquitto"]),
    ("beanstalkd", Class::Broker, 11300, &[]),
    ("jms", Class::Broker, 61616, &["activemq", "artemis"]),
    ("azure-service-bus", Class::Broker, 0, &[]),
    ("in-memory", Class::Broker, 0, &[]),
    ("sqs", Class::Broker, 0, &[]),
    ("sns", Class::Broker, 0, &[]),
    ("pubsub", Class::Broker, 0, &["gcp-pubsub"]),
    ("tcp", Class::Broker, 0, &[]),
];

/// The one name of what the code calls `stated`; where it says nothing, of the address's scheme.
pub fn name(stated: &str, scheme: &str) -> String {
    let given = if stated.is_empty() && !scheme.contains('{') && !scheme.starts_with("http") { scheme } else { stated };
    let given = given.split('+').next().unwrap_or_default().to_lowercase();
    let given = given.strip_prefix("pdo_").unwrap_or(&given);
    if VOCABULARY.unspecific_technologies.contains(given) {
        return String::new();
    }
    let known = TECHNOLOGIES.iter().find(|(_, _, _, others)| others.contains(&given));
    known.map_or(given, |(name, ..)| name).to_owned()
}

pub fn class(technology: &str) -> Class {
    TECHNOLOGIES.iter().find(|(name, ..)| *name == technology).map_or(Class::Database, |(_, class, ..)| *class)
}

pub fn is_default_port(technology: &str, port: u16) -> bool {
    TECHNOLOGIES.iter().any(|(name, _, default, _)| *name == technology && *default == port)
}

/// Whether messages of this technology pass through a server that the team runs, and could name.
pub fn has_own_broker(technology: &str) -> bool {
    !VOCABULARY.brokerless_transports.contains(technology)
}

/// Whether a message sent with one can arrive with the other. An empty technology is not known.
pub fn can_meet(a: &str, b: &str) -> bool {
    let is_amazon = |it: &str| matches!(it, "sqs" | "sns");
    a == b || a.is_empty() || b.is_empty() || is_amazon(a) && is_amazon(b)
}

/// Whether an image is a stock database, cache or broker, and so none of the team's services.
pub fn is_stock_image(image_name: &str) -> bool {
    TECHNOLOGIES.iter().any(|(name, _, _, others)| *name == image_name || others.contains(&image_name))
}
