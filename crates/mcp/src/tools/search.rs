//! The search tool, among names and among columns and fields.

use std::sync::Arc;

use cr_graph::{EdgeType, Fact, Label};
use cr_impact::{GraphView, Member, Part};
use cr_insight::Filter;
use cr_scores::Brief;
use cr_store::{Selection, Store};
use serde_json::json;

use super::{Answer, shape::traits};
use crate::arguments::{self, Among, filter};
use crate::compact::{Compact, Line, doubts};
use crate::{FEW_REPOSITORIES, Failure};

/// A search looks at no more nodes than this, the shortest names first.
const MAX_MATCHES: usize = 2000;
const HAVE_FIELDS: [Label; 3] = [Label::DataContainer, Label::MessageChannel, Label::ApiEndpoint];

/// A column or field.
pub struct Found {
    holder: Arc<Fact>,
    pub member: Member,
    /// The query has its whole name, and not just a part.
    pub is_exact: bool,
}

pub(super) fn answer(store: &dyn Store, given: arguments::Search) -> Result<Answer, Failure> {
    let labels = Vec::from_iter(given.label.as_deref().map(str::parse).transpose()?);
    let filter = Filter { labels, ..filter(&given.repo, &given.quality_at_least)? }.resolved(store)?;
    let (query, mut notes) = (given.query.trim(), Vec::new());
    let mut facts = if given.among == Some(Among::Fields) { Vec::new() } else { store.search(query, MAX_MATCHES)? };
    notes.extend((facts.len() >= MAX_MATCHES).then_some("More names match than were looked at; give a longer query."));
    facts.retain(|fact| !fact.verdict.is_rejected() && filter.accepts(fact, fact.label().as_slice()));
    let is_code = |fact: &Fact| fact.label().is_some_and(|it| it > Label::Service);
    facts.sort_by_key(is_code);
    // No index holds the fields, so in a fleet they are read only on request.
    let found = match given.among {
        Some(Among::Names) => Vec::new(),
        None if filter.repo.is_none() && store.repository_count()? > FEW_REPOSITORIES => {
            notes.push("Columns and fields were not searched; give `repo`, or among \"fields\".");
            Vec::new()
        }
        _ => fields(store, query, &filter)?,
    };
    if given.is_full() {
        let field = |it: &Found| json!({ "of": Brief::of(&it.holder), "field": it.member });
        let (page, note) = (given.page(), (!notes.is_empty()).then(|| notes.join(" ")));
        return Ok(Answer::Full(
            json!({ "facts": page.of(&facts, Brief::of), "fields": page.of(&found, field), "note": note }),
        ));
    }

    let mut compact = Compact::new(given.page());
    compact.say(format!("Matches: names {}, columns and fields {}.", facts.len(), found.len()));
    notes.into_iter().for_each(|it| compact.say(it));
    let mut rows = Vec::new();
    for (fact, node) in facts.iter().filter_map(|it| Some((it, it.node()?))) {
        let has_namesake = facts.iter().filter_map(Fact::node).any(|it| it.name == node.name && it.urn != node.urn);
        let urn = if has_namesake && !is_code(fact) { format!("  {}", node.urn) } else { String::new() };
        let rank = if node.name.eq_ignore_ascii_case(query) && !is_code(fact) {
            0
        } else if is_code(fact) {
            5
        } else {
            2
        };
        rows.push((
            (rank, node.label),
            Line::about(format!("{}{urn}", node.name), fact).under(node.label.as_str(), "names"),
        ));
    }
    for it in &found {
        let Found { holder, member, is_exact } = it;
        let rank = match (member.part <= Part::Payload, is_exact) {
            (true, true) => 1,
            (true, false) | (false, true) => 3,
            (false, false) => 6,
        };
        let line =
            Line::from(it.name() + &traits(member) + doubts(holder)).tier(member.quality).at(member.place.clone());
        rows.push((
            (rank, holder.label().unwrap_or(Label::DataContainer)),
            line.under(member.part.shown(), "columns and fields"),
        ));
    }
    rows.sort_by_key(|it| it.0);
    compact.add(rows.into_iter().map(|it| it.1));
    Ok(Answer::Compact(compact))
}

/// The query's last word is in the field's name, and each word before it fits the holder or the path. The closest come first.
pub fn fields(store: &dyn Store, query: &str, filter: &Filter) -> Result<Vec<Found>, Failure> {
    let mut words = Vec::from_iter(query.split(['.', ' ']).map(letters).filter(|it| !it.is_empty()));
    let labels =
        Vec::from_iter(HAVE_FIELDS.into_iter().filter(|it| filter.labels.is_empty() || filter.labels.contains(it)));
    let Some(wanted) = words.pop().filter(|_| !labels.is_empty()) else { return Ok(Vec::new()) };
    let mut holders =
        store.facts(filter.repo.as_deref().map_or(Selection::Labelled(&labels), Selection::Repository))?.facts;
    holders.retain(|it| it.label().is_some_and(|it| labels.contains(&it)) && filter.accepts(it, it.label().as_slice()));
    let graph = GraphView::new(store);
    let stored = holders.iter().filter(|it| it.label() != Some(Label::ApiEndpoint)).map(|it| it.key().anchor().clone());
    let kinds = [EdgeType::HasShape, EdgeType::UsesColumns, EdgeType::Migrates, EdgeType::RoutesTo];
    graph.read_ahead(&Vec::from_iter(stored), &kinds)?;

    let mut found = Vec::new();
    for holder in holders.into_iter().map(Arc::new) {
        let owner = letters(name(&holder));
        for member in cr_impact::members(&graph, &holder)? {
            let (outer, last) = member.name.rsplit_once('.').unwrap_or(("", &member.name));
            let names = Vec::from_iter([last].into_iter().chain(member.model_field.as_deref()).map(letters));
            // `recipe` and `RecipeModel` both fit the table `recipes`.
            let fits = |word: &String| {
                owner.contains(stem(word)) || word.starts_with(stem(&owner)) || letters(outer).contains(word)
            };
            if names.iter().any(|it| it.contains(&wanted))
                && words.iter().all(fits)
                && Some(member.quality) >= filter.quality_at_least
            {
                found.push(Found { holder: holder.clone(), is_exact: names.contains(&wanted), member });
            }
        }
    }
    found.sort_by_cached_key(|it| (!it.is_exact, it.member.part, it.name().len(), it.name()));
    found.dedup_by(|a, b| a.holder == b.holder && (a.member.part, &a.member.name) == (b.member.part, &b.member.name));
    Ok(found)
}

impl Found {
    /// As the impact tool takes it.
    pub fn name(&self) -> String {
        format!("{}.{}", name(&self.holder), self.member.name.replace("[]", "").trim_start_matches('.'))
    }
}

fn name(fact: &Fact) -> &str {
    fact.node().map_or("", |it| &it.name)
}

/// The same for `orderId` and `order_id`.
fn letters(name: &str) -> String {
    name.to_lowercase().chars().filter(|it| it.is_alphanumeric()).collect()
}

/// The same for a singular and its plural, mostly.
fn stem(word: &str) -> &str {
    Some(word.trim_end_matches(['s', 'e', 'i', 'y'])).filter(|it| !it.is_empty()).unwrap_or(word)
}
