//! Reads the graph one neighbourhood at a time, so that a question costs what it touches.

use std::{cell::RefCell, collections::HashMap, rc::Rc, sync::Arc, time::SystemTime};

use cr_graph::{EdgeType, Fact, Graph, Node, Urn, Value};
use cr_grounding::FactKind;
use cr_insight::{Acceptances, Direction};
use cr_store::{Selection, Store};
use rustc_hash::FxHashMap;

use crate::{Error, relevance::LoosePaths};

/// Remembers what it has read, and so does not see later syncs.
pub struct GraphView<'a> {
    pub store: &'a dyn Store,
    read: RefCell<Read>,
    pub(crate) acceptances: Acceptances<'a>,
    is_whole: bool,
    pub(crate) is_of_writes: bool,
    pub(crate) suspects: RefCell<HashMap<(String, FactKind), Rc<Suspects>>>,
    /// The first flagged nodes of the whole store, for each kind of dependent.
    pub(crate) flagged: RefCell<HashMap<FactKind, Vec<Arc<Fact>>>>,
    /// By an endpoint's name: the other things that have it.
    pub(crate) namesakes: RefCell<HashMap<String, Vec<Arc<Fact>>>>,
    pub(crate) loose_paths: RefCell<ByLanguage<Option<Rc<LoosePaths>>>>,
}

/// By repository and language.
type ByLanguage<T> = HashMap<(String, usize), T>;

#[derive(Default)]
struct Read {
    /// Also under the URNs from before a weld.
    nodes: FxHashMap<Urn, Arc<Fact>>,
    /// An entry has all of a node's edges of one type.
    edges: FxHashMap<(Urn, EdgeType), Vec<Arc<Fact>>>,
    repositories: HashMap<String, Rc<[Arc<Fact>]>>,
}

/// The flagged nodes and unread services that could hide one kind of dependent.
pub(crate) struct Suspects {
    pub nodes: Vec<Arc<Fact>>,
    pub is_complete: bool,
}

/// An edge, and the node at its other end.
#[derive(Clone, Debug)]
pub struct Link {
    pub edge: Arc<Fact>,
    pub other: Arc<Fact>,
}

impl<'a> GraphView<'a> {
    pub fn new(store: &'a dyn Store) -> Self {
        let (read, suspects, flagged, namesakes, loose_paths) = Default::default();
        let acceptances = Acceptances::new(store, SystemTime::now());
        Self {
            store,
            read,
            acceptances,
            is_whole: false,
            is_of_writes: false,
            suspects,
            flagged,
            namesakes,
            loose_paths,
        }
    }

    /// `facts` is what the store gives for [`Selection::Repository`], which has been asked already.
    pub fn knowing(store: &'a dyn Store, repo: &str, facts: Graph) -> Self {
        let mut view = Self::new(store);
        view.read.get_mut().keep_repository(repo, facts);
        view
    }

    /// A view in which nothing reads a table.
    pub fn of_writes(store: &'a dyn Store) -> Self {
        Self { is_of_writes: true, ..Self::new(store) }
    }

    /// Reads everything at once, for a caller that will ask about all of it.
    pub fn whole(store: &'a dyn Store) -> Result<Self, Error> {
        let mut read = Read::default();
        for fact in read.keep_nodes(store.facts(Selection::All)?.facts) {
            for end in ends(&fact) {
                read.edges.entry(end).or_default().push(fact.clone());
            }
        }
        Ok(Self { read: read.into(), is_whole: true, ..Self::new(store) })
    }

    /// The nodes that have been read, by URN.
    pub fn nodes(&self) -> Vec<Arc<Fact>> {
        let read = self.read.borrow();
        let mut nodes: Vec<_> = read.nodes.iter().filter(|(key, it)| *key == urn(it)).map(|it| it.1.clone()).collect();
        nodes.sort_by(|a, b| urn(a).cmp(urn(b)));
        nodes
    }

    pub fn node(&self, urn: &Urn) -> Result<Option<Arc<Fact>>, Error> {
        if !self.read.borrow().nodes.contains_key(urn) {
            // Any type would do. Few nodes have edges of this one, and a service is asked for them next.
            self.read_ahead(std::slice::from_ref(urn), &[EdgeType::Owns])?;
        }
        Ok(self.read.borrow().nodes.get(urn).cloned())
    }

