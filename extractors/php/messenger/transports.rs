//! Transports, and the channels that they stand for at the broker.

use std::cell::OnceCell;

use cr_formats::yaml::Node;
use cr_grounding::{Fallback, ReviewCode};

use crate::php::callables::elements;
use crate::php::callables::{class_name, short_name};
use crate::php::symfony::config::database_connections;
use crate::php::symfony::config::{Section, sections, setting, value_of};
use cr_rules::prelude::*;

pub struct Transport {
    pub name: String,
    pub site: Site,
    /// It receives what other transports fail to handle.
    pub is_for_failures: bool,
    technology: &'static str,
    broker: Option<Value>,
    destination: Destination,
    /// Set where the name was read from the value that the repository gives a variable.
    fallback: Option<Fallback>,
}

enum Destination {
    /// The message stays in the process.
    Local,
    Unknown,
    Channel(ChannelKind, Value),
    Exchange(Exchange),
}

struct Exchange {
    name: Value,
    routing: Value,
    default_key: Option<Value>,
    /// Each queue with its binding keys.
    queues: Vec<(Value, Option<Value>)>,
}

/// A DSN, as far as the repository says what it is.
#[derive(Default)]
struct Dsn {
    scheme: String,
    host: String,
    path: Vec<String>,
    query: Vec<(String, String)>,
}

pub fn all(cx: &Cx) -> Rc<[Transport]> {
    #[derive(Default)]
    struct Transports(OnceCell<Rc<[Transport]>>);
    let read = || {
        let sections = sections(cx, &["framework", "messenger", "transports"]);
        let general = setting(cx, &["framework", "messenger", "failure_transport"]);
        let named = sections.iter().filter_map(|section| section.node.get("failure_transport")).chain(&general);
        let for_failures: Vec<&str> = named.filter_map(Node::as_str).collect();
        sections.iter().map(|it| Transport::read(cx, it, for_failures.contains(&it.name.as_str()))).collect()
    };
    cx.state::<Transports>().0.get_or_init(read).clone()
}

impl Transport {
    pub fn is_local(&self) -> bool {
        matches!(self.destination, Destination::Local)
    }

    pub fn declare(&self, cx: &Cx) {
        let declared =
            |kind, name: &Value| Message { site: Some(self.site), ..self.message(Role::Declares, kind, name) };
        match &self.destination {
            Destination::Local => {}
            Destination::Unknown => cx.blind_spot(self.site, ReviewCode::UNRESOLVED_CHANNEL, "the transport's DSN"),
            Destination::Channel(kind, name) => cx.message(declared(*kind, name)),
            Destination::Exchange(exchange) => {
                let routing = Some(exchange.routing.clone());
                cx.message(Message { routing, ..declared(ChannelKind::Exchange, &exchange.name) });
                for (queue, keys) in &exchange.queues {
                    cx.message(declared(ChannelKind::Queue, queue));
                    cx.binding(Binding {
                        queue: queue.clone(),
                        exchange: exchange.name.clone(),
                        key: keys.clone(),
                        technology: Some(self.technology.to_owned()),
                        broker: self.broker.clone(),
                        site: Some(self.site),
                    });
                }
            }
        }
    }

    /// States that the current call sends the payload, with the routing key of its stamp if it has one.
    pub fn publish(&self, cx: &Cx, payload: &Value, key: Option<&Value>) {
        let message = match &self.destination {
            Destination::Local | Destination::Unknown => return,
            Destination::Channel(kind, name) => self.message(Role::Publishes, *kind, name),
            Destination::Exchange(exchange) => match key.or(exchange.default_key.as_ref()) {
                Some(key) if exchange.routing.as_str() != Some("fanout") => Message {
                    within: Some(exchange.name.clone()),
                    ..self.message(Role::Publishes, ChannelKind::RoutingKey, key)
                },
                _ => self.message(Role::Publishes, ChannelKind::Exchange, &exchange.name),
            },
        };
        let job = cx.list(super::routing::types_of(cx, payload).iter().map(|it| Value::text(short_name(it))));
        cx.message(Message { payload: payload.clone(), job, actor: Some(cx.actor(payload)), ..message });
    }

    pub fn listen(&self, cx: &Cx, handler: &Value, payload: &Value, site: Site) {
        let sources = match &self.destination {
            Destination::Local | Destination::Unknown => Vec::new(),
            Destination::Channel(kind, name) => vec![(*kind, name)],
            Destination::Exchange(exchange) => {
                exchange.queues.iter().map(|(name, _)| (ChannelKind::Queue, name)).collect()
            }
        };
        for (kind, name) in sources {
            let (handler, payload) = (handler.clone(), payload.clone());
            let job = class_name(&payload).map(|it| Value::text(short_name(&it))).unwrap_or_default();
            cx.message(Message { handler, payload, job, site: Some(site), ..self.message(Role::Listens, kind, name) });
        }
    }

    fn message(&self, role: Role, kind: ChannelKind, name: &Value) -> Message {
        let (technology, broker) = (Some(self.technology.to_owned()), self.broker.clone());
        Message { technology, broker, fallback: self.fallback.clone(), ..Message::new(role, kind, name.clone()) }
    }

