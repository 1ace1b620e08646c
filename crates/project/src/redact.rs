//! Takes out of a library's summaries every literal that its users cannot need.
//!
//! A literal stays if it reaches a place that could make it a name, has the form that such a place takes, and reaches
//! no credential's place. All this is read from the summaries alone, so it also serves for those that are stored.

mod calls;
mod flow;
mod forms;
mod places;

use cr_graph::secrets::Needed;
use cr_syntax::{Expr, Summary};

use self::flow::{HOLE, Literal};

/// `known` has the words of the library's own facts.
pub(crate) fn keep_what_is_needed<'a>(summaries: impl Iterator<Item = &'a mut Summary>, known: &Needed) {
    let (literals, places) = flow::trace(summaries);
    for Literal { pieces, text, place, .. } in literals {
        let (need, is_credential) = places.verdict(place);
        let kept = match pieces.first().map(|(_, piece)| &**piece) {
            Some(Expr::Number(number)) => (!is_credential && number.abs() < 65_536.0).then(String::new),
            Some(Expr::Regex(_)) => forms::of_pattern(&text, need, is_credential),
            _ => forms::kept(&text, need, is_credential, known),
        };
        let kept: Vec<_> = kept.iter().flat_map(|kept| kept.split(HOLE)).collect();
        for (position, piece) in pieces {
            match (kept.get(position).copied(), &mut *piece) {
                (Some(kept), Expr::Text(text)) => *text = kept.into(),
                (None, Expr::Text(text)) if text.is_empty() => {}
                (None, _) => *piece = Expr::Unknown,
                _ => {}
            }
        }
    }
}

/// For each summary, its strings that reach a credential's place in any of them.
pub(crate) fn credentials(summaries: &mut [Summary]) -> Vec<Vec<String>> {
    let mut found = vec![Vec::new(); summaries.len()];
    let (literals, places) = flow::trace(summaries.iter_mut());
    for literal in literals.iter().filter(|it| places.verdict(it.place).1 && !forms::is_place(&it.text)) {
        let pieces = literal.text.split(HOLE).filter(|piece| piece.contains(char::is_alphanumeric));
        found[literal.file].extend(pieces.map(str::to_owned));
    }
    found
}

/// One that shares nothing with the original, and so can be changed.
pub(crate) fn copy(summary: &Summary) -> Option<Summary> {
    postcard::from_bytes(&postcard::to_stdvec(summary).ok()?).ok()
}
