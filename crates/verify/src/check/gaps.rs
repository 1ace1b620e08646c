//! Whether something that the analysis could not follow could hide a stated fact.

use cr_graph::likeness::{could_be, could_be_renamed, could_reach, is_public_host, property};
use cr_graph::{EdgeType as E, Fact, Label, Urn, positional};
use cr_grounding::{FactKind, ReviewCode as Code};
use cr_insight::gaps as recorded;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::index::{Id, Index};
use crate::routes::Route;

#[derive(Clone, Debug, Serialize)]
pub struct Gap {
    pub reason: String,
    pub repo: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    #[serde(skip)]
    kinds: Vec<FactKind>,
    #[serde(skip)]
    extent: Extent,
}

/// Which names a gap could hide.
#[derive(Clone, Debug)]
enum Extent {
    /// None of the service was read.
    Service,
    Any,
    /// Those that fit a name with holes.
    Template(String),
    /// Those that a listener's pattern, such as `order.*`, takes in.
    Binding(String),
    /// Those that an option could make of this one.
    Renamed(String),
    /// Those that this outbound endpoint could arrive at.
    Call(Id),
}

/// The fact that is missing.
#[derive(Clone, Copy)]
pub(super) enum Missing<'a> {
    Any,
    Named(&'a str),
    /// A channel that is published to.
    Sent(&'a str),
    Route(&'a Route),
    CallOf(Id),
}

/// For each service.
#[derive(Default)]
pub(crate) struct Gaps {
    gaps: FxHashMap<Id, Vec<Gap>>,
    channels: FxHashMap<(Id, E), Vec<Id>>,
}

impl Gap {
    /// Whether it points at the missing name, or at a whole service, and so weighs more than a name that is close.
    pub(super) fn is_telling(&self) -> bool {
        match &self.extent {
            Extent::Service => true,
            Extent::Template(name) | Extent::Binding(name) => positional(name).contains(char::is_alphabetic),
            _ => false,
        }
    }

    pub(super) fn is_whole_service(&self) -> bool {
        matches!(self.extent, Extent::Service)
    }

    fn at(fact: &Fact, reason: String, kinds: &[FactKind], extent: Extent) -> Self {
        let (file, line) = fact.witnesses.first().map(|it| (it.file.clone(), it.line)).unwrap_or_default();
        Self { reason, repo: fact.key().anchor().repo().into_owned(), file, line, kinds: kinds.to_vec(), extent }
    }

    fn recorded(gap: recorded::Gap, extent: Extent) -> Self {
        let (reason, kinds) = (gap.reason(), gap.flag.could_hide().to_vec());
        Self { reason, repo: gap.repo, file: gap.file, line: gap.line, kinds, extent }
    }
}

impl Gaps {
    pub fn of(index: &Index) -> Self {
        let (mut all, mut services) = (Self::default(), FxHashMap::<String, Vec<Id>>::default());
        for (id, node) in index.current_nodes().filter(|it| it.1.label == Label::Service) {
            services.entry(node.urn.repo().into_owned()).or_default().push(id);
            let old = index.repositories.get(&*node.urn.repo()).map(recorded::of_format_1).unwrap_or_default();
            all.gaps.insert(id, old.into_iter().map(|it| Gap::recorded(it, Extent::Any)).collect());
        }
        // Code outside all services is a library's, and may act for any service of its repository.
        let holders = |urn: Urn| match index.service_of(&urn) {
            Some(service) => vec![service],
            None => services.get(&*urn.repo()).cloned().unwrap_or_default(),
        };
        for (id, record) in index.records.iter().enumerate().filter(|it| index.is_standing(it.0)) {
            let (fact, gaps) = (&record.fact, gaps_of(index, id));
            if !gaps.is_empty() {
                let urns = fact.urns().chain(fact.edge().map(|it| it.from.clone()));
                urns.flat_map(holders).for_each(|it| all.gaps.entry(it).or_default().extend_from_slice(&gaps));
            }
            if let Some(edge) = fact.edge().filter(|it| matches!(it.kind, E::PublishesTo | E::ListensTo))
                && let Some((service, channel)) = index.service_of(&edge.from).zip(index.id_of(&edge.to))
            {
                all.channels.entry((service, edge.kind)).or_default().push(channel);
            }
        }
        all
    }
}

fn gaps_of(index: &Index, id: Id) -> Vec<Gap> {
    let fact = &index.records[id].fact;
    let name = fact.node().map_or("", |it| &it.name);
    let flagged = |extent: &dyn Fn(&Code) -> Extent| -> Vec<Gap> {
        recorded::on(fact)
            .filter(|it| it.id.as_ref().is_none_or(|id| !index.cleared.contains(id)))
            .map(|it| Gap::recorded(it.clone(), extent(&it.flag.code)))
            .collect()
    };
    let by_name = |code: &Code| match name {
        _ if name.contains('{') => Extent::Template(name.to_owned()),
        _ if *code == Code::UNKNOWN_OPTION => Extent::Renamed(name.to_owned()),
        _ => Extent::Any,
    };
    match fact.label() {
        Some(Label::Service) if !property(fact, "unread").is_empty() => {
            let reason = format!("The code of `{name}` was not read: {}", property(fact, "unread"));
            vec![Gap::at(fact, reason, &FactKind::ALL, Extent::Service)]
        }
        Some(Label::ApiEndpoint) if property(fact, "direction") == "outbound" => {
            let reason = format!("The call `{name}` was matched to no endpoint");
            // Its review item is its own, or its host's.
            let hosts = index.edges_into(id, &[E::HasEndpoint]).map(|it| &index.records[it.1].fact);
            let items: Vec<_> = hosts.chain([fact]).flat_map(|it| &it.review).collect();
            let is_cleared = !items.is_empty() && items.iter().all(|it| index.cleared.contains(&it.id));
            let is_open = !is_public_host(property(fact, "host")) && !is_cleared;
            Vec::from_iter(is_open.then(|| Gap::at(fact, reason, &[FactKind::Calls], Extent::Call(id))))
        }
        Some(Label::ApiEndpoint) => flagged(&|code| {
            let prefix = if *code == Code::UNRESOLVED_PATH { "" } else { "{}" };
            Extent::Template([prefix, property(fact, "path")].concat())
        }),
        // Each of its calls is a gap of its own.
        Some(Label::ApiInterface) if index.edges_from(id, E::HasEndpoint).next().is_some() => Vec::new(),
        Some(Label::MessageChannel) if !fact.needs_review() && name.contains(['*', '#', '>', '{']) => {
            let (reason, template) = (format!("`{name}` is a pattern"), name.replace(['*', '#', '>'], "{}"));
            let extent = if name.contains('{') { Extent::Template(template) } else { Extent::Binding(template) };
            vec![Gap::at(fact, reason, &[FactKind::Channels], extent)]
        }
        Some(Label::MessageChannel | Label::DataContainer) => flagged(&by_name),
        _ => flagged(&|_| Extent::Any),
    }
}

impl Index {
    /// The gap in a service that most likely hides a fact.
    pub(super) fn gap(&self, service: Id, kind: FactKind, missing: Missing) -> Option<&Gap> {
        let all = self.gaps().gaps.get(&service)?.iter();
        all.filter(|it| it.kinds.contains(&kind) && self.could_hide(it, missing)).min_by_key(|it| !it.is_telling())
    }

    fn could_hide(&self, gap: &Gap, missing: Missing) -> bool {
        match (&gap.extent, missing) {
            (Extent::Template(own) | Extent::Binding(own), Missing::Named(name))
            | (Extent::Template(own), Missing::Sent(name)) => could_be(own, name),
            (Extent::Binding(_), _) => false,
            (Extent::Template(own), Missing::Route(route)) => could_be(own, &route.path()),
            (Extent::Renamed(own), Missing::Named(name) | Missing::Sent(name)) => could_be_renamed(own, name),
            (Extent::Call(call), Missing::Route(route)) => {
                let called = &self.records[*call].fact;
                let is_method = Route::parse(&self.node(*call).name).is_none_or(|own| route.shares_method(&own));
                is_method && could_be(&["{}", property(called, "path")].concat(), &route.path())
            }
            (Extent::Call(call), Missing::CallOf(server)) => {
                let apis = self.edges_from(server, E::Exposes);
                let mut served = apis.flat_map(|(_, api)| self.edges_from(api, E::HasEndpoint));
                served.any(|(_, it)| could_reach(&self.records[*call].fact, &self.records[it].fact))
                    || self.gap(server, FactKind::Endpoints, Missing::Any).is_some()
            }
            _ => true,
        }
    }

    /// The gap that could hide a message from one service to another.
    pub(super) fn message_gap(&self, sender: Id, listener: Id) -> Option<&Gap> {
        let hidden_end = |service: Id, other: Id, kind: E| {
            let mut names = self.channels_of(other, kind);
            let missing = if kind == E::ListensTo { Missing::Sent } else { Missing::Named };
            names.find_map(|name| self.gap(service, FactKind::Channels, missing(name)))
        };
        let any = |service: Id| self.gap(service, FactKind::Channels, Missing::Any);
        let both = || any(listener).and(any(sender));
        hidden_end(sender, listener, E::ListensTo)
            .or_else(|| hidden_end(listener, sender, E::PublishesTo))
            .or_else(both)
    }

    pub(super) fn channels_of(&self, service: Id, kind: E) -> impl Iterator<Item = &str> {
        self.gaps().channels.get(&(service, kind)).into_iter().flatten().map(|id| self.node(*id).name.as_str())
    }
}
