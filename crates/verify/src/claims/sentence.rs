//! The plain forms: a name, a verb, and one or more names.

use super::{Claim, Relation, via_called};
use crate::Index;

/// Each verb without its `s`. Where two fit, the one that comes first is taken.
const VERBS: [(&[&str], Relation); 37] = [
    (&["call"], Relation::Calls),
    (&["invoke"], Relation::Calls),
    (&["depend", "indirectly", "on"], Relation::Reaches),
    (&["depend", "on"], Relation::DependsOn),
    (&["reach"], Relation::Reaches),
    (&["read", "from"], Relation::Reads),
    (&["read"], Relation::Reads),
    (&["write", "to"], Relation::Writes),
    (&["write", "into"], Relation::Writes),
    (&["write"], Relation::Writes),
    (&["publish", "to"], Relation::Publishes),
    (&["publish", "on"], Relation::Publishes),
    (&["publish"], Relation::Publishes),
    (&["emit"], Relation::Publishes),
    (&["produce", "to"], Relation::Publishes),
    (&["produce"], Relation::Publishes),
    (&["listen", "to"], Relation::Listens),
    (&["listen", "on"], Relation::Listens),
    (&["listen", "for"], Relation::Listens),
    (&["listen"], Relation::Listens),
    (&["subscribe", "to"], Relation::Listens),
    (&["consume", "from"], Relation::Listens),
    (&["consume"], Relation::Listens),
    (&["route", "to"], Relation::Routes),
    (&["serve"], Relation::Serves),
    (&["expose"], Relation::Serves),
    (&["handle"], Relation::Serves),
    (&["use"], Relation::Uses),
    (&["talk", "to"], Relation::Uses),
    (&["send", "to"], Relation::Sends),
    (&["communicate", "with"], Relation::Communicates),
    (&["connect", "to"], Relation::Connects),
    (&["own"], Relation::Owns),
    (&["->"], Relation::Arrow),
    (&["-->"], Relation::Arrow),
    (&["=>"], Relation::Arrow),
    (&["→"], Relation::Arrow),
];
const PARTICIPLES: [(&str, Relation); 8] = [
    ("called", Relation::Calls),
    ("read", Relation::Reads),
    ("written", Relation::Writes),
    ("published", Relation::Publishes),
    ("consumed", Relation::Listens),
    ("served", Relation::Serves),
    ("used", Relation::Uses),
    ("owned", Relation::Owns),
];
const FILLERS: [&str; 7] = ["the", "a", "an", "also", "then", "directly", "both"];
const PRONOUNS: [&str; 14] =
    ["it", "they", "this", "that", "we", "you", "which", "who", "each", "nothing", "nobody", "everything", "them", "i"];
const KINDS: [&str; 11] =
    ["service", "table", "queue", "topic", "channel", "event", "events", "endpoint", "team", "api", "database"];

struct Verb {
    relation: Relation,
    length: usize,
    is_negated: bool,
    is_passive: bool,
}

/// Nothing unless all of the sentence is understood, as a word that is left over may turn its meaning.
pub(crate) fn claims(text: &str, index: &Index) -> Vec<Claim> {
    let (text, cites) = citation_in(text);
    let text = text.trim().trim_end_matches(['.', '!', ';']).replace(", ", " , ");
    let text = if text.contains(' ') { text } else { text.replace("-->", "->").replace("->", " -> ") };
    let words: Vec<_> = text.split_whitespace().map(bare).filter(|it| !it.is_empty()).collect();
    let mut claims = clauses(&words, index).unwrap_or_default();
    claims.iter_mut().for_each(|claim| claim.cites.clone_from(&cites));
    claims
}

fn clauses(words: &[&str], index: &Index) -> Option<Vec<Claim>> {
    let start =
        (1..words.len()).find(|at| !is_one_of(words[at - 1], &FILLERS[..1]) && verb(&words[*at..]).is_some())?;
    let (subjects, mut rest, mut claims) = (names(&words[..start], index)?, &words[start..], Vec::new());
    while !rest.is_empty() {
        let mut verbs = vec![verb(rest)?];
        rest = &rest[verbs[0].length..];
        if let ["and", more @ ..] = rest {
            verbs.push(verb(more)?);
            rest = &more[verbs[1].length..];
        }
        let end = (1..rest.len()).find(|at| is_joint(rest[at - 1]) && verb(&rest[*at..]).is_some());
        let (objects, next) = rest.split_at(end.unwrap_or(rest.len()));
        let (objects, via) = match objects {
            [names @ .., "via" | "over" | "through" | "by", word] => (names, Some(via_called(word)?)),
            _ => (objects, None),
        };
        for object in names(objects, index)? {
            for (subject, verb) in subjects.iter().flat_map(|it| verbs.iter().map(move |verb| (it, verb))) {
                let (from, to) = if verb.is_passive { (&object, subject) } else { (subject, &object) };
                claims.push(Claim { via, is_negated: verb.is_negated, ..Claim::new(from, verb.relation, to) });
            }
        }
        rest = next;
    }
    // In `does not read a and write b`, it is open how far the negation goes.
    claims.is_sorted_by_key(|it: &Claim| it.is_negated).then_some(claims)
}

