//! What a working tree changes against a revision, and who depends on that anywhere in the stored graph.

mod auth;
mod bodies;
mod compared;
mod facts;
mod jobs;
mod losses;
mod outlines;
mod rerouted;
mod returned_rows;
mod schema;
mod shapes;

use std::{collections::BTreeSet, path::Path, sync::Arc};

use cr_graph::{Edge, EdgeType, Fact, Urn};
use cr_grounding::Quality;
use cr_insight::Filter;
use serde::Serialize;

pub use self::{
    compared::Compared,
    facts::{FactChange, Movement},
};
use crate::{Error, Gap, GapKind, GraphView, Impact, Thing, Verdict, gaps, graph::urn, steps::Step, walk};

/// A stored graph twice, each time with one version of a repository laid over it.
#[derive(Clone, Copy)]
pub struct Versions<'a> {
    pub before: &'a GraphView<'a>,
    pub after: &'a GraphView<'a>,
    pub repo: &'a str,
    /// The revision as the user gave it, and the commit that `before` has.
    pub base: &'a str,
    pub merge_base: &'a str,
    /// The folder that was analysed.
    pub scope: &'a Path,
    /// Whether the graph below has the repository, and so what lies outside that folder.
    pub is_stored: bool,
    pub changed_files: &'a [String],
    /// The other repositories whose links differ on the two sides.
    pub relinked: &'a [String],
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ChangeImpact {
    pub repo: String,
    pub base: String,
    pub merge_base: String,
    pub verdict: Verdict,
    /// The best tier among the dependents that break.
    pub quality: Option<Quality>,
    /// What the change takes away, the worst first.
    pub losses: Vec<Loss>,
    pub facts: Vec<FactChange>,
    /// What could hide a part of the change.
    pub gaps: Vec<Gap>,
    pub compared: Compared,
}

impl ChangeImpact {
    /// Adds losses and gaps, also those of another repository that uses this one as a library, and judges anew.
    pub fn add(&mut self, losses: Vec<Loss>, gaps: Vec<Gap>) {
        for loss in losses {
            let key = |it: &Loss| (it.kind.clone(), it.impact.subject.urn.clone(), it.impact.field.clone());
            if !self.losses.iter().any(|it| key(it) == key(&loss)) {
                self.losses.push(loss);
            }
        }
        self.gaps.extend(gaps);
        self.losses.sort_by_key(|loss| std::cmp::Reverse((loss.impact.verdict, loss.impact.quality)));
        let least = if self.gaps.iter().any(Gap::is_open) { Verdict::Unknown } else { Verdict::NoneFound };
        self.verdict = self.losses.iter().map(|loss| loss.impact.verdict).fold(least, Verdict::max);
        self.quality = self.losses.iter().filter_map(|loss| loss.impact.quality).max();
    }

    /// As a gate: on a break at `tier` or better and, if `on_unknown`, on any answer but "none found".
    pub fn fails(&self, tier: Quality, on_unknown: bool) -> bool {
        self.breaks_at(tier) || on_unknown && self.verdict != Verdict::NoneFound
    }

    pub fn breaks_at(&self, tier: Quality) -> bool {
        self.quality.is_some_and(|quality| quality >= tier)
    }
}

