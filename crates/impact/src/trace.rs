//! The other direction: what an endpoint, a listener, a job or a service goes on to touch, across services.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashSet},
    sync::Arc,
};

use cr_graph::{EdgeType as E, Fact, Label, Scope, Urn};
use cr_grounding::{FactKind, Quality};
use cr_insight::{
    Direction::{In, Out},
    Filter,
};
use serde::Serialize;

use crate::{
    Error, Gap, GraphView, Home, Link, Place, Thing, gaps,
    graph::{in_same_service, name, urn},
    steps, subject,
};

/// How many calls and messages in a row are followed.
pub const DEFAULT_TRACE_DEPTH: usize = 5;

const ACTS: [E; 5] = [E::Reads, E::Writes, E::PublishesTo, E::Calls, E::Runs];

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Trace {
    pub subject: Thing,
    #[serde(flatten)]
    pub home: Home,
    pub steps: Vec<TraceStep>,
    /// Whether more lies beyond the depth that was asked for.
    pub goes_further: bool,
    /// What was not followed in the files on the way.
    pub gaps: Vec<Gap>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TraceStep {
    pub action: Action,
    #[serde(flatten)]
    pub thing: Thing,
    #[serde(flatten)]
    pub home: Home,
    /// The functions that lead to it. The last one acts.
    pub through: Vec<String>,
    pub places: Vec<Place>,
    /// That of the path's weakest step.
    pub quality: Quality,
    /// What it goes on to do stands at an earlier step.
    pub is_repeat: bool,
    pub steps: Vec<TraceStep>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Serves,
    Reads,
    Writes,
    Calls,
    Requests,
    Publishes,
    IsHeardBy,
    Runs,
}

impl Action {
    pub const fn shown(self) -> &'static str {
        match self {
            Self::Serves => "serves",
            Self::Reads => "reads",
            Self::Writes => "writes",
            Self::Calls => "calls",
            Self::Requests => "requests",
            Self::Publishes => "publishes",
            Self::IsHeardBy => "is heard by",
            Self::Runs => "runs",
        }
    }
}

/// A step that fails the filter's tier, source, extractor or environment is not taken. Label and repository keep the
/// branches that lead to such a thing, and so does a `graph` of writes alone.
pub fn trace(graph: &GraphView, name: &str, filter: &Filter, depth: usize) -> Result<Trace, Error> {
    let filter = filter.resolved(graph.store)?;
    let (subject, field) = subject::find(graph, name, &filter)?;
    let acts = [
        Label::ApiEndpoint,
        Label::MessageChannel,
        Label::SystemProcess,
        Label::Service,
        Label::Function,
        Label::Class,
        Label::SourceFile,
    ];
    if field.is_some() || !subject.label().is_some_and(|it| acts.contains(&it)) {
        return Err(Error::NothingToTrace(name.to_owned()));
    }
    trace_of(graph, &subject, &filter, depth)
}

/// The same as [`trace`] for a node at hand.
pub fn trace_of(graph: &GraphView, subject: &Arc<Fact>, filter: &Filter, depth: usize) -> Result<Trace, Error> {
    let mut tracer = Tracer::new(graph, filter);
    tracer.expanded.insert((urn(subject).clone(), Vec::new()));
    let mut steps = tracer.from(subject, None, Quality::Exact, depth)?;
    let is_wanted = |it: &TraceStep| {
        (!graph.is_of_writes || it.action == Action::Writes)
            && (filter.labels.is_empty() || it.thing.label.is_some_and(|it| filter.labels.contains(&it)))
            && filter.repo.as_ref().is_none_or(|repo| it.places.iter().any(|it| it.repo == *repo))
    };
    prune(&mut steps, &is_wanted, &mut HashSet::new());
    let mut gaps = BTreeSet::new();
    for file in &tracer.files {
        let kinds = [FactKind::Calls, FactKind::Tables, FactKind::Channels];
        gaps.extend(
            graph
                .node(file)?
                .iter()
                .filter_map(|file| kinds.iter().map(|it| gaps::hiding(file, *it)).find(|it| !it.is_empty()))
                .flatten(),
        );
    }
    let (home, goes_further) = (graph.home(urn(subject), None)?, tracer.goes_further);
    Ok(Trace { subject: Thing::of(subject), home, steps, goes_further, gaps: Vec::from_iter(gaps) })
}

/// The first steps of a [`trace`]: what an endpoint, a job or a function does inside its service.
pub fn acts_of(graph: &GraphView, start: &Arc<Fact>, filter: &Filter) -> Result<Vec<Act>, Error> {
    let mut tracer = Tracer::new(graph, filter);
    let acts = tracer.acts(start, None)?;
    Ok(acts.into_iter().filter(|it| tracer.allows(&it.link.edge, it.quality)).collect())
}