fn verb(words: &[&str]) -> Option<Verb> {
    let (skipped, is_negated) = match words {
        ["does" | "do" | "is" | "are", "not", ..] | ["no", "longer", ..] => (2, true),
        ["never" | "doesn't" | "don't", ..] => (1, true),
        ["is" | "are", ..] => (1, false),
        _ => (0, false),
    };
    let rest = &words[skipped..];
    if let ["is" | "are", ..] = words {
        let (_, relation) = PARTICIPLES.iter().find(|(word, _)| rest.starts_with(&[*word, "by"]))?;
        return Some(Verb { relation: *relation, length: skipped + 2, is_negated, is_passive: true });
    }
    let (first, others) = rest.split_first()?;
    if let Some(relation) = first.contains('_').then(|| relation_called(first)).flatten() {
        return Some(Verb { relation, length: skipped + 1, is_negated, is_passive: false });
    }
    let fits = |verb: &[&str]| {
        let (stem, ending) = first.split_at_checked(verb[0].len()).unwrap_or_default();
        stem.eq_ignore_ascii_case(verb[0]) && is_one_of(ending, &["", "s", "es"]) && others.starts_with(&verb[1..])
    };
    let (verb, relation) = VERBS.iter().find(|(verb, _)| fits(verb))?;
    Some(Verb { relation: *relation, length: skipped + verb.len(), is_negated, is_passive: false })
}

/// A verb alone, also spelt as an edge type is.
pub(crate) fn relation_called(text: &str) -> Option<Relation> {
    let text = text.to_lowercase().replace('_', " ");
    let words: Vec<_> = text.split_whitespace().collect();
    verb(&words).filter(|it| it.length == words.len() && !it.is_negated && !it.is_passive).map(|it| it.relation)
}

/// A name is one word, with a method or a kind beside it at most, unless the graph has it.
fn names(words: &[&str], index: &Index) -> Option<Vec<String>> {
    let name = |words: &[&str]| {
        let words: Vec<_> = if words.len() == 1 {
            words.to_vec()
        } else {
            words.iter().copied().filter(|it| !is_one_of(it, &FILLERS)).collect()
        };
        let own: Vec<_> = words.iter().filter(|it| words.len() == 1 || !is_one_of(it, &KINDS)).collect();
        let is_plain = match own[..] {
            [word] => !is_one_of(word, &PRONOUNS),
            [method, path] => path.starts_with('/') || method.chars().all(|it| it.is_ascii_uppercase()),
            [] => !words.is_empty(),
            _ => false,
        };
        let name = words.join(" ");
        (is_plain || !index.named(&name, |_| true).is_empty()).then_some(name)
    };
    let names: Vec<_> = words.split(|it| is_joint(it)).filter(|it| !it.is_empty()).map(name).collect::<Option<_>>()?;
    (!names.is_empty()).then_some(names)
}

/// The text without a closing `(see file:line)`, and that place.
pub(crate) fn citation_in(text: &str) -> (&str, Option<(String, u32)>) {
    let trimmed = text.trim().trim_end_matches(['.', ')', ']', '`']);
    let cited = || {
        let (head, line) = trimmed.rsplit_once(':')?;
        let line = line.split('-').next()?.parse().ok()?;
        let (head, file) = head.rsplit_once([' ', '`']).unwrap_or(("", head));
        let file = file.trim_start_matches(['(', '[']).trim_start_matches("./");
        let mut head = head.trim_end_matches([' ', '(', '[', '`']);
        let opening = [" see", "(see", " at", " in", " per"].iter().find_map(|word| head.strip_suffix(word));
        head = opening.unwrap_or(head).trim_end_matches([' ', ',', ';', '(']);
        // `A calls host.example:8080` ends in its object.
        let is_object = head.rsplit(' ').next().is_some_and(|word| word == "to" || relation_called(word).is_some());
        (file.contains(['.', '/']) && !file.contains("://") && !is_object)
            .then(|| (head, Some((file.to_owned(), line))))
    };
    cited().unwrap_or((text, None))
}

/// Without quotes and emphasis. A `*` that closes nothing is a part of a pattern, as in `order.*`.
fn bare(word: &str) -> &str {
    let word = word.strip_prefix("**").map_or(word, |it| it.trim_end_matches('*'));
    let word = word.strip_suffix("**").filter(|it| !it.ends_with(['.', '/'])).unwrap_or(word);
    word.trim_matches(['`', '"', '\'', '“', '”'])
}

fn is_joint(word: &str) -> bool {
    matches!(word, "and" | "," | "&")
}

fn is_one_of(word: &str, words: &[&str]) -> bool {
    words.iter().any(|it| it.eq_ignore_ascii_case(word))
}
