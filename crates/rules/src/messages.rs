//! Messages: who publishes, listens, requests and replies, and how queues are bound.

use cr_graph::claim::{
    self, ANONYMOUS_QUEUE, About, BindingKind, Broker, ChannelKind, HeaderCondition, Headers, Role, Routing,
};
use cr_graph::{EdgeType, Template};
use cr_grounding::{FactKind, Fallback, Flag, ReviewCode};
use cr_resolve::{Actor, Site, Text, Value};

use crate::claims::{template, templates};
use crate::findings::{Finding, Kind};
use crate::kit::Cx;
use crate::routes::handler_of;

/// Built with [`Message::new`] and struct update.
#[derive(Clone)]
pub struct Message {
    pub role: Role,
    pub kind: ChannelKind,
    /// A name or a list of names. A listener's may hold the broker's wildcards, or be a regular expression.
    /// An SQS URL, an ARN and a Pub/Sub resource name stand for their last part.
    pub name: Value,
    /// The exchange of a routing key; the queue of a pattern.
    pub within: Option<Value>,
    /// For an exchange that is declared: its type.
    pub routing: Option<Value>,
    pub delivery: Delivery,
    /// The pack's, if this is nothing. Empty leaves it to the scheme of the broker's address.
    pub technology: Option<String>,
    /// Anything that [`Cx::address`] reads.
    pub broker: Option<Value>,
    /// The function or class that a listener hands the message to.
    pub handler: Value,
    /// What is sent, or the class of what is received.
    pub payload: Value,
    /// On a queue that many kinds of job share: the name of this one, or all the names that it goes by.
    pub job: Value,
    /// For what a decorator or a configuration file states. Otherwise it is the current call.
    pub site: Option<Site>,
    /// For a message that is stated after its call has passed: what `actor` gave at the call.
    pub actor: Option<Actor>,
    /// How the name was completed, if not by the framework's own rule.
    pub fallback: Option<Fallback>,
}

/// What decides, beside its name, who receives a channel's messages.
#[derive(Clone)]
pub enum Delivery {
    Usual,
    /// It is declared as an exclusive queue or an internal exchange.
    Private,
    /// The listener's name is no pattern, though the broker has patterns too.
    Literal,
    /// The listener's name is a regular expression that must match from a channel's first character.
    Regex,
    /// What the keys of a queue in Redis start with.
    KeyPrefix(Value),
    /// The headers of a message that is sent to an exchange.
    Headers(Value),
}

pub struct Binding {
    pub queue: Value,
    pub exchange: Value,
    pub key: Option<Value>,
    pub technology: Option<String>,
    pub broker: Option<Value>,
    pub site: Option<Site>,
}

impl Message {
    pub fn new(role: Role, kind: ChannelKind, name: Value) -> Self {
        let (handler, payload) = (Value::Unknown, Value::Unknown);
        Self {
            role,
            kind,
            name,
            within: None,
            routing: None,
            delivery: Delivery::Usual,
            technology: None,
            broker: None,
            handler,
            payload,
            job: Value::Unknown,
            site: None,
            actor: None,
            fallback: None,
        }
    }

    /// The declaration of a queue or exchange. `private` is its option `exclusive` or `internal`.
    pub fn declaring(kind: ChannelKind, name: Value, private: Option<&Value>) -> Self {
        let is_private = private.is_some_and(|it| it.truth() != Some(false));
        Self {
            delivery: if is_private { Delivery::Private } else { Delivery::Usual },
            ..Self::new(Role::Declares, kind, name)
        }
    }

    fn routing(&self) -> Option<Routing> {
        match &self.delivery {
            Delivery::Private => Some(Routing::Private),
            Delivery::Literal => Some(Routing::Literal),
            // One of several prefixes is as open as one that is not known.
            Delivery::KeyPrefix(prefix) => Some(Routing::KeyPrefix(template(&prefix.to_text("prefix")))),
            Delivery::Headers(given) => headers_in(given).map(Routing::Headers),
            Delivery::Usual | Delivery::Regex => {
                let given = self.routing.as_ref()?;
                let constant = given.as_term().filter(|it| !it.is_call()).map(|it| it.name().as_str());
                Some(Routing::ExchangeType(given.as_str().or(constant).unwrap_or_default().to_lowercase()))
            }
        }
    }
}

