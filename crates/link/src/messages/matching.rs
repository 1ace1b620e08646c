//! Joins listeners to publishers, and requesters to those who reply.

use std::collections::BTreeSet;

use cr_graph::claim::{ChannelKind, Role};
use cr_graph::{EdgeType, Urn};
use cr_grounding::{Footing, Quality};
use serde::{Deserialize, Serialize};

use super::channels::{self, Bound, Channel, Use};
use super::wildcards::{first_word, has_wildcard, matches};
use crate::hosts::{Server, share_environment};
use crate::output::{Output, derived};
use crate::repository::Holder;
use crate::shelf::{NoteTaker, Shelf};
use crate::technology;

/// Frameworks give these names to every application's own queue.
const DEFAULT_QUEUES: [&str; 4] = ["default", "celery", "messages", "async"];

/// One end of a message's way.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct End {
    service: Urn,
    /// `None` for a queue that the broker names.
    channel: Option<Urn>,
    target: Target,
    technology: String,
    server: Server,
    peer: Option<Urn>,
    quality: Quality,
    env: Option<String>,
    /// The service consumes this queue itself.
    is_own_queue: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Target {
    /// A queue, topic, subject, stream or pattern; a pattern may be within a queue.
    Named { name: String, within: Option<String> },
    /// `is_open` where the key is known only at run time.
    Exchange { name: String, key: Option<String>, is_open: bool },
}

pub fn take_notes(holder: &Holder, notes: &mut NoteTaker) {
    let (uses, bindings) = channels::settle(holder);
    for it in uses.iter().filter(|it| !it.is_rejected(holder)) {
        let end = End::new(holder, &it.channel, &uses);
        match it.role {
            Role::Declares => {
                it.routing.iter().for_each(|kind| notes.add(format!("exchange {}", it.channel.name), kind))
            }
            Role::Publishes => end.keys().iter().for_each(|key| notes.add(format!("sent {key}"), &end)),
            Role::Requests => {}
            Role::Listens | Role::Replies => {
                for end in interests(holder, it, &uses, &bindings) {
                    notes.add(format!("heard {}", end.key()), &end);
                }
            }
        }
    }
    for Bound { queue, source, .. } in bindings.iter().filter(|it| !it.queue.is_anonymous()) {
        notes.add(format!("bound {}", queue.name), &End::new(holder, source, &uses));
    }
}

/// Each dependency is observed where the dependent acts.
pub fn observe(holder: &Holder, uses: &[Use], bindings: &[Bound], output: &mut Output) {
    let shelf = holder.shelf;
    let mut link = |it: &Use, other: &End, via: &str, (sender, listener): (&End, &End)| {
        let Some((quality, footing)) = reach(sender, listener, shelf) else { return };
        let grounding = derived(quality, it.channel.quality(), footing);
        let env = sender.env.as_deref().or(listener.env.as_deref());
        if other.service != *holder.urn {
            output.add(it.stated.depends_on(&other.service, via, &grounding), env);
        }
        // The fold drops this edge where the two channels are welded.
        if let (Some(from), Some(to)) = (&sender.channel, &listener.channel)
            && from != to
        {
            output.add(it.stated.edge(EdgeType::RoutesTo, from, to, &grounding), env);
        }
    };
    for it in uses.iter().filter(|it| !it.is_rejected(holder)) {
        if it.role == Role::Requests {
            let sender = End::new(holder, &it.channel, uses);
            for key in sender.keys() {
                for listener in shelf.get::<End>(format!("heard {key}")).iter() {
                    link(it, listener, "rpc", (&sender, listener));
                }
            }
        } else if it.is_receiving() {
            let mut interests = interests(holder, it, uses, bindings);
            interests.extend(bound_by_others(holder, &it.channel));
            for listener in &interests {
                for sender in shelf.get::<End>(format!("sent {}", listener.key())).iter() {
                    link(it, sender, "message", (sender, listener));
                }
            }
        }
    }
}

/// What a listener receives: its channel, and all that its own service binds to it.
fn interests(holder: &Holder, listener: &Use, uses: &[Use], bindings: &[Bound]) -> BTreeSet<End> {
    let channel = &listener.channel;
    let bound = bindings.iter().filter(|it| channel.is_queue_named(&it.queue.name)).map(|it| &it.source);
    let named = [channel].into_iter().filter(|channel| !channel.is_anonymous());
    named.chain(bound).map(|channel| End::new(holder, channel, uses)).collect()
}

