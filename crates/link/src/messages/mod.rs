//! Channels, their brokers, and who hears whom.

pub mod brokers;
pub mod channels;
pub mod confirmation;
mod exchanges;
pub mod keyspace;
mod matching;
pub mod wildcards;

use std::rc::Rc;

use cr_graph::claim::{About, ChannelKind, Declaration, Role};
use cr_graph::{EdgeType, Label, Urn};
use cr_grounding::{Quality, ReviewCode};
use rustc_hash::{FxHashMap, FxHashSet};

use self::channels::{Bound, Channel, Use};
pub use self::channels::{Messages, settle};
pub use self::matching::take_notes;
use crate::holder::Holder;
use crate::output::{Output, Stated};

pub fn observe(holder: &Holder, Messages { uses, mut bindings, connections }: Messages, output: &mut Output) {
    let (mut urns, mut placed) = (FxHashMap::default(), FxHashSet::default());
    for it @ Use { stated, role, channel, payload, .. } in uses.iter().filter(|it| !it.channel.is_anonymous()) {
        let urn = &*urns.entry(Rc::as_ptr(channel)).or_insert_with(|| {
            let urn = channel.urn(holder);
            observe_surroundings(holder, *stated, channel, &urn, output);
            urn
        });
        if placed.insert((Rc::as_ptr(channel), &stated.at.file, stated.at.line)) {
            observe_node(*stated, channel, urn, output);
        }
        if let Some(kind) = it.edge() {
            let edge = stated.edge(kind, stated.actor(), urn, &channel.grounding);
            let edge = match &stated.claim.about {
                About::Message(it) if !it.jobs.is_empty() => edge.with("jobs", it.jobs.clone()),
                _ => edge,
            };
            let is_rpc = matches!(role, Role::Requests | Role::Replies);
            output.add(if is_rpc { edge.with("rpc", true) } else { edge }, channel.env.as_deref());
        }
        if let Some(payload) = payload {
            output.add(stated.edge(EdgeType::HasShape, urn, payload, &channel.grounding), channel.env.as_deref());
        }
    }
    bindings.iter().for_each(|binding| observe_binding(holder, binding, &uses, output));
    brokers::observe_connections(holder, &connections, &uses, output);
    observe_declarations(holder, output);
    if holder.is_service() {
        bindings.extend(confirmation::listed_bindings(holder, &uses));
        matching::observe(holder, &uses, &bindings, output);
    }
}

fn observe_channel(holder: &Holder, stated: Stated, channel: &Channel, output: &mut Output) -> Urn {
    let urn = channel.urn(holder);
    observe_node(stated, channel, &urn, output);
    observe_surroundings(holder, stated, channel, &urn, output);
    urn
}

fn observe_node(stated: Stated, channel: &Channel, urn: &Urn, output: &mut Output) {
    let mut node = stated.node(urn, Label::MessageChannel, &channel.name, &channel.grounding);
    node = node.with("kind", channel.kind.as_str());
    if !channel.broker.technology.is_empty() {
        node = node.with("technology", channel.broker.technology.as_str());
    }
    if let Some(within) = &channel.within {
        node = node.with(if channel.kind == ChannelKind::RoutingKey { "exchange" } else { "queue" }, within.as_str());
    }
    if let Some(open) = &channel.open {
        node = node.flagged(ReviewCode::UNRESOLVED_CHANNEL, open);
    }
    if !channel.broker.rivals.is_empty() {
        node = node.flagged(ReviewCode::SEVERAL_BROKERS, channel.broker.rivals.join(", "));
    }
    output.add(node, channel.env.as_deref());
}

/// Its alias, its broker and its welds, for which its first use is witness enough.
fn observe_surroundings(holder: &Holder, stated: Stated, channel: &Channel, urn: &Urn, output: &mut Output) {
    let env = channel.env.as_deref();
    if let Some(alias) = channel.declared_by.and_then(|position| holder.declarations.get(position)) {
        let (stated, grounding) = (alias.1, alias.1.at.grounding.clone().completing_code());
        output.add(stated.node(urn, Label::MessageChannel, &channel.name, &grounding), None);
    }

    if let Some(broker) = brokers::observe(holder, stated, &channel.broker, output) {
        let tier = [&channel.grounding, &channel.broker.grounding].into_iter().min_by_key(|it| it.quality());
        output.add_once(stated.edge(EdgeType::HostedOn, urn, &broker, tier.unwrap_or(&channel.grounding)), env);
    }
    let is_strong = channel.quality() >= Quality::High;
    if let Some(logical) = &channel.mirror {
        output.add_once(stated.weld(urn, Label::MessageChannel, ("mirror", logical), "declared-mirror", ""), None);
    } else if let Some(place) = channel.place().filter(|_| is_strong) {
        let (at, setting) = ((place.as_str(), channel.name.as_str()), &channel.broker.setting);
        output.add_once(stated.weld(urn, Label::MessageChannel, at, "same-broker-and-name", setting), None);
    }
}

/// Whoever consumes a queue that it has bound listens to what the binding lets in.
fn observe_binding(holder: &Holder, bound: &Bound, uses: &[Use], output: &mut Output) {
    let Bound { stated, queue, source } = bound;
    let (urn, env) = (observe_channel(holder, *stated, source, output), source.env.as_deref());
    if !queue.is_anonymous() {
        let queue = observe_channel(holder, *stated, queue, output);
        output.add(stated.edge(EdgeType::RoutesTo, &urn, &queue, &source.grounding), env);
    }
    for consumer in uses.iter().filter(|it| it.is_receiving() && bound.feeds(&it.channel)) {
        let tier = [&source.grounding, &consumer.channel.grounding].into_iter().min_by_key(|it| it.quality());
        let edge =
            consumer.stated.edge(EdgeType::ListensTo, consumer.stated.actor(), &urn, tier.unwrap_or(&source.grounding));
        output.add(edge, env);
    }
}

fn observe_declarations(holder: &Holder, output: &mut Output) {
    for stated in &holder.claims {
        if let About::Declared(declaration @ Declaration::Broker { .. }) = &stated.claim.about {
            brokers::observe_declared(holder, declaration, *stated, output);
        }
    }
}
