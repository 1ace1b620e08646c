//! The shape tool.

use cr_graph::Label;
use cr_impact::{GraphView, Member, Part};
use cr_scores::Brief;
use cr_store::Store;
use serde_json::json;

use super::Answer;
use crate::Failure;
use crate::arguments::{self, filter};
use crate::compact::{Compact, Line, places_in_words, tally};

pub(super) fn answer(store: &dyn Store, given: arguments::Shape) -> Result<Answer, Failure> {
    let (holder, mut members) = cr_impact::shape(&GraphView::new(store), &given.name, &filter(&given.repo, &None)?)?;
    if given.is_full() {
        return Ok(Answer::Full(
            json!({ "fact": Brief::of(&holder), "fields": given.page().of(&members, |it| json!(it)) }),
        ));
    }
    let mut compact = Compact::new(given.page());
    let (name, label) = holder.node().map_or(("", ""), |it| (it.name.as_str(), it.label.as_str()));
    compact.say(Line::about(format!("Shape of {name} ({label})"), &holder));
    let known = tally(members.iter().filter(|it| !it.name.ends_with('*')).map(|it| (it.part.shown(), 1)));
    compact.say(if known.is_empty() {
        "No field of it is known; it may still have some.".into()
    } else {
        format!("Known: {known}.")
    });
    if holder.label() == Some(Label::ApiEndpoint) {
        let lacks = |key: &&str| !holder.properties().contains_key(key);
        let unknown = Vec::from_iter(["takes", "returns"].into_iter().filter(lacks)).join(" or ");
        if !unknown.is_empty() {
            compact.say(format!("What it {unknown} is not known."));
        }
        // The top level of the response matters more than the depths of the request.
        members.sort_by_key(|it| (it.name.trim_start_matches("[].").contains('.'), it.part));
    }
    let names_repo = store.repository_count()? > 1;
    compact.add(members.iter().map(|it| {
        // Only a column has a line of its own.
        let line = it.place.as_ref().and_then(|place| place.line).filter(|_| it.part == Part::Column);
        let shared =
            it.place.clone().map(|place| cr_impact::Place { line: place.line.filter(|_| line.is_none()), ..place });
        let heading =
            format!("{}s, {}, {}", it.part.shown(), it.quality.shown(), places_in_words(shared.as_slice(), names_repo));
        let line = line.map(|it| format!("  line {it}")).unwrap_or_default();
        Line::from(format!("{}{}{line}", it.name, traits(it))).under(heading, it.part.shown())
    }));
    Ok(Answer::Compact(compact))
}

/// What follows a member's name.
pub fn traits(member: &Member) -> String {
    let parts = [
        member.kind.as_ref().map(|it| format!(": {it}")),
        member.is_required.then(|| ", required".to_owned()),
        member.model_field.as_ref().map(|it| format!(", `{it}` in the model")),
        member.name.ends_with('*').then(|| " (there may be more)".to_owned()),
    ];
    parts.into_iter().flatten().collect()
}
