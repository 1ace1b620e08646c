//! Turns the statements that stand into observations. Whatever they say, their basis is a model's answer.

use std::collections::BTreeSet;

use cr_graph::claim::{About, Access, Broker, Call, ChannelKind, Claim, Message, Protocol, Role, TableUse};
use cr_graph::{EdgeType, Label, Observation, Scope, Subject, Template, Urn};
use cr_grounding::Grounding;

use crate::gaps::{Gap, Partial, Place, about};
use crate::prompt::{Action, Statement};

/// A blind spot stays in review: the model may have named only some of what happens there.
pub fn state(gap: &Gap, statements: Vec<(Statement, Grounding)>, observations: &mut Vec<Observation>) {
    let (mut new, mut has_displaced) = (Vec::new(), false);
    let mut displacing = |grounding: Grounding, Partial { text, grounding: other }: &Partial| {
        let displacing = grounding.clone().displacing(other, text);
        has_displaced |= displacing.is_some();
        displacing.unwrap_or(grounding)
    };
    for (statement, grounding) in statements {
        match &gap.place {
            Place::Blind { holder, file } => {
                let stated = from_nothing(gap, (holder, file), &statement, &grounding, observations);
                new.extend(stated.into_iter().map(|it| it.at(&gap.file, gap.line)));
            }
            Place::Claim { claim, partial } => {
                new.push(completed(claim, &statement.name, displacing(grounding, partial)))
            }
            Place::Node { urn, partial } => {
                let grounding = displacing(grounding, partial);
                new.extend(
                    observations
                        .iter()
                        .filter(|it| speaks_of(it, urn))
                        .map(|it| renamed(it, urn, &statement.name, &grounding)),
                );
            }
        }
    }
    match &gap.place {
        Place::Claim { claim, .. } if has_displaced => observations.retain(|it| *it != **claim),
        Place::Node { urn, .. } if has_displaced => observations.retain(|it| !speaks_of(it, urn)),
        _ => {}
    }
    observations.extend(new);
}

fn completed(partial: &Observation, name: &str, grounding: Grounding) -> Observation {
    let mut observation = Observation { grounding, ..partial.clone() };
    if let Subject::Claim(claim) = &mut observation.subject {
        match &mut claim.about {
            About::Message(Message { name: open, .. }) | About::Call(Call { url: open, .. }) => {
                *open = Template::text(name)
            }
            _ => {}
        }
    }
    observation
}

fn speaks_of(observation: &Observation, urn: &Urn) -> bool {
    let is_served = matches!(about(observation), Some(About::Serves { endpoint, .. }) if endpoint == urn);
    is_served || observation.subject.anchor() == urn || observation.subject.target() == Some(urn)
}

/// What was said of a table or an endpoint with a hole in its name, said of the one with this name.
fn renamed(observation: &Observation, old: &Urn, name: &str, grounding: &Grounding) -> Observation {
    let (repo, service, old_name) = (old.repo(), old.service_path(), old.name());
    let scope = Scope { repo: &repo, service: &service };
    let method = old_name.split_once(" /").map(|(method, _)| method);
    let schema =
        old_name.split_once('.').map(|(schema, _)| schema).filter(|it| !it.contains('{') && !name.contains('.'));
    let urn = method.map_or_else(|| Urn::table(scope, None, schema, name), |method| Urn::endpoint(scope, method, name));
    let mut new =
        Observation { grounding: grounding.clone().without_displaced(), flags: Vec::new(), ..observation.clone() };
    match &mut new.subject {
        Subject::Node(node) => {
            (node.urn, new.grounding) = (urn, grounding.clone());
            node.name = method.map_or(name.to_owned(), |method| format!("{method} {name}"));
            if let Some(path) = node.properties.get_mut("path") {
                *path = name.into();
            }
        }
        Subject::Edge(edge) => *if edge.from == *old { &mut edge.from } else { &mut edge.to } = urn,
        Subject::Claim(claim) => {
            if let About::Serves { endpoint, path, .. } = &mut claim.about {
                (*endpoint, *path) = (urn, name.to_owned());
            }
        }
        Subject::Weld(_) => {}
    }
    new
}