/// A publisher often binds its consumers' queues.
fn bound_by_others(holder: &Holder, queue: &Channel) -> Vec<End> {
    if queue.kind != ChannelKind::Queue || queue.is_anonymous() {
        return Vec::new();
    }
    let own = End::new(holder, queue, &[]);
    let bindings = holder.shelf.get::<End>(format!("bound {}", queue.name));
    let applies = |it: &&End| it.service != own.service && it.footing(&own).is_some();
    let as_own = |it: &End| End { target: it.target.clone(), quality: it.quality, ..own.clone() };
    bindings.iter().filter(applies).map(as_own).collect()
}

/// The tier of the weaker end and the footing, if what is sent arrives.
fn reach(sender: &End, listener: &End, shelf: &Shelf) -> Option<(Quality, Footing)> {
    let footing = sender.footing(listener)?;
    let arrives = match (&sender.target, &listener.target) {
        (Target::Named { name, within }, Target::Named { name: pattern, within: wanted }) => {
            let is_private = DEFAULT_QUEUES.contains(&name.as_str()) || footing == Footing::Assumed;
            let is_same_queue = within.as_ref().zip(wanted.as_ref()).is_none_or(|(a, b)| a == b);
            matches(&listener.technology, pattern, name) && is_same_queue && !(sender.is_own_queue && is_private)
        }
        (Target::Exchange { name, key, is_open }, Target::Exchange { name: bound, key: pattern, is_open: is_any }) => {
            let kinds = shelf.get::<String>(format!("exchange {name}"));
            let ignores_keys = kinds.iter().any(|kind| kind == "fanout" || kind == "headers");
            let key_matches = match pattern {
                Some(pattern) => matches("rabbitmq", pattern, key.as_deref().unwrap_or_default()),
                None => key.is_none() || kinds.is_empty(),
            };
            name == bound && (ignores_keys || key_matches || *is_open || *is_any)
        }
        _ => false,
    };
    arrives.then_some((sender.quality.min(listener.quality), footing))
}

impl End {
    fn new(holder: &Holder, channel: &Channel, uses: &[Use]) -> Self {
        let (name, broker) = (channel.name.clone(), &channel.broker);
        let target = match (channel.kind, &channel.within, &channel.mirror) {
            (_, _, Some(logical)) => Target::Named { name: logical.clone(), within: None },
            (ChannelKind::Exchange, ..) => Target::Exchange { name, key: None, is_open: false },
            (ChannelKind::RoutingKey, Some(exchange), _) => {
                let is_open = channel.open.as_ref() == Some(&name);
                Target::Exchange { name: exchange.clone(), key: Some(name), is_open }
            }
            (_, within, _) => Target::Named { name, within: within.clone() },
        };
        let is_own_queue = channel.kind == ChannelKind::Queue
            && uses.iter().any(|it| it.is_receiving() && it.channel.is_queue_named(&channel.name));
        let (technology, server) = match &channel.mirror {
            Some(logical) => (String::new(), Server::Global(logical.clone())),
            None => (broker.technology.clone(), broker.server.clone()),
        };
        Self {
            service: holder.urn.clone(),
            channel: (!channel.is_anonymous()).then(|| channel.urn(holder)),
            target,
            technology,
            server,
            peer: broker.peer.clone(),
            quality: channel.quality(),
            env: channel.env.clone().or(broker.env.clone()),
            is_own_queue,
        }
    }

    fn footing(&self, listener: &Self) -> Option<Footing> {
        let can_meet = technology::can_meet(&self.technology, &listener.technology)
            && share_environment(self.env.as_deref(), listener.env.as_deref());
        match &self.peer {
            _ if !can_meet => None,
            Some(peer) => (*peer == listener.service).then_some(Footing::Resolved),
            None => self.server.footing(&listener.server, self.service.repo() == listener.service.repo()),
        }
    }

    /// The key under which a listener meets its senders.
    fn key(&self) -> String {
        match &self.target {
            Target::Exchange { name, .. } => format!("to {name}"),
            Target::Named { name, .. } if has_wildcard(&self.technology, name) => {
                format!("like {} {}", self.technology, first_word(name))
            }
            Target::Named { name, .. } => format!("as {name}"),
        }
    }

    /// The keys of all listeners that a sender could reach.
    fn keys(&self) -> BTreeSet<String> {
        let mut keys = BTreeSet::from([self.key()]);
        if let Target::Named { name, .. } = &self.target {
            keys.extend([first_word(name), ""].map(|word| format!("like {} {word}", self.technology)));
        }
        keys
    }
}
