//! Which database each service connects to.

use std::collections::{BTreeMap, HashSet};

use cr_graph::{EdgeType as E, Fact, Label};
use cr_grounding::Quality;
use cr_impact::Link;
use cr_insight::Direction::Out;

use super::source::{name, property, urn};
use super::{Cells, Source, cells};
use crate::Error;

/// Datastores that keep nothing for good.
const CACHES: [&str; 2] = ["redis", "memcached"];

pub fn rows(source: &Source) -> Result<Vec<Cells>, Error> {
    let (graph, mut rows) = (&source.graph, Vec::new());
    let known = |datastore: &Fact, service: &Fact, tier: Quality| -> Result<Vec<Cells>, Error> {
        let row = |it: &Link| {
            let own = cells![urn(&it.other), name(&it.other), property(&it.other, "technology")];
            source.row_at(own, &it.edge, tier.min(it.edge.verdict.quality), urn(service))
        };
        let targets = source.links(datastore, &[E::ConnectsTo])?;
        targets.iter().filter(|it| it.other.label() == Some(Label::Database)).map(row).collect()
    };

    // A declared database belongs to no service. Those connect to it that use its tables.
    let (mut declared, mut with_other_tables) = (BTreeMap::new(), HashSet::new());
    for (code, used) in source.edges(&[E::Reads, E::Writes])? {
        let Some(service) = graph.service_of(urn(code))? else { continue };
        let homes = graph.links(urn(&used.other), Out, &[E::HostedOn])?;
        let Some(home) = homes.into_iter().find(|it| urn(&it.other).service_path().is_empty()) else {
            with_other_tables.insert(urn(&service).clone());
            continue;
        };
        let tier = used.edge.verdict.quality.min(home.edge.verdict.quality);
        let key = (urn(&service).clone(), urn(&home.other).clone());
        let (.., best) = declared.entry(key).or_insert((home.other, service, tier));
        *best = tier.max(*best);
    }
    for (datastore, service, tier) in declared.values() {
        rows.extend(known(datastore, service, *tier)?);
    }

    let with_declared: HashSet<_> = declared.keys().map(|(service, _)| service).collect();
    for (service, to) in source.edges(&[E::ConnectsTo])? {
        let (datastore, technology) = (&to.other, property(&to.other, "technology"));
        let is_placed = with_declared.contains(urn(service)) && !with_other_tables.contains(urn(service));
        if datastore.label() != Some(Label::Datastore) || is_placed {
            continue;
        }
        rows.extend(known(datastore, service, to.edge.verdict.quality)?);
        let is_cache = technology.is_some_and(|it| CACHES.contains(&it));
        if !is_cache && graph.links(urn(datastore), Out, &[E::ConnectsTo])?.is_empty() {
            rows.push(source.row(cells![None::<&str>, name(datastore), technology], &to.edge)?);
        }
    }
    Ok(rows)
}
