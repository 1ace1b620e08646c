//! Reduces spans to the distinct acts of each service, with the place where each was first seen.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;
use std::io;

use cr_graph::claim::{Act, Protocol, Role, Seen};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cursor::Fault;
use super::databases::Queries;
use super::joins::{End, Joins, Record, Who};
use super::paths::Paths;
use super::span::{Format, Kind, Span};
use super::wire::Service;
use super::{messaging, requests};

/// More distinct acts than this are ids in names, and not architecture.
const MAX_ACTS: usize = 50_000;
/// The position of [`Act::Runs`], which also stands for no act.
const RUNS: u32 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: usize,
    pub line: u32,
    pub format: Format,
}

/// A resource or a process. Its spans may come before its name.
#[derive(Default)]
pub struct Emitter {
    who: Option<Who>,
    acts: FxHashMap<u32, Place>,
    spans: u64,
}

#[derive(Default)]
pub struct Digest {
    /// Overrides what the spans say.
    env: Option<String>,
    file: usize,
    formats: BTreeSet<Format>,
    services: Interner<Service>,
    /// The service of each emitter that had spans before it had a name.
    late_names: Vec<Option<u32>>,
    acts: Interner<Act>,
    /// By service and act.
    seen: FxHashMap<(u32, u32), Place>,
    paths: Paths,
    queries: Queries,
    joins: Joins,
    spans: u64,
    nameless_spans: u64,
    dropped_acts: u64,
}

impl Digest {
    pub fn new(env: Option<String>) -> Self {
        let mut digest = Self { env, ..Self::default() };
        digest.acts.intern(Act::Runs);
        digest
    }

    pub fn start_file(&mut self, file: usize) {
        self.file = file;
    }

    pub fn saw(&mut self, format: Format) {
        self.formats.insert(format);
    }

    pub fn take_formats(&mut self) -> BTreeSet<Format> {
        std::mem::take(&mut self.formats)
    }

    pub fn spans(&self) -> u64 {
        self.spans
    }

    pub fn emitter_for(&mut self, service: Service) -> Emitter {
        let mut emitter = Emitter::default();
        self.name(&mut emitter, service);
        emitter
    }

    pub fn name(&mut self, emitter: &mut Emitter, Service { name, env }: Service) {
        // This is what an SDK calls a service that nobody has named.
        if name.trim().is_empty() || name.starts_with("unknown_service") {
            return;
        }
        let env = self
            .env
            .clone()
            .or(env.filter(|it| !it.is_empty()).map(|it| cr_config::environment(&it.to_lowercase()).to_owned()));
        let Some(service) = self.services.intern(Service { name, env }) else { return };
        if let Some(Who::NamedLater(slot)) = emitter.who.replace(Who::Service(service)) {
            self.late_names[slot as usize] = Some(service);
        }
    }

    pub fn add(&mut self, emitter: &mut Emitter, span: &Span, format: Format, line: u64) -> Result<(), Fault> {
        self.saw(format);
        emitter.spans += 1;
        let place = Place { file: self.file, line: line.try_into().unwrap_or(u32::MAX), format };
        let mut acts = messaging::acts(span);
        let is_consumer =
            span.kind == Kind::Consumer || matches!(acts.first(), Some(Act::Message { role: Role::Listens, .. }));
        if acts.is_empty() {
            acts.extend(requests::act(span, &mut self.paths));
            acts.extend(self.queries.acts(span));
        }
        let count = acts.len();
        let acts: Vec<u32> = acts.into_iter().filter_map(|act| self.acts.intern(act)).collect();
        self.dropped_acts += (count - acts.len()) as u64;
        for act in acts.iter().chain([&RUNS]) {
            emitter.acts.entry(*act).or_insert(place);
        }

        let who = *emitter.who.get_or_insert_with(|| {
            self.late_names.push(None);
            Who::NamedLater(self.late_names.len() as u32 - 1)
        });
        let (kind, act) = (if is_consumer { Kind::Consumer } else { span.kind }, acts.first().copied().unwrap_or(RUNS));
        // A consumer names its producer in a link as often as in a parent.
        let parents = span.parent.iter().chain(span.links.iter().filter(|_| is_consumer));
        let ends = span.id.iter().map(|id| (*id, End::Own)).chain(parents.map(|id| (*id, End::Child)));
        ends.into_iter()
            .try_for_each(|(id, end)| self.joins.add(Record { id, end, who, kind, act }))
            .map_err(Fault::NoRoom)
    }

