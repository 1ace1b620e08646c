//! Observations become facts in two steps: weld, then agree.

use std::cmp::Reverse;

use cr_grounding::{Basis, Flag, Quality, ReviewCode, Source, Statement, Verdict, agree};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::{FactKey, Node, Observation, Subject, Urn, merge, weld::Welding};

/// Below this many items, waking another thread costs more than it saves.
const MANY: usize = 2048;

/// The result depends on the set of observations alone, not on their order.
pub fn fold<'a>(observations: impl IntoIterator<Item = &'a Observation>) -> Folded<'a> {
    let observations: Vec<_> = observations.into_iter().collect();
    let welding = Welding::new(&observations);
    let mut keyed: Vec<_> = observations.into_iter().filter_map(|o| Some((key_of(o, &welding)?, o))).collect();
    if keyed.len() < MANY {
        keyed.sort_unstable_by_key(|&(key, _)| key);
    } else {
        keyed.par_sort_unstable_by_key(|&(key, _)| key);
    }

    let groups: Vec<_> = keyed.chunk_by(|a, b| a.0 == b.0).collect();
    let (nodes, edges) = groups.split_at(groups.partition_point(|group| group[0].0.target().is_none()));
    let rule =
        |group: &[(FactKey<'a>, &'a Observation)]| Ruling::new(group[0].0, group.iter().map(|&(_, o)| o).collect());
    let mut rulings = Vec::with_capacity(groups.len());
    let on_nodes = map_all(nodes, |group| {
        let ruling = rule(group)?;
        let contested = ruling.observations.iter().find_map(|o| welding.contested(o.subject.anchor()));
        Some(Ruling { contested, ..ruling })
    });
    rulings.extend(on_nodes.into_iter().flatten());
    let standing: FxHashSet<_> =
        rulings.iter().filter(|it| !it.verdict.is_rejected()).map(|it| it.key.anchor()).collect();
    let has_ends =
        |key: FactKey| standing.contains(key.anchor()) && key.target().is_some_and(|to| standing.contains(to));
    rulings.extend(map_all(edges, |group| has_ends(group[0].0).then(|| rule(group))?).into_iter().flatten());
    Folded { rulings, welding }
}

/// Maps a list in order, on every core if it is long.
pub fn map_all<'a, T: Sync, U: Send>(items: &'a [T], map: impl Fn(&'a T) -> U + Send + Sync) -> Vec<U> {
    if items.len() < MANY / 4 {
        items.iter().map(map).collect()
    } else {
        items.par_iter().with_min_len(64).map(map).collect()
    }
}

/// The fold's decisions, borrowing from the observations. A sync needs no more, and copies nothing.
#[derive(Debug)]
pub struct Folded<'a> {
    /// Sorted by key.
    rulings: Vec<Ruling<'a>>,
    welding: Welding<'a>,
}

impl<'a> Folded<'a> {
    /// Nodes, then edges. Rejected facts are among them.
    pub fn rulings(&self) -> &[Ruling<'a>] {
        &self.rulings
    }

    /// Finds a fact, also by the key that it had before a weld.
    pub fn find(&self, key: FactKey) -> Option<&Ruling<'a>> {
        let key = match key {
            FactKey::Node(urn) => FactKey::Node(self.welding.survivor(urn)),
            FactKey::Edge { from, kind, to, variant } => {
                FactKey::Edge { from: self.welding.survivor(from), kind, to: self.welding.survivor(to), variant }
            }
        };
        self.rulings.binary_search_by(|ruling| ruling.key.cmp(&key)).ok().map(|index| &self.rulings[index])
    }

    /// The standing node that a URN names, if any.
    pub fn resolve(&self, urn: &Urn) -> Option<&'a Urn> {
        self.find(FactKey::Node(urn)).filter(|ruling| !ruling.verdict.is_rejected()).map(|ruling| ruling.key.anchor())
    }
}

fn key_of<'a>(observation: &'a Observation, welding: &Welding<'a>) -> Option<FactKey<'a>> {
    let key = FactKey::of(&observation.subject)?;
    let welded = key.moved(welding.survivor(key.anchor()), key.target().map(|urn| welding.survivor(urn)));
    let is_loop = |key: FactKey| key.target() == Some(key.anchor());
    // An edge between two names of one thing says nothing.
    (is_loop(key) || !is_loop(welded)).then_some(welded)
}

/// One thing with its observations and its verdict.
#[derive(Debug)]
pub struct Ruling<'a> {
    key: FactKey<'a>,
    verdict: Verdict,
    /// Supporting ones first, by tier, repository, file and line.
    observations: Vec<&'a Observation>,
    contested: Option<&'a str>,
}

impl<'a> Ruling<'a> {
    /// Returns `None` when no observation supports the thing.
    pub fn new(key: FactKey<'a>, mut observations: Vec<&'a Observation>) -> Option<Self> {
        observations.sort_unstable_by_key(|&o| (o.stance, Reverse(o.grounding.quality()), &o.repo, &o.file, o.line, o));
        observations.dedup();
        let statements: Vec<_> = observations
            .iter()
            .map(|o| Statement { grounding: &o.grounding, stance: o.stance, env: o.env.as_deref() })
            .collect();
        let verdict = agree(&statements, merge::clash(&observations))?;
        Some(Self { key, verdict, observations, contested: None })
    }

    pub fn key(&self) -> FactKey<'a> {
        self.key
    }

    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    pub fn observations(&self) -> &[&'a Observation] {
        &self.observations
    }

    pub fn support(&self) -> impl Iterator<Item = &'a Observation> + Clone + '_ {
        self.observations.iter().copied().filter(|observation| observation.stance.supports())
    }

    /// The observed node that gives this one its label and name.
    pub fn node(&self) -> Option<&'a Node> {
        match &self.support().min_by_key(|observation| self.precedence(observation))?.subject {
            Subject::Node(node) => Some(node),
            _ => None,
        }
    }

    pub fn needs_review(&self) -> bool {
        self.flags().iter().any(|(_, at)| !at.is_moot)
    }

    /// Whose name and properties prevail, lowest first: a declaration's, then the survivor's own. Ties go by tier.
    pub(crate) fn precedence(&self, observation: &Observation) -> (bool, bool, bool) {
        let grounding = &observation.grounding;
        let is_merged = observation.subject.anchor() != self.key.anchor();
        (grounding.source() != Source::Declared, grounding.quality() == Quality::Speculative, is_merged)
    }

    /// Each flag with the observation that gives its place. A declaration answers the extractors' questions.
    pub(crate) fn flags(&self) -> Vec<(Flag, &'a Observation)> {
        let is_declared = self.verdict.source == Source::Declared && self.verdict.quality == Quality::Exact;
        let mut flags = Vec::new();
        for observation in self.support().filter(|o| !is_declared || o.grounding.source() == Source::Declared) {
            flags.extend(observation.flags.iter().map(|flag| (flag.clone(), observation)));
            if observation.grounding.basis() == Basis::Untagged && self.verdict.quality == Quality::Speculative {
                flags.push((Flag::new(ReviewCode::UNTAGGED, ""), observation));
            }
        }
        if let Some((reason, first)) = self.contested.zip(self.support().min_by_key(|it| it.is_moot)) {
            flags.push((Flag::new(ReviewCode::COMPETING_WELDS, reason), first));
        }
        flags
    }
}