    pub fn links(&self, at: &Urn, direction: Direction, kinds: &[EdgeType]) -> Result<Vec<Link>, Error> {
        self.read_ahead(std::slice::from_ref(at), kinds)?;
        let read = self.read.borrow();
        let at = read.survivor(at);
        let link = |fact: &Arc<Fact>| {
            let edge = fact.edge()?;
            let (near, far) = if direction == Direction::Out { (&edge.from, &edge.to) } else { (&edge.to, &edge.from) };
            Some(Link { edge: fact.clone(), other: read.nodes.get(far).filter(|_| near == at)?.clone() })
        };
        let kinds = kinds.iter().filter(|it| !self.is_of_writes || **it != EdgeType::Reads);
        Ok(kinds.filter_map(|&kind| read.edges.get(&(at.clone(), kind))).flatten().filter_map(link).collect())
    }

    /// The nodes and edges that have a witness in a repository.
    pub(crate) fn repository(&self, name: &str) -> Result<Rc<[Arc<Fact>]>, Error> {
        let mut read = self.read.borrow_mut();
        if let Some(facts) = read.repositories.get(name) {
            return Ok(facts.clone());
        }
        Ok(read.keep_repository(name, self.store.facts(Selection::Repository(name))?))
    }

    /// Reads the edges of several nodes in as many round trips as those of one.
    pub fn read_ahead(&self, urns: &[Urn], kinds: &[EdgeType]) -> Result<(), Error> {
        let mut read = self.read.borrow_mut();
        let lacks =
            |urn: &&Urn| kinds.iter().any(|&kind| !read.edges.contains_key(&(read.survivor(urn).clone(), kind)));
        let urns: Vec<_> = urns.iter().filter(lacks).cloned().collect();
        if self.is_whole || urns.is_empty() {
            return Ok(());
        }
        let facts = read.keep_nodes(self.store.facts(Selection::Edges { urns: &urns, kinds })?.facts);
        let asked =
            urns.iter().flat_map(|urn| kinds.iter().map(|&kind| ((read.survivor(urn).clone(), kind), Vec::new())));
        let mut edges: FxHashMap<_, _> = asked.collect();
        for fact in facts {
            ends(&fact).for_each(|end| edges.get_mut(&end).into_iter().for_each(|known| known.push(fact.clone())));
        }
        read.edges.extend(edges);
        Ok(())
    }
}

fn ends(fact: &Fact) -> impl Iterator<Item = (Urn, EdgeType)> {
    fact.edge().into_iter().flat_map(|edge| [(edge.from.clone(), edge.kind), (edge.to.clone(), edge.kind)])
}

impl Read {
    fn keep_repository(&mut self, name: &str, graph: Graph) -> Rc<[Arc<Fact>]> {
        let facts = self.keep_nodes(graph.facts).into_iter();
        let facts: Rc<[_]> = facts.filter(|fact| fact.witnesses.iter().any(|it| it.repo == name)).collect();
        self.repositories.insert(name.to_owned(), facts.clone());
        facts
    }

    fn keep_nodes(&mut self, facts: Vec<Fact>) -> Vec<Arc<Fact>> {
        let facts: Vec<_> = facts.into_iter().map(Arc::new).collect();
        for fact in &facts {
            self.nodes.extend(fact.urns().map(|urn| (urn, fact.clone())));
        }
        facts
    }

    fn survivor<'a>(&'a self, given: &'a Urn) -> &'a Urn {
        self.nodes.get(given).map_or(given, |node| urn(node))
    }
}

impl Link {
    pub fn kind(&self) -> Option<EdgeType> {
        self.edge.edge().map(|edge| edge.kind)
    }

    /// Request and reply over a broker, in which the sender depends on the listener.
    pub(crate) fn is_rpc(&self) -> bool {
        self.edge.properties().contains_key("rpc")
    }
}

/// A node's own URN, or that of an edge's start.
pub(crate) fn urn(fact: &Fact) -> &Urn {
    fact.key().anchor()
}

pub(crate) fn name(fact: &Fact) -> &str {
    fact.node().map_or("", |node: &Node| &node.name)
}

/// A property that is text, or else nothing.
pub(crate) fn text<'a>(fact: &'a Fact, key: &str) -> &'a str {
    fact.properties().get(key).and_then(|value| value.as_str()).unwrap_or_default()
}

pub(crate) fn in_same_service(a: &Urn, b: &Urn) -> bool {
    a.repo() == b.repo() && a.service_path() == b.service_path()
}

/// A property that is a list of texts.
pub fn texts<'a>(fact: &'a Fact, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    fact.properties().get(key).into_iter().flat_map(Value::items).filter_map(Value::as_str)
}