/// `kept` has what has steps left, so that a repeat of it stays too.
fn prune(steps: &mut Vec<TraceStep>, is_wanted: &dyn Fn(&TraceStep) -> bool, kept: &mut HashSet<Urn>) {
    steps.retain_mut(|step| {
        prune(&mut step.steps, is_wanted, kept);
        kept.extend((!step.steps.is_empty()).then(|| step.thing.urn.clone()));
        step.is_repeat &= kept.contains(&step.thing.urn);
        is_wanted(step) || !step.steps.is_empty() || step.is_repeat
    });
}

struct Tracer<'a> {
    graph: &'a GraphView<'a>,
    filter: Filter,
    /// Each with the jobs that were sent to it, if it is a channel.
    expanded: HashSet<(Urn, Vec<String>)>,
    files: BTreeSet<Urn>,
    goes_further: bool,
}

/// An edge that is listed, with the way to it.
pub struct Act {
    pub action: Action,
    pub link: Link,
    /// The functions that lead to it. The last one acts.
    pub through: Vec<String>,
    /// That of the way's weakest step.
    pub quality: Quality,
}

impl<'a> Tracer<'a> {
    fn new(graph: &'a GraphView<'a>, filter: &Filter) -> Self {
        let filter = Filter { labels: Vec::new(), repo: None, ..filter.clone() };
        Self { graph, filter, expanded: HashSet::new(), files: BTreeSet::new(), goes_further: false }
    }

    /// `by` is the edge that has led to `node`.
    fn from(
        &mut self,
        node: &Arc<Fact>,
        by: Option<&Fact>,
        quality: Quality,
        depth: usize,
    ) -> Result<Vec<TraceStep>, Error> {
        if depth == 0 {
            // What lies beyond the depth is not shown, and nor are its gaps.
            let mut beyond = Tracer::new(self.graph, &self.filter);
            let is_allowed = |it: &Act| self.allows(&it.link.edge, it.quality.min(quality));
            self.goes_further = self.goes_further || beyond.acts(node, by)?.iter().any(is_allowed);
            return Ok(Vec::new());
        }
        let mut acts = self.acts(node, by)?;
        acts.retain(|it| self.allows(&it.link.edge, it.quality.min(quality)));
        let mut steps = Vec::new();
        for Act { action, link: Link { edge, other }, through, quality: own } in acts {
            let is_end = other.label() == Some(Label::DataContainer)
                || action == Action::Runs
                    && other.label() == Some(Label::SystemProcess)
                    && node.label() != Some(Label::Service);
            let jobs = steps::jobs(&edge).filter(|_| action != Action::IsHeardBy).map(str::to_owned).collect();
            let is_repeat = !is_end && !self.expanded.insert((urn(&other).clone(), jobs));
            let (quality, places) = (quality.min(own), Place::all_of(&edge));
            // A message and its listener are one step.
            let left = depth
                - usize::from(
                    matches!(action, Action::Calls | Action::IsHeardBy) && node.label() != Some(Label::Service),
                );
            let further = if is_end || is_repeat { Vec::new() } else { self.from(&other, Some(&edge), quality, left)? };
            let is_shared = matches!(other.label(), Some(Label::MessageChannel | Label::DataContainer));
            let home = match other.label() {
                Some(Label::ApiEndpoint) if !steps::is_served(&other) => Home::default(),
                _ => self.graph.home(urn(if is_shared { &edge } else { &other }), None)?,
            };
            steps.push(TraceStep {
                action,
                thing: Thing::of(&other),
                home,
                through,
                places,
                quality,
                is_repeat,
                steps: further,
            });
        }
        Ok(steps)
    }

    fn allows(&self, edge: &Fact, quality: Quality) -> bool {
        self.filter.accepts(edge, &[]) && self.filter.quality_at_least.is_none_or(|least| quality >= least)
    }

