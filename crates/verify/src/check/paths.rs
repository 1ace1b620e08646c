//! The chains of edges that would make a claim true.

use std::collections::VecDeque;

use cr_graph::{EdgeType as E, Label};
use rustc_hash::FxHashSet;

use crate::claims::Relation;
use crate::index::{Id, Index, State};

const REQUESTS: [&str; 4] = ["http", "grpc", "graphql", "rpc"];
const USES: [E; 7] = [E::Calls, E::Reads, E::Writes, E::PublishesTo, E::ListensTo, E::Uses, E::Runs];

/// Edges, from the subject to the object.
pub(crate) type Path = Vec<Id>;

/// Whether a node of this label can be the subject of a relation.
pub(crate) fn can_act(relation: Relation, label: Label) -> bool {
    let is_actor = matches!(
        label,
        Label::Service | Label::Library | Label::Repository | Label::Function | Label::Class | Label::SourceFile
    );
    match relation {
        Relation::Owns => matches!(label, Label::Team),
        Relation::Routes => label == Label::MessageChannel,
        Relation::Arrow => is_actor || matches!(label, Label::MessageChannel | Label::DataContainer),
        _ => is_actor,
    }
}

pub(crate) fn can_undergo(relation: Relation, label: Label) -> bool {
    match relation {
        Relation::Calls => matches!(label, Label::Service | Label::ApiEndpoint | Label::ApiInterface),
        Relation::Reaches => label == Label::Service,
        Relation::Reads | Relation::Writes => matches!(label, Label::DataContainer | Label::Cache),
        Relation::Publishes | Relation::Listens => matches!(label, Label::MessageChannel | Label::Service),
        Relation::Sends => matches!(label, Label::Service | Label::MessageChannel),
        Relation::Communicates => label == Label::Service,
        Relation::Routes => label == Label::MessageChannel,
        Relation::Serves => matches!(label, Label::ApiEndpoint | Label::ApiInterface),
        Relation::Owns => matches!(label, Label::Service | Label::Library | Label::Repository | Label::System),
        _ => {
            !matches!(label, Label::Function | Label::Class | Label::Repository | Label::ProjectDirectory | Label::Team)
        }
    }
}

