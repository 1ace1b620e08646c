//! Chooses among the forms of a query that grows clause by clause.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::{Alternatives, Text};
use crate::{Limit, cuts, limits};

/// The words after which SQL and its dialects name a table.
const BEFORE_TABLE: [&str; 4] = ["from", "join", "into", "update"];

/// Keeps the longest forms, which mostly name all that the shorter ones do, and each other one that names a new table.
pub(super) fn narrow(forms: &mut Alternatives) {
    forms.sort_by_cached_key(|value| Reverse(value.as_text().map(Text::known_length)));
    let (mut named, mut kept) = (FxHashSet::default(), Alternatives::new());
    for form in forms.iter() {
        let before = named.len();
        named.extend(form.as_text().into_iter().flat_map(Text::literals).flat_map(tables_in));
        if kept.len() < limits::ALTERNATIVES / 4 || named.len() > before {
            kept.push(form.clone());
        }
    }
    if kept.len() > limits::QUERY_FORMS {
        cuts::values_dropped(Limit::QueryForms);
        kept.truncate(limits::QUERY_FORMS);
    }
    *forms = kept;
}

/// Whether it is SQL with a table in it. Prose has the same words, though not in capitals.
pub(crate) fn names_table(text: &Text) -> bool {
    text.literals().any(|part| part.contains("FROM ") || part.contains("JOIN "))
}

fn tables_in(text: &str) -> impl Iterator<Item = &str> {
    let is_before_table = |word: &str| BEFORE_TABLE.iter().any(|it| word.eq_ignore_ascii_case(it));
    let mut words = text.split_ascii_whitespace();
    let mut follows = false;
    std::iter::from_fn(move || words.find(|word| std::mem::replace(&mut follows, is_before_table(word))))
}
