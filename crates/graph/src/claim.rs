//! What a repository knows and cannot settle alone. A claim is no fact: linking turns claims into observations.
//!
//! Claims are stored, so their serialised form is part of the store's format.

use std::collections::BTreeMap;

use cr_grounding::RegistryKind;
use serde::{Deserialize, Serialize};

pub use self::declared::DeclaredFact;
pub use self::witnessed::{Act, ChannelName, Host, Listed, SNAPSHOT_PREFIX, Seen, SeenRequest, TRACES_PREFIX};
use crate::{Template, Urn};

macro_rules! stored {
    ($($item:item)*) => {
        $(
            #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
            #[serde(rename_all = "kebab-case")]
            $item
        )*
    };
}

// After the macro, which it uses.
mod declared;
mod witnessed;

stored! {
    pub struct Claim {
        /// The service that it is about; for a manifest or a declaration, the repository.
        pub holder: Urn,
        /// The function or file that acts. For a table it is the datastore that the use goes through, whose name is the
        /// database that is selected. Its connection is `*[technology]` for one of several, and `?` if it was not followed.
        pub actor: Option<Urn>,
        pub about: About,
    }

    pub enum About {
        /// The holder is a service with this folder. The first name is its own, the rest its packages' and images'.
        Service { folder: String, names: Vec<String> },
        Serves { endpoint: Urn, protocol: Protocol, method: String, path: String },
        Call(Call),
        Message(Message),
        Binding(Binding),
        Connection(Connection),
        Table(TableUse),
        Bucket { technology: String, name: Template, access: Option<Access> },
        /// Variables that the holder has wherever it runs; for a repository, all its services.
        Variables(Variables),
        Workload(Workload),
        Proxy(Proxy),
        Declared(Declaration),
        Listed(Listed),
        Seen(Seen),
    }

    #[derive(Copy)]
    pub enum Protocol {
        Http,
        Graphql,
        Grpc,
    }

    pub struct Call {
        pub protocol: Protocol,
        pub method: String,
        /// The whole URL for HTTP; the server's address otherwise.
        pub url: Template,
        /// `package.Service/Method`, or a field of a GraphQL root type.
        pub operation: Option<String>,
    }

    pub struct Message {
        pub role: Role,
        pub broker: Broker,
        pub kind: ChannelKind,
        pub name: Template,
        /// What the name is a name within: the exchange of a routing key, the queue or service of a pattern.
        pub within: Option<Template>,
        pub routing: Option<Routing>,
        /// The DataStructure that it carries.
        pub payload: Option<Urn>,
        /// On a queue that many kinds of job share: the names that this one goes by.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub jobs: Vec<String>,
    }

    /// What decides, beside its name, who receives a channel's messages.
    pub enum Routing {
        /// It is an exclusive queue or an internal exchange, which a broker's export leaves out.
        Private,
        /// The listener's name is no pattern, though the broker has patterns too.
        Literal,
        /// The listener hears each name in which this regular expression finds a match.
        Regex(String),
        /// What the keys of a queue in Redis start with.
        KeyPrefix(Template),
        /// All the headers of a message that is sent.
        Headers(Headers),
        /// The type of an exchange that is declared, such as `direct` or `fanout`. Empty if it is not known.
        #[serde(untagged)]
        ExchangeType(String),
    }

    #[derive(Copy)]
    pub enum Role {
        /// It creates or names the channel, and does no more.
        Declares,
        Publishes,
        Listens,
        /// It sends and awaits a reply.
        Requests,
        Replies,
    }

    #[derive(Copy)]
    pub enum ChannelKind {
        Queue,
        Topic,
        Exchange,
        Subject,
        Stream,
        RoutingKey,
        /// The name by which a framework dispatches within one queue or connection.
        Pattern,
    }

    pub struct Broker {
        /// `rabbitmq`, `kafka`, `nats`, `redis`, `sqs`, …; empty where only the address can tell.
        pub technology: String,
        pub address: Option<Template>,
    }

    /// A queue receives what is sent to an exchange or topic with a matching key.
    pub struct Binding {
        pub broker: Broker,
        pub queue: Template,
        pub exchange: Template,
        pub key: Option<Template>,
        #[serde(default, skip_serializing_if = "BindingKind::is_plain")]
        pub kind: BindingKind,
        /// What a headers exchange compares a message's headers with.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub condition: Option<HeaderCondition>,
    }

    pub struct HeaderCondition {
        pub headers: Headers,
        /// Otherwise one that matches is enough.
        pub needs_all: bool,
    }

    #[derive(Copy, Default)]
    pub enum BindingKind {
        #[default]
        Queue,
        /// It has no key, and the client sends the queue's name for one.
        QueueAsKey,
        /// What receives is another exchange.
        Exchange,
    }

    pub struct Connection {
        /// Empty where only the address can tell.
        pub technology: String,
        /// The code's own name for it.
        pub name: Option<String>,
        pub address: Option<Template>,
    }

    pub struct TableUse {
        pub table: Urn,
        pub name: String,
        pub is_collection: bool,
        pub access: Option<Access>,
    }

    #[derive(Copy)]
    pub enum Access {
        Reads,
        Writes,
    }

    pub struct Variable {
        pub value: String,
        pub set_by: SetBy,
    }

    /// From the weakest to the one that overrides all others.
    #[derive(Copy)]
    pub enum SetBy {
        Example,
        Image,
        EnvFile,
        Manifest,
        Declaration,
    }

    /// A container that a manifest runs.
    pub struct Workload {
        /// The manifests within which its bare host names hold.
        pub network: String,
        pub name: String,
        pub hosts: Vec<String>,
        pub image: Option<String>,
        /// Where it is built from, most telling first, relative to the manifest's repository.
        pub folders: Vec<String>,
        /// Ports that it publishes on the machine.
        pub ports: Vec<u16>,
        pub variables: Variables,
    }

    /// A route of an ingress or a reverse proxy.
    pub struct Proxy {
        /// An ingress belongs to a network. A proxy's configuration belongs to the holder, wherever that runs.
        pub network: Option<String>,
        pub host: Option<String>,
        pub prefix: String,
        /// The upstream's URL. If it has a path, that takes the place of the prefix.
        pub target: Template,
        /// The holder's own code serves the route. Callers depend on it, and also reach the endpoints behind it.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub is_gateway: bool,
    }

    /// An entry of `coderadius.yaml` that bears on linking. It holds for the holder's repository.
    pub enum Declaration {
        Broker { id: String, technology: String, host: Option<String>, vhost: Option<String>, details: BTreeMap<String, String> },
        Database { id: String, technology: String, is_shared: bool, tables: Vec<String> },
        Alias { from: String, name: String, kind: Option<ChannelKind>, technology: Option<String>, topic: Option<String> },
        /// Each broker's id and channel's name carries the one logical channel.
        Mirror { logical: String, physical: Vec<(String, String)> },
        /// What people call the outside API at this URL.
        ApiName { url: String, name: String },
        Fact(DeclaredFact),
        /// An entry of `policies`, as JSON, so that it holds where its repository is not on disk.
        Policy { entry: String },
        /// A review item that is left out of the queue, for good or up to and including the day `expires`.
        Accepted {
            id: String,
            reason: String,
            expires: Option<String>,
            #[serde(default, skip_serializing_if = "std::ops::Not::not")]
            hides_nothing: bool,
        },
    }
}

