//! Words by which a text says that it is not about the system as it is today.

use super::Footing;
use super::mentions::Piece;
use crate::names::stems;
use crate::words::{OTHER_PRODUCTS, Words};

pub(super) const OTHER_TIME: Footing = Footing::Hedged("the text is about a plan or the past");
pub(super) const OTHER_SYSTEM: Footing = Footing::Hedged("the text may be about another system");
pub(super) const UNCERTAIN: Footing = Footing::Hedged("the text is conditional, or gives an example");

static OTHER_TIMES: Words = Words::new(
    "todo planned proposed proposal future upcoming soon eventually someday roadmap wip tbd deprecated obsolete legacy \
     removed renamed replaced moved formerly previously originally",
);
const PHRASES: [[&str; 2]; 13] = [
    ["not", "yet"],
    ["not", "implemented"],
    ["plan", "to"],
    ["plans", "to"],
    ["going", "to"],
    ["be", "added"],
    ["be", "implemented"],
    ["in", "progress"],
    ["we", "will"],
    ["next", "steps"],
    ["release", "notes"],
    ["breaking", "changes"],
    ["migration", "guide"],
];
/// In a heading, or in the name of a file or its folder.
static OTHER_TITLES: Words = Words::new(
    "changelog changelogs changes history unreleased upgrade upgrading adr adrs rfc rfcs proposals plan plans ideas \
     alternatives backlog improvements enhancements",
);
static CONDITIONS: Words = Words::new(
    "if unless whether suppose imagine assuming optionally optional possibly probably perhaps maybe enabled configured \
     disabled ?",
);
/// They do not reach back to an earlier clause.
static MODALS: Words = Words::new("may might could would should shall will can must e.g. e.g example was were");
/// What stands after these may not exist.
static UNREAL: Words =
    Words::new("may might could would suppose imagine not no never don't doesn't instead rather avoid old was were");
static MAKING: Words = Words::new("add adding create creating introduce");

/// A plan or the past, wherever the word stands.
pub(super) fn of_time(pieces: &[Piece]) -> Footing {
    let has_phrase = pieces.windows(2).any(|it| PHRASES.contains(&[it[0].word(), it[1].word()]));
    // "A used to call B", but not "A is used to call B".
    let was_so = pieces.windows(3).any(|it| it[0].mention.is_some() && [it[1].word(), it[2].word()] == ["used", "to"]);
    hedge(has_phrase || was_so || pieces.iter().any(|it| OTHER_TIMES.has(it.word())), OTHER_TIME)
}

pub(super) fn of_title(pieces: &[Piece]) -> Footing {
    of_time(pieces).min(hedge(pieces.len() <= 4 && pieces.iter().any(|it| OTHER_TITLES.has(it.word())), OTHER_TIME))
}

pub(super) fn of_path(path: &str) -> Footing {
    let is_title = |it: &String| OTHER_TITLES.has(it) || OTHER_TIMES.has(it);
    let words = stems(path);
    let is_pair = |it: &[String]| it[0] == "design" && it[1].starts_with("doc") || PHRASES.contains(&[&it[0], &it[1]]);
    hedge(words.windows(2).any(is_pair) || words.iter().any(is_title), OTHER_TIME)
}

/// For what a service is said to do in the clause that ends before `end`.
pub(super) fn of_clause(sentence: &[Piece], end: usize) -> Footing {
    let has = |pieces: &[Piece], words: &Words| pieces.iter().any(|it| words.has(it.word()));
    of_time(sentence).min(hedge(has(sentence, &CONDITIONS) || has(&sentence[..end], &MODALS), UNCERTAIN))
}

pub(super) fn of_sentence(pieces: &[Piece]) -> Footing {
    of_clause(pieces, pieces.len())
}

/// For whether a thing exists. "If it has expired, call `POST /refresh`" leaves no doubt of that.
pub(super) fn of_thing(sentence: &[Piece], at: usize) -> Footing {
    let (before, word) = (&sentence[..at], |at: usize| sentence.get(at).map_or("", Piece::word));
    let is_future = |at: usize| {
        word(at) == "will" && (at == 0 || word(at - 1) != "you") && !matches!(word(at + 1), "return" | "respond")
    };
    // "Add a route `GET /x`" is advice, and "Add an item with `POST /items`" is not.
    let is_made = matches!(before, [.., verb, article, _] | [.., verb, article] if MAKING.has(verb.word()) && matches!(article.word(), "a" | "an" | "new"))
        && !before.last().is_some_and(|it| matches!(it.word(), ":" | "-"));
    let is_denied = matches!([word(at + 1), word(at + 2)], ["does" | "is", "not" | "no"] | ["doesn't" | "no", _]);
    let is_uncertain =
        is_made || before.iter().any(|it| UNREAL.has(it.word())) || is_denied || (0..sentence.len()).any(is_future);
    let is_example =
        before.iter().any(|it| matches!(it.word(), "e.g." | "e.g" | "example" | "like" | "such" | "should"));
    let footing = of_time(sentence).min(hedge(is_uncertain || word(sentence.len() - 1) == "?", UNCERTAIN));
    footing.min(hedge(is_example, Footing::Loose))
}

pub(super) fn of_product(pieces: &[Piece]) -> Footing {
    hedge(pieces.iter().any(|it| OTHER_PRODUCTS.has(it.word())), OTHER_SYSTEM)
}

fn hedge(holds: bool, footing: Footing) -> Footing {
    if holds { footing } else { Footing::Literal }
}
