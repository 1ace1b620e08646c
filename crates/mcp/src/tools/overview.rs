//! The overview tool.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::SystemTime;

use cr_graph::{EdgeType as E, Fact, Label, Urn};
use cr_impact::{GraphView, Link};
use cr_insight::Direction::{In, Out};
use cr_review::{review_disputed, review_pending};
use cr_scores::Brief;
use cr_store::{Selection, Store};
use serde::Serialize;
use serde_json::json;

use super::Answer;
use crate::arguments::{self, filter};
use crate::compact::{Compact, Line, tally};
use crate::{FEW_REPOSITORIES, Failure};

const LABELS: [Label; 4] = [Label::Service, Label::ApiEndpoint, Label::DataContainer, Label::MessageChannel];
const USES: [E; 4] = [E::Reads, E::Writes, E::PublishesTo, E::ListensTo];

#[derive(Serialize)]
struct Service<'f> {
    #[serde(skip)]
    fact: &'f Fact,
    teams: Vec<String>,
    endpoints: usize,
    tables: usize,
    channels: usize,
    /// Why its code could not be read.
    unread: Option<String>,
}

pub(super) fn answer(store: &dyn Store, given: arguments::Overview) -> Result<Answer, Failure> {
    let (filter, page, graph) = (filter(&given.repo, &None)?.resolved(store)?, given.page(), GraphView::new(store));
    let mut facts =
        store.facts(filter.repo.as_deref().map_or(Selection::Labelled(&LABELS), Selection::Repository))?.facts;
    facts.retain(|it| it.label().is_some_and(|it| LABELS.contains(&it)) && filter.accepts(it, &[]));
    let services = services(&graph, &facts)?;
    let dependencies = dependencies(&graph, &services)?;
    let is_fleet = filter.repo.is_none() && store.repository_count()? > FEW_REPOSITORIES;
    let shared = if is_fleet { Vec::new() } else { by_use(&graph, &facts)? };
    let pending: usize =
        review_pending(store, &filter, SystemTime::now())?.items.iter().map(|it| it.concerns.len()).sum();
    let disputed = review_disputed(store, &filter)?.len();
    if given.is_full() {
        return Ok(Answer::Full(json!({
            "services": page.of(&services, |it| json!({ "fact": Brief::of(it.fact), "summary": it })),
            "dependencies": page.of(&dependencies, |(_, link)| Brief::of(&link.edge)),
            "mostUsed": (!is_fleet).then(|| page.of(&shared, |(fact, uses)| json!({ "fact": Brief::of(fact), "uses": uses }))),
            "pendingReview": pending,
            "disputed": disputed,
        })));
    }

    let mut compact = Compact::new(page);
    let having = |label| facts.iter().filter(|it| it.label() == Some(label)).count();
    compact.say(tally([
        ("Services", services.len()),
        ("dependencies", dependencies.len()),
        ("served endpoints", services.iter().map(|it| it.endpoints).sum()),
        ("tables", having(Label::DataContainer)),
        ("channels", having(Label::MessageChannel)),
    ]));
    let unread = services.iter().filter(|it| it.unread.is_some()).count();
    compact.say(format!(
        "Services not read: {unread}. Pending review: {pending}. Disputed: {disputed}. See `coverage` and `review`."
    ));
    if is_fleet {
        compact.say("Give `repo` for its tables and channels.");
    }
    compact.add(services.iter().map(|it| {
        let counts = [("endpoints", it.endpoints), ("tables", it.tables), ("channels", it.channels)];
        let mut parts = vec![name(it.fact).to_owned(), tally(counts.into_iter().filter(|it| it.1 > 0))];
        parts.extend(it.teams.iter().map(|team| format!("team {team}")));
        parts.extend(it.unread.iter().map(|why| format!("not read: {why}")));
        parts.retain(|it| !it.is_empty());
        Line::about(parts.join("; "), it.fact).under("Services", "services")
    }));
    compact.add(dependencies.iter().map(|(from, Link { edge, other })| {
        let via = edge.edge().and_then(|it| it.variant()).unwrap_or_default();
        Line::about(format!("{from} -> {} ({via})", name(other)), edge).under("Depends on", "dependencies")
    }));
    compact.add(shared.iter().map(|(fact, uses)| {
        let what = if fact.label() == Some(Label::DataContainer) { "table" } else { "channel" };
        let line = Line::about(format!("{what} {} ({uses})", name(fact)), fact);
        line.under("Tables and channels, by their number of uses", "tables and channels")
    }));
    Ok(Answer::Compact(compact))
}

/// The largest first.
fn services<'f>(graph: &GraphView, facts: &'f [Fact]) -> Result<Vec<Service<'f>>, Failure> {
    let (summaries, mut services) = (cr_insight::services(facts), Vec::new());
    for fact in facts.iter().filter(|it| it.label() == Some(Label::Service)) {
        let urn = fact.key().anchor();
        let place = (urn.repo(), urn.service_path());
        let found = summaries.binary_search_by(|it| (&*it.repo, &*it.path).cmp(&(&place.0, &place.1)));
        let summary = found.ok().map(|at| &summaries[at]);
        let [endpoints, tables, channels] =
            summary.map_or([0; 3], |it| [&it.endpoints, &it.tables, &it.channels].map(BTreeSet::len));
        let unread = fact.properties().get("unread").map(ToString::to_string);
        services.push(Service { fact, teams: graph.home(urn, None)?.teams, endpoints, tables, channels, unread });
    }
    services.sort_by_key(|it| Reverse(it.endpoints + it.tables + it.channels));
    Ok(services)
}

/// Those of the services, and those of others on them, each with the name of the one that depends.
fn dependencies(graph: &GraphView, services: &[Service]) -> Result<Vec<(String, Link)>, Failure> {
    let urns: BTreeSet<Urn> = services.iter().map(|it| it.fact.key().anchor().clone()).collect();
    graph.read_ahead(&Vec::from_iter(urns.iter().cloned()), &[E::DependsOn])?;
    let mut all = Vec::new();
    for service in services {
        let urn = service.fact.key().anchor();
        all.extend(graph.links(urn, Out, &[E::DependsOn])?.into_iter().map(|it| (name(service.fact).to_owned(), it)));
        for Link { edge, other } in graph.links(urn, In, &[E::DependsOn])? {
            let link =
                graph.node(urn)?.filter(|_| !urns.contains(other.key().anchor())).map(|to| Link { edge, other: to });
            all.extend(link.map(|it| (name(&other).to_owned(), it)));
        }
    }
    all.sort_by_key(|(_, link)| Reverse(link.edge.verdict.quality));
    Ok(all)
}

/// Tables and channels, each with how many reads, writes, publishers and listeners it has, the most first.
fn by_use<'f>(graph: &GraphView, facts: &'f [Fact]) -> Result<Vec<(&'f Fact, usize)>, Failure> {
    let shared = facts.iter().filter(|it| matches!(it.label(), Some(Label::DataContainer | Label::MessageChannel)));
    graph.read_ahead(&Vec::from_iter(shared.clone().map(|it| it.key().anchor().clone())), &USES)?;
    let counted = shared.map(|it| Ok((it, graph.links(it.key().anchor(), In, &USES)?.len())));
    let mut all = counted.collect::<Result<Vec<_>, Failure>>()?;
    all.sort_by_key(|it| Reverse(it.1));
    Ok(all)
}

fn name(fact: &Fact) -> &str {
    fact.node().map_or("", |it| &it.name)
}
