//! Finds the review items that a user names.

use std::time::SystemTime;

use cr_graph::{Fact, ReviewItem};
use cr_grounding::ReviewCode;
use cr_insight::{Acceptance, Acceptances, Filter, Raised, by_cause, entries};
use cr_store::{Selection, Store};

/// A shorter start of an id is more likely a slip than a choice.
const SHORTEST_PREFIX: usize = 4;

/// One review item, pending or accepted.
#[derive(Debug)]
pub struct Chosen {
    /// The first gives the item its id.
    places: Vec<(Fact, ReviewItem)>,
    pub acceptance: Option<Acceptance>,
}

#[derive(Debug, thiserror::Error)]
pub enum ChoiceError {
    #[error(transparent)]
    Insight(#[from] cr_insight::Error),
    #[error(
        "no review item has the id `{0}`; it may be answered already, and `cr review pending` shows those that are not"
    )]
    UnknownId(String),
    #[error("`{0}` is too short for an id; give at least its first {SHORTEST_PREFIX} characters")]
    TooShort(String),
    #[error("`{given}` starts the ids of several items; choose from {}", ids.join(", "))]
    Ambiguous { given: String, ids: Vec<String> },
    #[error("`{given}` is neither an id nor a cause; did you mean `{near}`? `cr review pending` shows both")]
    UnknownCause { given: String, near: String },
}

/// Each name is an id, the start of one, or a review code, which stands for its pending items.
pub fn choose(
    store: &dyn Store,
    filter: &Filter,
    names: &[String],
    now: SystemTime,
) -> Result<Vec<Chosen>, ChoiceError> {
    let flagged = entries(store, filter, Selection::NeedsReview, Fact::needs_review)?;
    let (groups, acceptances) = (by_cause(flagged.iter().map(|it| &it.fact)), Acceptances::new(store, now));
    let mut chosen: Vec<Chosen> = Vec::new();
    for given in names {
        let name = given.trim().to_ascii_lowercase();
        let is_id = name.chars().all(|it| it.is_ascii_hexdigit());
        for group in if is_id { vec![with_id(&groups, &name)?] } else { with_code(&groups, &name)? } {
            let (fact, item) = group[0];
            let acceptance = acceptances.of(fact, item)?;
            if (is_id || acceptance.is_none()) && chosen.iter().all(|it| it.item().id != item.id) {
                let places = group.iter().map(|&(fact, item)| (fact.clone(), item.clone())).collect();
                chosen.push(Chosen { places, acceptance });
            }
        }
    }
    Ok(chosen)
}

impl Chosen {
    pub fn fact(&self) -> &Fact {
        &self.places[0].0
    }

    pub fn item(&self) -> &ReviewItem {
        &self.places[0].1
    }

    pub fn places(&self) -> Vec<Raised<'_>> {
        self.places.iter().map(|(fact, item)| (fact, item)).collect()
    }
}

fn with_id<'g, 'a>(groups: &'g [Vec<Raised<'a>>], start: &str) -> Result<&'g Vec<Raised<'a>>, ChoiceError> {
    if start.len() < SHORTEST_PREFIX {
        return Err(ChoiceError::TooShort(start.to_owned()));
    }
    let found: Vec<_> = groups.iter().filter(|it| it.iter().any(|(_, item)| item.id.starts_with(start))).collect();
    match found[..] {
        [] => Err(ChoiceError::UnknownId(start.to_owned())),
        [only] => Ok(only),
        _ => {
            let ids = found.iter().map(|group| group[0].1.id.clone()).collect();
            Err(ChoiceError::Ambiguous { given: start.to_owned(), ids })
        }
    }
}

fn with_code<'g, 'a>(groups: &'g [Vec<Raised<'a>>], code: &str) -> Result<Vec<&'g Vec<Raised<'a>>>, ChoiceError> {
    let found: Vec<_> = groups.iter().filter(|group| group[0].1.flag.code.as_str() == code).collect();
    let nearest = ReviewCode::known().map(ReviewCode::as_str).min_by_key(|it| strsim::levenshtein(it, code));
    match nearest.filter(|it| *it != code && found.is_empty()) {
        Some(near) => Err(ChoiceError::UnknownCause { given: code.to_owned(), near: near.to_owned() }),
        None => Ok(found),
    }
}
