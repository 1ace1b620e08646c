//! Settles each message claim: the channel's name and its broker, in each placement.

use cr_graph::claim::{self, ANONYMOUS_QUEUE, About, ChannelKind, ChannelName, Declaration, Role};
use cr_graph::{EdgeType, Label, Template, Urn};
use cr_grounding::{Grounding, Looseness, Quality};

use super::brokers::{self, Broker};
use crate::declared;
use crate::fill::{Filled, completed, doubted};
use crate::hosts::Server;
use crate::output::Stated;
use crate::placement::Placement;
use crate::repository::Holder;

#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    pub kind: ChannelKind,
    pub name: String,
    pub within: Option<String>,
    pub broker: Broker,
    pub grounding: Grounding,
    pub env: Option<String>,
    /// The name as far as it is known, if some of it is not.
    pub open: Option<String>,
    /// The position of the alias that named it, among the holder's declarations.
    pub declared_by: Option<usize>,
    /// The logical channel that it is declared to carry.
    pub mirror: Option<String>,
}

pub struct Use<'a> {
    pub stated: Stated<'a>,
    pub role: Role,
    pub channel: Channel,
    /// The type of an exchange that is declared.
    pub routing: Option<&'a str>,
    pub payload: Option<&'a Urn>,
}

pub struct Bound<'a> {
    pub stated: Stated<'a>,
    pub queue: Channel,
    /// The routing key, or else the whole exchange or topic.
    pub source: Channel,
}

pub fn settle<'a>(holder: &Holder<'a>) -> (Vec<Use<'a>>, Vec<Bound<'a>>) {
    let (mut uses, mut bindings) = (Vec::new(), Vec::new());
    for &stated in &holder.claims {
        let namers = holder.placements.iter().map(|placement| Namer { holder, stated, placement });
        match &stated.claim.about {
            About::Message(it) => {
                let variants = namers.map(|namer| namer.channel(it.kind, &it.name, it.within.as_ref(), &it.broker));
                let (role, routing, payload) = (it.role, it.routing.as_deref(), it.payload.as_ref());
                for channel in brokers::best(variants, |it| (it.open.is_none(), &it.broker)) {
                    uses.push(Use { stated, role, channel, routing, payload });
                }
            }
            About::Binding(it) => {
                let variants = namers.map(|namer| namer.binding(it));
                let best = brokers::best(variants, |(queue, source)| {
                    (queue.open.is_none() && source.open.is_none(), &source.broker)
                });
                bindings.extend(best.into_iter().map(|(queue, source)| Bound { stated, queue, source }));
            }
            _ => {}
        }
    }
    bindings.extend(uses.iter().filter_map(|it| declared_subscription(holder, it)));
    crate::witnessed::confirm_brokers(holder, &mut uses, &mut bindings);
    (uses, bindings)
}

/// An alias may say which topic a subscription receives.
fn declared_subscription<'a>(holder: &Holder<'a>, subscriber: &Use) -> Option<Bound<'a>> {
    let (Declaration::Alias { topic: Some(topic), .. }, stated) = holder.declarations[subscriber.channel.declared_by?]
    else {
        return None;
    };
    let (queue, grounding) = (subscriber.channel.clone(), stated.at.grounding.clone());
    let source =
        Channel { kind: ChannelKind::Topic, name: topic.clone(), grounding, declared_by: None, ..queue.clone() };
    Some(Bound { stated, queue, source })
}

struct Namer<'a> {
    holder: &'a Holder<'a>,
    stated: Stated<'a>,
    placement: &'a Placement,
}