impl Index {
    /// Also those through edges that no longer stand.
    pub(crate) fn paths(&self, subject: Id, relation: Relation, via: Option<&str>, object: Id) -> Vec<Path> {
        let direct = |kinds: &[E], to: Id| -> Vec<Path> {
            self.edges_into(to, kinds).filter(|it| self.acts_for(it.1, subject)).map(|it| vec![it.0]).collect()
        };
        let through = |first: &[E], last: E| -> Vec<Path> {
            let ways = self.edges_into(object, &[last]).collect::<Vec<_>>();
            ways.into_iter()
                .flat_map(|(edge, at)| direct(first, at).into_iter().map(move |it| vec![it[0], edge]))
                .collect()
        };
        let dependency = |from: Id, to: Id, vias: &[&str]| -> Vec<Path> {
            let fits = |own: &str| via.is_none_or(|it| it == own) && (vias.is_empty() || vias.contains(&own));
            let is_of_kind = |edge: Id| self.records[edge].fact.edge().and_then(|it| it.variant()).is_some_and(fits);
            let edges = self.edges_into(to, &[E::DependsOn]).filter(|it| self.acts_for(it.1, from) && is_of_kind(it.0));
            edges.map(|it| vec![it.0]).collect()
        };
        let any =
            |relations: &[Relation]| relations.iter().flat_map(|it| self.paths(subject, *it, via, object)).collect();
        let (actor, label) = (self.node(subject).label, self.node(object).label);
        match (relation, label) {
            (Relation::Arrow, _) if actor == Label::MessageChannel && label == actor => any(&[Relation::Routes]),
            (Relation::Arrow, _) if actor == Label::MessageChannel => {
                self.paths(object, Relation::Listens, via, subject)
            }
            (Relation::Arrow, _) if actor == Label::DataContainer => self.paths(object, Relation::Reads, via, subject),
            (Relation::Calls, Label::Service) => dependency(subject, object, &REQUESTS),
            (Relation::Listens, Label::Service) => self.paths(object, Relation::Publishes, via, subject),
            (Relation::Publishes, Label::Service) => {
                // A request over a broker is a message too.
                let via = via.map(|it| if it == "message" { "rpc" } else { it });
                let requests = if via.is_none_or(|it| it == "rpc") {
                    self.paths(subject, Relation::Calls, Some("rpc"), object)
                } else {
                    Vec::new()
                };
                [dependency(object, subject, &["message"]), requests].concat()
            }
            (Relation::Sends, Label::Service) => any(&[Relation::Calls, Relation::Publishes]),
            (Relation::Sends, _) => any(&[Relation::Publishes]),
            (Relation::Communicates, _) => {
                let back = self.paths(object, Relation::Sends, via, subject);
                [any(&[Relation::Sends, Relation::DependsOn]), back].concat()
            }
            (Relation::Connects, Label::Service) => dependency(subject, object, &REQUESTS),
            (Relation::DependsOn | Relation::Uses | Relation::Arrow, Label::Service) => {
                dependency(subject, object, &[])
            }
            (Relation::Reaches, _) => self.leading_to(object, E::DependsOn, |at| self.acts_for(at, subject)),
            (Relation::Routes, _) => self.leading_to(object, E::RoutesTo, |at| at == subject),
            (Relation::Calls, _) => [direct(&[E::Calls], object), self.calls_into(subject, object)].concat(),
            (Relation::Reads, _) => direct(&[E::Reads], object),
            (Relation::Writes, _) => direct(&[E::Writes], object),
            (Relation::Publishes, _) => {
                [direct(&[E::PublishesTo], object), through(&[E::PublishesTo], E::RoutesTo)].concat()
            }
            (Relation::Listens, _) => {
                let routed = self.edges_from(object, E::RoutesTo).flat_map(|(edge, next)| {
                    direct(&[E::ListensTo], next).into_iter().map(move |it| vec![it[0], edge])
                });
                direct(&[E::ListensTo], object).into_iter().chain(routed).collect()
            }
            (Relation::Serves, _) => {
                let handlers = self.edges_from(object, E::HandledBy).filter(|it| it.1 == subject).map(|it| vec![it.0]);
                [direct(&[E::Exposes], object), through(&[E::Exposes], E::HasEndpoint), handlers.collect()].concat()
            }
            (Relation::Owns, _) => direct(&[E::Owns, E::OwnsRepository], object),
            (Relation::Connects, _) => {
                [direct(&[E::ConnectsTo], object), through(&[E::ConnectsTo], E::ConnectsTo)].concat()
            }
            (Relation::DependsOn | Relation::Uses | Relation::Arrow | Relation::Has, _) => {
                [direct(&USES, object), any(&[Relation::Calls, Relation::Listens, Relation::Connects])].concat()
            }
        }
    }

    fn calls_into(&self, subject: Id, interface: Id) -> Vec<Path> {
        let calls = self.edges_from(interface, E::HasEndpoint).flat_map(|(has, endpoint)| {
            let calls = self.edges_into(endpoint, &[E::Calls]).filter(move |it| self.acts_for(it.1, subject));
            calls.map(move |it| vec![it.0, has])
        });
        calls.collect()
    }

    /// The shortest that stands, or else the shortest of all.
    fn leading_to(&self, end: Id, kind: E, is_start: impl Fn(Id) -> bool) -> Vec<Path> {
        let search = |must_stand: bool| {
            let (mut queue, mut seen) = (VecDeque::from([(end, Path::new())]), FxHashSet::default());
            while let Some((at, path)) = queue.pop_front() {
                for (edge, from) in self.edges_into(at, &[kind]) {
                    if must_stand && self.records[edge].state != State::Standing || !seen.insert(from) {
                        continue;
                    }
                    let longer = [&[edge], &path[..]].concat();
                    if is_start(from) {
                        return Some(longer);
                    }
                    queue.push_back((from, longer));
                }
            }
            None
        };
        Vec::from_iter(search(true).or_else(|| search(false)))
    }
}
