//! What could hide a dependent: names that were not resolved, and code that was not read.

use std::{
    collections::{BTreeSet, hash_map::Entry},
    path::Path,
    rc::Rc,
    sync::Arc,
};

use cr_graph::{EdgeType, Fact, Label, Urn, positional};
use cr_grounding::{FactKind, ReviewCode as Code};
use cr_insight::{Direction, gaps as recorded};
use cr_store::Selection;

use crate::{
    Error, Gap, GapKind, GraphView, Place, Versions,
    graph::{Suspects, in_same_service, name, text, urn},
    likeness::{could_be, could_be_renamed, could_reach, is_public_host},
    relevance, steps,
};

/// How many places of each kind are examined in other repositories, so that an answer costs the same in any fleet.
const MAX_ELSEWHERE: usize = 50;

/// The same as [`around`] for one field, if that is given.
pub fn around_field(graph: &GraphView, subject: &Arc<Fact>, field: Option<&str>) -> Result<Vec<Gap>, Error> {
    match (field, around(graph, subject)?) {
        (Some(column), gaps) if subject.label() == Some(Label::DataContainer) => {
            relevance::having_name(graph, column, gaps)
        }
        (_, gaps) => Ok(gaps),
    }
}

/// The same for what a change takes away. Code that still depends on it has its name, as no model supplies that any more.
pub fn around_gone(versions: &Versions, subject: &Arc<Fact>) -> Result<Vec<Gap>, Error> {
    let (graph, mut gaps) = (versions.after, around(versions.after, subject)?);
    match subject.label() {
        Some(Label::DataContainer) => {
            let (partly_named, others) = gaps.into_iter().partition(|it| it.name.contains('{'));
            gaps = [partly_named, relevance::having_name(graph, name(subject), others)?].concat();
        }
        Some(Label::ApiEndpoint) => {
            let reason = "Its path is spelled here, and no call of it was seen";
            let gap = |place| Gap::new(GapKind::UnresolvedCall, name(subject), reason.into(), Some(place));
            gaps.extend(relevance::spellings(graph, versions.repo, subject)?.into_iter().map(gap));
        }
        _ => {}
    }
    Ok(gaps)
}

pub fn around(graph: &GraphView, subject: &Arc<Fact>) -> Result<Vec<Gap>, Error> {
    let is_service = subject.label() == Some(Label::Service);
    let mut targets = vec![subject.clone()];
    match subject.label() {
        Some(Label::Service) => targets.extend(steps::offers(graph, subject)?.into_iter().map(|(offer, ..)| offer)),
        Some(Label::ApiInterface | Label::DataStructure) => {
            targets.extend(steps::from_subject(graph, subject)?.into_iter().map(|step| step.link.other));
        }
        _ => {}
    }
    let mut gaps = BTreeSet::new();
    for target in &targets {
        let namesakes = if !is_service && steps::is_served(target) { namesakes(graph, target)? } else { Vec::new() };
        let (within, mut all) = (sharers(graph, target)?, Vec::new());
        for repo in within.iter().flatten().chain([urn(subject)]).map(Urn::repo).collect::<BTreeSet<_>>() {
            all.push(suspects(graph, &repo, target)?);
        }
        let related = relevance::related_repositories(graph, target)?;
        if within.is_none() && related.len() > 1 && all.iter().any(|it| !it.is_complete) {
            let reason = "They have more unresolved or unread code than one answer examines; `cr coverage` lists it";
            gaps.insert(Gap::new(GapKind::Unexamined, "other repositories", reason.into(), None));
        }
        for suspect in all.iter().flat_map(|it| &it.nodes).chain(&namesakes) {
            let is_own = is_service && in_same_service(urn(suspect), urn(subject));
            let is_near = within.as_ref().is_none_or(|all| all.iter().any(|it| in_same_service(it, urn(suspect))));
            // Code in a repository that nothing links to this one counts only where it gives the very name.
            let is_related = suspect.urns().any(|it| related.contains(&*it.repo()))
                || within.is_some() && is_near
                || positional(name(suspect)) == positional(name(target));
            let is_near = is_near || suspect.label() == Some(Label::Service);
            if !is_own && urn(suspect) != urn(target) && is_near && is_related {
                gaps.extend(raised_by(graph, suspect, target)?);
            }
        }
        // Its own name is in doubt, so a consumer may have failed to be matched to it.
        gaps.extend(
            [FactKind::Channels, FactKind::Tables, FactKind::Endpoints].into_iter().flat_map(|it| hiding(target, it)),
        );
    }
    gaps.extend(of_format_1(graph, &urn(subject).repo())?);
    with_acceptances(graph, gaps)
}