/// Something that others may have relied on, with those who still do.
#[derive(Debug, Serialize)]
pub struct Loss {
    #[serde(flatten)]
    pub kind: LossKind,
    #[serde(flatten)]
    pub impact: Impact,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case", tag = "change")]
pub enum LossKind {
    Removed,
    NoLongerPublished,
    NoLongerHeard,
    NoLongerWritten,
    /// It is still served, and calls of it go elsewhere.
    NoLongerReached,
    Renamed {
        to: String,
    },
    Retyped {
        from: String,
        to: String,
    },
    /// A request must now have the field.
    Required,
    /// The fields were known before, and are not now.
    ShapeUnknown,
    /// A response without a known shape is made in another way.
    MayDiffer,
    /// An endpoint no longer refuses anonymous requests.
    AuthRemoved,
    /// It may no longer refuse them.
    AuthUnknown,
}

/// What `after` takes away from `before`, and who depends on that.
pub fn compare(versions: &Versions, filter: &Filter, depth: usize) -> Result<ChangeImpact, Error> {
    let (Versions { repo, scope, .. }, filter) = (*versions, filter.resolved(versions.after.store)?);
    let mut losses = Vec::new();
    let mut removals = losses::find(versions)?;
    removals.extend(jobs::find(versions, &removals)?);
    schema::add_changes(versions, &mut removals)?;
    returned_rows::add_readers(versions, &mut removals)?;
    removals.extend(rerouted::find(versions)?);
    removals.extend(auth::losses(versions)?);
    removals.extend(shapes::changes(versions)?);
    bodies::add_changes(versions, &mut removals)?;
    let uncompared = outlines::add_changes(versions, &mut removals)?;
    for Removal { subject, field, kind, users } in removals {
        // Who calls an endpoint that is opened notices nothing.
        let is_opened = matches!(kind, LossKind::AuthRemoved | LossKind::AuthUnknown);
        let mut reach = walk::walk(versions.after, &subject, users, &filter, if is_opened { 1 } else { depth })?;
        reach.goes_further &= !is_opened;
        // A call to a route that is gone matches nothing now, and is already listed.
        let mut gaps = match kind {
            LossKind::NoLongerReached => Vec::new(),
            _ if is_opened => Vec::new(),
            LossKind::Removed | LossKind::Renamed { .. } if field.is_none() => gaps::around_gone(versions, &subject)?,
            _ => gaps::around_field(versions.after, &subject, field.as_deref())?,
        };
        gaps.retain(|gap| !reach.dependents.iter().any(|it| gap.place.iter().any(|at| it.places.contains(at))));
        losses.push(Loss { kind, impact: Impact::new(Thing::of(&subject), field.as_deref(), reach, gaps) });
    }

    let mut gaps = gaps::in_changed_files(versions)?;
    gaps.extend(uncompared);
    if !losses.is_empty() && scope != Path::new("") && !versions.is_stored {
        let reason = format!("Only {} was analysed, and no stored graph has the rest", scope.display());
        gaps.push(Gap::new(GapKind::Unexamined, repo, reason, None));
    }
    let mut change = ChangeImpact {
        repo: repo.to_owned(),
        base: versions.base.to_owned(),
        merge_base: versions.merge_base.to_owned(),
        verdict: Verdict::NoneFound,
        quality: None,
        losses: Vec::new(),
        facts: facts::changes(versions)?,
        gaps: Vec::new(),
        compared: Compared::of(versions)?,
    };
    change.add(losses, gaps);
    Ok(change)
}

/// A loss, with its direct dependents as they are after the change.
struct Removal {
    subject: Arc<Fact>,
    field: Option<String>,
    kind: LossKind,
    users: Vec<Step>,
}

impl Versions<'_> {
    /// Reads at once, on one side, the edges of this type at the nodes that `end` picks from the repository's old ones.
    fn read_ahead(&self, side: &GraphView, kind: EdgeType, end: fn(&Edge) -> &Urn) -> Result<(), Error> {
        let facts = self.before.repository(self.repo)?;
        let ends: BTreeSet<_> = facts.iter().filter_map(|it| it.edge()).filter(|it| it.kind == kind).map(end).collect();
        side.read_ahead(&Vec::from_iter(ends.into_iter().cloned()), &[kind])
    }

    /// What became of a node. It may have become several, where a weld came apart.
    fn successors(&self, node: &Fact) -> Result<Vec<Arc<Fact>>, Error> {
        let mut found: Vec<Arc<Fact>> = Vec::new();
        for old in node.urns() {
            found.extend(self.after.node(&old)?.filter(|new| found.iter().all(|known| urn(known) != urn(new))));
        }
        Ok(found)
    }
}
