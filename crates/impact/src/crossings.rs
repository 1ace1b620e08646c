//! What lies behind a dependency between two services: the calls, messages and tables, with the code at each end.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use cr_graph::{Edge, EdgeType as E, Fact, Label};

use crate::{
    Error, GraphView, Link,
    graph::{in_same_service, text, urn},
    steps::{self, Flow},
};

pub struct Crossing {
    /// The endpoint, channel or table.
    pub thing: Arc<Fact>,
    /// The edge by which the dependent calls, hears or reads it.
    pub using: Arc<Fact>,
    /// The edges by which the other service sends, answers or writes it. For a call, the endpoint itself.
    pub providing: Vec<Arc<Fact>>,
}

/// Reads each repository once.
#[derive(Default)]
pub struct Crossings {
    /// What the code of each service does, by repository and folder.
    acts: HashMap<String, HashMap<String, Vec<Arc<Fact>>>>,
}

impl Crossings {
    /// None where a call is known to reach the service, and not which of its endpoints.
    pub fn behind(&mut self, graph: &GraphView, dependency: &Edge) -> Result<Vec<Crossing>, Error> {
        let (repo, via) = (dependency.from.repo().into_owned(), dependency.variant().unwrap_or_default());
        if !self.acts.contains_key(&repo) {
            let mut by_service: HashMap<_, Vec<_>> = HashMap::new();
            let is_act = |it: &Edge| matches!(it.kind, E::Calls | E::Reads | E::ListensTo | E::PublishesTo);
            for fact in graph.repository(&repo)?.iter().filter(|it| it.edge().is_some_and(is_act)) {
                by_service.entry(urn(fact).service_path().into_owned()).or_default().push(fact.clone());
            }
            self.acts.insert(repo.clone(), by_service);
        }
        let mut crossings = BTreeMap::new();
        for using in self.acts[&repo].get(&*dependency.from.service_path()).into_iter().flatten() {
            let Some(edge) = using.edge() else { continue };
            let Some(thing) = graph.node(&edge.to)? else { continue };
            let is_rpc = Link { edge: using.clone(), other: thing.clone() }.is_rpc();
            let others = match (via, edge.kind, is_rpc) {
                ("message", E::ListensTo, false) => steps::senders(graph, &thing)?,
                ("rpc", E::PublishesTo, true) => steps::from(graph, &thing, Flow::Downstream)?,
                ("data", E::Reads, _) => steps::from(graph, &thing, Flow::Both)?,
                _ => Vec::new(),
            };
            // A listener hears what is sent, whatever its queue or binding is called.
            let others = others.into_iter().filter(|it| it.link.kind() != Some(E::Reads));
            let others = others.map(|it| (if via == "message" { it.on } else { thing.clone() }, it.link.edge));
            let is_called = thing.label() == Some(Label::ApiEndpoint) && text(&thing, "protocol") == via;
            for (thing, provider) in others.chain(is_called.then(|| (thing.clone(), thing.clone()))) {
                if !in_same_service(urn(&provider), &dependency.to) {
                    continue;
                }
                let new = || Crossing { thing: thing.clone(), using: using.clone(), providing: Vec::new() };
                let Crossing { providing, .. } =
                    crossings.entry((urn(&thing).clone(), edge.from.clone())).or_insert_with(new);
                providing.extend(providing.iter().all(|it| it.key() != provider.key()).then_some(provider));
            }
        }
        Ok(crossings.into_values().collect())
    }
}
