//! The dependencies that are part of a cycle. In SQL this would take the closure of the whole graph.

use std::collections::{HashMap, VecDeque, hash_map::Entry};

use cr_graph::{EdgeType, Fact, Urn};
use cr_grounding::Quality;

use super::facts::dependency;
use super::source::{name, urn};
use super::{Cells, Source, cells};
use crate::Error;

/// For each service, those that depend on it, with the tier of that.
type Dependents<'a> = HashMap<&'a Urn, Vec<(&'a Fact, Quality)>>;

pub fn rows(source: &Source) -> Result<Vec<Cells>, Error> {
    let (edges, mut dependents) = (source.edges(&[EdgeType::DependsOn])?, Dependents::new());
    for (from, link) in &edges {
        dependents.entry(urn(&link.other)).or_default().push((from, link.edge.verdict.quality));
    }
    let mut rows = Vec::new();
    for of_service in edges.chunk_by(|a, b| urn(a.0) == urn(b.0)) {
        let (service, mut ways) = (of_service[0].0, HashMap::new());
        for (_, link) in of_service {
            for tier in Quality::ALL.into_iter().filter(|tier| *tier <= link.edge.verdict.quality) {
                let next = ways.entry(tier).or_insert_with(|| ways_to(service, &dependents, tier));
                if next.contains_key(urn(&link.other)) {
                    let back = std::iter::successors(Some(&*link.other), |at| next[urn(at)]).map(name);
                    let path = [name(service)].into_iter().chain(back).collect::<Vec<_>>().join(" -> ");
                    rows.push(source.row_at(
                        [dependency(link), cells![path]].concat(),
                        &link.edge,
                        tier,
                        urn(service),
                    )?);
                    break;
                }
            }
        }
    }
    Ok(rows)
}

/// For each service that reaches `end` by edges of that tier or better, the next one on its shortest way there.
fn ways_to<'a>(end: &'a Fact, dependents: &Dependents<'a>, least: Quality) -> HashMap<&'a Urn, Option<&'a Fact>> {
    let (mut next, mut pending) = (HashMap::from([(urn(end), None)]), VecDeque::from([end]));
    while let Some(at) = pending.pop_front() {
        for (dependent, _) in dependents.get(urn(at)).into_iter().flatten().filter(|it| it.1 >= least) {
            if let Entry::Vacant(entry) = next.entry(urn(dependent)) {
                entry.insert(Some(at));
                pending.push_back(dependent);
            }
        }
    }
    next
}
