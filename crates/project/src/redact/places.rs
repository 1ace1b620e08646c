//! The places that a value can reach, and what each asks of it.

use cr_graph::secrets::{is_naming_word, is_secret_name, words_of};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    #[default]
    None,
    /// It is handed to some call.
    Passed,
    /// The library's users can get it.
    Offered,
    /// It stands where a name does.
    Named,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place(usize);

pub(super) const UNUSED: Place = Place(0);
pub(super) const PASSED: Place = Place(1);
pub(super) const OFFERED: Place = Place(2);
pub(super) const NAMED: Place = Place(3);
pub(super) const CREDENTIAL: Place = Place(4);

#[derive(Default)]
struct Node {
    need: Need,
    is_credential: bool,
    /// The places whose values come here, each with the most need that it inherits and whether it shares the secrecy.
    sources: Vec<(Place, Need, bool)>,
}

pub(super) struct Places(Vec<Node>);

impl Places {
    pub fn new() -> Self {
        let fixed = [Need::None, Need::Passed, Need::Offered, Need::Named].map(|need| Node { need, ..Node::default() });
        Self(fixed.into_iter().chain([Node { is_credential: true, ..Node::default() }]).collect())
    }

    pub fn add(&mut self) -> Place {
        self.0.push(Node::default());
        Place(self.0.len() - 1)
    }

    /// That of a variable, field or parameter.
    pub fn called(&mut self, name: &str) -> Place {
        let place = self.add();
        self.0[place.0].is_credential = holds_credential(name);
        place
    }

    pub fn flows(&mut self, from: Place, to: Place) {
        self.0[to.0].sources.push((from, Need::Named, true));
    }

    pub fn both(&mut self, first: Place, second: Place) -> Place {
        let place = self.add();
        self.flows(place, first);
        self.flows(place, second);
        place
    }

    /// For what a value is only taken from, or may not be: it is needed as much, and is not secret for that.
    pub fn behind(&mut self, other: Place) -> Place {
        self.leading_to(other, Need::Named, false)
    }

    /// For an entry of an object. Only its key can say that it is a name.
    pub fn within(&mut self, object: Place) -> Place {
        self.leading_to(object, Need::Offered, true)
    }

    /// Carries each need and each secrecy back to where the values come from.
    pub fn settle(&mut self) {
        let mut pending: Vec<_> = (0..self.0.len()).collect();
        while let Some(at) = pending.pop() {
            let (need, is_credential) = self.verdict(Place(at));
            for position in 0..self.0[at].sources.len() {
                let (source, most, shares) = self.0[at].sources[position];
                let node = &mut self.0[source.0];
                let now = (node.need.max(need.min(most)), node.is_credential || is_credential && shares);
                if now != (node.need, node.is_credential) {
                    (node.need, node.is_credential) = now;
                    pending.push(source.0);
                }
            }
        }
    }

    /// The need, and whether it leads to a credential's place.
    pub fn verdict(&self, place: Place) -> (Need, bool) {
        (self.0[place.0].need, self.0[place.0].is_credential)
    }

    fn leading_to(&mut self, other: Place, most: Need, shares: bool) -> Place {
        let place = self.add();
        self.0[other.0].sources.push((place, most, shares));
        place
    }
}

/// `USER`, `AUTH` and `key` alone are as often the name of a channel or a table.
pub(super) fn holds_credential(name: &str) -> bool {
    let words = words_of(name);
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    match words[..] {
        _ if is_naming(name) => false,
        [.., "USER" | "USERNAME" | "AUTH"] => false,
        ["KEY"] => name == "KEY",
        [.., "PRIMARY" | "FOREIGN" | "LOCAL" | "OTHER" | "PARTITION" | "SORT" | "CACHE", "KEY"] => false,
        [.., "API" | "ACCESS", "KEYS"] | [.., _, "TOKENS"] => true,
        _ => is_secret_name(name),
    }
}

/// Whether a variable or key of this name holds a name or an address.
pub(super) fn is_naming(name: &str) -> bool {
    match &words_of(name)[..] {
        [.., before, last] if last == "KEY" => {
            is_naming_word(before)
                && !["SERVICE", "ACCOUNT", "SERVER", "PROJECT", "DB", "DATABASE", "HOST"].contains(&before.as_str())
        }
        [.., before, last] if last == "ID" => is_naming_word(before),
        [.., last] => is_naming_word(last),
        [] => false,
    }
}
