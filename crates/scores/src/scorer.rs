//! How well a fact is corroborated. These figures stand beside its tier and never change it.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use cr_graph::{Fact, Label, Urn};
use cr_insight::{Entry, Past};
use cr_store::{Ending, Selection, Store};
use serde::Serialize;

use crate::formulas::{self, Counts, Level, Status};
use crate::owners::{Owner, Poll};
use crate::{Disagreement, Scope, rounded};

const MAX_UNREAD: usize = 1000;
const MAX_NAMED: usize = 5;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scores {
    /// How the figures relate to the tier, for this fact.
    pub note: String,
    pub label: &'static str,
    pub balance: f64,
    pub band: &'static str,
    pub volume: f64,
    pub level: Level,
    pub counts: Counts,
    pub diversity: f64,
    pub signed_diversity: f64,
    pub epistemic_status: Status,
    pub agreement: f64,
    pub weights_version: u32,
    pub weights_date: &'static str,
    /// Who could not be read, and so counts on neither side.
    pub coverage: Vec<String>,
    pub claim_status: ClaimStatus,
    pub claim_status_text: String,
    pub owners: Vec<Owner>,
    pub edge_types: Vec<Summary>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase", tag = "status")]
pub enum ClaimStatus {
    Unverified,
    Verified { reader: String },
    Disputed(Disagreement),
    Retracted { commit: Option<String> },
}

/// The epistemic status of all the facts of one edge type or label.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub kind: &'static str,
    /// From the mean balance and all the witnesses of those that stand.
    pub status: Status,
    pub mean_balance: f64,
    pub facts: BTreeMap<Status, usize>,
}

/// Scores many facts for one look at what could not be read.
pub struct Scorer<'a> {
    store: &'a dyn Store,
    scope: Scope,
    unread_services: Option<String>,
    /// By repository.
    skipped_files: RefCell<BTreeMap<String, Option<String>>>,
    /// By centre. All the edges into a node have the same.
    edge_types: RefCell<BTreeMap<Urn, Vec<Summary>>>,
}

impl<'a> Scorer<'a> {
    pub fn new(store: &'a dyn Store, scope: Scope) -> Result<Self, cr_store::Error> {
        let facts = store.facts(Selection::Unread { limit: MAX_UNREAD })?.facts;
        let services = facts.iter().filter_map(Fact::node).filter(|it| it.label == Label::Service);
        let services = services.filter(|it| scope.holds_place(&it.urn.repo(), &it.urn.service_path()));
        let unread_services = in_words("The code of", services.map(|it| it.name.as_str()).collect());
        Ok(Self { store, scope, unread_services, skipped_files: RefCell::default(), edge_types: RefCell::default() })
    }

    pub fn score(&self, fact: &Fact, past: Option<&Past>) -> Result<Scores, cr_store::Error> {
        let urn = centre(fact);
        let around = self.store.facts(Selection::Around(urn))?.facts;
        let edges = around.iter().filter(|it| it.edge().is_some_and(|edge| &edge.from == urn || &edge.to == urn));
        self.score_among(fact, past, edges.collect())
    }

    /// For a caller that has the edges of the fact's [`centre`] at hand.
    pub fn score_among(
        &self,
        fact: &Fact,
        past: Option<&Past>,
        mut edges: Vec<&Fact>,
    ) -> Result<Scores, cr_store::Error> {
        let scope = &self.scope;
        edges.retain(|it| scope.touches(it));
        let of_edges = || summarise(edges.iter().filter_map(|it| Some((it.edge()?.kind.as_str(), *it, None))), scope);
        let edge_types = self.edge_types.borrow_mut().entry(centre(fact).clone()).or_insert_with(of_edges).clone();

        let (poll, is_retracted) = (Poll::of(fact, scope), is_retracted(fact, past));
        let (owners, witnesses, balance) = (poll.owner_count(), poll.witness_count(), poll.balance());
        let counts = Counts { edges: edges.len(), edge_types: edge_types.len(), owners, witnesses };
        let claim_status = ClaimStatus::of(fact, past, &poll);
        Ok(Scores {
            note: note(fact, owners),
            label: formulas::label(balance, counts.level()),
            balance,
            band: formulas::band(balance),
            volume: counts.volume(),
            level: counts.level(),
            counts,
            diversity: rounded(counts.diversity()),
            signed_diversity: formulas::signed_diversity(balance, counts.diversity()),
            epistemic_status: Status::of(balance, witnesses, is_retracted),
            agreement: if is_retracted { 0.0 } else { poll.agreement() },
            weights_version: formulas::WEIGHTS_VERSION,
            weights_date: formulas::WEIGHTS_DATE,
            coverage: self.unread(&poll)?,
            claim_status_text: claim_status.describe(),
            claim_status,
            owners: poll.owners,
            edge_types,
        })
    }