    fn acts(&mut self, node: &Arc<Fact>, by: Option<&Fact>) -> Result<Vec<Act>, Error> {
        let graph = self.graph;
        let direct = |action, link: Link| Act { action, quality: link.edge.verdict.quality, link, through: Vec::new() };
        let start = |link: Link| (link.other, link.edge.verdict.quality);
        match node.label() {
            Some(Label::ApiEndpoint) => self.of_code(
                graph.links(urn(node), Out, &[E::PassesThrough, E::HandledBy])?.into_iter().map(start).collect(),
            ),
            Some(Label::SystemProcess) => {
                self.of_code(graph.links(urn(node), Out, &[E::Runs])?.into_iter().map(start).collect())
            }
            Some(Label::MessageChannel) => {
                let mut listeners = steps::from(graph, node, steps::Flow::Downstream)?;
                by.inspect(|sent| steps::keep_listeners_of(sent, &mut listeners));
                let origin = by.map_or(urn(node), urn);
                let heard = |it: steps::Step| Act { quality: it.quality, ..direct(Action::IsHeardBy, it.link) };
                Ok(listeners.into_iter().map(|it| it.coming_from(origin)).map(heard).collect())
            }
            Some(Label::Service) => {
                let mut acts = Vec::new();
                for fact in graph.repository(&urn(node).repo())?.iter().filter(|it| in_same_service(urn(it), urn(node)))
                {
                    let (action, entry) = match fact.edge() {
                        None if steps::is_served(fact) => (Action::Serves, Some(fact.clone())),
                        None if fact.properties().contains_key("schedule") => (Action::Runs, Some(fact.clone())),
                        Some(edge) if edge.kind == E::ListensTo => (Action::Runs, graph.node(&edge.from)?),
                        _ => continue,
                    };
                    acts.extend(entry.map(|other| direct(action, Link { edge: fact.clone(), other })));
                }
                acts.sort_by_cached_key(|it| (it.action, Place::all_of(&it.link.edge), urn(&it.link.other).clone()));
                acts.dedup_by(|a, b| urn(&a.link.other) == urn(&b.link.other));
                Ok(acts)
            }
            _ => self.of_code(vec![(node.clone(), Quality::Exact)]),
        }
    }

    /// What this code and all that it calls in its service do, each thing once, by its surest path.
    fn of_code(&mut self, starts: Vec<(Arc<Fact>, Quality)>) -> Result<Vec<Act>, Error> {
        let key = |quality, lines: Vec<u32>, code: &Fact| (Reverse(quality), lines.len(), lines, urn(code).clone());
        let mut pending: BTreeMap<_, _> =
            starts.into_iter().map(|(code, quality)| (key(quality, Vec::new(), &code), (code, Vec::new()))).collect();
        let (mut seen, mut found) = (HashSet::new(), BTreeMap::new());
        while let Some(((Reverse(quality), _, lines, at), (code, mut through))) = pending.pop_first() {
            if !seen.insert(at.clone()) {
                continue;
            }
            through.push(name(&code).to_owned());
            let scope = Scope { repo: &at.repo(), service: &at.service_path() };
            self.files
                .extend(code.witnesses.first().and_then(|it| it.file.as_ref()).map(|file| Urn::file(scope, file)));
            let mut links = self.graph.links(&at, Out, &ACTS)?;
            // A class that handles an endpoint runs its methods.
            if code.label() == Some(Label::Class) {
                links.extend(self.graph.links(&at, Out, &[E::Contains])?);
            }
            let is_generic = !lines.is_empty() && self.graph.links(&at, In, &[E::Calls])?.len() > 1;
            for link in &links {
                let is_chosen_by_caller = is_generic && steps::alternatives(&links, link) > 1;
                let quality = quality.min(link.edge.verdict.quality).min(if is_chosen_by_caller {
                    Quality::Medium
                } else {
                    quality
                });
                let lines = [
                    &lines[..],
                    &[Place::all_of(&link.edge).iter().filter_map(|it| it.line).min().unwrap_or_default()],
                ]
                .concat();
                let action = match (link.kind(), link.other.label()) {
                    (_, Some(Label::Function | Label::Class)) => {
                        if self.allows(&link.edge, quality) {
                            pending.insert(key(quality, lines, &link.other), (link.other.clone(), through.clone()));
                        }
                        continue;
                    }
                    (Some(E::Reads), _) => Action::Reads,
                    (Some(E::Writes), _) => Action::Writes,
                    (Some(E::PublishesTo), _) if link.is_rpc() => Action::Requests,
                    (Some(E::PublishesTo), _) => Action::Publishes,
                    (Some(E::Runs), _) => Action::Runs,
                    _ => Action::Calls,
                };
                let jobs: Vec<_> = steps::jobs(&link.edge).map(str::to_owned).collect();
                let (act, key) = (
                    Act { action, link: link.clone(), through: through.clone(), quality },
                    (action, urn(&link.other).clone(), jobs),
                );
                if found.get(&key).is_none_or(|(_, known): &(_, Act)| known.quality < quality) {
                    found.insert(key, (lines, act));
                }
            }
        }
        // In the order of the lines that lead to them, which is mostly that in which they happen.
        let mut acts: Vec<_> = found.into_values().collect();
        acts.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(acts.into_iter().map(|(_, act)| act).collect())
    }
}
