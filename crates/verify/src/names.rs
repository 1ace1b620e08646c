//! Names as people write them, such as "Order Service" for `order-service`, and names that are only close.

use cr_graph::likeness::property;
use cr_graph::{EdgeType, Fact, Label, Value, canonical_name, folder_name};
use heck::ToSnakeCase;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::index::{Id, Index};
use crate::words::{PROGRAM, SERVICE, Words};

/// A word that is this much longer than a service's name, and begins with it, is its long form: "Authentication".
const LONG_FORM: usize = 4;

static TECHNOLOGIES: Words = Words::new(
    "postgres mysql sqlite mongodb redis clickhouse elasticsearch dynamodb cassandra memcached s3 rabbitmq kafka nats \
     sqs sns mqtt amqp bullmq celery",
);

type Table = FxHashMap<String, Vec<Id>>;

#[derive(Default)]
pub(crate) struct Aliases {
    services: Table,
    /// Without words such as `api` and `worker`.
    short_services: Table,
    /// The stems of the words in the names of services.
    service_words: FxHashSet<String>,
    /// Channels and tables by their words.
    spelled_out: Table,
    /// Channels by the exchange or queue that they lie in, and by the types of their messages.
    carriers: Table,
    /// Channels by the words of those types.
    messages: Table,
    technologies: Table,
    standing: FxHashMap<Label, Vec<Id>>,
}

/// The graph as one document sees it: what its own repository has is meant first.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub index: &'a Index,
    pub home: Option<&'a str>,
}

impl Aliases {
    pub fn of(index: &Index) -> Self {
        let mut all = Self::default();
        let add = |table: &mut Table, key: String, id: Id| {
            let ids = table.entry(key).or_default();
            ids.extend((ids.last() != Some(&id)).then_some(id));
        };
        for (id, node) in index.current_nodes() {
            let fact = &index.records[id].fact;
            all.standing.entry(node.label).or_default().push(id);
            match node.label {
                Label::Service => {
                    for name in spellings(index, id) {
                        let words = stems(&name);
                        add(&mut all.services, service_key(&words, false), id);
                        add(&mut all.short_services, service_key(&words, true), id);
                        all.service_words.extend(words.into_iter().filter(|it| !SERVICE.has(it)));
                    }
                }
                Label::DataContainer => add(&mut all.spelled_out, message_key(&node.name), id),
                Label::MessageChannel => {
                    add(&mut all.spelled_out, message_key(&node.name), id);
                    let shapes = index.edges_from(id, EdgeType::HasShape).map(|it| index.node(it.1).name.as_str());
                    let uses = index.edges_into(id, &[EdgeType::PublishesTo, EdgeType::ListensTo]);
                    for name in shapes.chain(uses.flat_map(|it| jobs(&index.records[it.0].fact))) {
                        add(&mut all.messages, message_key(name), id);
                        add(&mut all.carriers, name.to_lowercase(), id);
                    }
                    if let Some((_, holder)) = node.urn.connection().split_once('/') {
                        add(&mut all.carriers, holder.to_lowercase(), id);
                    }
                }
                Label::Datastore | Label::Database | Label::Cache | Label::MessageBroker | Label::BrokerCandidate => {
                    add(&mut all.technologies, property(fact, "technology").to_owned(), id);
                }
                _ => {}
            }
        }
        all.services.remove("");
        all.short_services.remove("");
        all
    }
}

