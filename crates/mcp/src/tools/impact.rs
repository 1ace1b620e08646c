//! The impact tool, for a name or for a working tree.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use cr_graph::Label;
use cr_impact::{ChangeImpact, DEFAULT_DEPTH, Dependent, Effect, GraphView, Impact, Loss, Place, Verdict};
use cr_scores::{Brief, wording::short_commit};
use cr_store::Store;
use serde_json::{Value, json};

use super::Answer;
use crate::arguments::{self, Page, filter};
use crate::compact::{Compact, Line, Row, doubts, place, tally};
use crate::{Compare, Edits, Failure, advice};

const GAPS: &str = "Gaps that could hide a dependent";

pub(super) fn answer(store: &dyn Store, given: arguments::Impact, compare: &Compare) -> Result<Answer, Failure> {
    let (page, filter, graph) = (given.page(), filter(&None, &given.quality_at_least)?, GraphView::new(store));
    let is_full = given.is_full();
    let depth = given.depth.unwrap_or(DEFAULT_DEPTH).clamp(1, 1000);
    match (given.name, given.base) {
        (Some(name), None) => {
            let impact = cr_impact::impact(store, &name, &filter, depth)?;
            if !is_full {
                let mut compact = of_name(&graph, &impact, page)?;
                if cr_impact::hides_service(store, &name, Some(&impact))? {
                    compact.say(format!("`{name}` is also a service; for that, ask about `service:{name}`."));
                }
                // A column's name alone may find a function.
                if impact.subject.label.is_some_and(|it| it > Label::Service) {
                    let columns = advice::columns_like(store, &name)?;
                    if !columns.is_empty() {
                        compact.say(format!("This is about code. For a column, ask about {}.", columns.join(" or ")));
                    }
                }
                return Ok(Answer::Compact(compact));
            }
            let mut answer = outline(&graph, &impact);
            answer["dependents"] = page.of(&impact.dependents, dependent);
            answer["gaps"] = page.of(&impact.gaps, |it| json!(it));
            Ok(Answer::Full(answer))
        }
        (None, Some(base)) => {
            let path = given.path.unwrap_or_else(|| ".".into());
            let change = compare(store, Edits { path, base, repo_name: given.repo_name, filter, depth })?;
            if !is_full {
                return Ok(Answer::Compact(of_change(&change, page)));
            }
            let loss = |it: &Loss| {
                let mut loss = outline(&graph, &it.impact);
                loss["loss"] = json!(it.kind);
                loss["dependents"] = page.first().of(&it.impact.dependents, dependent);
                loss["gaps"] = page.first().of(&it.impact.gaps, |it| json!(it));
                loss
            };
            Ok(Answer::Full(json!({
                "repo": change.repo,
                "mergeBase": change.merge_base,
                "verdict": change.verdict,
                "tier": change.quality.map(|it| it.shown()),
                "losses": page.of(&change.losses, loss),
                "gaps": page.of(&change.gaps, |it| json!(it)),
            })))
        }
        _ => Err("give either `name`, for one thing, or `base`, for the edits in a working tree".into()),
    }
}

/// A subject that is only in the merge base has no stored fact to give it a tier.
fn outline(graph: &GraphView, impact: &Impact) -> Value {
    let stored = graph.node(&impact.subject.urn).ok().flatten();
    json!({
        "subject": stored.map_or_else(|| json!(impact.subject), |fact| json!(Brief::of(&fact))),
        "field": impact.field,
        "verdict": impact.verdict,
        "tier": impact.quality.map(|it| it.shown()),
        "filteredOut": impact.filtered_out,
        "goesFurther": impact.goes_further,
    })
}

fn dependent(it: &Dependent) -> Value {
    json!({
        "effect": it.effect,
        "pathTier": it.quality.shown(),
        "depth": it.depth,
        "service": it.home.service,
        "teams": it.home.teams,
        "note": it.note,
        "fact": Brief::of(&it.node),
        "edge": Brief::of(&it.edge),
    })
}

fn of_name(graph: &GraphView, impact: &Impact, page: Page) -> Result<Compact, Failure> {
    let mut compact = Compact::new(page);
    let title = format!("Impact of {} ({})", subject(impact), impact.subject.label.map_or("", Label::as_str));
    compact.say(graph.node(&impact.subject.urn)?.map_or_else(|| Line::from(&title), |it| Line::about(&title, &it)));
    compact.say(verdict(impact));
    for effect in [Effect::Breaks, Effect::MayBreak] {
        let kinds = impact.dependents.iter().filter(|it| it.effect == effect).map(|it| {
            let what = match it.thing.label {
                Some(Label::ApiEndpoint) => "endpoints",
                _ if it.depth == 1 => "direct users",
                Some(Label::MessageChannel) => "channels",
                _ => "indirect users",
            };
            it.home.service.as_ref().map_or(what.to_owned(), |service| format!("{what} in {service}"))
        });
        let kinds = Vec::from_iter(kinds);
        if !kinds.is_empty() {
            compact.say(format!("What {}: {}.", effect.shown(), tally(kinds.iter().map(|it| (it.as_str(), 1)))));
        }
    }
    compact.add_gaps(GAPS, &impact.gaps);
    for effect in [Effect::Breaks, Effect::MayBreak] {
        compact.add(rows(impact, "", |it| it.effect == effect));
    }
    Ok(compact)
}

