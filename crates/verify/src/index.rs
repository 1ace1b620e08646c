//! The whole graph in memory, by name and by edge, so that many claims cost one read.

use std::sync::OnceLock;
use std::time::SystemTime;

use cr_graph::{EdgeType, Fact, Label, Node, Scope, Urn, canonical_name, folder_name, index_name};
use cr_insight::Acceptances;
use cr_store::{Ending, Repository, Selection, Store};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Error;
use crate::check::Gaps;
use crate::names::Aliases;
use crate::routes::Endpoint;

/// Words after a name that say what kind of thing it is.
const KIND_WORDS: [&str; 14] = [
    "service",
    "api",
    "table",
    "collection",
    "bucket",
    "queue",
    "topic",
    "channel",
    "event",
    "events",
    "messages",
    "endpoint",
    "team",
    "database",
];

/// A place in [`Index::records`].
pub type Id = usize;

pub struct Index {
    pub records: Vec<Record>,
    pub(crate) repositories: FxHashMap<String, Repository>,
    /// How many other repositories depend on each.
    pub(crate) dependents: FxHashMap<String, usize>,
    /// The review items that are accepted as hiding nothing.
    pub(crate) cleared: FxHashSet<String>,
    nodes: FxHashMap<Urn, Id>,
    names: FxHashMap<String, Vec<Id>>,
    tails: FxHashMap<String, Vec<Id>>,
    /// The services whose manifests call them otherwise.
    folders: FxHashMap<String, Vec<Id>>,
    incoming: FxHashMap<Id, Vec<(Id, Id)>>,
    outgoing: FxHashMap<(Id, EdgeType), Vec<(Id, Id)>>,
    // A claim that is spelled as the graph has it needs none of these.
    aliases: OnceLock<Aliases>,
    endpoints: OnceLock<Vec<Endpoint>>,
    gaps: OnceLock<Gaps>,
}

pub struct Record {
    pub fact: Fact,
    pub state: State,
}

/// Greater is further from true.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Standing,
    Rejected,
    Retracted(Option<String>),
}

impl Index {
    /// With the history, which tells what is outdated from what never was.
    pub fn load(store: &dyn Store) -> Result<Self, Error> {
        let past = store.history()?.into_iter().rev().filter(|it| it.ending == Ending::Retracted);
        Self::new(store, past.map(|it| Record { fact: it.fact, state: State::Retracted(it.commit) }).collect())
    }

    pub fn without_history(store: &dyn Store) -> Result<Self, Error> {
        Self::new(store, Vec::new())
    }

    fn new(store: &dyn Store, past: Vec<Record>) -> Result<Self, Error> {
        let graph = store.facts(Selection::All)?;
        let standing = graph.facts.into_iter().map(|fact| Record { fact, state: State::Standing });
        let rejected = graph.rejected.into_iter().map(|fact| Record { fact, state: State::Rejected });
        let mut index = Self {
            records: standing.chain(rejected).chain(past).collect(),
            repositories: store.repositories()?.into_iter().map(|it| (it.name.clone(), it)).collect(),
            dependents: FxHashMap::default(),
            cleared: FxHashSet::default(),
            nodes: FxHashMap::default(),
            names: FxHashMap::default(),
            tails: FxHashMap::default(),
            folders: FxHashMap::default(),
            incoming: FxHashMap::default(),
            outgoing: FxHashMap::default(),
            aliases: OnceLock::new(),
            endpoints: OnceLock::new(),
            gaps: OnceLock::new(),
        };
        index.add_nodes();
        index.add_edges();
        let acceptances = Acceptances::new(store, SystemTime::now());
        for Record { fact, .. } in index.records.iter().filter(|it| it.state == State::Standing) {
            for item in &fact.review {
                if acceptances.of(fact, item)?.is_some_and(|it| it.hides_nothing) {
                    index.cleared.insert(item.id.clone());
                }
            }
        }
        Ok(index)
    }

    /// Of several records of one URN, the first stands for all: the standing one, or else the latest.
    fn add_nodes(&mut self) {
        for (id, record) in self.records.iter().enumerate() {
            let Some(node) = record.fact.node().filter(|node| !self.nodes.contains_key(&node.urn)) else { continue };
            for urn in record.fact.urns() {
                self.nodes.entry(urn).or_insert(id);
            }
            let (name, other) = (canonical_name(&node.name), canonical_name(&node.urn.name()));
            if other != name && matches!(node.label, Label::DataContainer | Label::Service) && other != "." {
                self.names.entry(other).or_default().push(id);
            }
            if matches!(node.label, Label::ApiEndpoint | Label::Function | Label::Class | Label::Repository) {
                self.tails.entry(index_name(&name)).or_default().push(id);
            }
            if matches!(node.label, Label::Service | Label::Library) {
                let folder = Some(canonical_name(&folder_name(&node.urn)))
                    .filter(|it| *it != name && *it != canonical_name(&node.urn.name()));
                folder.into_iter().for_each(|folder| self.folders.entry(folder).or_default().push(id));
            }
            self.names.entry(name).or_default().push(id);
        }
    }

    fn add_edges(&mut self) {
        let mut dependencies = FxHashSet::default();
        for (id, record) in self.records.iter().enumerate() {
            let Some(edge) = record.fact.edge() else { continue };
            let Some((&from, &to)) = self.nodes.get(&edge.from).zip(self.nodes.get(&edge.to)) else { continue };
            self.incoming.entry(to).or_default().push((id, from));
            self.outgoing.entry((from, edge.kind)).or_default().push((id, to));
            if edge.kind == EdgeType::DependsOn && record.state == State::Standing && edge.from.repo() != edge.to.repo()
            {
                dependencies.insert((edge.from.repo(), edge.to.repo()));
            }
        }
        for (_, repo) in dependencies {
            *self.dependents.entry(repo.into_owned()).or_default() += 1;
        }
    }

