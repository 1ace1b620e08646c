//! A field that leaves one model leaves every endpoint that returns the model. To the reader that is one change.

use std::collections::BTreeSet;

use cr_graph::{Label, Urn};
use cr_impact::{Impact, Loss, LossKind};

pub struct Group<'c> {
    pub kind: &'c LossKind,
    /// That of the worst loss, with the dependents and gaps of all.
    pub impact: Impact,
    pub endpoints: BTreeSet<&'c Urn>,
}

/// The losses come with the worst first, and so do the groups.
pub fn of(losses: &[Loss]) -> Vec<Group<'_>> {
    let mut groups: Vec<Group> = Vec::new();
    for Loss { kind, impact } in losses {
        let field = field_of(kind, impact);
        let Some(group) = groups.iter_mut().find(|it| field.is_some() && field_of(it.kind, &it.impact) == field) else {
            groups.push(Group { kind, impact: impact.clone(), endpoints: BTreeSet::from([&impact.subject.urn]) });
            continue;
        };
        group.endpoints.insert(&impact.subject.urn);
        let all = &mut group.impact;
        for new in &impact.dependents {
            let is_known = all
                .dependents
                .iter()
                .any(|it| (&it.thing, &it.on, &it.places, it.effect) == (&new.thing, &new.on, &new.places, new.effect));
            all.dependents.extend((!is_known).then(|| new.clone()));
        }
        all.gaps = Vec::from_iter(BTreeSet::from_iter(all.gaps.iter().chain(&impact.gaps).cloned()));
        all.filtered_out += impact.filtered_out;
        all.goes_further |= impact.goes_further;
    }
    groups
}

/// The last name of an endpoint's field, and what becomes of it.
fn field_of(kind: &LossKind, impact: &Impact) -> Option<(String, LossKind)> {
    let last = |path: &str| path.rsplit('.').next().unwrap_or(path).to_owned();
    let field = impact.field.as_ref().filter(|_| impact.subject.label == Some(Label::ApiEndpoint))?;
    Some((
        last(field),
        if let LossKind::Renamed { to } = kind { LossKind::Renamed { to: last(to) } } else { kind.clone() },
    ))
}
