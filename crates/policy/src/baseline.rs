//! An earlier report, and what is new since.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::Deserialize;

use crate::report::VERSION;
use crate::{Error, Report, Violation, text_of};

#[derive(Debug, Deserialize)]
#[serde(expecting = "the object that `cr policy --format json` prints")]
pub struct Baseline {
    version: u32,
    policies: Vec<Earlier>,
    /// It is of the same graph without one change, so all that is new is that change's, in whichever repository.
    #[serde(skip)]
    pub(crate) is_of_same_graph: bool,
}

#[derive(Debug, Deserialize)]
struct Earlier {
    id: String,
    violations: Vec<Known>,
    unknown: Vec<Known>,
    #[serde(default)]
    notes: Vec<String>,
}

#[derive(Debug, PartialEq, Eq, Hash, Deserialize)]
struct Known {
    id: String,
    fingerprint: String,
}

impl Baseline {
    /// `report` is of the graph below an overlay, and of all its repositories.
    pub fn below(report: &Report) -> Self {
        let known = |all: &[Violation]| {
            all.iter().map(|it| Known { id: it.id.clone(), fingerprint: it.fingerprint.clone() }).collect()
        };
        let policies = report.policies.iter().map(|it| Earlier {
            id: it.id.clone(),
            violations: known(&it.violations),
            unknown: known(&it.unknown),
            notes: it.notes.clone(),
        });
        Self { version: VERSION, policies: policies.collect(), is_of_same_graph: true }
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        let bad = |cause: String| Error::BadBaseline { path: path.to_owned(), cause };
        let baseline: Self = serde_json::from_str(&text_of(path).map_err(bad)?).map_err(|it| bad(it.to_string()))?;
        if baseline.version > VERSION {
            return Err(bad(format!("it has format {}, and this `cr` reads up to {VERSION}", baseline.version)));
        }
        Ok(baseline)
    }

    pub(crate) fn has_note(&self, policy: &str, note: &str) -> bool {
        self.policies.iter().any(|it| it.id == policy && it.notes.iter().any(|it| it == note))
    }

    /// What was only unknown and is now a violation is new. One that takes the place of its like has only moved.
    pub(crate) fn mark(&self, policy: &str, found: &mut [Violation]) {
        let earlier = || self.policies.iter().filter(|it| it.id == policy);
        let violations: HashSet<_> = earlier().flat_map(|it| &it.violations).collect();
        let all = violations.iter().copied().chain(earlier().flat_map(|it| &it.unknown)).collect();
        let (unknown, certain) = found.iter_mut().partition(|it| it.is_unknown);
        mark(certain, &violations);
        mark(unknown, &all);
    }
}

fn mark(found: Vec<&mut Violation>, earlier: &HashSet<&Known>) {
    let (standing, known): (HashSet<_>, HashSet<_>) =
        (found.iter().map(|it| it.id.clone()).collect(), earlier.iter().map(|it| &it.id).collect());
    let mut gone: HashMap<&str, usize> = HashMap::new();
    earlier
        .iter()
        .filter(|it| !standing.contains(&it.id))
        .for_each(|it| *gone.entry(&it.fingerprint).or_default() += 1);
    for violation in found {
        violation.is_new = !known.contains(&violation.id)
            && gone.get_mut(&*violation.fingerprint).filter(|left| **left > 0).map(|left| *left -= 1).is_none();
    }
}
