//! Finds the node that a person means.

use cr_graph::{Fact, Family, Label, Node, Urn, canonical_name, folder_name, index_name};
use cr_store::{Selection, Store};

use crate::{Entry, Error, Filter, Past, listing::load};

const MAX_SUGGESTIONS: usize = 3;
const UNITS: [Label; 2] = [Label::Service, Label::Library];

#[derive(Debug)]
pub struct Candidate {
    pub urn: Urn,
    pub label: Label,
    pub name: String,
}

impl Candidate {
    pub fn of(node: &Node) -> Self {
        Self { urn: node.urn.clone(), label: node.label, name: node.name.clone() }
    }
}

/// `given` is a URN, also one from before a weld, or a short form such as `users`, `GET /users/{id}` or `/users/:id`.
pub fn find(store: &dyn Store, given: &str, filter: &Filter) -> Result<Entry, Error> {
    match look_up(store, given, filter, true)? {
        Some(entry) => Ok(entry),
        None => Err(Error::UnknownName { given: given.to_owned(), near: near_names(store.node_names()?, given) }),
    }
}

/// The same without suggesting near names, which takes a look at all of them.
pub fn find_if_any(store: &dyn Store, given: &str, filter: &Filter) -> Result<Option<Entry>, Error> {
    look_up(store, given, filter, !given.contains(['.', ' ']))
}

/// A service also goes by its folder, which no index holds.
fn look_up(store: &dyn Store, given: &str, filter: &Filter, may_be_folder: bool) -> Result<Option<Entry>, Error> {
    let filter = filter.resolved(store)?;
    let urn = Urn::verbatim(given);
    let mut facts = load(store, &filter, Selection::Around(&urn))?;
    facts.retain(|(fact, _)| fact.urns().any(|own| own == urn));
    if facts.is_empty() {
        facts = load(store, &filter, Selection::Named(given))?;
        facts.retain(|(fact, _)| filter.accepts(fact, fact.label().as_slice()));
        let rank = |fact: &Fact| fact.node().and_then(|node| closeness(node, given));
        let best = facts.iter().filter_map(|(fact, _)| rank(fact)).min();
        facts.retain(|(fact, _)| best.is_some() && rank(fact) == best);
        let is_settled = |label: Label| UNITS.contains(&label) || label.family() != Family::Structural;
        let is_whole = best.is_some_and(|(is_tail, ..)| !is_tail);
        if may_be_folder && !(is_whole && facts.iter().any(|(fact, _)| fact.label().is_some_and(is_settled))) {
            facts = Some(units_in_folder(store, given, &filter)?).filter(|it| !it.is_empty()).unwrap_or(facts);
        }
    }

    // Of one URN, the standing fact comes first, and else the latest of the past ones.
    facts.reverse();
    facts.sort_by(|(a, a_past), (b, b_past)| (a.key(), a_past.is_some()).cmp(&(b.key(), b_past.is_some())));
    facts.dedup_by(|(a, _), (b, _)| a.key() == b.key());
    if facts.len() > 1 {
        let candidates = facts.iter().filter_map(|(fact, _)| fact.node()).map(Candidate::of);
        return Err(Error::AmbiguousName { given: given.to_owned(), candidates: candidates.collect() });
    }
    Ok(facts.pop().map(|(fact, past)| {
        let title = fact.node().map(|node| node.name.clone()).unwrap_or_default();
        Entry::new(fact, title, past)
    }))
}

fn units_in_folder(store: &dyn Store, given: &str, filter: &Filter) -> Result<Vec<(Fact, Option<Past>)>, Error> {
    if !filter.labels.is_empty() && !UNITS.iter().any(|label| filter.labels.contains(label)) {
        return Ok(Vec::new());
    }
    let (mut facts, wanted) = (load(store, filter, Selection::Labelled(&UNITS))?, canonical_name(given));
    let is_meant = |node: &Node| {
        let forms = [canonical_name(&folder_name(&node.urn)), canonical_name(&node.urn.service_path())];
        UNITS.contains(&node.label) && forms.contains(&wanted)
    };
    facts.retain(|(fact, _)| fact.node().is_some_and(is_meant) && filter.accepts(fact, fact.label().as_slice()));
    Ok(facts)
}

/// The node's name if that finds it, and else its URN.
pub fn shortest_name(store: &dyn Store, node: &Node) -> String {
    let finds_it = |entry: Entry| entry.fact.node().is_some_and(|found| found.urn == node.urn);
    let is_plain = !node.name.starts_with('-') && node.name.chars().all(|c| c == ' ' || c.is_ascii_graphic());
    if is_plain && find(store, &node.name, &Filter::default()).is_ok_and(finds_it) {
        return node.name.clone();
    }
    node.urn.to_string()
}

/// Lower is closer. The table `users` is closer than a function of that name, and a whole name than its tail.
fn closeness(node: &Node, given: &str) -> Option<(bool, bool, bool)> {
    let wanted = canonical_name(given);
    let forms = [canonical_name(&node.name), canonical_name(&node.urn.name())];
    let is_whole = forms.contains(&wanted);
    let is_tail = |form: &String| match form.strip_suffix(&wanted) {
        Some(head) if wanted.starts_with('/') => head.ends_with(' '),
        Some(head) => node.label != Label::ApiEndpoint && head.ends_with(['.', '/', '#', ':', '\\']),
        None => false,
    };
    let is_structural = node.label.family() == Family::Structural;
    // A handler with no name of its own is called after its route, as the code spells that.
    let is_spelt_alike = node.name == given || node.label == Label::ApiEndpoint;
    (is_whole || forms.iter().any(is_tail)).then_some((!is_whole, !is_spelt_alike, is_structural))
}

fn near_names(names: Vec<String>, given: &str) -> Vec<String> {
    let wanted = canonical_name(given);
    let distance = |name: &String| {
        let forms = [canonical_name(name), index_name(name)];
        let edits = forms.iter().map(|form| strsim::damerau_levenshtein(form, &wanted)).min()?;
        let contains = wanted.len() >= 3 && forms[0].contains(&wanted);
        (edits <= wanted.len().div_ceil(3) || contains).then_some(edits)
    };
    let mut near: Vec<_> = names.into_iter().filter(|n| n != given).filter_map(|n| Some((distance(&n)?, n))).collect();
    near.sort();
    near.into_iter().take(MAX_SUGGESTIONS).map(|(_, name)| name).collect()
}
