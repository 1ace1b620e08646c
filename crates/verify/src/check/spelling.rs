//! A name that the graph lacks and the code spells may be a message's type, a column or a class. Prose does not tell.

use cr_graph::Label;
use cr_insight::Checkouts;
use heck::ToUpperCamelCase;

use super::Verdict;
use super::judge::Judgement;
use crate::Index;
use crate::claims::{Claim, Footing};
use crate::names::View;

/// Takes back a contradiction where the subject's code has the name.
pub(super) fn excuse(index: &Index, checkouts: &mut Checkouts, claim: &Claim, found: &mut Judgement) {
    let is_open =
        found.verdict == Verdict::Contradicted && found.objects.is_empty() && claim.footing != Footing::Literal;
    let spellings = match claim.kind.filter(|_| is_open) {
        Some(Label::Service) if found.near.is_none() => vec![claim.object.to_upper_camel_case()],
        Some(Label::DataContainer) if found.near.is_some() => return,
        // An ordinary word counts only in quotes.
        Some(Label::MessageChannel | Label::DataContainer) if claim.object.chars().all(char::is_lowercase) => {
            ['"', '\''].map(|quote| format!("{quote}{}{quote}", claim.object)).to_vec()
        }
        Some(Label::MessageChannel | Label::DataContainer) => vec![claim.object.clone()],
        _ => return,
    };
    let view = View { index, home: claim.home.as_deref() };
    let is_subject = |file: usize| {
        let is_shared = || index.service_of(&index.node(file).urn).is_none();
        found.subjects.iter().all(|it| index.acts_for(file, *it) || is_shared())
    };
    let place = view.own(Label::SourceFile).filter(|id| is_subject(*id)).find_map(|id| {
        let file = index.node(id);
        let text = checkouts.text_of(&file.urn.repo(), &file.name).ok()?.ok()?;
        let at = spellings.iter().find_map(|name| whole_word(text, name))?;
        Some(format!("{}:{}", file.name, text[..at].matches('\n').count() + 1))
    });
    if let Some(place) = place {
        let reason = format!("the graph has no `{}`, but {place} spells it, perhaps as something else", claim.object);
        (found.verdict, found.reason, found.near) = (Verdict::Unknown, reason, None);
    }
}

fn whole_word(text: &str, name: &str) -> Option<usize> {
    let goes_on = |it: char| it.is_alphanumeric() || "_-.:".contains(it) && name.contains(it) || it == '_';
    let mut places = text.match_indices(name).map(|it| it.0);
    places.find(|at| !text[..*at].ends_with(goes_on) && !text[at + name.len()..].starts_with(goes_on))
}