impl View<'_> {
    /// The nodes that a name may mean. A name that is only close to one means none.
    pub fn called(&self, given: &str, fits: impl Fn(Label) -> bool) -> Vec<Id> {
        let mut found = self.index.named(given, &fits);
        // A class or a function may have the name by which people call a service or a message.
        let is_code = |id: &Id| matches!(self.label(*id), Label::Class | Label::Function | Label::DataStructure);
        if found.iter().all(is_code) && !given.starts_with("cr:") && !given.contains('/') {
            let meant = self.by_alias(given, &fits);
            found = if meant.is_empty() { found } else { meant };
        }
        if let Some(technology) = technology(given) {
            found.extend(self.index.aliases().technologies.get(technology).into_iter().flatten());
            found.retain(|id| fits(self.label(*id)) && self.label(*id) != Label::Package);
        }
        if found.len() > 1 && found.iter().any(|id| self.is_own(*id)) {
            found.retain(|id| self.is_own(*id));
        }
        found
    }

    fn by_alias(&self, given: &str, fits: &impl Fn(Label) -> bool) -> Vec<Id> {
        let aliases = self.index.aliases();
        let services = if fits(Label::Service) { self.services(given) } else { Vec::new() };
        if !services.is_empty() {
            return services;
        }
        // `OrderPlaced` and "order placed" are ways to say `order.placed`. `order_placed` is another name.
        let is_spelled_out = given.contains(|it: char| it.is_uppercase() || it == ' ');
        let (key, lower) = (message_key(given), given.to_lowercase());
        let tables = [
            aliases.spelled_out.get(&key).filter(|_| is_spelled_out),
            aliases.carriers.get(&lower),
            aliases.messages.get(&key).filter(|_| is_spelled_out),
        ];
        let fitting = |ids: &Vec<Id>| Vec::from_iter(ids.iter().copied().filter(|id| fits(self.label(*id))));
        let by_pattern = || {
            let (head, _) = lower.split_once(['*', '#']).filter(|it| !it.0.is_empty())?;
            let channels = self.all(Label::MessageChannel).filter(|_| fits(Label::MessageChannel));
            Some(channels.filter(|id| self.index.node(*id).name.to_lowercase().starts_with(head)).collect())
        };
        let in_schema = || {
            let table = given.strip_prefix("public.")?;
            Some(self.index.named(table, |label| label == Label::DataContainer && fits(label)))
        };
        let found = tables.into_iter().flatten().map(fitting).find(|it| !it.is_empty());
        found.or_else(by_pattern).or_else(in_schema).unwrap_or_default()
    }

    fn services(&self, given: &str) -> Vec<Id> {
        let (aliases, words) = (self.index.aliases(), stems(given));
        let (key, short) = (service_key(&words, false), service_key(&words, true));
        let long_form = || {
            let is_short_for = |own: &str| {
                own.len() >= LONG_FORM
                    && key.strip_prefix(own).is_some_and(|rest| rest.len() >= LONG_FORM || rest == "ing")
            };
            let all = aliases.short_services.iter().filter(|(own, _)| is_short_for(own));
            all.max_by_key(|(own, _)| own.len()).map(|(_, ids)| ids)
        };
        let found = [(&aliases.services, &key), (&aliases.services, &short), (&aliases.short_services, &short)]
            .into_iter()
            .find_map(|(table, key)| table.get(key))
            .or_else(|| matches!(&words[..], [_, last] if SERVICE.has(last)).then(long_form).flatten());
        // One word that is a letter away from a service's name is a slip, and no way to say that name.
        let (lower, is_word) = (given.to_lowercase(), !given.contains([' ', '-', '_']));
        let is_slip = |id: &Id| {
            let is_plural = |own: &str| lower.replace('s', "") == own.replace('s', "") && own != lower;
            spellings(self.index, *id).iter().any(|own| is_plural(own)) && (!is_word || given == lower)
        };
        found.into_iter().flatten().copied().filter(|id| !is_slip(id)).collect()
    }

    pub fn knows(&self, given: &str, label: Label) -> bool {
        !self.called(given, |it| it == label).is_empty()
    }

    pub fn knows_any(&self, given: &str) -> bool {
        [Label::Service, Label::MessageChannel, Label::DataContainer].into_iter().any(|it| self.knows(given, it))
    }

    /// The one service of that name.
    pub fn service(&self, given: &str) -> Option<Id> {
        let found = self.called(given, |it| it == Label::Service);
        found.first().copied().filter(|_| found.len() == 1)
    }

    /// Whether a word is in the name of a service, which spares most words a look-up.
    pub fn is_in_service_name(&self, word: &str) -> bool {
        self.index.aliases().service_words.contains(&stem(word))
    }

    /// The name in the graph that this one is likely a slip for.
    pub fn near(&self, given: &str, label: Label) -> Option<String> {
        let names: Vec<(&str, Id)> = if label == Label::Service {
            self.index.aliases().services.iter().map(|(key, ids)| (key.as_str(), ids[0])).collect()
        } else {
            self.all(label).map(|id| (self.index.node(id).name.as_str(), id)).collect()
        };
        let plain = |name: &str| canonical_name(name).replace(['.', '_', '-', ':', ' '], "");
        let wanted = if label == Label::Service { service_key(&stems(given), false) } else { plain(given) };
        let close = names.into_iter().filter(|(name, _)| name.len() + 2 >= wanted.len() && !name.contains(['{', '*']));
        let close = close.filter_map(|(name, id)| {
            let edits = if label == Label::Service { slips(&wanted, name) } else { slips(&wanted, &plain(name)) };
            Some((edits?, &self.index.node(id).name))
        });
        close.min().map(|(_, name)| name.clone())
    }

    /// The standing nodes of a label, in any repository.
    pub fn all(&self, label: Label) -> impl Iterator<Item = Id> {
        self.index.aliases().standing.get(&label).into_iter().flatten().copied()
    }

    pub fn own(&self, label: Label) -> impl Iterator<Item = Id> {
        self.all(label).filter(|id| self.is_own(*id))
    }

    pub fn is_own(&self, id: Id) -> bool {
        self.home.is_none_or(|home| self.index.records[id].fact.urns().any(|it| it.repo() == home))
    }

    fn label(&self, id: Id) -> Label {
        self.index.node(id).label
    }
}