    fn unread(&self, poll: &Poll) -> Result<Vec<String>, cr_store::Error> {
        let mut lines = Vec::from_iter(self.unread_services.clone());
        for repo in poll.owners.iter().map(|it| &it.repo).collect::<BTreeSet<_>>() {
            let mut known = self.skipped_files.borrow_mut();
            if !known.contains_key(repo) {
                let skipped = cr_insight::gaps::skipped_files(self.store, repo)?;
                let files = skipped.iter().map(String::as_str).filter(|file| self.scope.holds_place(repo, file));
                known.insert(repo.clone(), in_words(&format!("In {repo},"), files.collect()));
            }
            lines.extend(known[repo].clone());
        }
        Ok(lines)
    }
}

/// The node whose edges count towards a fact's volume: itself, or the one that an edge leads to.
pub fn centre(fact: &Fact) -> &Urn {
    fact.key().target().unwrap_or(fact.key().anchor())
}

impl Scores {
    /// Each figure's name with its value in words, the same in every view.
    pub fn rows(&self) -> Vec<(&'static str, String)> {
        let Self { balance, band, volume, level, agreement, weights_version, weights_date, .. } = self;
        let Counts { edges, edge_types, owners, witnesses } = self.counts;
        let known = format!("edges {edges}, edge types {edge_types}, owners {owners}, witnesses {witnesses}");
        let mut rows = vec![
            ("Label", self.label.to_owned()),
            ("Balance", format!("{balance:.2}, {band}")),
            ("Volume", format!("{volume:.2}, {level} ({known})")),
            ("Signed diversity", format!("{:.2}", self.signed_diversity)),
            ("Agreement", format!("{agreement:.2}, by weights v{weights_version} of {weights_date}")),
            ("Epistemic status", self.epistemic_status.to_string()),
            ("Claim status", self.claim_status_text.clone()),
        ];
        rows.extend(self.coverage.iter().map(|it| ("Coverage", it.clone())));
        rows
    }
}

impl ClaimStatus {
    fn of(fact: &Fact, past: Option<&Past>, poll: &Poll) -> Self {
        if is_retracted(fact, past) {
            let rejection = || fact.witnesses.iter().find(|it| !it.stance.supports())?.commit.clone();
            return Self::Retracted { commit: past.map_or_else(rejection, |past| past.commit.clone()) };
        }
        match (Disagreement::of(fact), &poll.second_reader) {
            (Some(disagreement), _) => Self::Disputed(disagreement),
            (None, Some(reader)) => Self::Verified { reader: reader.clone() },
            (None, None) => Self::Unverified,
        }
    }

    /// Never the bare word, which is also a tier's name.
    fn describe(&self) -> String {
        match self {
            Self::Unverified => "unverified by a second reader (this is not the tier)".to_owned(),
            Self::Verified { reader } => format!("verified by a second reader, {reader} (this is not the tier)"),
            Self::Disputed(it) => format!("disputed: {}", it.reason),
            Self::Retracted { commit: Some(commit) } => format!("retracted at commit {commit}"),
            Self::Retracted { commit: None } => "retracted, outside git".to_owned(),
        }
    }
}

pub fn status(entry: &Entry, scope: &Scope) -> Status {
    let poll = Poll::of(&entry.fact, scope);
    Status::of(poll.balance(), poll.witness_count(), is_retracted(&entry.fact, entry.past.as_ref()))
}

/// One summary for each of the headings that the facts come with.
pub fn summarise<'a>(
    facts: impl Iterator<Item = (&'static str, &'a Fact, Option<&'a Past>)>,
    scope: &Scope,
) -> Vec<Summary> {
    let mut kinds: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (kind, fact, past) in facts {
        let poll = Poll::of(fact, scope);
        kinds.entry(kind).or_default().push((poll.balance(), poll.witness_count(), is_retracted(fact, past)));
    }
    let summary = |(kind, all): (&'static str, Vec<(f64, usize, bool)>)| {
        let mut facts = BTreeMap::new();
        all.iter().for_each(|it| *facts.entry(Status::of(it.0, it.1, it.2)).or_default() += 1);
        let standing: Vec<_> = all.iter().filter(|it| !it.2).collect();
        let mean_balance = rounded(standing.iter().map(|it| it.0).sum::<f64>() / standing.len().max(1) as f64);
        let status = Status::of(mean_balance, standing.iter().map(|it| it.1).sum(), standing.is_empty());
        Summary { kind, status, mean_balance, facts }
    };
    kinds.into_iter().map(summary).collect()
}

fn is_retracted(fact: &Fact, past: Option<&Past>) -> bool {
    fact.verdict.is_rejected() || past.is_some_and(|it| it.ending == Ending::Retracted)
}

fn note(fact: &Fact, owners: usize) -> String {
    let speakers = match owners {
        0 => "No owner in this scope speaks of it, so it has no corroboration here".to_owned(),
        1 => "One owner states it, so it has little corroboration".to_owned(),
        _ => format!("{owners} owners speak of it"),
    };
    format!("{speakers}. Its tier stays {}: these figures never change a tier.", fact.verdict.quality.shown())
}

fn in_words(opening: &str, names: Vec<&str>) -> Option<String> {
    let (named, rest) = names.split_at(names.len().min(MAX_NAMED));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    (!names.is_empty())
        .then(|| format!("{opening} {}{more} could not be read, and counts on neither side.", named.join(", ")))
}