fn from_nothing(
    gap: &Gap,
    (holder, file): (&Urn, &Urn),
    Statement { action, name, detail }: &Statement,
    grounding: &Grounding,
    known: &[Observation],
) -> Vec<Observation> {
    let (repo, service, origin) = (holder.repo(), holder.service_path(), &gap.origin);
    let scope = Scope { repo: &repo, service: &service };
    let claim =
        |about| origin.claim(Claim { holder: holder.clone(), actor: Some(file.clone()), about }, grounding.clone());
    let node = |urn: &Urn, label, name: &str| origin.node(urn.clone(), label, name, grounding.clone());
    let edge = |kind, from: &Urn, to: &Urn| origin.edge(kind, from.clone(), to.clone(), grounding.clone());
    match action {
        Action::Publishes | Action::Listens => {
            let role = if *action == Action::Publishes { Role::Publishes } else { Role::Listens };
            vec![claim(About::Message(message(gap, holder, role, (name, detail), known)))]
        }
        Action::Calls => {
            let call =
                Call { protocol: Protocol::Http, method: detail.clone(), url: Template::text(name), operation: None };
            vec![claim(About::Call(call))]
        }
        Action::Reads | Action::Writes => {
            let name = name.trim_start_matches("public.");
            let (schema, bare) = name.rsplit_once('.').map_or((None, name), |(schema, bare)| (Some(schema), bare));
            let (kind, access) = if *action == Action::Reads {
                (EdgeType::Reads, Access::Reads)
            } else {
                (EdgeType::Writes, Access::Writes)
            };
            let table = Urn::table(scope, None, schema, bare);
            let is_collection = known
                .iter()
                .any(|it| it.file.as_ref() == Some(&gap.file) && it.grounding.extractor().name().starts_with("mongo"));
            let used = TableUse { table: table.clone(), name: name.to_owned(), is_collection, access: Some(access) };
            vec![node(&table, Label::DataContainer, bare), edge(kind, file, &table), claim(About::Table(used))]
        }
        Action::Serves => {
            let (endpoint, interface) = (Urn::endpoint(scope, detail, name), Urn::interface(scope, "http"));
            let served = node(&endpoint, Label::ApiEndpoint, &format!("{detail} {name}")).with("protocol", "http");
            vec![
                served.with("direction", "inbound").with("method", detail.as_str()).with("path", name.as_str()),
                edge(EdgeType::HasEndpoint, &interface, &endpoint),
                edge(EdgeType::HandledBy, &endpoint, file),
                claim(About::Serves { endpoint, protocol: Protocol::Http, method: detail.clone(), path: name.clone() }),
            ]
        }
        Action::Runs => {
            let process = Urn::new(Label::SystemProcess, scope, None, name);
            vec![
                node(&process, Label::SystemProcess, name).with("kind", "command"),
                edge(EdgeType::Runs, file, &process),
            ]
        }
    }
}

/// The model is not asked for the broker: it is the only one of the file, or else of the service.
fn message(gap: &Gap, holder: &Urn, role: Role, (name, exchange): (&str, &str), known: &[Observation]) -> Message {
    let own = || known.iter().filter(|it| it.subject.anchor() == holder);
    let broker_of = |it: &Observation| match about(it)? {
        About::Message(message) => Some(message.broker.clone()),
        About::Connection(it) if cr_link::is_broker(&it.technology) => {
            Some(Broker { technology: it.technology.clone(), address: None })
        }
        _ => None,
    };
    let only = |brokers: BTreeSet<Broker>| {
        let technologies: BTreeSet<_> = brokers.iter().map(|it| &it.technology).collect();
        let addresses: BTreeSet<_> = brokers.iter().filter_map(|it| it.address.as_ref()).collect();
        let address = addresses.first().filter(|_| addresses.len() == 1).map(|it| (*it).clone());
        technologies.first().filter(|_| technologies.len() == 1).map(|it| Broker { technology: (*it).clone(), address })
    };
    let of_file = only(own().filter(|it| it.file.as_ref() == Some(&gap.file)).filter_map(broker_of).collect());
    let broker = of_file.or_else(|| only(own().filter_map(broker_of).collect()));
    let broker = broker.unwrap_or(Broker { technology: String::new(), address: None });

    let name = Template::text(name);
    let has_exchanges = matches!(broker.technology.as_str(), "rabbitmq" | "");
    let within = (has_exchanges && !exchange.is_empty()).then(|| Template::text(exchange));
    let kind_in_code = own().find_map(|it| match about(it)? {
        About::Message(it) if it.name == name && it.within.is_none() => Some(it.kind),
        _ => None,
    });
    let kind = match broker.technology.as_str() {
        _ if within.is_some() => ChannelKind::RoutingKey,
        _ if let Some(kind) = kind_in_code => kind,
        "kafka" | "sns" | "mqtt" => ChannelKind::Topic,
        "pubsub" if role == Role::Publishes => ChannelKind::Topic,
        "nats" => ChannelKind::Subject,
        _ => ChannelKind::Queue,
    };
    Message { role, broker, kind, name, within, routing: None, payload: None, jobs: Vec::new() }
}
