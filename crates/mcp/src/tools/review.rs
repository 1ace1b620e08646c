//! The review and coverage tools: what the analysis could not settle, or not see.

use std::cmp::Reverse;
use std::time::SystemTime;

use cr_coverage::Coverage;
use cr_graph::{Fact, Label};
use cr_insight::{Concern, Entry};
use cr_review::{Disputed, review_disputed, review_pending};
use cr_scores::Brief;
use cr_store::Store;
use serde_json::json;

use super::Answer;
use crate::Failure;
use crate::arguments::{self, Queue, filter};
use crate::compact::{Compact, Line, Row, place, tally};

pub(super) fn queue(store: &dyn Store, given: arguments::Review) -> Result<Answer, Failure> {
    let (filter, page) = (filter(&given.repo, &None)?, given.page());
    let mut compact = Compact::new(page);
    match given.queue {
        Queue::Pending => {
            let review = review_pending(store, &filter, SystemTime::now())?;
            let mut items: Vec<_> =
                review.items.iter().flat_map(|entry| entry.concerns.iter().map(move |it| (&entry.fact, it))).collect();
            items.sort_by_key(|(_, it)| Reverse(it.weight));
            if given.is_full() {
                let show = |(fact, it): &(&Fact, &Concern)| json!({ "fact": Brief::of(fact), "concern": it });
                let stale = page.of(&review.stale, |it| json!(it));
                return Ok(Answer::Full(
                    json!({ "pending": page.of(&items, show), "accepted": review.accepted, "stale": stale }),
                ));
            }
            compact.say(format!("Pending: {}. Accepted: {}.", items.len(), review.accepted));
            compact.add_a_few(review.stale.iter().map(|it| {
                let line = Line::from(format!("{} uses {}", it.service, it.library)).at(place(&it.repo, &None, None));
                line.under("Stale, as a library has changed; analyse again", "stale services")
            }));
            compact.add(items.iter().map(|(fact, it)| concern(fact, it)));
        }
        Queue::Disputed => {
            let disputes = review_disputed(store, &filter)?;
            if given.is_full() {
                let show = |it: &Disputed| json!({ "fact": Brief::of(&it.entry.fact), "suggestion": it.suggestion });
                return Ok(Answer::Full(json!({ "disputed": page.of(&disputes, show) })));
            }
            compact.say(format!("Disputed: {}.", disputes.len()));
            compact.add(disputes.iter().map(dispute));
        }
    }
    Ok(Answer::Compact(compact))
}

pub(super) fn coverage(store: &dyn Store, given: arguments::Coverage) -> Result<Answer, Failure> {
    let (filter, page) = (filter(&given.repo, &None)?, given.page());
    let (coverage, disputes) = (Coverage::of(store, &filter, SystemTime::now())?, review_disputed(store, &filter)?);
    if given.is_full() {
        return Ok(Answer::Full(json!({
            "summary": coverage.summary,
            "pendingReview": coverage.review.len(),
            "disputed": page.of(&disputes, |it| Brief::of(&it.entry.fact)),
            "blindSpots": page.of(&coverage.blind_spots, |it| json!(it)),
        })));
    }
    let mut compact = Compact::new(page);
    for summary in &coverage.summary {
        let tiers =
            tally(summary.tiers.iter().rev().filter(|it| *it.1 > 0).map(|(tier, number)| (tier.shown(), *number)));
        compact.say(format!("{}: {}", summary.category.shown(), if tiers.is_empty() { "none" } else { &tiers }));
    }
    let (pending, disputed, unseen) = (coverage.review.len(), disputes.len(), coverage.blind_spots.len());
    compact.say(format!("Pending review: {pending}. Disputed: {disputed}. Blind spots: {unseen}."));
    compact.add_a_few(disputes.iter().map(dispute));
    compact.add(coverage.blind_spots.iter().map(|it| {
        let at = place(&it.place.repo, &it.place.file, it.place.line);
        Line::from(&it.message).at(at).under(format!("Blind spots, {}", it.code), "blind spots")
    }));
    Ok(Answer::Compact(compact))
}

/// Items that have one cure stand under it.
pub fn concern(fact: &Fact, it: &Concern) -> Row {
    let further = it.also.iter().filter_map(|other| place(&it.repo, &other.file, other.line));
    let places = place(&it.repo, &it.file, it.line).into_iter().chain(further);
    let line = Line::from(format!("{} {}", it.id, it.advice.reason)).at(places);
    let heading = format!("In review, {}. {}", it.code, it.advice.suggestion.trim_end_matches(['.', ':']));
    // That a file is Verified says nothing of what is in doubt in it.
    line.tier((fact.label() != Some(Label::SourceFile)).then_some(fact.verdict.quality)).under(heading, "review items")
}

fn dispute(Disputed { entry, reason, sides, .. }: &Disputed) -> Row {
    let Entry { fact, title, .. } = entry;
    let mut says =
        Vec::from_iter(sides.iter().map(|it| format!("{} {}", if it.is_for { "for:" } else { "against:" }, it.says)));
    says.dedup();
    Line::about(format!("{} {title}; {}", entry.heading(), says.join("; ")), fact)
        .under(format!("Disputed, as {reason}"), "disputes")
}