impl Cx<'_, '_> {
    /// States a use of a channel. With a routing key, an empty exchange is AMQP's default one, and an empty key names
    /// the exchange itself.
    pub fn message(&self, message: Message) {
        let names = message.name.flatten();
        let brokers = self.brokers(message.technology.as_deref(), message.broker.as_ref());
        let payload = self.structure_of(&message.payload);
        let jobs: Option<Vec<_>> = message.job.flatten().iter().map(|it| it.as_str().map(str::to_owned)).collect();
        let jobs = jobs.unwrap_or_default();
        for name in if names.is_empty() { vec![Value::text("")] } else { names } {
            let regex = self.regex_in(&name, &message);
            let any_text = |source: &Text| Routing::Regex(source.render(|_| ".*".to_owned()));
            let routing = regex.as_ref().map(any_text).or_else(|| message.routing());
            let is_open_regex = regex.as_ref().is_some_and(|source| source.as_str().is_none());
            let text = regex.map_or_else(|| name.to_text("channel"), |source| wildcard_of(&source));
            let is_pattern = message.kind == ChannelKind::Topic
                && matches!(message.role, Role::Listens | Role::Replies)
                && !text.literal().contains("://");
            let written = if is_pattern { text.map_literals(&encode_wildcards) } else { text.clone() };
            let handler = handler_of(&message.handler, &label_of(&text));
            self.claims().borrow_mut().handlers.extend(handler.clone());
            let actor = message.actor.clone().unwrap_or_else(|| self.acting(&name, message.site, handler));
            self.note_message(&actor, &message);
            for within in templates(message.within.as_ref(), "exchange") {
                let (kind, name, within) = match (message.kind, template(&written), within) {
                    (ChannelKind::RoutingKey, key, Some(exchange)) if key.pieces().is_empty() => {
                        (ChannelKind::Exchange, exchange, None)
                    }
                    (ChannelKind::RoutingKey, key, exchange)
                        if exchange.as_ref().is_none_or(|it| it.pieces().is_empty()) =>
                    {
                        (ChannelKind::Queue, key, None)
                    }
                    (ChannelKind::RoutingKey, key, Some(exchange)) if key.is_blank() && !exchange.is_blank() => {
                        (ChannelKind::RoutingKey, key, Some(exchange))
                    }
                    other => other,
                };
                let is_hopeless = name.is_blank()
                    && within.as_ref().is_none_or(Template::is_blank)
                    && !name.to_string().contains(['*', '>', '#', '+']);
                if is_hopeless {
                    if message.role != Role::Declares && !name.pieces().is_empty() {
                        let sends = matches!(message.role, Role::Publishes | Role::Requests);
                        let edge = if sends { EdgeType::PublishesTo } else { EdgeType::ListensTo };
                        let flag = Flag::new(ReviewCode::UNRESOLVED_CHANNEL, "");
                        self.state_finding(self.gap_of(&actor, flag, Some(edge.as_str())));
                    }
                    continue;
                }
                for broker in &brokers {
                    let (name, within, routing, broker) =
                        (name.clone(), within.clone(), routing.clone(), broker.clone());
                    let about = About::Message(claim::Message {
                        role: message.role,
                        broker,
                        kind,
                        name,
                        within,
                        routing,
                        payload: None,
                        jobs: jobs.clone(),
                    });
                    let kind =
                        Kind::Claim { about: Box::new(about), by: actor.symbol.clone(), payload: payload.clone() };
                    let mut finding = Finding::new(kind, self.extractor(), actor.site);
                    finding.certainty.fallbacks.extend(message.fallback.clone());
                    if is_open_regex {
                        finding.certainty.not_understood(FactKind::Channels, "a part of the regular expression");
                    }
                    self.state_finding(finding);
                }
            }
        }
    }

    /// States that a queue receives from an exchange; also an SQS queue from an SNS topic, and a Pub/Sub subscription
    /// from its topic.
    pub fn binding(&self, binding: Binding) {
        self.binding_as(BindingKind::Queue, binding);
    }

    pub fn binding_as(&self, kind: BindingKind, binding: Binding) {
        self.binding_with(kind, binding, None);
    }

    /// `arguments` are those of an AMQP binding.
    pub fn binding_with(&self, kind: BindingKind, binding: Binding, arguments: Option<&Value>) {
        let condition = arguments.and_then(condition_in);
        let actor = self.acting(&binding.queue, binding.site, None);
        let named = |value: &Value, name: &str| {
            templates(Some(value), name).into_iter().flatten().filter(|it| !it.pieces().is_empty()).collect::<Vec<_>>()
        };
        for broker in self.brokers(binding.technology.as_deref(), binding.broker.as_ref()) {
            for queue in named(&binding.queue, "queue") {
                for exchange in named(&binding.exchange, "exchange") {
                    for key in templates(binding.key.as_ref(), "key") {
                        let (broker, queue, exchange) = (broker.clone(), queue.clone(), exchange.clone());
                        let key = key.filter(|key| !key.pieces().is_empty());
                        let bound = claim::Binding { broker, queue, exchange, key, kind, condition: condition.clone() };
                        self.claim(About::Binding(bound), &actor);
                    }
                }
            }
        }
    }

