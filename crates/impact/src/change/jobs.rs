//! The kinds of job that lose their handler, on a queue that goes on serving others.

use std::collections::BTreeSet;

use cr_graph::EdgeType as E;
use cr_insight::Direction::In;

use super::{LossKind, Removal, Versions};
use crate::{
    Error,
    graph::urn,
    steps::{self, Flow, jobs},
};

/// `found` has the channels that are no longer listened to at all.
pub fn find(versions: &Versions, found: &[Removal]) -> Result<Vec<Removal>, Error> {
    let facts = versions.before.repository(versions.repo)?;
    let handled = facts.iter().filter_map(|it| Some((it, it.edge().filter(|it| it.kind == E::ListensTo)?)));
    let handled: BTreeSet<_> = handled.flat_map(|(fact, edge)| jobs(fact).map(move |job| (&edge.to, job))).collect();
    let mut removals = Vec::new();
    for (queue, job) in handled {
        let Some(queue) =
            versions.before.node(queue)?.filter(|it| found.iter().all(|lost| urn(&lost.subject) != urn(it)))
        else {
            continue;
        };
        let earlier = versions.before.links(urn(&queue), In, &[E::ListensTo])?;
        for subject in versions.successors(&queue)? {
            let mut users = steps::senders(versions.after, &subject)?;
            users.retain(|it| jobs(&it.link.edge).any(|it| it == job));
            let mut unheard = Vec::new();
            for sender in users {
                // A new listener that names no job may take any.
                let takes_it = |it: &steps::Step| match jobs(&it.link.edge).next() {
                    Some(_) => jobs(&it.link.edge).any(|job| jobs(&sender.link.edge).any(|it| it == job)),
                    None => earlier
                        .iter()
                        .all(|old| urn(&old.other) != urn(&it.link.other) || jobs(&old.edge).next().is_some()),
                };
                if !steps::from(versions.after, &sender.on, Flow::Downstream)?.iter().any(takes_it) {
                    unheard.push(sender.coming_from(urn(&queue)));
                }
            }
            let (field, kind) = (Some(job.to_owned()), LossKind::NoLongerHeard);
            removals.extend((!unheard.is_empty()).then_some(Removal { subject, field, kind, users: unheard }));
        }
    }
    Ok(removals)
}
