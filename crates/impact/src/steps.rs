//! Who is affected next, once a node is.

use std::sync::Arc;

use cr_graph::{EdgeType as E, Fact, Label, Scope, Urn};
use cr_grounding::Quality;
use cr_insight::Direction::{self, In, Out};

use crate::{
    Effect, Error, GraphView, Link, Place,
    graph::{in_same_service, name, text, texts, urn},
};

/// A line that acts on more things than this is taken for generic code.
const MAX_JOINED: usize = 3;

#[derive(Clone, Debug)]
pub struct Step {
    pub link: Link,
    /// The node at the near end of the link.
    pub on: Arc<Fact>,
    /// `None` for a step that is passed through without being listed.
    pub relation: Option<&'static str>,
    pub flow: Flow,
    pub quality: Quality,
    pub effect: Effect,
    pub places: Vec<Place>,
    pub note: Option<&'static str>,
}

/// Which users of a channel are affected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flow {
    Both,
    /// Those who listen.
    Downstream,
    /// Those who send requests.
    Upstream,
}

impl Step {
    pub fn new(on: &Arc<Fact>, link: Link, relation: Option<&'static str>, flow: Flow) -> Self {
        let (quality, places) = (link.edge.verdict.quality, Place::all_of(&link.edge));
        Self { link, on: on.clone(), relation, flow, quality, effect: Effect::Breaks, places, note: None }
    }

    /// As part of a path that comes from `origin`. To reach another service through a welded node rests on the weld,
    /// which is Strong at best, whatever the tiers of the edges.
    pub fn coming_from(self, origin: &Urn) -> Self {
        let crosses_weld = !self.on.evidence.merged_from.is_empty() && !in_same_service(origin, urn(&self.link.other));
        Self { quality: if crosses_weld { self.quality.min(Quality::High) } else { self.quality }, ..self }
    }
}

/// The direct dependents of what was asked about. All of them are listed.
pub fn from_subject(graph: &GraphView, subject: &Arc<Fact>) -> Result<Vec<Step>, Error> {
    match subject.label() {
        Some(Label::Service | Label::Library) => users_of_service(graph, subject),
        Some(Label::MessageChannel) => users_of_channel(graph, subject, Flow::Both),
        Some(Label::DataContainer) => users_of_table(graph, subject),
        Some(Label::SourceFile | Label::Class) => {
            let mut steps =
                by_rules(graph, subject, &[(Out, E::Contains, "is part of"), (Out, E::Defines, "is defined by")])?;
            steps.extend(from_code(graph, subject)?.into_iter().filter(|step| step.relation.is_some()));
            Ok(steps)
        }
        _ => {
            let mut steps = from(graph, subject, Flow::Both)?;
            steps.iter_mut().for_each(|step| step.relation = step.relation.or(Some("calls")));
            Ok(steps)
        }
    }
}

/// The steps after `last`.
///
/// Where one line acts on several things and its function has several callers, each caller may choose another of them,
/// as with a generic repository. The graph does not say which, and a few targets may as well be a join.
pub fn after(graph: &GraphView, last: &Step) -> Result<Vec<Step>, Error> {
    let (Link { edge, other: node }, kind) = (&last.link, last.link.kind());
    let mut steps = from(graph, node, last.flow)?;
    let is_caller = |step: &Step| step.relation.is_none();
    if urn(edge) == urn(node) && steps.iter().filter(|it| is_caller(it)).count() > 1 {
        let act = Link { edge: edge.clone(), other: last.on.clone() };
        let acts = alternatives(&graph.links(urn(node), Out, kind.as_slice())?, &act);
        for step in steps.iter_mut().filter(|it| acts > 1 && is_caller(it)) {
            step.quality = step.quality.min(Quality::Medium);
            step.effect = if acts > MAX_JOINED { Effect::MayBreak } else { step.effect };
            step.note = Some("by way of shared code that acts on several things");
        }
    }
    if node.label() == Some(Label::MessageChannel) && last.flow == Flow::Downstream {
        keep_listeners_of(edge, &mut steps);
    }
    Ok(steps)
}

/// How many of a function's `acts` do the same as `act` at the same line, itself included.
pub fn alternatives(acts: &[Link], act: &Link) -> usize {
    // Calls count where they are one method of several classes, and not where they merely share a line.
    let method = |it: &Link| {
        name(&it.other).rsplit('.').next().filter(|_| it.other.label() == Some(Label::Function)).map(str::to_owned)
    };
    let (places, alike) = (Place::all_of(&act.edge), acts.iter().filter(|it| it.kind() == act.kind()));
    alike
        .filter(|it| {
            it.other.label() == act.other.label() && method(it) == method(act) && Place::all_of(&it.edge) == places
        })
        .count()
}

/// The kinds of job that a function sends to a shared queue, or takes from it. None stands for any.
pub fn jobs(edge: &Fact) -> impl Iterator<Item = &str> {
    texts(edge, "jobs")
}

