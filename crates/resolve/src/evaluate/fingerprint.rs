//! What a call is given, so that one like an earlier call need not be evaluated.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::{Arguments, Name, Object, Step, Text, Value};

const DEPTH: u32 = 2;
/// A larger collection is known by its identity.
const ELEMENTS: usize = 32;

/// Names may lie at any depth. After this many values, the deeper objects are known by their identity.
const VALUES: usize = 64;
/// After this many, all objects are.
const MOST_VALUES: usize = 512;

/// How alike two calls must be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Grain {
    /// They are given the same objects and equal values.
    Values,
    /// They are given the same names and classes, which is all that a fact can be made of.
    Names,
}

/// It is compared in full.
#[derive(PartialEq, Eq)]
pub(crate) struct Fingerprint {
    hash: u64,
    words: Box<[u64]>,
    texts: Box<[Text]>,
}

/// Each word has its kind in the lowest bits.
struct Printer {
    words: SmallVec<[u64; 32]>,
    texts: Vec<Text>,
    grain: Grain,
    values: usize,
}

#[derive(Clone, Copy)]
enum Kind {
    Count,
    Name,
    Constant,
    Number,
    Text,
    Term,
    Id,
}

/// `owner` is the id of what is called.
pub(super) fn fingerprint(owner: u64, this: &Value, arguments: &Arguments, grain: Grain) -> Fingerprint {
    let mut printer = Printer { words: SmallVec::new(), texts: Vec::new(), grain, values: 0 };
    let flags = [arguments.more_positional, arguments.more_named, grain == Grain::Names];
    printer.words.push(owner);
    printer.count(flags.into_iter().fold(arguments.positional.len() as u64, |all, flag| all << 1 | u64::from(flag)));
    arguments.named.iter().for_each(|(name, _)| printer.name(*name));
    printer.value(this, 0);
    arguments.values().for_each(|value| printer.value(value, 0));
    // An object's earlier calls may have given it the name that this one uses.
    this.as_object().inspect(|instance| printer.names_in(instance, 0));
    let (words, texts): (Box<[u64]>, Box<[Text]>) = (printer.words[..].into(), printer.texts.into());
    Fingerprint { hash: FxBuildHasher.hash_one((&words, &texts)), words, texts }
}

impl Hash for Fingerprint {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl Printer {
    fn push(&mut self, kind: Kind, number: u64) {
        self.words.push(number << 3 | kind as u64);
    }

    fn has_room_for_names(&self) -> bool {
        self.grain == Grain::Names && self.values < VALUES
    }

    fn count(&mut self, count: u64) {
        self.push(Kind::Count, count);
    }

    fn name(&mut self, name: Name) {
        self.push(Kind::Name, name.address() as u64);
    }

    fn value(&mut self, value: &Value, depth: u32) {
        self.values += 1;
        match (value, self.grain) {
            _ if value.is_vague() => self.identity(&Value::Unknown),
            (Value::Object(_), _) if self.values > MOST_VALUES => self.identity(value),
            (Value::Either(values), Grain::Values) => {
                self.group(|it| values.iter().for_each(|value| it.value(value, depth)))
            }
            (Value::Either(values), Grain::Names) => self.set_of(values.iter(), depth),
            (Value::Object(object), _) if object.class().is_none() && (depth < DEPTH || self.has_room_for_names()) => {
                self.group(|it| it.collection(object, depth))
            }
            (Value::Object(instance), Grain::Names)
                if instance.class().is_some() && (depth == 0 || instance.is_assumed() || self.has_room_for_names()) =>
            {
                self.group(|it| {
                    it.count(instance.class().map_or(0, |class| class.id()));
                    (!instance.is_assumed()).then(|| it.names_in(instance, depth));
                })
            }
            (Value::Term(term), Grain::Names) => self.group(|it| {
                it.count(term.states.number());
                for link in term.chain().filter(|_| depth < DEPTH) {
                    match link.step() {
                        Step::Member(name) => it.name(*name),
                        Step::Owner(owner) => it.value(owner, depth + 1),
                        _ => link.arguments().positional.iter().take(1).for_each(|given| it.value(given, depth + 1)),
                    }
                }
            }),
            (Value::Text(text), Grain::Names) if text.is_unknown() => self.identity(&Value::Unknown),
            _ => self.identity(value),
        }
    }

    fn identity(&mut self, value: &Value) {
        let (kind, number, word) = match value {
            Value::Unknown => (Kind::Constant, 0, None),
            Value::Null => (Kind::Constant, 1, None),
            Value::Bool(value) => (Kind::Constant, 2 + u64::from(*value), None),
            Value::Number(number) => (Kind::Number, 0, Some(number.to_bits())),
            Value::Text(text) => {
                self.texts.push(text.clone());
                (Kind::Text, 0, None)
            }
            Value::Term(term) => (Kind::Term, term.states.number(), Some(term.id())),
            Value::Either(values) => return self.group(|it| values.iter().for_each(|value| it.identity(value))),
            _ => (Kind::Id, 0, value.id()),
        };
        self.push(kind, number);
        self.words.extend(word);
    }

    /// Its length follows it, so that no two nestings look alike.
    fn group(&mut self, add: impl FnOnce(&mut Self)) {
        let start = self.words.len();
        add(self);
        self.count((self.words.len() - start) as u64);
    }

    fn collection(&mut self, object: &Object, depth: u32) {
        let (items, entries) = (object.items.borrow(), object.slots.entries.borrow());
        self.count((self.grain == Grain::Values && object.is_open()).into());
        if items.len() + entries.len() > ELEMENTS {
            self.push(Kind::Id, 0);
            self.words.push(object.id());
            return self.count((items.len() + entries.len()) as u64);
        }
        match self.grain {
            Grain::Names if object.is_open() => self.set_of(items.iter(), depth + 1),
            _ => items.iter().for_each(|item| self.value(item, depth + 1)),
        }
        for (key, value) in entries.iter() {
            self.name(*key);
            self.value(value, depth + 1);
        }
    }

    /// Repeats do not count.
    fn set_of<'a>(&mut self, values: impl Iterator<Item = &'a Value>, depth: u32) {
        self.group(|it| {
            let mut earlier: Vec<(Range<usize>, Range<usize>)> = Vec::new();
            for value in values.filter(|it| !it.is_null() && !it.is_vague()) {
                let (words, texts) = (it.words.len(), it.texts.len());
                it.value(value, depth);
                if earlier
                    .iter()
                    .any(|(a, b)| it.words[a.clone()] == it.words[words..] && it.texts[b.clone()] == it.texts[texts..])
                {
                    it.words.truncate(words);
                    it.texts.truncate(texts);
                } else {
                    earlier.push((words..it.words.len(), texts..it.texts.len()));
                }
            }
        });
    }

    fn names_in(&mut self, instance: &Object, depth: u32) {
        for (_, value) in instance.slots.entries.borrow().iter() {
            match value {
                Value::Text(_) | Value::Class(_) => self.identity(value),
                Value::Term(_) | Value::Object(_) | Value::Either(_)
                    if self.grain == Grain::Names && !instance.is_assumed() =>
                {
                    self.value(value, depth + 1)
                }
                _ => {}
            }
        }
    }
}