    /// The nodes that a name may mean. Nothing is matched by likeness: a wrong name must not pass.
    pub(crate) fn named(&self, given: &str, fits: impl Fn(Label) -> bool) -> Vec<Id> {
        if given.starts_with("cr:") {
            return Vec::from_iter(self.nodes.get(&Urn::verbatim(given)).copied());
        }
        let lookup = |name: &str| {
            let fitting = |ids: Option<&Vec<Id>>| -> Vec<Id> {
                ids.into_iter().flatten().copied().filter(|id| fits(self.node(*id).label)).collect()
            };
            let mut found = fitting(self.names.get(name));
            if found.iter().all(|id| !matches!(self.node(*id).label, Label::Service | Label::Library)) {
                found.extend(fitting(self.folders.get(name)));
            }
            if found.is_empty() {
                found = fitting(self.tails.get(&index_name(name)));
                found.retain(|id| is_short_form(name, self.node(*id)));
            }
            (!found.is_empty()).then_some(found)
        };
        let name = canonical_name(given);
        let is_kind = |word: &str| KIND_WORDS.contains(&word);
        lookup(&name)
            .or_else(|| lookup(name.rsplit_once(' ').filter(|(_, word)| is_kind(word))?.0))
            .or_else(|| lookup(name.split_once(' ').filter(|(word, _)| is_kind(word))?.1))
            .or_else(|| lookup(&name.contains(' ').then(|| name.replace(' ', "-"))?))
            .unwrap_or_default()
    }

    /// Whether a word in lower case is the very name of a channel, a table or a team.
    pub(crate) fn is_word_a_name(&self, word: &str) -> bool {
        let mut labels = self.names.get(word).into_iter().flatten().map(|id| self.node(*id).label);
        labels.any(|it| matches!(it, Label::MessageChannel | Label::DataContainer | Label::Team))
    }

    pub fn id_of(&self, urn: &Urn) -> Option<Id> {
        self.nodes.get(urn).copied()
    }

    pub fn node(&self, id: Id) -> &Node {
        self.records[id].fact.node().expect("only nodes are indexed by name or URN")
    }

    /// Each edge of one of these types into a node, with the node where it starts.
    pub fn edges_into<'a>(&'a self, node: Id, kinds: &'a [EdgeType]) -> impl Iterator<Item = (Id, Id)> + 'a {
        let edges = self.incoming.get(&node).into_iter().flatten().copied();
        edges.filter(|(edge, _)| self.records[*edge].fact.edge().is_some_and(|it| kinds.contains(&it.kind)))
    }

    /// Each edge of this type out of a node, with the node where it ends.
    pub fn edges_from(&self, node: Id, kind: EdgeType) -> impl Iterator<Item = (Id, Id)> {
        self.outgoing.get(&(node, kind)).into_iter().flatten().copied()
    }

    /// Whether what `actor` does is done by `whole`: a service acts through its files and functions.
    pub(crate) fn acts_for(&self, actor: Id, whole: Id) -> bool {
        let (part, holder) = (self.node(actor), self.node(whole));
        let is_code = matches!(part.label, Label::Function | Label::Class | Label::SourceFile);
        let is_within = |urn: Urn| urn.service_path() == part.urn.service_path() && urn.repo() == part.urn.repo();
        actor == whole
            || match holder.label {
                Label::Service | Label::Library => is_code && self.records[whole].fact.urns().any(is_within),
                Label::Repository => (is_code || part.label == Label::Service) && holder.urn.repo() == part.urn.repo(),
                _ => false,
            }
    }

    /// The service in which a thing lies.
    pub(crate) fn service_of(&self, urn: &Urn) -> Option<Id> {
        self.id_of(&Urn::service(Scope { repo: &urn.repo(), service: &urn.service_path() }))
    }

    /// Each node once, also those that no longer stand.
    pub(crate) fn all_nodes(&self) -> impl Iterator<Item = (Id, &Node)> {
        let nodes = self.records.iter().enumerate().filter_map(|(id, it)| Some((id, it.fact.node()?)));
        nodes.filter(|(id, node)| self.is_standing(*id) || self.id_of(&node.urn) == Some(*id))
    }

    pub(crate) fn current_nodes(&self) -> impl Iterator<Item = (Id, &Node)> {
        self.all_nodes().filter(|it| self.is_standing(it.0))
    }

    pub(crate) fn is_standing(&self, id: Id) -> bool {
        self.records[id].state == State::Standing
    }

    pub(crate) fn aliases(&self) -> &Aliases {
        self.aliases.get_or_init(|| Aliases::of(self))
    }

    pub(crate) fn endpoints(&self) -> &[Endpoint] {
        self.endpoints.get_or_init(|| Endpoint::all_of(self))
    }

    pub(crate) fn gaps(&self) -> &Gaps {
        self.gaps.get_or_init(|| Gaps::of(self))
    }
}

/// An endpoint goes by its path, and one for any method by each method. Others go by their last parts.
fn is_short_form(given: &str, node: &Node) -> bool {
    let name = canonical_name(&node.name);
    match node.label {
        Label::ApiEndpoint => given.starts_with('/') || given.contains(" /") && name.starts_with("* "),
        _ => name.strip_suffix(given).is_some_and(|head| head.ends_with(['.', '/', '#', ':', '\\'])),
    }
}
