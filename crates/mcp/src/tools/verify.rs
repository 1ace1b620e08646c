//! The verify tool. It asks no model.

use std::time::SystemTime;

use cr_insight::Checkouts;
use cr_store::Store;
use cr_verify::{Checked, Index, Verdict, Verifier, claims};
use serde_json::json;

use super::Answer;
use crate::compact::{Compact, Line, Row, place, tally};
use crate::{Failure, arguments};

pub(super) fn answer(store: &dyn Store, given: arguments::Verify) -> Result<Answer, Failure> {
    let index = Index::load(store)?;
    let mut verifier =
        Verifier { index: &index, checkouts: Checkouts::new(store)?, model: None, now: SystemTime::now() };
    let (mut report, page) = (verifier.verify(claims::from_arguments(&given.claims, &index)), given.page());
    if given.is_full() {
        return Ok(Answer::Full(json!({
            "summary": report.summary,
            "claims": page.of(&report.claims, |it| json!(it)),
            "unparsed": page.of(&report.unparsed, |it| json!(it)),
            "forms": report.forms,
        })));
    }
    let mut compact = Compact::new(page);
    let verdicts = report.summary.iter().map(|(verdict, number)| (verdict.as_str(), *number));
    let counts = tally(verdicts.chain([("not parsed", report.unparsed.len())]).filter(|it| it.1 > 0));
    compact.say(if counts.is_empty() {
        "No claim was given, so nothing was checked.".into()
    } else {
        format!("Claims: {counts}.")
    });
    if !report.forms.is_empty() {
        compact.say(format!("These forms are understood: {}", report.forms.join("; ")));
    }
    compact.add_a_few(report.unparsed.iter().map(|it| Line::from(&it.text).under("Not parsed", "not parsed")));
    report.claims.sort_by_key(|it| (it.verdict == Verdict::Supported, it.verdict));
    compact.add(report.claims.iter().map(row));
    Ok(Answer::Compact(compact))
}

fn row(claim: &Checked) -> Row {
    let mut text = format!("{}: {}", claim.plain(), claim.reason);
    text.extend(
        claim.citation.iter().filter(|it| !it.supports).map(|it| format!("; {}:{} is no witness", it.file, it.line)),
    );
    text.extend(
        claim.evidence.iter().find_map(|it| it.dispute.as_ref()).map(|it| format!("; disputed: {}", it.reason)),
    );
    text.extend(claim.gap.iter().map(|it| format!("; gap: {}", it.reason)));
    text.extend(claim.candidates.iter().map(|urn| format!(" {urn}")));
    let places =
        claim.evidence.iter().filter_map(|it| it.place.as_ref()).filter_map(|it| place(&it.repo, &it.file, it.line));
    let places = claim.gap.iter().filter_map(|it| place(&it.repo, &it.file, it.line)).chain(places);
    let (tier, verdict) = (claim.evidence.iter().map(|it| it.quality).min(), claim.verdict.as_str());
    Line::from(text).tier(tier).at(places).under(verdict, verdict)
}