/// What could hide a part of a change: what it makes unreadable, and what it may alter without being seen to.
pub fn in_changed_files(versions: &Versions) -> Result<Vec<Gap>, Error> {
    let Versions { after: graph, repo, scope, changed_files: files, .. } = *versions;
    let (mut gaps, facts) = (of_format_1(graph, repo)?, graph.repository(repo)?);
    let in_changed = |facts: &[Arc<Fact>]| -> Vec<_> {
        let all = facts.iter().filter(|it| it.label() == Some(Label::SourceFile)).flat_map(|it| recorded::on(it));
        all.filter(|it| it.file.as_ref().is_some_and(|it| files.contains(it))).collect()
    };
    let mut earlier = in_changed(&versions.before.repository(repo)?);
    for gap in in_changed(&facts) {
        let is_old =
            earlier.iter().position(|it| it.flag.is_like(&gap.flag)).map(|at| earlier.swap_remove(at)).is_some();
        // A call or a query that is not followed offers nothing that others rely on.
        let is_use = [Code::UNRESOLVED_CALL, Code::UNPARSED_SQL].contains(&gap.flag.code)
            || gap.flag.could_hide() == [FactKind::Calls];
        let hides_offer = [Code::UNREAD_FILE, Code::UNRESOLVED_PATH, Code::UNRESOLVED_CHANNEL].contains(&gap.flag.code);
        let is_script = gap.file.as_ref().is_some_and(|it| it.ends_with(".sql"));
        if !gap.could_hide(FactKind::Owners) && (!is_use || is_script) && (!is_old || hides_offer) {
            let file = gap.file.clone().unwrap_or_default();
            gaps.push(shown(gap, &file, GapKind::UnreadCode));
        }
    }
    gaps.retain(|gap| gap.place.as_ref().and_then(|it| it.file.as_ref()).is_some_and(|it| files.contains(it)));

    let services: Vec<_> = facts.iter().filter(|it| it.label() == Some(Label::Service)).collect();
    let service_of = |file: &String| {
        let holds = |it: &&&Arc<Fact>| text(it, "path") == "." || file.starts_with(&format!("{}/", text(it, "path")));
        services.iter().filter(holds).max_by_key(|it| text(it, "path").trim_start_matches('.').len())
    };
    let is_prose = |file: &&String| [".md", ".txt", ".rst"].iter().any(|it| file.ends_with(it));
    gaps.extend(
        files
            .iter()
            .filter(|it| !is_prose(it))
            .filter_map(service_of)
            .filter_map(|it| unread(it))
            .collect::<BTreeSet<_>>(),
    );
    let outside = files.iter().filter(|file| !Path::new(file).starts_with(scope)).count();
    if outside > 0 {
        let reason =
            format!("Changed files outside {}: {outside}. Compare from the repository's root", scope.display());
        gaps.push(Gap::new(GapKind::Unexamined, repo, reason, None));
    }
    with_acceptances(graph, gaps)
}

fn of_format_1(graph: &GraphView, repo: &str) -> Result<Vec<Gap>, Error> {
    let gaps = graph.store.repository(repo)?.map(|it| recorded::of_format_1(&it)).unwrap_or_default();
    Ok(gaps.into_iter().map(|it| shown(it.clone(), &it.file.unwrap_or_default(), GapKind::UnreadCode)).collect())
}

fn unread(service: &Fact) -> Option<Gap> {
    let why = Some(text(service, "unread")).filter(|why| !why.is_empty())?;
    Some(gap(GapKind::UnreadService, service, format!("Its code was not read: {why}")))
}

/// The kind of fact that a dependent of the target would be.
fn dependents_of(target: &Fact) -> FactKind {
    match target.label() {
        Some(Label::ApiEndpoint | Label::Service | Label::ApiInterface) => FactKind::Calls,
        Some(Label::MessageChannel) => FactKind::Channels,
        Some(Label::DataContainer | Label::Datastore | Label::Database) => FactKind::Tables,
        _ => FactKind::Fields,
    }
}

