//! What to send instead of a call that failed. An agent guesses names, so the next call should be the last.

use std::cmp::Reverse;

use cr_graph::{Fact, Label, canonical_name};
use cr_impact::Part;
use cr_insight::{Error as Lookup, Filter};
use cr_scores::wording::escape;
use cr_store::{Selection, Store};

use crate::compact::{MAX_ANSWER, clipped};
use crate::tools::{Tool, search};
use crate::{FEW_REPOSITORIES, Failure};

const MAX_CANDIDATES: usize = 20;
const MAX_GUESSES: usize = 10;

pub fn on(failure: &Failure, tool: &Tool, store: &dyn Store) -> String {
    let inner = match failure.downcast_ref() {
        Some(cr_impact::Error::Insight(error)) => Some(error),
        _ => failure.downcast_ref(),
    };
    let advice = match (inner, failure.downcast_ref()) {
        (Some(Lookup::AmbiguousName { candidates, .. }), _) => {
            let shown = candidates.iter().take(MAX_CANDIDATES);
            let lines = shown.map(|it| format!("\n{} {}  {}", it.label, escape(&it.name), it.urn));
            format!("{failure}:{}", String::from_iter(lines))
        }
        (Some(Lookup::UnknownName { given, near }), _) => {
            // A guess that fails must not hide the first error.
            let like = if given.contains('/') { endpoints_like } else { columns_like };
            let guesses = like(store, given).ok().filter(|it| !it.is_empty());
            let names = Vec::from_iter(guesses.as_ref().unwrap_or(near).iter().map(|it| format!("`{}`", escape(it))));
            match names.join(", ") {
                none if none.is_empty() => format!("nothing is named `{given}`; find its name with the `search` tool"),
                names => format!("nothing is named `{given}`; did you mean {names}? The `search` tool finds others."),
            }
        }
        (_, Some(cr_impact::Error::NothingToTrace(name))) => {
            format!(
                "`{name}` runs no code; trace an endpoint, channel, job, function or service, or ask `impact` who uses it"
            )
        }
        _ if failure.is::<serde_json::Error>() => {
            let takes = (tool.schema)().remove("properties").unwrap_or_default();
            format!("bad arguments: {failure}. `{}` takes {takes}", tool.name)
        }
        _ => failure.to_string(),
    };
    clipped(&advice, MAX_ANSWER)
}

/// The column may be given alone, or after the singular of its table or the name of a model.
pub fn columns_like(store: &dyn Store, given: &str) -> Result<Vec<String>, Failure> {
    if store.repository_count()? > FEW_REPOSITORIES {
        return Ok(Vec::new());
    }
    let of_tables = Filter { labels: vec![Label::DataContainer], ..Filter::default() };
    let mut found = search::fields(store, given, &of_tables)?;
    if let Some((_, column)) = given.rsplit_once('.').filter(|_| found.is_empty()) {
        found = search::fields(store, column, &of_tables)?;
    }
    found.retain(|it| it.is_exact && it.member.part <= Part::Field);
    Ok(found.iter().take(MAX_GUESSES).map(search::Found::name).collect())
}

/// The route may lack its prefix, or be a URL with real values in it.
fn endpoints_like(store: &dyn Store, given: &str) -> Result<Vec<String>, Failure> {
    let (method, url) = given.trim().split_once(' ').unwrap_or(("", given));
    let path = url.split_once("://").map_or(url, |(_, rest)| rest.find('/').map_or("", |at| &rest[at..]));
    let wanted = segments(path.split(['?', '#']).next().unwrap_or_default());
    let facts = store.facts(Selection::Labelled(&[Label::ApiEndpoint]))?.facts;
    let nodes = facts.iter().filter_map(Fact::node);
    let routes =
        Vec::from_iter(nodes.filter_map(|it| it.name.split_once(' ').map(|(own, path)| (it, own, segments(path)))));
    let has = |path: &[String], word: &str| path.iter().any(|it| is_same_word(it, word));
    // A word that nearly every path has, such as `api`, tells none from another.
    let is_common =
        |word: &str| routes.iter().filter(|it| has(&it.2, word)).count() > MAX_GUESSES.max(routes.len() * 3 / 4);
    let telling = Vec::from_iter(wanted.iter().filter(|it| *it != "{}" && !is_common(it)));
    let mut ranked = Vec::from_iter(routes.iter().filter_map(|(node, own_method, own)| {
        let shared = telling.iter().filter(|it| has(own, it)).count();
        let ends_alike = own.len() >= wanted.len()
            && own.iter().rev().zip(wanted.iter().rev()).all(|(own, it)| own == "{}" || is_same_word(own, it));
        let is_served = node.properties.get("direction").and_then(|it| it.as_str()) == Some("inbound");
        let fit = (shared, ends_alike, is_served, own_method.eq_ignore_ascii_case(method));
        (shared > 0).then_some((Reverse(fit), own.len().abs_diff(wanted.len()), &node.name))
    }));
    ranked.sort();
    ranked.dedup();
    Ok(ranked.into_iter().take(MAX_GUESSES).map(|it| it.2.clone()).collect())
}

fn segments(path: &str) -> Vec<String> {
    canonical_name(&format!("/{path}")).split('/').filter(|it| !it.is_empty()).map(str::to_owned).collect()
}

fn is_same_word(a: &str, b: &str) -> bool {
    a.trim_end_matches('s') == b.trim_end_matches('s')
}