impl Index {
    /// A gateway answers for routes that other services serve.
    pub(crate) fn is_gateway(&self, service: Id) -> bool {
        let name = self.node(service).name.to_lowercase();
        ["gateway", "proxy", "bff", "ingress"].iter().any(|it| name.contains(it))
    }

    /// Whether an edge to a channel may carry the type of message that the name stands for.
    pub(crate) fn carries(&self, edge: Id, channel: Id, given: &str) -> bool {
        let (key, mut own) = (message_key(given), jobs(&self.records[edge].fact).peekable());
        let uses = self.edges_into(channel, &[EdgeType::PublishesTo, EdgeType::ListensTo]);
        let is_job = || uses.flat_map(|it| jobs(&self.records[it.0].fact)).any(|it| message_key(it) == key);
        own.peek().is_none()
            || own.any(|it| message_key(it) == key)
            || message_key(&self.node(channel).name) == key
            || !is_job()
    }
}

/// The graph's word for a kind of database or broker.
pub(crate) fn technology(name: &str) -> Option<&'static str> {
    let lower = name.to_lowercase();
    match lower.as_str() {
        "postgresql" => Some("postgres"),
        "mongo" => Some("mongodb"),
        "mariadb" => Some("mysql"),
        "valkey" => Some("redis"),
        "rabbit" => Some("rabbitmq"),
        other => TECHNOLOGIES.get(other),
    }
}

/// The number of edits between two names, if that is few enough for a slip.
pub(crate) fn slips(given: &str, own: &str) -> Option<usize> {
    let most = match given.len().max(own.len()) {
        0..=3 => 0,
        4..=7 => 1,
        _ => 2,
    };
    let edits = (given.len().abs_diff(own.len()) <= most).then(|| strsim::osa_distance(given, own))?;
    (edits <= most).then_some(edits)
}

fn jobs(edge: &Fact) -> impl Iterator<Item = &str> {
    edge.properties().get("jobs").into_iter().flat_map(Value::items).filter_map(Value::as_str)
}

/// A service's name and its folder's, each without an owner before it.
pub(crate) fn spellings(index: &Index, service: Id) -> [String; 2] {
    let node = index.node(service);
    [&node.name, &folder_name(&node.urn)].map(|it| it.rsplit(['/', '+']).next().unwrap_or_default().to_lowercase())
}

fn service_key(stems: &[String], is_short: bool) -> String {
    let words = stems.iter().filter(|it| !(SERVICE.has(it) || is_short && PROGRAM.has(it)));
    words.map(String::as_str).collect()
}

fn message_key(name: &str) -> String {
    match &stems(name.rsplit('\\').next().unwrap_or_default())[..] {
        [words @ .., last] if !words.is_empty() && (last == "event" || last == "message") => words.concat(),
        words => words.concat(),
    }
}

pub(crate) fn stems(name: &str) -> Vec<String> {
    name.to_snake_case().split_terminator('_').map(stem).collect()
}

fn stem(word: &str) -> String {
    match (word.strip_suffix("ies"), word.strip_suffix('s')) {
        (Some(head), _) => format!("{head}y"),
        (_, Some(head)) if head.len() > 2 => head.to_owned(),
        _ => word.to_owned(),
    }
}
