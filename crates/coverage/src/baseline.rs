//! An earlier report, and what has got worse since.

use std::{
    collections::{HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
};

use cr_insight::Filter;
use serde::Deserialize;

use crate::{Coverage, Finding, Kind, Known, Summary, VERSION, as_flags, blind_spots::UNRESOLVED_CALLS};

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "the object that `cr coverage --format json` prints")]
pub struct Baseline {
    version: u32,
    filter: String,
    pub(crate) summary: Vec<Summary>,
    facts: Vec<Known>,
    review: Vec<Finding>,
    disputed: Vec<Finding>,
    blind_spots: Vec<Finding>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot use {} as a baseline: {cause}", path.display())]
pub struct BadBaseline {
    path: PathBuf,
    cause: String,
}

impl Baseline {
    pub fn of(coverage: &Coverage) -> Self {
        Self {
            version: VERSION,
            filter: coverage.filter.clone(),
            summary: coverage.summary.clone(),
            facts: coverage.facts.clone(),
            review: coverage.review.clone(),
            disputed: coverage.disputed.clone(),
            blind_spots: coverage.blind_spots.clone(),
        }
    }

    /// A report under other filters is an error, as all that those left out would look new.
    pub fn read(path: &Path, filter: &Filter) -> Result<Self, BadBaseline> {
        let bad = |cause: String| BadBaseline { path: path.to_owned(), cause };
        let unreadable =
            |cause: &dyn ToString| bad(format!("{}; write one with `cr coverage --format json`", cause.to_string()));
        let bytes = fs::read(path).map_err(|cause| unreadable(&cause))?;
        let text = cr_checkout::decode(bytes).ok_or_else(|| unreadable(&"it is not text"))?;
        let baseline: Self = serde_json::from_str(&text).map_err(|cause| unreadable(&cause))?;
        if baseline.version > VERSION {
            return Err(bad(format!("it has format {}, and this `cr` reads up to {VERSION}", baseline.version)));
        }
        let shown = |flags: &str| if flags.is_empty() { "no filter".to_owned() } else { format!("`{flags}`") };
        let (then, now) = (shown(&baseline.filter), shown(&as_flags(filter)));
        if then != now {
            return Err(bad(format!("it was made with {then}, and this run has {now}; use the same filters")));
        }
        Ok(baseline)
    }

    /// A fact that is gone is not worse: code gets deleted.
    pub(crate) fn worse_in(&self, now: &Coverage) -> Vec<Finding> {
        let before = self.review.iter().chain(&self.disputed).chain(&self.blind_spots);
        let known: HashSet<_> = before.flat_map(Finding::ids).collect();
        // Each unresolved call is a review item already.
        let spots = now.blind_spots.iter().filter(|spot| spot.code != UNRESOLVED_CALLS && !spot.repeats_review());
        let new =
            now.review.iter().chain(&now.disputed).chain(spots).filter(|it| !it.ids().any(|id| known.contains(&id)));

        let standing = self.facts.iter().filter(|fact| fact.past.is_none());
        let tiers: HashMap<_, _> = standing.flat_map(|fact| urns(fact).map(|urn| (urn, fact.quality))).collect();
        let lowered = now.facts.iter().chain(&now.below_floor).filter(|fact| fact.past.is_none()).filter_map(|fact| {
            let was = urns(fact).filter_map(|urn| tiers.get(urn)).max().filter(|&&was| was > fact.quality)?;
            Some(Finding {
                kind: Kind::Lowered,
                also: Vec::new(),
                id: fact.urn.to_string(),
                code: "lowered-tier".to_owned(),
                message: format!("{} was {} and is now {}", fact.name, was.shown(), fact.quality.shown()),
                suggestion: Some("`cr explain` shows the rule that gives its tier.".to_owned()),
                place: fact.place.clone(),
            })
        });
        new.cloned().chain(lowered).collect()
    }
}

fn urns(fact: &Known) -> impl Iterator<Item = &str> {
    [fact.urn.as_str()].into_iter().chain(fact.merged_from.iter().map(String::as_str))
}
