//! The facts that the report of an analysis is made of: services, dependencies, the nodes that are not structural, and
//! whatever else needs review.

use std::collections::BTreeSet;

use cr_graph::{EdgeType, Fact, FactKey, Folded, Observation, Ruling, Subject, fold, map_all};
use rustc_hash::FxHashSet;

use crate::{
    Error,
    neighbourhood::{Known, Neighbourhood},
    tables::{Anchor, Lookup, Tables, edge_type, is_summarised},
};

/// Of whole repositories. What they share is loaded and folded once.
pub(crate) fn of_stored(tables: &dyn Tables, repos: &[&str]) -> Result<Vec<Fact>, Error> {
    let mut rows = Vec::new();
    for repo in repos {
        rows.extend(tables.observations(Lookup::NotableIn(repo))?);
    }
    let notable: Vec<_> = rows.iter().map(|row| &row.observation).collect();
    let known = rows.iter().map(|row| (row.id, &row.observation)).collect();
    // Whatever is said of a summarised node is notable, so only another repository could have said more of one.
    let is_whole_store = tables.repository_count()? == FxHashSet::from_iter(repos).len();
    let is_complete =
        |it: &&Observation| is_whole_store && matches!(&it.subject, Subject::Node(node) if is_summarised(node.label));
    let (complete, others): (Vec<_>, Vec<_>) = notable.iter().copied().partition(is_complete);
    let near = around(tables, &others, known)?;
    Ok(within(&fold(near.observations().chain(complete)), &notable))
}

/// The facts that these stored observations bear on.
pub(crate) fn of_notable<'a>(
    tables: &'a dyn Tables,
    notable: &[&Observation],
    known: Known<'a>,
) -> Result<Vec<Fact>, Error> {
    Ok(within(&fold(around(tables, notable, known)?.observations()), notable))
}

/// All that is needed to fold those facts.
fn around<'a>(tables: &'a dyn Tables, notable: &[&Observation], known: Known<'a>) -> Result<Neighbourhood<'a>, Error> {
    let (mut nodes, mut starts, mut kinds) = (FxHashSet::default(), FxHashSet::default(), BTreeSet::new());
    for Observation { subject, .. } in notable {
        kinds.extend(edge_type(subject));
        if edge_type(subject).is_some() { &mut starts } else { &mut nodes }.insert(subject.anchor());
    }
    let mut near = Neighbourhood::knowing(tables, known);
    near.add_around(starts.into_iter().map(Anchor::of).collect(), &Vec::from_iter(kinds))?;
    near.add_nodes(nodes.into_iter().map(Anchor::of).collect())?;
    Ok(near)
}

/// The facts that these observations bear on, from a fold that has all of them. Sorted by key.
pub(crate) fn within(folded: &Folded, notable: &[&Observation]) -> Vec<Fact> {
    let repos: FxHashSet<&str> = notable.iter().map(|it| it.repo.as_str()).collect();
    let ruling =
        |it: &&Observation| folded.find(FactKey::of(&it.subject).unwrap_or(FactKey::Node(it.subject.anchor())));
    let mut rulings: Vec<_> = map_all(notable, ruling).into_iter().flatten().collect();
    // They lie in one list that is sorted by key.
    rulings.sort_unstable_by_key(|it| std::ptr::from_ref(*it));
    rulings.dedup_by_key(|it| std::ptr::from_ref(*it));
    map_all(&rulings, |it| is_reported(it, &repos).then(|| it.to_fact())).into_iter().flatten().collect()
}

fn is_reported(ruling: &Ruling, repos: &FxHashSet<&str>) -> bool {
    let is_dependency = matches!(ruling.key(), FactKey::Edge { kind: EdgeType::DependsOn, .. });
    (ruling.node().is_some_and(|node| is_summarised(node.label)) || is_dependency || ruling.needs_review())
        && !ruling.verdict().is_rejected()
        && ruling.support().any(|observation| repos.contains(observation.repo.as_str()))
}