impl Namer<'_> {
    fn binding(&self, binding: &claim::Binding) -> (Channel, Channel) {
        let mut queue = self.channel(ChannelKind::Queue, &binding.queue, None, &binding.broker);
        let mut source = match &binding.key {
            Some(key) => self.channel(ChannelKind::RoutingKey, key, Some(&binding.exchange), &binding.broker),
            None => self.channel(ChannelKind::Exchange, &binding.exchange, None, &binding.broker),
        };
        match queue.broker.technology.as_str() {
            "sqs" | "sns" => {
                (queue.broker.technology, source.broker.technology) = ("sqs".to_owned(), "sns".to_owned());
                source.kind = ChannelKind::Topic;
            }
            "pubsub" => source.kind = ChannelKind::Topic,
            _ => {}
        }
        (queue, source)
    }

    fn channel(
        &self,
        kind: ChannelKind,
        name: &Template,
        within: Option<&Template>,
        broker: &claim::Broker,
    ) -> Channel {
        let mut broker = brokers::settle(self.holder, self.stated, broker, self.placement);
        let mut name = self.name(name, &mut broker);
        let within = within.map(|within| self.name(within, &mut broker));
        // A framework's pattern means the same in whichever queue it travels.
        let within = within.filter(|it| kind != ChannelKind::Pattern || it.is_whole());
        within.iter().filter(|_| kind != ChannelKind::Pattern).for_each(|within| name.absorb(within));

        let claimed = &self.stated.at.grounding;
        let open = [Some(&name), within.as_ref()].into_iter().flatten().find(|it| !it.is_whole());
        let grounding = match open {
            None => name.grounding(claimed),
            Some(_) if name.is_whole() => doubted(claimed, Looseness::Tight),
            Some(_) => doubted(claimed, Looseness::Loose),
        };
        let open = open.map(|it| it.text.clone());
        let (within, env) = (within.map(|it| it.text), name.env.clone());
        let channel =
            Channel { kind, name: name.text, within, broker, grounding, env, open, declared_by: None, mirror: None };
        self.as_declared(channel)
    }

    /// An SQS URL, an ARN and a Pub/Sub resource name stand for their last part. The rest says whose account it is.
    fn name(&self, template: &Template, broker: &mut Broker) -> Filled {
        let mut name = Filled::name(template, self.placement);
        let is_in_cloud = ["sqs", "sns", "pubsub"].contains(&broker.technology.as_str());
        let is_address =
            name.text.contains("://") || name.text.starts_with("arn:") || name.text.starts_with("projects/");
        if let Some((owner, last)) = name.text.clone().rsplit_once(['/', ':']).filter(|_| is_in_cloud || is_address) {
            let account = owner.split(['/', ':']).rfind(|it| !["topics", "subscriptions"].contains(it));
            let is_real = |it: &&str| !it.contains('{') && it.contains(|it| it != '0') && !name.is_from_example();
            if let Some(account) = account.filter(is_real).filter(|_| is_address) {
                broker.server = Server::Global(account.to_owned());
            }
            name.holes.retain(|hole| last.contains(&format!("{{{hole}}}")));
            name.text = last.to_owned();
        }
        name
    }

    fn as_declared(&self, mut channel: Channel) -> Channel {
        for (position, (declaration, _)) in self.holder.declarations.iter().enumerate() {
            let Declaration::Alias { from, name, kind, technology, .. } = declaration else { continue };
            let is_meant = |text: &str| text == from || text.trim_matches(['{', '$', '}']) == from;
            if is_meant(&channel.name) {
                channel.name.clone_from(name);
                channel.kind = kind.filter(|_| channel.within.is_none()).unwrap_or(channel.kind);
                channel.declared_by = Some(position);
            } else if let Some(within) = channel.within.as_mut().filter(|it| is_meant(it)) {
                within.clone_from(name);
            } else {
                continue;
            }
            if let Some(technology) = technology {
                channel.broker.technology = crate::technology::name(technology, "");
            }
            if channel.open.as_deref().is_some_and(is_meant) {
                (channel.grounding, channel.open) = (completed(&channel.grounding), None);
            }
        }
        for (declaration, _) in &self.holder.declarations {
            let Declaration::Mirror { logical, physical } = declaration else { continue };
            let Some((id, _)) = physical.iter().find(|(_, name)| *name == channel.name) else { continue };
            channel.mirror = Some(logical.clone());
            if channel.broker.server == Server::Unknown {
                channel.broker = brokers::pinned_to(self.holder, channel.broker, id);
            }
        }
        channel
    }
}

impl Channel {
    pub fn urn(&self, holder: &Holder) -> Urn {
        holder.scoped(|scope| Urn::channel(scope, Some(&self.connection()), &self.name))
    }

    pub fn full_name(&self) -> ChannelName {
        let technology = self.broker.technology.clone();
        ChannelName { technology, kind: self.kind, name: self.name.clone(), within: self.within.clone() }
    }

    pub fn connection(&self) -> String {
        self.full_name().connection()
    }

    pub fn quality(&self) -> Quality {
        self.grounding.quality()
    }

    pub fn is_anonymous(&self) -> bool {
        self.name.starts_with(ANONYMOUS_QUEUE)
    }

    pub fn is_queue_named(&self, name: &str) -> bool {
        self.kind == ChannelKind::Queue && self.name == name
    }
}

impl Use<'_> {
    pub fn edge(&self) -> Option<EdgeType> {
        match self.role {
            Role::Declares => None,
            Role::Publishes | Role::Requests => Some(EdgeType::PublishesTo),
            Role::Listens | Role::Replies => Some(EdgeType::ListensTo),
        }
    }

    pub fn is_rejected(&self, holder: &Holder) -> bool {
        declared::is_rejected(holder, Label::MessageChannel, &self.channel.name, self.edge())
    }

    pub fn is_receiving(&self) -> bool {
        matches!(self.role, Role::Listens | Role::Replies)
    }
}