    /// States a subscription to a topic. With a filter, it receives only some of the topic's messages.
    pub fn subscription(&self, binding: Binding, is_filtered: bool) {
        self.doubting(is_filtered.then_some("the filter of the subscription"), || self.binding(binding));
    }

    /// Each of the names, after the prefix.
    pub fn prefixed(&self, prefix: &Value, names: &Value) -> Value {
        let prefix = prefix.map(|it| if it.is_null() { Value::text("") } else { it.clone() });
        self.list(names.flatten().into_iter().map(|name| self.concat([(prefix.clone(), "prefix"), (name, "channel")])))
    }

    /// The name of a queue that is declared with this one: itself, or for an empty one the name that the broker gives.
    pub fn queue_named(&self, declared: Option<&Value>) -> Value {
        let given = declared.filter(|name| name.as_str() != Some(""));
        given.cloned().unwrap_or_else(|| Value::text(format!("{ANONYMOUS_QUEUE} {}", self.new_id())))
    }

    /// The expression that a listener's name is. To librdkafka, that is any name that starts with a caret.
    fn regex_in(&self, name: &Value, message: &Message) -> Option<Text> {
        let written = self.regex_source(name);
        let text = written.clone().or(name.as_text().cloned())?;
        let has_caret = text.to_string().starts_with('^');
        let is_kafka = message.technology.as_deref().or(self.pack.technology.as_deref()) == Some("kafka");
        match message.delivery {
            Delivery::Regex if !has_caret => Some(Text::concat([&Text::from("^"), &text])),
            _ => written.or(Some(text).filter(|_| is_kafka && has_caret)),
        }
    }

    fn brokers(&self, technology: Option<&str>, settings: Option<&Value>) -> Vec<Broker> {
        let technology = technology.or(self.pack.technology.as_deref()).unwrap_or_default();
        let has_parts = ["redis", "rabbitmq"].contains(&technology);
        let address = settings.and_then(|it| if has_parts { self.address_with_database(it) } else { self.address(it) });
        let broker = |address: Option<Template>| Broker {
            technology: technology.to_owned(),
            address: address.filter(|it| !it.is_blank()),
        };
        templates(address.as_ref(), "address").into_iter().map(broker).collect()
    }
}

fn encode_wildcards(part: &str, _: bool, _: bool) -> String {
    claim::ENCODED_WILDCARDS.iter().fold(part.to_owned(), |part, (wildcard, encoded)| part.replace(wildcard, encoded))
}

/// Nothing unless all their names are known.
fn headers_in(given: &Value) -> Option<Headers> {
    let table = given.as_object().filter(|it| it.class().is_none() && !it.is_open())?;
    let digest = |value: &Value| {
        let text = value.to_text("value");
        Some(text.as_str()?.bytes().fold(0u16, |digest, byte| digest.wrapping_mul(251).wrapping_add(byte.into())))
    };
    Some(table.entries().iter().map(|(name, value)| (name.to_string(), digest(value))).collect())
}

fn condition_in(arguments: &Value) -> Option<HeaderCondition> {
    let mode = arguments.get("x-match").unwrap_or(Value::text("all"));
    let (mode, mut headers) = (mode.as_str()?, headers_in(arguments)?);
    headers.retain(|name, _| !name.starts_with("x-") || mode.ends_with("with-x") && name != "x-match");
    Some(HeaderCondition { headers, needs_all: mode.starts_with("all") }).filter(|it| !it.headers.is_empty())
}

/// What to call a handler that has no name.
fn label_of(channel: &Text) -> String {
    if channel.literal().starts_with(ANONYMOUS_QUEUE) { "on message".to_owned() } else { format!("on {channel}") }
}

/// A regular expression over names, with `*` for whatever varies.
fn wildcard_of(source: &Text) -> Text {
    source.map_literals(&|part, _, _| {
        let part = part.trim_start_matches('^').trim_end_matches('$').replace(".*", "*").replace(".+", "*");
        let part = [r"\w", r"\d", r"\S"].iter().fold(part, |part, class| part.replace(class, "["));
        let fixed = part.find(['[', '(', '+', '?', '|']).map_or(part.clone(), |at| format!("{}*", &part[..at]));
        fixed.replace('\\', "")
    })
}