    pub fn close(&mut self, emitter: Emitter) {
        self.spans += emitter.spans;
        let Some(Who::Service(service)) = emitter.who else { return self.nameless_spans += emitter.spans };
        for (act, place) in emitter.acts {
            self.seen.entry((service, act)).or_insert(place);
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        let nameless = format!(
            "{} spans name no service, and are left out; set `service.name` where they are made",
            self.nameless_spans
        );
        let dropped = format!(
            "the spans hold over {MAX_ACTS} distinct paths, channels and tables; {} uses of further ones are left out",
            self.dropped_acts
        );
        [(self.nameless_spans, nameless), (self.dropped_acts, dropped)]
            .into_iter()
            .filter(|it| it.0 > 0)
            .map(|it| it.1)
            .collect()
    }

    /// Each act with its environment, sorted.
    pub fn finish(self) -> io::Result<Vec<(Option<String>, Seen, Place)>> {
        let (services, acts) = (&self.services.items, &self.acts.items);
        let mut all = BTreeMap::new();
        let mut state = |service: u32, act: Act, place: Place| {
            let Service { name, env } = services[service as usize].clone();
            let seen = Seen { service: name, act: self.paths.settled(act) };
            let first = all.entry((env, seen)).or_insert(place);
            *first = place.min(*first);
        };
        let mut answered = FxHashSet::default();
        let pairs = self.joins.finish(&self.late_names)?;
        let has_protocol = |pair: &super::joins::Pair| {
            via(pair.child_kind, &acts[pair.child_act as usize], &acts[pair.parent_act as usize])
        };
        let known: FxHashSet<_> =
            pairs.iter().filter(|it| has_protocol(it).is_some()).map(|it| (it.parent, it.child)).collect();
        for pair in &pairs {
            let Some(&place) = self.seen.get(&(pair.child, pair.child_act)) else { continue };
            let (parent, child) =
                (services[pair.parent as usize].name.clone(), services[pair.child as usize].name.clone());
            let via = has_protocol(pair).map(str::to_owned);
            if let Act::Serves { request, .. } = &acts[pair.child_act as usize] {
                state(pair.child, Act::Serves { request: request.clone(), caller: Some(parent.clone()) }, place);
                answered.extend(
                    matches!(acts[pair.parent_act as usize], Act::Calls { .. })
                        .then_some((pair.parent, pair.parent_act)),
                );
            }
            if pair.child_kind == Kind::Consumer {
                state(pair.child, Act::DependsOn { service: parent, via }, place);
            } else if via.is_some() || !known.contains(&(pair.parent, pair.child)) {
                state(pair.parent, Act::DependsOn { service: child, via }, place);
            }
        }
        for (&(service, act), &place) in self.seen.iter().filter(|(key, _)| !answered.contains(key)) {
            state(service, acts[act as usize].clone(), place);
        }
        Ok(all.into_iter().map(|((env, seen), place)| (env, seen, place)).collect())
    }
}

fn via(child_kind: Kind, child: &Act, parent: &Act) -> Option<&'static str> {
    match (child, parent) {
        _ if child_kind == Kind::Consumer => Some("message"),
        (Act::Serves { request, .. }, _) | (_, Act::Calls { request, .. }) => Some(Protocol::as_str(request.protocol)),
        _ => None,
    }
}

struct Interner<T> {
    items: Vec<T>,
    positions: FxHashMap<T, u32>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { items: Vec::new(), positions: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Interner<T> {
    /// Nothing for a new item once it is full.
    fn intern(&mut self, item: T) -> Option<u32> {
        let known = self.positions.get(&item).copied();
        known.or_else(|| {
            let position = Some(self.items.len()).filter(|count| *count < MAX_ACTS)? as u32;
            self.items.push(item.clone());
            self.positions.insert(item, position);
            Some(position)
        })
    }
}
