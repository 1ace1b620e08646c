//! The outline of a response whose shape is not wholly known: the keys that go into it, and a digest of how the whole and
//! the value of each key are made. It cannot say what the fields are, only that they may have changed.
//!
//! It is read from the text, backwards from what a handler gives, through variables and the program's own calls. Lines,
//! conditions and the names of variables, functions and files play no part.

mod reader;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use cr_resolve::{Function, Name, SyntaxId, Value};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Seen;
use crate::format::Root;
use crate::kit::Cx;

/// Further keys count towards the digest of the whole.
const KEYS: usize = 300;

/// `NOTHING` is that of what has no fields.
type Digest = u64;
const NOTHING: Digest = 0;
const SOMETHING: Digest = 1;

/// Where a value goes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum At {
    Whole,
    Key(Name),
    /// Only a part of it is taken, for some key.
    Elsewhere,
}

/// What a function or a class puts into a response.
#[derive(Default)]
struct Part {
    results: BTreeSet<Digest>,
    keys: Vec<Key>,
    callees: Vec<(At, Rc<Part>)>,
    /// The position of each that goes into it, and the key if only one does.
    parameters: Vec<(usize, Option<Name>, At)>,
}

struct Key {
    written: SyntaxId,
    at: At,
    name: Name,
    digest: Digest,
}

pub struct Outlines<'o, 'a, 'p> {
    cx: &'o Cx<'a, 'p>,
    seen: &'o Seen,
    /// The methods that a handler answers with.
    replying: Vec<&'static str>,
    parts: FxHashMap<SyntaxId, Rc<Part>>,
    depth: u32,
}

impl<'o, 'a, 'p> Outlines<'o, 'a, 'p> {
    pub fn new(cx: &'o Cx<'a, 'p>, seen: &'o Seen) -> Self {
        let flows = cx.session.packs.iter().flat_map(|pack| &pack.flows);
        let replying = flows.filter(|flow| flow.moves.0.iter().any(|it| it.to.root == Root::Reply));
        let replying = replying.flat_map(|flow| &flow.method).map(|it| it.as_str()).collect();
        Self { cx, seen, replying, parts: FxHashMap::default(), depth: 0 }
    }

    /// Each entry is `*` or a key, after its outer key if that is known, and then a digest for each place that writes it.
    pub fn of(&mut self, handler: &Value, method: &str) -> Vec<String> {
        let serves =
            |it: &Rc<Function>| it.name().is_some_and(|it| it.eq_ignore_ascii_case(method) || it == "__invoke");
        let of_class = || self.cx.methods(handler.class()?).into_iter().find(serves);
        let Some(function) = handler.as_function().cloned().or_else(of_class) else { return Vec::new() };
        let part = self.of_function(&function);
        let (mut keys, mut positions) = (Vec::<(At, &Key)>::new(), FxHashMap::default());
        let (mut pending, mut visited, mut next) = (vec![(At::Whole, &*part)], FxHashSet::default(), 0);
        while let Some(&(outer, part)) = pending.get(next) {
            next += 1;
            for key in &part.keys {
                let position = *positions.entry((key.written, key.name)).or_insert(keys.len());
                match keys.get_mut(position) {
                    Some((At::Key(_), _)) => {}
                    Some((at, _)) => *at = key.at.within(outer),
                    None => keys.push((key.at.within(outer), key)),
                }
            }
            let callees = part.callees.iter().map(|(at, it)| (at.within(outer), &**it));
            pending.extend(callees.filter(|(at, it)| visited.insert((*at, std::ptr::from_ref(*it)))));
        }
        let rest = union(keys.drain(KEYS.min(keys.len())..).map(|(_, it)| hash((it.name.as_str(), it.digest))));
        let whole = part.results.iter().copied().chain((rest != NOTHING).then_some(rest));
        let mut entries: BTreeMap<String, Vec<u16>> = BTreeMap::new();
        let keys = keys.into_iter().map(|(at, key)| match at {
            At::Key(outer) => (format!("{outer}.{}", key.name), key.digest),
            _ => (key.name.to_string(), key.digest),
        });
        for (path, digest) in whole.map(|it| ("*".to_owned(), it)).chain(keys) {
            entries.entry(path).or_default().push(digest as u16);
        }
        let spell = |(path, digests): (String, Vec<u16>)| digests.iter().fold(path, |all, it| format!("{all} {it:x}"));
        entries.into_iter().map(spell).collect()
    }
}

/// The entry for a key that a pack knows of.
pub fn entry_of(path: &str) -> String {
    format!("{} {NOTHING:x}", path.replace("[]", ""))
}

impl At {
    /// Where it goes, if the whole goes to `outer`.
    fn within(self, outer: Self) -> Self {
        if self == Self::Whole { outer } else { self }
    }

    /// Where something goes of which a part goes here.
    fn for_part(self) -> Self {
        if self == Self::Whole { self } else { Self::Elsewhere }
    }
}

fn hash(value: impl Hash) -> Digest {
    FxBuildHasher.hash_one(value).max(SOMETHING)
}

/// Neither order nor repeats count.
fn union(digests: impl IntoIterator<Item = Digest>) -> Digest {
    let mut all = Vec::from_iter(digests);
    all.sort_unstable();
    all.dedup();
    all.into_iter().fold(NOTHING, Digest::wrapping_add)
}
