//! The last check of an observation before it is stored, and the purge of one that an earlier release stored.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{
    is_generated, is_naming_word, is_secret_name, mask_credentials, masked_condition, without_credentials, words_of,
};
use crate::claim::{About, Declaration, Variables, Workload};
use crate::credentials::address::token_segments;
use crate::{Edge, Node, Observation, Piece, Subject, Template, Urn, Value};

const CONDITIONS: &str = "conditions";

/// Masks what is the program's own text in it: the conditions, and the addresses that no template has cleaned.
pub fn purge_observation(observation: &mut Observation) {
    if let Subject::Node(Node { properties, .. }) | Subject::Edge(Edge { properties, .. }) = &mut observation.subject
        && let Some(Value::List(all)) = properties.get_mut(CONDITIONS)
    {
        for condition in Arc::make_mut(all) {
            if let Value::Text(text) = condition {
                *text = masked_condition(text, observation.file.as_deref());
            }
        }
    }
    if let Subject::Claim(claim) = &mut observation.subject {
        match &mut claim.about {
            About::Call(call) => call.url = without_generated_defaults(&call.url),
            About::Variables(variables) | About::Workload(Workload { variables, .. }) => purge_variables(variables),
            About::Declared(Declaration::Fact(fact)) if fact.name.contains("://") => {
                fact.name = fact.name.split(' ').map(without_credentials).collect::<Vec<_>>().join(" ");
            }
            _ => {}
        }
    }
    for flag in observation.flags.iter_mut().filter(|flag| flag.detail.contains("://") && flag.detail.contains('@')) {
        flag.detail = mask_credentials(&flag.detail);
    }
}

fn purge_variables(variables: &mut Variables) {
    variables.retain(|name, variable| {
        let says_what = words_of(name).last().is_some_and(|word| is_naming_word(word));
        // `${NAME}` is filled in later, and may hold an `=` or a `?` of its own.
        if !variable.value.contains("${") {
            variable.value = without_credentials(&variable.value);
        }
        !is_secret_name(name) && (says_what || variable.value.contains(['.', '/']) || !is_generated(&variable.value))
    });
}

/// What a segment of the path is by default can be a token as well as one that is written out.
fn without_generated_defaults(url: &Template) -> Template {
    let is_token = |default: &Template| matches!(default.pieces(), [Piece::Text(it)] if !it.contains(['.', '/']) && is_generated(it));
    let has_token =
        |piece: &Piece| matches!(piece, Piece::Env(_, Some(it)) | Piece::Unknown(_, Some(it)) if is_token(it));
    if !url.pieces().iter().any(has_token) {
        return url.clone();
    }
    Template::new(url.pieces().iter().map(|piece| match piece {
        Piece::Env(name, _) if has_token(piece) => Piece::Env(name.clone(), None),
        Piece::Unknown(name, _) if has_token(piece) => Piece::Unknown(name.clone(), None),
        other => other.clone(),
    }))
}

/// The credentials in the addresses of one stored record, which may also stand in its names and URNs.
#[derive(Debug, Default)]
pub struct Purge {
    /// Each with what takes its place.
    found: BTreeSet<(String, String)>,
}

impl Purge {
    /// Takes any string of the record.
    pub fn examine(&mut self, text: &str) {
        if text.starts_with("cr:outbound-endpoint:") {
            let urn = Urn::verbatim(text);
            let name = urn.name();
            self.examine_path(&[&*urn.connection(), name.split_once(' ').map_or("", |(_, path)| path)].concat());
        } else if text.contains("://") && !text.contains([' ', '{']) {
            self.examine_path(text.split_once("://").map_or(text, |(_, place)| place));
            let kept = without_credentials(text);
            self.found.extend((text.contains('@') && kept != text).then(|| (text.to_owned(), kept)));
        }
    }

    /// Takes a path that is called, with or without its host.
    pub fn examine_path(&mut self, place: &str) {
        for span in token_segments(place, true) {
            let token = format!("/{}", &place[span]);
            self.found.insert((token, "/{token}".to_owned()));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub fn apply(&self, text: &mut String) {
        let is_urn = text.starts_with("cr:");
        for (secret, mask) in self.found.iter().rev() {
            // A URN has its colons escaped, and no names in its parameters.
            let (secret, mask) = match is_urn {
                true => (secret.replace('%', "%25").replace(':', "%3A"), mask.replace("{token}", "{}")),
                false => (secret.clone(), mask.clone()),
            };
            let places: Vec<_> = text.match_indices(&secret).map(|(at, _)| at..at + secret.len()).collect();
            for place in places.into_iter().rev() {
                if !text[place.end..].starts_with(char::is_alphanumeric) {
                    text.replace_range(place, &mask);
                }
            }
        }
    }
}
