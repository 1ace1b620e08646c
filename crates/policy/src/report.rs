//! What a check has found. As JSON it is read by other people's tools, and is the baseline of a later run.

use std::collections::BTreeSet;

use cr_graph::Label;
use cr_grounding::Quality;
use serde::Serialize;

use crate::Level;

pub(crate) const VERSION: u32 = 1;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    version: u32,
    /// Whether the gate lets it through. With a baseline, or at the level of a warning, it may while a policy fails.
    pub passed: bool,
    /// The worst of the policies'.
    pub verdict: Verdict,
    pub has_baseline: bool,
    pub policies: Vec<Outcome>,
}

/// Greater is worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Pass,
    /// The graph has nothing that the policy is about.
    MatchesNothing,
    /// A gap could hide a violation, or a filter has left one out.
    Unknown,
    Fail,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    pub id: String,
    pub level: Level,
    pub because: Option<String>,
    /// Where the policy is written, unless it was only named on the command line.
    pub written_at: Option<String>,
    /// The repository whose `coderadius.yaml` has it.
    pub repo: Option<String>,
    pub verdict: Verdict,
    pub passed: bool,
    /// New ones first, then the surest.
    pub violations: Vec<Violation>,
    /// What could be a violation, or could hide one.
    pub unknown: Vec<Violation>,
    pub excepted: Vec<Violation>,
    /// Such as a selector that matches nothing, or an exception that has expired.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Violation {
    /// Stays the same when lines move.
    pub id: String,
    /// Also stays the same when the code is renamed or moved to another file.
    pub fingerprint: String,
    pub name: String,
    pub urn: Option<String>,
    pub message: String,
    /// That of the facts that it rests on. A gap has none, and nor has a row that does not select one.
    pub tier: Option<Quality>,
    pub service: Option<String>,
    pub team: Option<String>,
    pub repo: Option<String>,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// False if the baseline has it.
    pub is_new: bool,
    #[serde(skip)]
    pub(crate) is_unknown: bool,
    #[serde(skip)]
    pub(crate) label: Option<Label>,
    /// Beside `name`, those by which an exception can cover it.
    #[serde(skip)]
    pub(crate) other_names: Vec<String>,
    /// Its own, and those that were welded into it.
    #[serde(skip)]
    pub(crate) urns: Vec<String>,
    /// Its service's name and folder.
    #[serde(skip)]
    pub(crate) service_names: Vec<String>,
    /// All that have a part in it. Empty if the row does not say.
    #[serde(skip)]
    pub(crate) repositories: BTreeSet<String>,
}

impl Report {
    pub(crate) fn of(policies: Vec<Outcome>, has_baseline: bool) -> Self {
        let verdict = policies.iter().map(|it| it.verdict).max().unwrap_or(Verdict::MatchesNothing);
        Self { version: VERSION, passed: policies.iter().all(|it| it.passed), verdict, has_baseline, policies }
    }
}

impl Violation {
    pub(crate) fn involves(&self, repo: &str) -> bool {
        self.repositories.is_empty() || self.repositories.contains(repo)
    }
}
