//! The sections of the file. Each doc comment is shown in editors, through the schema.

use std::collections::BTreeMap;

use cr_graph::{EdgeType, Label};
use schemars::JsonSchema;
use serde::Deserialize;

/// Defines the entries of lists, each of which knows its line.
macro_rules! entries {
    ($($(#[$outer:meta])* pub struct $name:ident { $($fields:tt)* })*) => {
        $(
            #[derive(Debug, Deserialize, JsonSchema)]
            #[schemars(deny_unknown_fields)]
            $(#[$outer])*
            pub struct $name {
                #[serde(rename = "$line")]
                #[schemars(skip)]
                pub line: u32,
                $($fields)*
            }
        )*
    };
}

/// What a team tells `cr` about its repository. Every section is optional.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(title = "coderadius.yaml", deny_unknown_fields)]
pub struct Sections {
    /// Has no effect: the file has one format.
    pub version: Option<serde_json::Value>,
    /// Which database holds which tables.
    pub databases: Vec<Database>,
    /// The brokers that this repository's services use.
    #[serde(rename = "messageBrokers")]
    pub message_brokers: Vec<Broker>,
    pub message_channels: Channels,
    /// In-house decorators and clients.
    pub decorators: Vec<Wrapper>,
    pub packages: Packages,
    /// In-house functions that read an environment variable.
    #[serde(rename = "envAccessors")]
    pub env_accessors: Vec<EnvAccessor>,
    pub services: Services,
    /// Context for a language model: a list of hints, or a map of texts.
    #[schemars(with = "Hints")]
    pub hints: Vec<Hint>,
    /// Values of environment variables. They override every manifest and env file.
    pub variables: BTreeMap<String, String>,
    /// Where routers are mounted, if the code does not show it.
    pub mounts: Vec<Mount>,
    /// Facts that are declared or rejected.
    pub entities: Vec<Entity>,
    /// Rule packs for in-house frameworks, or the files and folders that hold them.
    pub rules: Vec<RuleEntry>,
    /// Rules of the architecture, which `cr policy` checks.
    pub policies: Vec<crate::policies::Policy>,
    /// Review items that the team has looked at and lives with.
    pub accepted: Vec<Accepted>,
    /// Has no effect.
    pub crossplane: Option<serde_json::Value>,
    /// Has no effect.
    pub sink_classifier: Option<serde_json::Value>,
    /// Has no effect.
    pub ingestion: Option<serde_json::Value>,
    /// Has no effect.
    pub symbols: Option<serde_json::Value>,
    /// Has no effect: use `databases`.
    pub datastores: Option<serde_json::Value>,
    /// Has no effect: use `databases`.
    pub database_scope: Option<serde_json::Value>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it is only for the schema: a map becomes a list before it is read")]
enum Hints {
    List(Vec<Hint>),
    Map(BTreeMap<String, serde_json::Value>),
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct Channels {
    /// The name on the broker for a name, or a variable, in the code.
    pub aliases: Vec<Alias>,
    /// Channels on several brokers that carry the same messages.
    pub mirrors: Vec<Mirror>,
    /// The channel to which messages of a class are sent.
    pub class_routes: Vec<ClassRoute>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct Packages {
    /// In-house packages that talk to other systems, and whose code is not in the repository.
    pub analyze: Vec<Package>,
    /// Packages whose calls yield no facts.
    pub ignore: Vec<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Package {
    /// Each file that calls it goes to review.
    Named(String),
    Typed(Client),
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct Services {
    pub topology: Topology,
    /// New names for services, by their present name or folder.
    pub name_overrides: BTreeMap<String, String>,
    /// Roles for single folders, by their name or path.
    pub overrides: BTreeMap<String, Override>,
}

entries! {
    pub struct Database {
        /// Repositories that declare one id as `shared` share the database.
        pub id: String,
        /// Such as `postgres`, `mysql`, `mongodb` or `redis`.
        pub technology: String,
        #[serde(default)]
        pub shared: bool,
        /// Globs. Without any, it holds every table of its kind that no other entry lists.
        #[serde(default)]
        pub tables: Vec<String>,
    }

    pub struct Broker {
        /// Repositories that declare one id, or one full host name, share the broker.
        pub id: String,
        #[schemars(extend("enum" = PROVIDERS))]
        pub provider: String,
        pub host: Option<String>,
        pub port: Option<u16>,
        pub vhost: Option<String>,
        /// The environment in which it holds, such as `production`.
        pub env: Option<String>,
        pub region: Option<String>,
        pub cluster: Option<String>,
        /// Has no effect: the id tells brokers apart.
        pub fingerprint: Option<String>,
    }

    #[serde(rename_all = "camelCase")]
    pub struct Alias {
        /// The name in the code, or the environment variable that holds it.
        pub from: String,
        pub name: String,
        pub channel_kind: Option<ChannelKind>,
        pub technology: Option<String>,
        /// For a subscription: the topic that it receives.
        pub topic: Option<String>,
        /// Has no effect.
        pub schema_path: Option<String>,
        /// Has no effect.
        pub schema_format: Option<String>,
        /// Has no effect.
        #[serde(default)]
        pub tags: Vec<String>,
    }

    pub struct Mirror {
        pub logical: String,
        pub kind: Option<ChannelKind>,
        pub physical: Vec<PhysicalChannel>,
    }

    pub struct PhysicalChannel {
        /// The id of an entry of `messageBrokers`.
        pub broker: String,
        pub channel: String,
        pub kind: Option<ChannelKind>,
    }

    pub struct ClassRoute {
        /// With or without its namespace.
        pub class: String,
        pub routing_key: String,
    }

    #[serde(rename_all = "camelCase")]
    pub struct Wrapper {
        /// A decorator or function, or a method as `Class::method` or `object.method`.
        pub name: String,
        pub kind: WrapperKind,
        /// For a consumer, the options that may hold the channel. For a GraphQL client, the names of its arguments.
        #[serde(default)]
        pub args: Vec<String>,
        /// The position of an HTTP client's path, from 0.
        #[serde(default)]
        pub path_arg_index: usize,
        /// POST if it is left out.
        pub http_method: Option<String>,
    }

    #[serde(rename_all = "camelCase")]
    pub struct Client {
        /// As it is imported; in PHP, a class.
        pub name: String,
        pub kind: ClientKind,
        /// What people call the API.
        pub label: Option<String>,
        pub base_url: Option<String>,
        /// The broker's technology.
        pub provider: Option<String>,
    }

    #[serde(rename_all = "camelCase")]
    pub struct EnvAccessor {
        /// A function, or a method as `Class::method` or `object.method`.
        pub callee: String,
        /// The position of the variable's name, from 0.
        #[serde(default)]
        pub key_arg: usize,
        pub default_arg: Option<usize>,
    }

    pub struct Override {
        pub role: Role,
    }

    pub struct Hint {
        /// The names that it is about.
        #[serde(default)]
        pub patterns: Vec<String>,
        pub description: String,
    }

    pub struct Mount {
        /// The file that defines the routes, relative to this one.
        pub file: String,
        /// All that comes before their paths; `/` for nothing.
        pub prefix: String,
    }

    pub struct Entity {
        #[schemars(with = "String", extend("enum" = Label::ALL))]
        pub label: Label,
        /// As `cr list` shows it. An endpoint that is called is its method and its whole URL.
        pub name: String,
        /// The name or folder of the service that it belongs to, or that the edge starts in.
        pub service: Option<String>,
        /// The file that acts, relative to this one. The entry answers that file's review items about this label.
        pub file: Option<String>,
        /// The function of `file` that acts, as `name`, `Class.method` or `(top level)`. Only its review items are answered.
        pub function: Option<String>,
        /// Declares or rejects this edge to it, and not the thing itself.
        #[schemars(with = "Option<String>", extend("enum" = EDGES))]
        pub edge: Option<EdgeType>,
        /// The partial name under which the analysis found it, or the review code of the blind spot that it answers.
        pub completes: Option<String>,
        /// Retracts the fact, which is then listed as disputed.
        #[serde(default)]
        pub reject: bool,
        /// They override what was inferred. A channel's `technology` and `kind`, and a dependency's `via`, also steer linking.
        #[serde(default)]
        pub properties: BTreeMap<String, String>,
    }

    #[serde(rename_all = "camelCase")]
    pub struct Accepted {
        /// As `cr review pending` shows it.
        pub id: String,
        pub reason: String,
        /// The last day on which it holds, as `2030-01-31`. Without one it holds for good.
        pub expires: Option<String>,
        /// The gap hides no dependent of anything in the graph, so answers need not be unknown for it.
        #[serde(default)]
        pub hides_nothing: bool,
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum RuleEntry {
    /// A file or folder of packs, relative to this file.
    Path(String),
    Pack(RulePack),
}

/// A rule pack, in the form of `cr`'s own. Its id ends in `-ts`, `-php` or `-py` and a version.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct RulePack {
    #[serde(rename = "$line")]
    #[schemars(skip)]
    pub line: u32,
    pub id: String,
    #[serde(flatten)]
    pub rest: serde_json::Map<String, serde_json::Value>,
}

macro_rules! choices {
    ($($item:item)*) => {
        $(
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
            #[serde(rename_all = "kebab-case")]
            $item
        )*
    };
}

choices! {
    pub enum ChannelKind { Queue, Topic, Subscription, Exchange, Subject, Stream }
    pub enum WrapperKind { MessageConsumer, HttpClient, GraphqlClient, HttpRoute, ScheduledJob }
    pub enum ClientKind { HttpClient, BrokerClient, DbClient }

    pub enum Role {
        /// The folder is a part of the service around it.
        DeploymentFacet,
        /// The folder is a service, whatever it holds.
        IndependentService,
    }

    #[derive(Default)]
    pub enum Topology {
        /// Manifests and Dockerfiles show where each service is.
        #[default]
        Auto,
        /// The same as `auto`.
        Monorepo,
        /// The whole repository is one service.
        Monolith,
    }
}

const EDGES: [&str; 7] = ["CALLS", "READS", "WRITES", "PUBLISHES_TO", "LISTENS_TO", "RUNS", "DEPENDS_ON"];
pub const PROVIDERS: [&str; 16] = [
    "rabbitmq",
    "kafka",
    "nats",
    "redis",
    "redis-streams",
    "sqs",
    "sns",
    "pubsub",
    "mqtt",
    "mosquitto",
    "beanstalkd",
    "pulsar",
    "azure-service-bus",
    "zeromq",
    "symfony-messenger",
    "other",
];
