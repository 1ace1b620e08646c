//! Decides which URNs are one thing.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use cr_grounding::Quality;
use rustc_hash::FxHashMap;

use crate::{Label, Observation, Subject, Urn, Weld};

#[derive(Debug, Default)]
pub(crate) struct Welding<'a> {
    survivors: FxHashMap<&'a Urn, &'a Urn>,
    /// The URNs that stay apart because their claims conflict, each with the reason of such a claim.
    contested: BTreeMap<&'a Urn, &'a str>,
}

impl<'a> Welding<'a> {
    pub fn new(observations: &[&'a Observation]) -> Self {
        let (mut claims, mut differing) = (Vec::new(), Vec::new());
        for &observation in observations {
            let Subject::Weld(weld) = &observation.subject else { continue };
            if !observation.stance.supports() {
                differing.push(weld);
            } else if observation.grounding.quality() >= Quality::High && !weld.reason.is_empty() {
                claims.push(Claim { weld, env: observation.env.as_deref() });
            }
        }
        let mut welding = Self::default();
        if claims.is_empty() {
            return welding;
        }
        claims.sort_by_key(|claim| (&claim.weld.from, &claim.weld.reason));

        let (mut sets, competing) = join_unrivalled(&claims);
        let labels = observed_labels(observations);
        let impossible = sets.joining_different_things(&differing, &labels);
        for (index, Claim { weld, .. }) in claims.iter().enumerate() {
            if competing.contains(&index) || impossible.contains(sets.root(&weld.from)) {
                for urn in [&weld.from, &weld.to] {
                    welding.contested.entry(urn).or_insert(&weld.reason);
                }
            }
        }
        for (root, members) in sets.members() {
            let observed = members.iter().copied().filter(|urn| labels.contains_key(urn));
            let survivor = observed.min_by_key(|&urn| (Reverse(urn.specificity()), urn));
            if let Some(survivor) = survivor.filter(|_| !impossible.contains(root)) {
                welding.survivors.extend(members.iter().map(|&member| (member, survivor)));
            }
        }
        welding
    }

    pub fn survivor<'u>(&self, urn: &'u Urn) -> &'u Urn
    where
        'a: 'u,
    {
        if self.survivors.is_empty() { urn } else { self.survivors.get(urn).copied().unwrap_or(urn) }
    }

    pub fn contested(&self, urn: &Urn) -> Option<&'a str> {
        self.contested.get(urn).copied()
    }
}

struct Claim<'a> {
    weld: &'a Weld,
    env: Option<&'a str>,
}

/// Applies each claim whose rivals all lead to the same thing, and returns the positions of the rest.
/// Joining never creates a rivalry, so the order in which claims apply does not matter.
fn join_unrivalled<'a>(claims: &[Claim<'a>]) -> (Sets<'a>, BTreeSet<usize>) {
    let mut sets = Sets::default();
    let mut waiting: BTreeSet<usize> = (0..claims.len()).collect();
    loop {
        let before = waiting.len();
        let groups = claims.chunk_by(|a, b| a.weld.from == b.weld.from && a.weld.reason == b.weld.reason);
        for (index, (claim, group)) in groups.flat_map(|group| group.iter().map(move |one| (one, group))).enumerate() {
            let mut rivals = group.iter().filter(|rival| rival.env.zip(claim.env).is_none_or(|(a, b)| a == b));
            if waiting.contains(&index) && rivals.all(|rival| sets.root(&rival.weld.to) == sets.root(&claim.weld.to)) {
                sets.join(&claim.weld.from, &claim.weld.to);
                waiting.remove(&index);
            }
        }
        if waiting.len() == before {
            return (sets, waiting);
        }
    }
}

fn observed_labels<'a>(observations: &[&'a Observation]) -> FxHashMap<&'a Urn, Label> {
    let mut labels = FxHashMap::default();
    for &observation in observations.iter().filter(|observation| observation.stance.supports()) {
        if let Subject::Node(node) = &observation.subject {
            let label = labels.entry(&node.urn).or_insert(node.label);
            *label = node.label.min(*label);
        }
    }
    labels
}

/// Disjoint sets of URNs, each named by its smallest member.
#[derive(Default)]
struct Sets<'a> {
    parents: BTreeMap<&'a Urn, &'a Urn>,
}

impl<'a> Sets<'a> {
    fn root(&mut self, urn: &'a Urn) -> &'a Urn {
        let mut root = urn;
        while let Some(&parent) = self.parents.get(root) {
            root = parent;
        }
        if root != urn {
            self.parents.insert(urn, root);
        }
        root
    }

    fn join(&mut self, a: &'a Urn, b: &'a Urn) {
        let (a, b) = (self.root(a), self.root(b));
        if a != b {
            self.parents.insert(a.max(b), a.min(b));
        }
    }

    fn members(&mut self) -> BTreeMap<&'a Urn, Vec<&'a Urn>> {
        let mut members = BTreeMap::new();
        for urn in self.parents.keys().copied().collect::<Vec<_>>() {
            let root = self.root(urn);
            members.entry(root).or_insert_with(|| vec![root]).push(urn);
        }
        members
    }

    /// The roots of the sets that hold two labels, or two URNs known to differ.
    fn joining_different_things(
        &mut self,
        differing: &[&'a Weld],
        labels: &FxHashMap<&Urn, Label>,
    ) -> BTreeSet<&'a Urn> {
        let mut roots = BTreeSet::new();
        for weld in differing.iter().filter(|weld| weld.from != weld.to) {
            let root = self.root(&weld.from);
            if root == self.root(&weld.to) {
                roots.insert(root);
            }
        }
        for (root, members) in self.members() {
            if members.iter().filter_map(|urn| labels.get(urn)).collect::<BTreeSet<_>>().len() > 1 {
                roots.insert(root);
            }
        }
        roots
    }
}