fn raised_by(graph: &GraphView, suspect: &Arc<Fact>, target: &Fact) -> Result<Vec<Gap>, Error> {
    let (kind, mut gaps) = (dependents_of(target), Vec::new());
    let is_renamed = suspect.review.iter().any(|it| it.flag.code == Code::UNKNOWN_OPTION);
    match suspect.label() {
        Some(Label::Service) => gaps.extend(unread(suspect)),
        Some(Label::SourceFile) => gaps.extend(bearing_on(graph, suspect, hiding(suspect, kind), target)?),
        Some(Label::ApiEndpoint) => gaps.extend(of_call(graph, suspect, target)?),
        Some(Label::ApiInterface) if kind == FactKind::Calls => {
            let calls = graph.links(urn(suspect), Direction::Out, &[EdgeType::HasEndpoint])?;
            for call in calls {
                gaps.extend(of_call(graph, &call.other, target)?);
            }
        }
        label
            if label != target.label() || (text(suspect, "kind") == "bucket") != (text(target, "kind") == "bucket") => {
        }
        _ if could_be(name(suspect), name(target)) || is_renamed && could_be_renamed(name(suspect), name(target)) => {
            gaps.extend(hiding(suspect, kind));
        }
        _ => {}
    }
    Ok(gaps)
}

fn of_call(graph: &GraphView, call: &Fact, target: &Fact) -> Result<Vec<Gap>, Error> {
    let mut gaps = Vec::from_iter(unmatched_call(call, target));
    if gaps.is_empty() || is_variant(graph, call)? {
        return Ok(Vec::new());
    }
    // Its review item is its own, or that of its host.
    let hosts = graph.links(urn(call), Direction::In, &[EdgeType::HasEndpoint])?;
    let mut items = recorded::on(call).chain(hosts.iter().flat_map(|it| recorded::on(&it.other)));
    gaps[0].id = items.find(|it| it.could_hide(FactKind::Calls)).and_then(|it| it.id);
    let segments: Vec<_> = text(call, "path").split('/').filter(|it| !it.is_empty()).collect();
    if segments.len() > 1 || segments.iter().any(|it| !it.contains('{')) {
        Ok(gaps)
    } else {
        bearing_on(graph, call, gaps, target)
    }
}

/// Whether each line that makes this call also makes one that was matched, and whose path ends alike: a base that is
/// known on one way there, and not on another.
fn is_variant(graph: &GraphView, call: &Fact) -> Result<bool, Error> {
    let last =
        |it: &Fact| text(it, "path").rsplit('/').find(|it| !it.is_empty() && !it.contains('{')).map(str::to_owned);
    for caller in graph.links(urn(call), Direction::In, &[EdgeType::Calls])? {
        let mut others = graph.links(urn(&caller.other), Direction::Out, &[EdgeType::Calls])?;
        others.retain(|it| steps::is_served(&it.other) && last(&it.other) == last(call));
        let matched: Vec<_> = others.iter().flat_map(|it| Place::all_of(&it.edge)).collect();
        if !Place::all_of(&caller.edge).iter().all(|it| matched.contains(it)) {
            return Ok(false);
        }
    }
    Ok(last(call).is_some())
}

/// Of gaps that show no part of a name, those that could hide a call of the target, if that is an endpoint.
fn bearing_on(graph: &GraphView, holder: &Fact, gaps: Vec<Gap>, target: &Fact) -> Result<Vec<Gap>, Error> {
    let mut kept = Vec::new();
    for gap in gaps {
        if target.label() != Some(Label::ApiEndpoint) || relevance::could_call(graph, urn(holder), &gap, target)? {
            kept.push(gap);
        }
    }
    Ok(kept)
}

fn unmatched_call(call: &Fact, target: &Fact) -> Option<Gap> {
    let (host, has_no_path) = (text(call, "host"), call.review.iter().any(|it| it.flag.code == Code::UNRESOLVED_CALL));
    let could_match = match target.label() {
        Some(Label::ApiEndpoint) => steps::is_served(target) && could_reach(call, target),
        // The endpoints of a service that was not read are not known.
        _ => !text(target, "unread").is_empty(),
    };
    let reason = match host {
        _ if text(call, "direction") != "outbound" || !could_match || has_no_path && is_public_host(host) => {
            return None;
        }
        _ if has_no_path => "The URL that is called is known only at run time".to_owned(),
        "" => "Nothing says which host is called".to_owned(),
        _ => format!("The call to {host} was matched to no endpoint"),
    };
    Some(gap(GapKind::UnresolvedCall, call, reason))
}

fn gap(kind: GapKind, node: &Fact, reason: String) -> Gap {
    Gap::new(kind, name(node), reason, Place::all_of(node).into_iter().next())
}

/// The node's gaps that could hide a fact of that kind.
pub fn hiding(node: &Fact, kind: FactKind) -> Vec<Gap> {
    let unresolved = match kind {
        FactKind::Channels => GapKind::UnresolvedChannel,
        FactKind::Tables => GapKind::UnresolvedTable,
        _ => GapKind::UnresolvedCall,
    };
    recorded::on(node).filter(|it| it.could_hide(kind)).map(|it| shown(it, name(node), unresolved)).collect()
}