    fn read(cx: &Cx, section: &Section, is_for_failures: bool) -> Self {
        let written = value_of(cx, section.node.get("dsn").unwrap_or(&section.node));
        let options = section.node.get("options").map_or(Value::Null, |options| value_of(cx, options));
        let dsn = Dsn::read(cx, &written);
        // The DSN's query overrides the options.
        let option = |key: &str, inner: &str| {
            let in_query = if inner.is_empty() { key.to_owned() } else { format!("{key}[{inner}]") };
            let stated = options.get(key).and_then(|it| if inner.is_empty() { Some(it) } else { it.get(inner) });
            dsn.query.iter().find(|(name, _)| *name == in_query).map(|(_, value)| Value::text(value)).or(stated)
        };
        let technology = dsn.technology(&options);
        let segment = |at: usize| dsn.path.get(at).map(Value::text);
        let (kind, stated, implied) = match technology {
            "rabbitmq" => {
                (ChannelKind::Exchange, option("exchange", "name"), segment(1).or(Some(Value::text("messages"))))
            }
            "redis" => (ChannelKind::Stream, segment(0).or(option("stream", "")), Some(Value::text("messages"))),
            "sqs" => {
                let last = segment(dsn.path.len().wrapping_sub(1));
                (ChannelKind::Queue, last.or(option("queue_name", "")), Some(Value::text("messages")))
            }
            "database" => (ChannelKind::Queue, option("queue_name", ""), Some(Value::text("default"))),
            "beanstalkd" => (ChannelKind::Queue, option("tube_name", ""), Some(Value::text("default"))),
            _ => (
                ChannelKind::Topic,
                option("topic", "name").or(options.get("topic").filter(|it| it.as_text().is_some())),
                None,
            ),
        };
        let name = stated.or(implied.filter(|_| !dsn.scheme.is_empty()));
        let is_stated =
            |name: &Value| elements(&options).iter().any(|(_, it)| it.get("name").unwrap_or(it.clone()).same(name));
        let is_in_variable =
            written.as_str().is_none() && !name.as_ref().is_some_and(is_stated) && options.get("queues").is_none();
        let destination = match name {
            _ if ["sync", "in-memory", "test", "schedule", "null"].contains(&dsn.scheme.as_str()) => Destination::Local,
            None => Destination::Unknown,
            Some(name) if kind == ChannelKind::Exchange => Destination::Exchange(Exchange {
                queues: queues(cx, section, &dsn).unwrap_or_else(|| vec![(name.clone(), None)]),
                routing: option("exchange", "type").unwrap_or(Value::text("fanout")),
                default_key: option("exchange", "default_publish_routing_key"),
                name,
            }),
            Some(name) => Destination::Channel(kind, name),
        };
        let broker = match technology {
            "database" => {
                database_connections(cx).iter().find(|it| it.name == dsn.host).map(|it| value_of(cx, &it.node))
            }
            "redis" if let Some(database) = option("dbindex", "") => {
                let url = written.as_str().map_or(written.clone(), |_| Value::text(dsn.server()));
                Some(cx.dictionary([("url".into(), url), ("db".into(), database)]))
            }
            _ => Some(written.as_str().map_or(written.clone(), |_| Value::text(dsn.server()))),
        };
        let (name, fallback) = (section.name.clone(), is_in_variable.then_some(Fallback::ENV_DEFAULT));
        Self { name, site: section.site, is_for_failures, technology, broker, destination, fallback }
    }
}

fn queues(cx: &Cx, section: &Section, dsn: &Dsn) -> Option<Vec<(Value, Option<Value>)>> {
    let in_query = dsn.query.iter().filter_map(|(key, value)| {
        let (name, option) = key.strip_prefix("queues[")?.split_once(']')?;
        Some((Value::text(name), option.contains("binding_keys").then(|| Value::text(value))))
    });
    let mut queues: Vec<_> = in_query.collect();
    let Some(stated) = section.node.get("options").and_then(|options| options.get("queues")) else {
        return Some(queues).filter(|queues| !queues.is_empty());
    };
    for (name, queue) in stated.entries() {
        let keys = queue.get("binding_keys").map(|keys| value_of(cx, keys));
        queues.push((crate::php::symfony::config::resolve(cx, name).into(), keys));
    }
    Some(queues)
}

impl Dsn {
    fn read(cx: &Cx, written: &Value) -> Self {
        let text = cx.as_deployed(written).unwrap_or_else(|| written.to_text("dsn").to_string());
        let Some((scheme, rest)) = text.split_once("://") else { return Self::default() };
        let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (host, path) =
            place.rsplit('@').next().map(|it| it.split_once('/').unwrap_or((it, ""))).unwrap_or_default();
        let query = query.replace("%5B", "[").replace("%5D", "]");
        let pair = |(key, value): (&str, &str)| (key.to_owned(), value.to_owned());
        Self {
            scheme: scheme.to_owned(),
            host: host.to_owned(),
            path: path.split('/').filter(|it| !it.is_empty()).map(str::to_owned).collect(),
            query: query.split('&').filter_map(|it| it.split_once('=')).map(pair).collect(),
        }
    }

    /// Without a scheme, the options may still tell.
    fn technology(&self, options: &Value) -> &'static str {
        match self.scheme.as_str() {
            "amqp" | "amqps" | "phpamqplib" | "phpamqplibs" => "rabbitmq",
            "redis" | "rediss" | "valkey" | "valkeys" => "redis",
            "doctrine" => "database",
            "beanstalkd" => "beanstalkd",
            "sqs" => "sqs",
            "https" | "http" if self.host.contains("sqs") => "sqs",
            "gps" => "pubsub",
            scheme if scheme.contains("kafka") || options.get("kafka_conf").is_some() => "kafka",
            "" if options.get("exchange").is_some() => "rabbitmq",
            "" if options.get("stream").is_some() => "redis",
            _ => "",
        }
    }

    /// The address without the channel's name. AMQP's first segment is the virtual host.
    fn server(&self) -> String {
        let vhost = self.path.first().filter(|_| self.scheme.contains("amqp")).map(|vhost| format!("/{vhost}"));
        format!("{}://{}{}", self.scheme, self.host, vhost.unwrap_or_default())
    }
}
