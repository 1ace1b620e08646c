//! Gives each claim a verdict and a score.

mod absence;
mod citation;
mod gaps;
mod judge;
mod model;
mod parts;
mod paths;
mod spelling;

use std::collections::BTreeMap;
use std::time::SystemTime;

use cr_graph::Urn;
use cr_insight::Checkouts;
use cr_llm::Client;
use cr_scores::{Brief, worded};
use serde::Serialize;

pub(crate) use self::gaps::Gaps;
pub use self::{
    citation::Citation,
    gaps::Gap,
    parts::{Chain, Parts},
};
use crate::claims::{Claim, FORMS, Passage};
use crate::{Error, Index};

const MAX_CANDIDATES: usize = 10;

pub struct Verifier<'a> {
    pub index: &'a Index,
    pub checkouts: Checkouts<'a>,
    /// For free prose, and for whether a cited place entails its claim.
    pub model: Option<&'a Client>,
    pub now: SystemTime,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub summary: BTreeMap<Verdict, usize>,
    pub claims: Vec<Checked>,
    pub unparsed: Vec<Passage>,
    /// The forms that are understood, where something was not.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub forms: &'static [&'static str],
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Checked {
    pub text: String,
    pub file: Option<String>,
    pub line: usize,
    #[serde(flatten)]
    pub claim: Claim,
    pub verdict: Verdict,
    pub reason: String,
    /// The graph's name that a wrong one is close to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub near: Option<String>,
    /// What could hide a fact that the graph lacks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gap: Option<Gap>,
    /// It was read out of a document.
    #[serde(skip)]
    pub is_prose: bool,
    /// How strongly the graph has the relation. For a negated claim, that counts against it.
    pub score: f64,
    pub parts: Parts,
    /// The facts on which the verdict rests.
    pub evidence: Vec<Brief>,
    /// What an ambiguous name may mean.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<Urn>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub citation: Option<Citation>,
}

worded! {
    Verdict {
        Supported = "supported",
        Contradicted = "contradicted",
        Outdated = "outdated",
        Ambiguous = "ambiguous",
        /// The graph says nothing either way. It does not mean false.
        Unknown = "unknown",
    }
}

impl Verifier<'_> {
    pub fn verify(&mut self, mut passages: Vec<Passage>) -> Report {
        if let Some(client) = self.model {
            model::read_prose(client, self.index, &mut passages);
        }
        let (unparsed, understood): (Vec<_>, Vec<_>) = passages.into_iter().partition(|it| it.claims.is_empty());
        let mut claims = Vec::new();
        for mut passage in understood {
            claims.extend(std::mem::take(&mut passage.claims).into_iter().map(|claim| self.check(claim, &passage)));
        }
        let warnings = self.model.map(|client| model::check_entailment(client, &mut claims)).unwrap_or_default();
        let count = |verdict: &Verdict| (*verdict, claims.iter().filter(|it| it.verdict == *verdict).count());
        let (summary, forms) =
            (Verdict::ALL.iter().map(count).collect(), if unparsed.is_empty() { &[][..] } else { &FORMS[..] });
        Report { summary, claims, unparsed, forms, warnings }
    }

    fn check(&mut self, claim: Claim, passage: &Passage) -> Checked {
        let (index, mut found) = (self.index, self.index.judge(&claim));
        spelling::excuse(index, &mut self.checkouts, &claim, &mut found);
        let parts = Parts::of(index, &mut self.checkouts, &found, self.now);
        let disputed_ends = found.subjects.iter().chain(&found.objects).filter(|id| {
            found.verdict != Verdict::Ambiguous
                && index.records[**id].fact.verdict.dispute.is_some()
                && !found.path.contains(id)
        });
        let unsettled = [&found.subjects, &found.objects].into_iter().find(|it| it.len() > 1);
        let unsettled = unsettled.filter(|_| found.verdict == Verdict::Ambiguous);
        let candidates = unsettled.into_iter().flatten().take(MAX_CANDIDATES);
        Checked {
            text: passage.text.clone(),
            file: passage.file.clone(),
            line: passage.line,
            score: parts.score(),
            parts,
            evidence: found.path.iter().chain(disputed_ends).map(|id| Brief::of(&index.records[*id].fact)).collect(),
            candidates: candidates.map(|id| index.node(*id).urn.clone()).collect(),
            citation: Citation::check(index, &mut self.checkouts, &claim, &found),
            verdict: found.verdict,
            reason: found.reason,
            near: found.near,
            gap: found.gap,
            is_prose: passage.is_prose,
            claim,
        }
    }
}

impl Report {
    /// Whether it passes as a gate. Claims that could not be checked at all are an error, so that they never pass.
    pub fn passes(&self, is_strict: bool) -> Result<bool, Error> {
        if self.has_false_claim() || is_strict && !self.is_all_supported() {
            return Ok(false);
        }
        match self.unparsed.iter().filter(|it| !it.is_prose).count() {
            0 if self.claims.is_empty() => Err(Error::NoClaims),
            0 if self.claims.iter().all(|it| it.verdict != Verdict::Supported) => Err(Error::NothingSettled),
            0 => Ok(true),
            unparsed => Err(Error::Unparsed(unparsed)),
        }
    }

    fn has_false_claim(&self) -> bool {
        self.claims.iter().any(|it| matches!(it.verdict, Verdict::Contradicted | Verdict::Outdated))
    }

    /// Everything was understood and is supported, also by the places that it cites.
    fn is_all_supported(&self) -> bool {
        let holds = |it: &Citation| it.supports && it.entails != Some(false);
        self.unparsed.is_empty()
            && self.claims.iter().all(|it| it.verdict == Verdict::Supported && it.citation.as_ref().is_none_or(holds))
    }
}

impl Checked {
    /// The claim in its plain form.
    pub fn plain(&self) -> String {
        let Claim { subject, relation, object, via, is_negated, .. } = &self.claim;
        let (never, via) = (if *is_negated { "never " } else { "" }, via.map(|it| format!(" via {it}")));
        format!("{subject} {never}{relation} {object}{}", via.unwrap_or_default())
    }
}