/// Leaves out those who listen for other jobs than were sent. If nobody names the job, it may have another name there.
pub fn keep_listeners_of(sent: &Fact, listeners: &mut Vec<Step>) {
    let takes_it = |it: &Step| jobs(&it.link.edge).any(|job| jobs(sent).any(|it| it == job));
    let is_foreign = |it: &Step| !in_same_service(urn(&it.link.other), urn(sent));
    let is_named = listeners.iter().any(takes_it);
    let takes_any = |it: &Step| jobs(&it.link.edge).next().is_none() || jobs(sent).next().is_none();
    listeners.retain(|it| takes_it(it) || takes_any(it) || !is_named && is_foreign(it));
}

pub fn from(graph: &GraphView, node: &Arc<Fact>, flow: Flow) -> Result<Vec<Step>, Error> {
    let rules: &[(Direction, E, &str)] = match node.label() {
        Some(Label::MessageChannel) => return users_of_channel(graph, node, flow),
        Some(Label::DataContainer) => return users_of_table(graph, node),
        Some(Label::Function | Label::Class | Label::SourceFile) => return from_code(graph, node),
        Some(Label::ApiEndpoint) => &[(In, E::Calls, "calls")],
        Some(Label::ApiInterface) => &[(Out, E::HasEndpoint, "is part of")],
        Some(Label::DataStructure) => &[(In, E::HasShape, "has the shape")],
        Some(Label::SystemProcess) => &[(In, E::Runs, "runs")],
        Some(Label::Service | Label::Library) => &[(In, E::DependsOn, "depends on"), (In, E::Uses, "uses")],
        _ => &[
            (In, E::ConnectsTo, "connects to"),
            (In, E::HostedOn, "is hosted on"),
            (In, E::Uses, "uses"),
            (In, E::PartOf, "is part of"),
            (In, E::IncludesComponent, "includes"),
            (Out, E::Owns, "is owned by"),
            (Out, E::OwnsRepository, "is owned by"),
            (Out, E::Contains, "is part of"),
        ],
    };
    by_rules(graph, node, rules)
}

