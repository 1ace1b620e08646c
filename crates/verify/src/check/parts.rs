//! A claim's score, and each of its parts.

use std::time::SystemTime;

use cr_graph::{Fact, Witness};
use cr_grounding::{Basis, Quality};
use cr_insight::Checkouts;
use cr_scores::{Poll, Scope, is_observed, rounded, worded};
use serde::Serialize;

use super::judge::Judgement;
use crate::index::{Index, State};

const DECAY: f64 = 0.9;
const HALF_LIFE_DAYS: f64 = 180.0;
const SECONDS_A_DAY: u64 = 86_400;

/// Each figure runs from 0 to 1. Of the steps of a path, the weakest counts.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Parts {
    pub linking: f64,
    pub relation: f64,
    pub validity: f64,
    pub path_decay: f64,
    pub witness_weight: f64,
    pub recency: f64,
    pub authority: f64,
    pub consensus: f64,
    /// How many owners are against it.
    pub contradictions: usize,
    /// `None` where there is no evidence for it.
    pub chain: Option<Chain>,
}

worded! {
    Chain {
        Whole = "whole",
        /// A step rests only on someone's word for it, with no reading behind that.
        Circular = "circular",
        /// A step no longer stands, or all its files have changed since they were read.
        Broken = "broken",
    }
}

impl Parts {
    pub(super) fn of(index: &Index, checkouts: &mut Checkouts, found: &Judgement, now: SystemTime) -> Self {
        let share = |count: usize| if count == 0 { 0.0 } else { 1.0 / count as f64 };
        let path = if found.edges.is_empty() { &[][..] } else { &found.path[..] };
        let facts: Vec<_> = path.iter().map(|id| &index.records[*id].fact).collect();
        let polls: Vec<_> = facts.iter().map(|fact| Poll::of(fact, &Scope::default())).collect();
        let least = |figures: &mut dyn Iterator<Item = f64>| rounded(figures.reduce(f64::min).unwrap_or(0.0));
        let of_witnesses = |figure: &dyn Fn(&Witness) -> f64| {
            least(&mut facts.iter().map(|fact| support(fact).map(figure).fold(0.0, f64::max)))
        };
        let (is_found, stands) = (!facts.is_empty(), found.state == State::Standing);
        Self {
            linking: rounded(share(found.subjects.len().max(usize::from(is_found))) * share(found.objects.len())),
            relation: f64::from(is_found),
            validity: f64::from(is_found && stands),
            path_decay: if is_found { rounded(DECAY.powi(facts.len() as i32 - 1)) } else { 0.0 },
            witness_weight: of_witnesses(&|it| weight(it.grounding.quality())),
            recency: of_witnesses(&|it| recency(index, it, now)),
            authority: of_witnesses(&|it| authority(index.dependents.get(&it.repo).copied().unwrap_or(0))),
            consensus: least(&mut polls.iter().map(Poll::agreement)),
            contradictions: polls.iter().flat_map(|it| &it.owners).filter(|it| !it.supports).count(),
            chain: facts.iter().map(|fact| if stands { chain(checkouts, fact) } else { Chain::Broken }).max(),
        }
    }

    pub fn score(&self) -> f64 {
        let fit = self.linking * self.relation * self.validity * self.path_decay;
        let strength = (self.witness_weight + self.recency + self.authority + self.consensus) / 4.0;
        let chain = if self.chain == Some(Chain::Whole) { 1.0 } else { 0.5 };
        rounded(fit * strength * chain / (1 + self.contradictions) as f64)
    }
}

fn support(fact: &Fact) -> impl Iterator<Item = &Witness> {
    fact.witnesses.iter().filter(|it| it.stance.supports())
}

fn weight(quality: Quality) -> f64 {
    match quality {
        Quality::Exact => 1.0,
        Quality::High => 0.8,
        Quality::Medium => 0.6,
        Quality::Low => 0.4,
        Quality::Speculative => 0.2,
    }
}

/// An imported witness has no date, and counts as one half-life old.
fn recency(index: &Index, witness: &Witness, now: SystemTime) -> f64 {
    let read_at = index.repositories.get(&witness.repo).and_then(|it| it.synced_at());
    let days = read_at.map(|at| (now.duration_since(at).unwrap_or_default().as_secs() / SECONDS_A_DAY) as f64);
    0.5_f64.powf(days.unwrap_or(HALF_LIFE_DAYS) / HALF_LIFE_DAYS)
}

fn authority(dependents: usize) -> f64 {
    (dependents + 1) as f64 / (dependents + 2) as f64
}

fn chain(checkouts: &mut Checkouts, fact: &Fact) -> Chain {
    if support(fact).all(|it| has_changed(checkouts, it)) {
        Chain::Broken
    } else if support(fact).all(|it| matches!(it.grounding.basis(), Basis::Declared | Basis::Untagged)) {
        Chain::Circular
    } else {
        Chain::Whole
    }
}

fn has_changed(checkouts: &mut Checkouts, witness: &Witness) -> bool {
    let file = witness.file.as_deref().filter(|_| !is_observed(witness));
    file.is_some_and(|file| checkouts.has_changed(&witness.repo, file).unwrap_or(false))
}