/// What breaks directly comes first for every loss, so that one with many dependents does not hide the others.
fn of_change(change: &ChangeImpact, page: Page) -> Compact {
    let mut compact = Compact::new(page);
    let base = format!("{} (merge base {})", change.base, short_commit(&change.merge_base));
    compact.say(Line::from(format!("Impact of the edits against {base}")).at(place(&change.repo, &None, None)));
    let losses = tally(change.losses.iter().map(|it| (it.impact.verdict.shown(), 1)));
    let losses = if losses.is_empty() { "none".to_owned() } else { losses };
    let unread = change.gaps.len();
    let verdict = format!("Verdict: {}. Losses: {losses}. Changed and not read: {unread}.", change.verdict.shown());
    compact.say(Line::from(verdict).tier(change.quality));
    compact.add_gaps("Changed and not read", &change.gaps);
    compact.add_gaps(GAPS, BTreeSet::from_iter(change.losses.iter().flat_map(|it| &it.impact.gaps)));
    let is_direct_break = |it: &Dependent| it.depth == 1 && it.effect == Effect::Breaks;
    let title = |loss: &Loss| {
        let words = json!(loss.kind);
        let words = words.as_object().into_iter().flatten().filter_map(|(key, value)| {
            value.as_str().map(|value| if key == "change" { value.replace('-', " ") } else { format!("{key} {value}") })
        });
        format!("{} ({}), ", subject(&loss.impact), Vec::from_iter(words).join(" "))
    };
    compact.add(change.losses.iter().flat_map(|it| rows(&it.impact, &title(it), is_direct_break)));
    let others = change.losses.iter().filter(|loss| !loss.impact.dependents.iter().any(is_direct_break));
    let row = |it: &Loss| Line::from(title(it) + &self::verdict(&it.impact)).under("Other losses", "losses");
    compact.add(others.map(row));
    compact.add(change.losses.iter().flat_map(|it| rows(&it.impact, &title(it), |it| !is_direct_break(it))));
    compact
}

fn subject(impact: &Impact) -> String {
    impact.field.iter().fold(impact.subject.name.clone(), |name, field| format!("{name}.{field}"))
}

fn verdict(impact: &Impact) -> String {
    let having = |effect| impact.dependents.iter().filter(|it| it.effect == effect).count();
    let counts = [
        ("break", having(Effect::Breaks)),
        ("may break", having(Effect::MayBreak)),
        ("gaps", impact.gaps.iter().filter(|it| it.is_open()).count()),
        ("gaps accepted as hiding nothing", impact.gaps.iter().filter(|it| !it.is_open()).count()),
        ("left out by quality_at_least", impact.filtered_out),
    ];
    let counts = tally(counts.into_iter().filter(|it| it.1 > 0));
    let parts = [
        Some(format!("Verdict: {}.", impact.verdict.shown())),
        impact.quality.map(|it| format!("Surest path: {}.", it.shown())),
        (!counts.is_empty()).then(|| format!("In all: {counts}.")),
        (impact.verdict == Verdict::NoneFound).then(|| "Code that was not analysed may still depend on it.".into()),
        impact.goes_further.then(|| "More lie further out; raise depth.".into()),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(" ")
}

/// The nearest first, and of those the surest. One thing's lines are one row.
fn rows(impact: &Impact, title: &str, is_wanted: impl Fn(&Dependent) -> bool) -> Vec<Row> {
    fn group(it: &Dependent) -> impl Ord {
        (it.effect, it.depth, Reverse(it.quality), &it.home.service, &it.home.teams, it.note)
    }
    let mut all = Vec::from_iter(impact.dependents.iter().filter(|it| is_wanted(it)));
    all.sort_by_key(|it| (group(it), it.places.first()));
    let row = |same: &[&Dependent]| {
        let it = same[0];
        let mut heading = format!("{title}{}, step {}", it.effect.shown(), it.depth);
        heading.extend(it.home.service.iter().map(|service| format!(", in {service}")));
        heading.extend(it.home.teams.iter().map(|team| format!(", team {team}")));
        heading.extend(it.note.map(|note| format!("; {note}")));
        let places: Vec<Place> = same.iter().flat_map(|it| it.places.iter().cloned()).collect();
        let is_file = it.thing.label == Some(Label::SourceFile);
        let name = if is_file { it.thing.name.rsplit('/').next().unwrap_or_default() } else { &it.thing.name };
        let text = match it.relation {
            "is handled by" => name.to_owned(),
            relation if it.on.urn == impact.subject.urn => format!("{name} {relation} it"),
            relation => format!("{name} {relation} {}", it.on.name),
        };
        let disputed = [&it.edge, &it.node].into_iter().find(|it| it.verdict.dispute.is_some());
        let line = Line::from(text + disputed.map_or("", |it| doubts(it))).tier(it.quality).at(places);
        line.under(heading, if it.effect == Effect::Breaks { "break" } else { "may break" }).standing_for(same.len())
    };
    let is_one_row = |a: &&Dependent, b: &&Dependent| {
        group(a) == group(b) && (&a.thing, a.relation, &a.on) == (&b.thing, b.relation, &b.on)
    };
    all.chunk_by(is_one_row).map(row).collect()
}