fn by_rules(graph: &GraphView, node: &Arc<Fact>, rules: &[(Direction, E, &'static str)]) -> Result<Vec<Step>, Error> {
    graph.read_ahead(&[urn(node).clone()], &rules.iter().map(|rule| rule.1).collect::<Vec<_>>())?;
    let mut steps = Vec::new();
    for &(direction, kind, relation) in rules {
        let links = graph.links(urn(node), direction, &[kind])?.into_iter();
        steps.extend(links.map(|link| Step::new(node, link, Some(relation), Flow::Both)));
    }
    Ok(steps)
}

/// Code that fails takes with it whatever runs it, and the messages that it would have sent.
fn from_code(graph: &GraphView, code: &Arc<Fact>) -> Result<Vec<Step>, Error> {
    graph.read_ahead(
        &[urn(code).clone()],
        &[E::HandledBy, E::PassesThrough, E::Runs, E::Calls, E::Contains, E::PublishesTo, E::ListensTo],
    )?;
    let entries =
        [(In, E::HandledBy, "is handled by"), (In, E::PassesThrough, "passes through"), (In, E::Runs, "runs")];
    let mut steps = by_rules(graph, code, &entries)?;
    let mut callers = graph.links(urn(code), In, &[E::Calls, E::Contains])?;
    // A class that handles an endpoint runs its methods.
    callers.retain(|link| link.kind() == Some(E::Calls) || link.other.label() == Some(Label::Class));
    steps.extend(callers.into_iter().map(|link| Step::new(code, link, None, Flow::Both)));
    for link in graph.links(urn(code), Out, &[E::PublishesTo, E::ListensTo])? {
        match (link.kind(), link.is_rpc()) {
            (Some(E::PublishesTo), false) => steps.push(Step::new(code, link, Some("is sent by"), Flow::Downstream)),
            (Some(E::PublishesTo), true) => {}
            (_, true) => steps.push(Step::new(code, link, Some("is answered by"), Flow::Upstream)),
            // A listener is an entry point, so it is listed even where the walk only passed through it.
            (_, false) => {
                let listener = Link { edge: link.edge, other: code.clone() };
                steps.push(Step::new(&link.other, listener, Some("listens to"), Flow::Both));
            }
        }
    }
    Ok(steps)
}

fn users_of_channel(graph: &GraphView, channel: &Arc<Fact>, flow: Flow) -> Result<Vec<Step>, Error> {
    let mut steps = Vec::new();
    if flow != Flow::Upstream {
        for (channel, tier) in routed(graph, channel, Out)? {
            let listeners = by_rules(graph, &channel, &[(In, E::ListensTo, "listens to")])?;
            steps.extend(listeners.into_iter().map(|step| Step { quality: step.quality.min(tier), ..step }));
        }
    }
    if flow != Flow::Downstream {
        steps.extend(senders(graph, channel)?.into_iter().filter(|step| step.link.is_rpc()));
    }
    // One who consumes a queue listens to its binding too, at the same place.
    steps.sort_by_key(|step| (urn(&step.link.other).clone(), step.places.clone(), std::cmp::Reverse(step.quality)));
    steps.dedup_by(|a, b| urn(&a.link.other) == urn(&b.link.other) && a.places == b.places);
    Ok(steps)
}

/// The code whose messages or requests arrive at the channel.
pub fn senders(graph: &GraphView, channel: &Arc<Fact>) -> Result<Vec<Step>, Error> {
    let mut steps = Vec::new();
    for (channel, tier) in routed(graph, channel, In)? {
        let senders = by_rules(graph, &channel, &[(In, E::PublishesTo, "sends to")])?;
        steps.extend(senders.into_iter().map(|step| Step { quality: step.quality.min(tier), ..step }));
    }
    Ok(steps)
}

/// The channel, and those that its messages go on to (`Out`) or come from (`In`), each with the tier of the route.
pub fn routed(
    graph: &GraphView,
    channel: &Arc<Fact>,
    direction: Direction,
) -> Result<Vec<(Arc<Fact>, Quality)>, Error> {
    let mut found = vec![(channel.clone(), Quality::Exact)];
    let mut pending = found.clone();
    while let Some((channel, tier)) = pending.pop() {
        for link in graph.links(urn(&channel), direction, &[E::RoutesTo])? {
            let next = (link.other, tier.min(link.edge.verdict.quality));
            match found.iter_mut().find(|(known, _)| urn(known) == urn(&next.0)) {
                Some((_, known)) if *known >= next.1 => continue,
                Some((_, known)) => *known = next.1,
                None => found.push(next.clone()),
            }
            pending.push(next);
        }
    }
    Ok(found)
}

fn users_of_table(graph: &GraphView, table: &Arc<Fact>) -> Result<Vec<Step>, Error> {
    let mut steps = Vec::new();
    for (table, tier) in with_assumed_twins(graph, table)? {
        let users = by_rules(graph, &table, &[(In, E::Reads, "reads"), (In, E::Writes, "writes")])?;
        steps.extend(users.into_iter().map(|step| Step { quality: step.quality.min(tier), ..step }));
    }
    Ok(steps)
}

/// An assumption links and never welds, so a table may have a twin in a service that is linked to its own by data.
fn with_assumed_twins(graph: &GraphView, table: &Arc<Fact>) -> Result<Vec<(Arc<Fact>, Quality)>, Error> {
    let mut found = vec![(table.clone(), Quality::Exact)];
    let Some(service) = graph.service_of(urn(table))? else { return Ok(found) };
    for direction in [In, Out] {
        for link in graph.links(urn(&service), direction, &[E::DependsOn])? {
            let (repo, path) = (urn(&link.other).repo(), urn(&link.other).service_path());
            let twin = Urn::new(Label::DataContainer, Scope { repo: &repo, service: &path }, None, &urn(table).name());
            if text(&link.edge, "via") == "data"
                && let Some(twin) = graph.node(&twin)?.filter(|it| found.iter().all(|(known, _)| urn(known) != urn(it)))
            {
                found.push((twin, link.edge.verdict.quality.min(Quality::Medium)));
            }
        }
    }
    Ok(found)
}

/// The code of other services that uses what this one offers.
fn users_of_service(graph: &GraphView, service: &Arc<Fact>) -> Result<Vec<Step>, Error> {
    let mut steps = Vec::new();
    for (offer, flow, tier) in offers(graph, service)? {
        let users = from(graph, &offer, flow)?.into_iter().filter(|step| step.link.kind() != Some(E::Writes));
        let others = users.filter(|step| !in_same_service(urn(&step.link.other), urn(service)));
        steps.extend(others.map(|step| Step { quality: step.quality.min(tier), ..step }.coming_from(urn(service))));
    }
    // A call can be known to reach the service, and none of its endpoints.
    let mut dependents = from(graph, service, Flow::Both)?;
    dependents.retain(|it| !steps.iter().any(|step| in_same_service(urn(&step.link.other), urn(&it.link.other))));
    steps.extend(dependents);
    Ok(steps)
}

/// The endpoints that a service serves, the channels that it feeds or answers, and the tables that it writes.
pub fn offers(graph: &GraphView, service: &Fact) -> Result<Vec<(Arc<Fact>, Flow, Quality)>, Error> {
    let mut offers: Vec<(Arc<Fact>, Flow, Quality)> = Vec::new();
    for fact in graph.repository(&urn(service).repo())?.iter().filter(|it| in_same_service(urn(it), urn(service))) {
        let (offered, flow) = match (fact.edge(), fact.properties().contains_key("rpc")) {
            (None, _) if is_served(fact) => (urn(fact), Flow::Both),
            (Some(edge), false) if matches!(edge.kind, E::PublishesTo | E::Writes) => (&edge.to, Flow::Downstream),
            (Some(edge), true) if edge.kind == E::ListensTo => (&edge.to, Flow::Upstream),
            _ => continue,
        };
        match offers.iter_mut().find(|(known, way, _)| urn(known) == offered && *way == flow) {
            Some((.., tier)) => *tier = fact.verdict.quality.max(*tier),
            None => offers.extend(graph.node(offered)?.map(|node| (node, flow, fact.verdict.quality))),
        }
    }
    Ok(offers)
}

pub fn is_served(fact: &Fact) -> bool {
    fact.label() == Some(Label::ApiEndpoint) && text(fact, "direction") == "inbound"
}