/// Each name with a short digest of its value, if that is known. The value itself may be a credential.
pub type Headers = BTreeMap<String, Option<u16>>;
pub type Variables = BTreeMap<String, Variable>;

/// Starts the name of a queue that the broker names. It joins a binding to its consumer, and is no channel.
pub const ANONYMOUS_QUEUE: &str = "(anonymous)";

/// A template would drop these wildcards of MQTT and Redis as a URL's fragment and query, so a topic has them encoded.
pub const ENCODED_WILDCARDS: [(&str, &str); 2] = [("#", "%23"), ("?", "%3F")];

impl About {
    /// The strings in it that have holes.
    pub fn templates(&self) -> Vec<&Template> {
        let optional = match self {
            Self::Call(call) => vec![Some(&call.url)],
            Self::Message(it) => {
                let routing = it.routing.as_ref().and_then(Routing::template);
                vec![Some(&it.name), it.within.as_ref(), it.broker.address.as_ref(), routing]
            }
            Self::Binding(it) => vec![Some(&it.queue), Some(&it.exchange), it.key.as_ref(), it.broker.address.as_ref()],
            Self::Connection(connection) => vec![connection.address.as_ref()],
            Self::Bucket { name, .. } => vec![Some(name)],
            Self::Proxy(proxy) => vec![Some(&proxy.target)],
            _ => Vec::new(),
        };
        optional.into_iter().flatten().collect()
    }
}

impl Routing {
    fn template(&self) -> Option<&Template> {
        if let Self::KeyPrefix(template) = self { Some(template) } else { None }
    }
}

impl BindingKind {
    fn is_plain(&self) -> bool {
        *self == Self::Queue
    }
}

impl SetBy {
    pub const fn registry(self) -> RegistryKind {
        match self {
            Self::Example | Self::EnvFile => RegistryKind::EnvFile,
            Self::Image | Self::Manifest => RegistryKind::Manifest,
            Self::Declaration => RegistryKind::Declaration,
        }
    }
}

impl Protocol {
    pub const fn shown(self) -> &'static str {
        match self {
            Self::Http => "HTTP",
            Self::Graphql => "GraphQL",
            Self::Grpc => "gRPC",
        }
    }

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Http => "http",
            Self::Graphql => "graphql",
            Self::Grpc => "grpc",
        }
    }
}

impl ChannelKind {
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Queue => "queue",
            Self::Topic => "topic",
            Self::Exchange => "exchange",
            Self::Subject => "subject",
            Self::Stream => "stream",
            Self::RoutingKey => "routing-key",
            Self::Pattern => "pattern",
        }
    }
}
