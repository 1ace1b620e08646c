//! Messages: who publishes, listens, requests and replies, and how queues are bound.

use cr_graph::Template;
use cr_graph::claim::{self, ANONYMOUS_QUEUE, About, Broker, ChannelKind, Role};
use cr_grounding::{Fallback, ReviewCode};
use cr_resolve::{Actor, Site, Text, Value};

use super::claims::{template, templates};
use super::findings::{Finding, Kind};
use super::kit::Cx;
use super::routes::handler_of;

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
    /// The pack's, if this is nothing. Empty leaves it to the scheme of the broker's address.
    pub technology: Option<String>,
    /// Anything that [`Cx::address`] reads.
    pub broker: Option<Value>,
    /// The function or class that a listener hands the message to.
    pub handler: Value,
    /// What is sent, or the class of what is received.
    pub payload: Value,
    /// For what a decorator or a configuration file states. Otherwise it is the current call.
    pub site: Option<Site>,
    /// For a message that is stated after its call has passed: what `actor` gave at the call.
    pub actor: Option<Actor>,
    /// How the name was completed, if not by the framework's own rule.
    pub fallback: Option<Fallback>,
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
            technology: None,
            broker: None,
            handler,
            payload,
            site: None,
            actor: None,
            fallback: None,
        }
    }
}

impl Cx<'_, '_> {
    /// States a use of a channel. With a routing key, an empty exchange is AMQP's default one, and an empty key names
    /// the exchange itself.
    pub fn message(&self, message: Message) {
        let names = message.name.flatten();
        let brokers = self.brokers(message.technology.as_deref(), message.broker.as_ref());
        let routing = message
            .routing
            .as_ref()
            .and_then(|it| it.as_str().map(str::to_lowercase).or(it.as_term().map(|it| it.name().to_lowercase())));
        let payload = self.structure_of(&message.payload);
        for name in if names.is_empty() { vec![Value::text("")] } else { names } {
            let text = self.regex_source(&name).map_or_else(|| name.to_text("channel"), |source| wildcard_of(&source));
            let handler = handler_of(&message.handler, &label_of(&text), 0);
            self.session.claims.borrow_mut().handlers.extend(handler.clone());
            let actor = message.actor.clone().unwrap_or_else(|| self.acting(&name, message.site, handler));
            for within in templates(message.within.as_ref(), "exchange") {
                let (kind, name, within) = match (message.kind, template(&text), within) {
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
                    && !name.to_string().contains(['*', '>', '#']);
                if is_hopeless {
                    if message.role != Role::Declares && !name.pieces().is_empty() {
                        self.state_finding(Finding::blind_spot(
                            self.extractor(),
                            actor.site,
                            ReviewCode::UNRESOLVED_CHANNEL,
                            "",
                        ));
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
                    });
                    let kind =
                        Kind::Claim { about: Box::new(about), by: actor.symbol.clone(), payload: payload.clone() };
                    let mut finding = Finding::new(kind, self.extractor(), actor.site);
                    finding.certainty.fallbacks.extend(message.fallback.clone());
                    self.state_finding(finding);
                }
            }
        }
    }

    /// States that a queue receives from an exchange; also an SQS queue from an SNS topic, and a Pub/Sub subscription
    /// from its topic.
    pub fn binding(&self, binding: Binding) {
        let actor = self.acting(&binding.queue, binding.site, None);
        for broker in self.brokers(binding.technology.as_deref(), binding.broker.as_ref()) {
            for queue in templates(Some(&binding.queue), "queue").into_iter().flatten() {
                for exchange in templates(Some(&binding.exchange), "exchange").into_iter().flatten() {
                    for key in templates(binding.key.as_ref(), "key") {
                        let (broker, queue, exchange) = (broker.clone(), queue.clone(), exchange.clone());
                        let key = key.filter(|key| !key.pieces().is_empty());
                        self.claim(About::Binding(claim::Binding { broker, queue, exchange, key }), &actor);
                    }
                }
            }
        }
    }

    /// The name of a queue that is declared with this one: itself, or for an empty one the name that the broker gives.
    pub fn queue_named(&self, declared: Option<&Value>) -> Value {
        let given = declared.filter(|name| name.as_str() != Some(""));
        given.cloned().unwrap_or_else(|| Value::text(format!("{ANONYMOUS_QUEUE} {}", self.new_id())))
    }

    fn brokers(&self, technology: Option<&str>, settings: Option<&Value>) -> Vec<Broker> {
        let technology = technology.or(self.pack.technology.as_deref()).unwrap_or_default();
        let address = settings.and_then(|settings| self.address(settings));
        let broker = |address: Option<Template>| Broker {
            technology: technology.to_owned(),
            address: address.filter(|it| !it.is_blank()),
        };
        templates(address.as_ref(), "address").into_iter().map(broker).collect()
    }
}

/// What to call a handler that has no name.
fn label_of(channel: &Text) -> String {
    if channel.literal().starts_with(ANONYMOUS_QUEUE) { "on message".to_owned() } else { format!("on {channel}") }
}

/// A regular expression over names, with `*` for whatever varies.
fn wildcard_of(source: &Text) -> Text {
    source.map_literals(&|part, _, _| {
        let part = part.trim_start_matches('^').trim_end_matches('$').replace(".*", "*").replace(".+", "*");
        let fixed = part.find(['[', '(', '+', '?', '|']).map_or(part.clone(), |at| format!("{}*", &part[..at]));
        fixed.replace('\\', "")
    })
}
