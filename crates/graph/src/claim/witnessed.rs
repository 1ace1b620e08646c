//! What snapshots list and traces show. Linking matches these to the code.

use serde::{Deserialize, Serialize};

use super::{Access, ChannelKind, Protocol, Role};

/// A snapshot or a trace is stored as a repository whose name starts with one of these.
pub const SNAPSHOT_PREFIX: &str = "infra:";
pub const TRACES_PREFIX: &str = "traces:";

stored! {
    /// An entry of an infrastructure snapshot.
    pub enum Listed {
        /// A channel of a kind in `lists_all` exists on the broker only if the snapshot lists it.
        Broker { broker: Host, lists_all: Vec<ChannelKind> },
        /// `routing` is the type of an exchange.
        Channel { broker: Host, channel: ChannelName, routing: Option<String> },
        Binding { broker: Host, source: ChannelName, target: ChannelName },
        Database(Host),
        /// A table, collection or bucket.
        Container { database: Host, schema: Option<String>, name: String },
        /// The protocol that a workload of the same snapshot is set up to speak.
        Speaks { workload: String, protocol: Protocol },
    }

    /// A broker or a database server, or one part of it.
    pub struct Host {
        pub technology: String,
        /// What the snapshot or the span calls it. It may be empty.
        pub name: String,
        /// `host` or `host:port`; for a cloud's queues, the account.
        pub address: Option<String>,
        /// A virtual host other than `/`, or a database. Otherwise empty.
        pub part: String,
    }

    pub struct ChannelName {
        pub technology: String,
        pub kind: ChannelKind,
        pub name: String,
        /// The exchange of a routing key.
        pub within: Option<String>,
    }

    /// What a service was seen to do.
    pub struct Seen {
        /// As the trace names it.
        pub service: String,
        pub act: Act,
    }

    pub enum Act {
        Runs,
        /// `caller` is the service whose span was the parent.
        Serves { request: SeenRequest, caller: Option<String> },
        /// A call whose other end left no span. The host is empty if the span names none.
        Calls { request: SeenRequest, host: String },
        Message { role: Role, channel: ChannelName },
        Connects(Host),
        Container { technology: String, schema: Option<String>, name: String, access: Option<Access> },
        /// Without `via`, no span said how.
        DependsOn { service: String, via: Option<String> },
    }

    pub struct SeenRequest {
        pub protocol: Protocol,
        pub method: String,
        /// A path with its parameters as `{name}`, or `package.Service/Method`.
        pub path: String,
        /// Whether the server named its route. Otherwise any parameters were told from the look of a segment.
        pub is_route: bool,
    }
}

impl ChannelName {
    pub fn new(technology: &str, kind: ChannelKind, name: &str) -> Self {
        Self { technology: technology.to_owned(), kind, name: name.to_owned(), within: None }
    }

    /// A key on a RabbitMQ exchange, or the exchange itself if the key is empty.
    pub fn on_exchange(exchange: &str, key: &str) -> Self {
        match key {
            "" => Self::new("rabbitmq", ChannelKind::Exchange, exchange),
            _ => Self { within: Some(exchange.to_owned()), ..Self::new("rabbitmq", ChannelKind::RoutingKey, key) },
        }
    }

    /// The name space that the name belongs to. An exchange and a queue may share a name, as may a Pub/Sub topic and
    /// its subscription.
    pub fn connection(&self) -> String {
        let technology = &self.technology;
        match (&self.within, self.kind) {
            (Some(within), _) => format!("{technology}/{within}"),
            (None, ChannelKind::Exchange) => format!("{technology}+exchange"),
            (None, ChannelKind::Queue) if technology == "pubsub" => format!("{technology}+subscription"),
            _ => technology.clone(),
        }
    }

    /// Whether the two name one channel, given one broker. An empty technology is not known.
    pub fn is(&self, other: &Self) -> bool {
        let on = |it: &Self, known: &Self| Self { technology: known.technology.clone(), ..it.clone() }.connection();
        self.name == other.name
            && match (self.technology.is_empty(), other.technology.is_empty()) {
                (true, _) => on(self, other) == other.connection(),
                (_, true) => on(other, self) == self.connection(),
                _ => self.connection() == other.connection(),
            }
    }
}