/// `unresolved` is its kind unless it is unread code.
fn shown(gap: recorded::Gap, name: &str, unresolved: GapKind) -> Gap {
    let kind = if recorded::UNREAD.contains(&gap.flag.code) { GapKind::UnreadCode } else { unresolved };
    let name = if gap.flag.code == Code::LIBRARY_WITHOUT_RULE { &gap.flag.detail } else { name };
    let (reason, place) = (gap.reason(), Place { repo: gap.repo.clone(), file: gap.file.clone(), line: gap.line });
    Gap { id: gap.id.clone(), ..Gap::new(kind, name, reason, Some(place)) }
}

/// An accepted gap is still named, with what the team has said of it.
pub fn with_acceptances(graph: &GraphView, gaps: impl IntoIterator<Item = Gap>) -> Result<Vec<Gap>, Error> {
    let mut gaps = Vec::from_iter(gaps);
    for gap in &mut gaps {
        let Some((id, place)) = gap.id.as_ref().zip(gap.place.as_ref()) else { continue };
        let Some(mut accepted) = graph.acceptances.of_id(&place.repo, id)? else { continue };
        accepted.reason = cr_graph::secrets::mask_credentials(&accepted.reason);
        gap.reason += &format!(
            ". Accepted{}: {}",
            if accepted.hides_nothing { " as hiding nothing" } else { "" },
            accepted.reason
        );
        gap.accepted = Some(accepted);
    }
    gaps.sort_by_key(|it| !it.is_open());
    Ok(gaps)
}

/// For a table, something from each service that could get at it: those that use it or connect to its database.
/// `None` for what anybody could reach.
fn sharers(graph: &GraphView, target: &Fact) -> Result<Option<Vec<Urn>>, Error> {
    if target.label() != Some(Label::DataContainer) {
        return Ok(None);
    }
    let mut sharers: Vec<_> = target.urns().collect();
    for datastore in graph.links(urn(target), Direction::Out, &[EdgeType::HostedOn])? {
        for database in graph.links(urn(&datastore.other), Direction::Out, &[EdgeType::ConnectsTo])? {
            let connections = graph.links(urn(&database.other), Direction::In, &[EdgeType::ConnectsTo])?;
            sharers.extend(connections.iter().map(|it| urn(&it.other).clone()));
        }
    }
    Ok(Some(sharers))
}

/// Every service may serve `GET /health`. Those endpoints call nothing, and so are left out.
fn namesakes(graph: &GraphView, endpoint: &Fact) -> Result<Vec<Arc<Fact>>, Error> {
    Ok(match graph.namesakes.borrow_mut().entry(name(endpoint).to_owned()) {
        Entry::Occupied(known) => known.get().clone(),
        Entry::Vacant(entry) => {
            let all = graph.store.facts(Selection::Named(name(endpoint)))?.facts.into_iter();
            entry.insert(all.filter(|it| !steps::is_served(it)).map(Arc::new).collect()).clone()
        }
    })
}

/// All those of `repo`, and of other repositories as many as the limit allows.
fn suspects(graph: &GraphView, repo: &str, target: &Fact) -> Result<Rc<Suspects>, Error> {
    let kind = dependents_of(target);
    if let Some(known) = graph.suspects.borrow().get(&(repo.to_owned(), kind)) {
        return Ok(known.clone());
    }
    let (codes, limit) = (kind.codes(), MAX_ELSEWHERE);
    let mut nodes = match graph.flagged.borrow_mut().entry(kind) {
        Entry::Occupied(known) => known.get().clone(),
        Entry::Vacant(entry) => {
            let mut nodes = graph.store.facts(Selection::Flagged { codes: &codes, limit })?.facts;
            nodes.extend(graph.store.facts(Selection::Unread { limit })?.facts);
            entry.insert(nodes.into_iter().map(Arc::new).collect()).clone()
        }
    };
    let has = |node: &Fact, code: &Code| node.review.iter().any(|it| it.flag.code == *code);
    let is_cut = codes.iter().any(|code| nodes.iter().filter(|it| has(it, code)).count() >= limit)
        || nodes.iter().filter_map(|it| unread(it)).count() >= limit;
    if is_cut {
        nodes.extend(graph.repository(repo)?.iter().filter(|it| it.node().is_some()).cloned());
    }
    nodes.retain(|it| codes.iter().any(|code| has(it, code)) || unread(it).is_some());
    let suspects = Rc::new(Suspects { nodes, is_complete: !is_cut || graph.store.repository_count()? == 1 });
    graph.suspects.borrow_mut().insert((repo.to_owned(), kind), suspects.clone());
    Ok(suspects)
}
