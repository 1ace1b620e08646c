//! What each step does with a request. Most endpoints share most of their steps, so that is worked out once.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use cr_resolve::Value;
use cr_resolve::trial::{Outcome, State};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Checker;
use super::chain::Step;
use crate::kit::Cx;

#[derive(Default)]
pub(super) struct Outcomes {
    /// What each step has asked of any endpoint so far.
    asked: RefCell<FxHashMap<u64, Asked>>,
    known: RefCell<FxHashMap<Key, Rc<Tried>>>,
    /// Steps and the shapes of states are numbered, which keeps the keys short.
    numbers: RefCell<FxHashMap<Key, u64>>,
}

/// All that was written to it. A hash could collide, and so give one endpoint the verdict of another.
#[derive(Default, PartialEq, Eq, Hash)]
struct Key(Vec<u8>);

impl Hasher for Key {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        FxBuildHasher.hash_one(&self.0)
    }
}

pub(super) struct Tried {
    pub outcome: Outcome,
    /// Of the state in which the request goes on.
    pub shape: u64,
    pub asked: Asked,
}

/// The parts of an endpoint that something has depended on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Asked {
    pub method: bool,
    pub path: bool,
    pub handler: bool,
    /// The program's code has read the path, and was told nothing.
    pub url: bool,
}

impl Asked {
    pub fn with(self, other: Self) -> Self {
        Self {
            method: self.method || other.method,
            path: self.path || other.path,
            handler: self.handler || other.handler,
            url: self.url || other.url,
        }
    }
}

impl Tried {
    pub fn lets_all_pass(&self) -> bool {
        self.outcome.passed.is_some() && !self.outcome.is_turned_away && !self.outcome.is_doubtful
    }
}

impl Outcomes {
    /// Nothing if no pack says how the step is run.
    pub fn of(
        &self,
        cx: &Cx,
        checker: &Checker,
        step: &Step,
        before: (&State, u64),
        is_blind: bool,
    ) -> Option<Rc<Tried>> {
        let (cx, (state, shape)) = (Cx { pack: step.pack?, ..*cx }, before);
        let tries = cx.pack.guards.as_ref()?.tries.as_ref()?;
        let identity = self.number(key_of(|hasher| {
            (cx.pack.prefix(), is_blind).hash(hasher);
            hash_value(&step.item, 3, hasher);
        }));
        let key = |asked: Asked| {
            let endpoint = checker.endpoint.borrow();
            key_of(|hasher| {
                (identity, shape, asked.method.then_some(&endpoint.method)).hash(hasher);
                asked.path.then_some(&endpoint.path).hash(hasher);
                let own = [&endpoint.handler, &endpoint.used];
                own.into_iter().filter(|_| asked.handler).for_each(|it| hash_value(it, 3, hasher));
            })
        };
        let earlier = self.asked.borrow().get(&identity).copied().unwrap_or_default();
        if let Some(known) = self.known.borrow().get(&key(earlier)) {
            return Some(known.clone());
        }
        checker.asked.take();
        checker.endpoint.borrow_mut().is_blind = is_blind;
        let work = || cx.evaluate_for(tries, Some(step.item.clone())).unwrap_or(Value::Null);
        let outcome = cx.trial(checker, |it| it.middleware(state, work));
        checker.endpoint.borrow_mut().is_blind = false;
        let shape = outcome.passed.as_ref().map_or(shape, |passed| self.shape_of(&cx, checker, passed));
        let (asked, tried) =
            (earlier.with(checker.asked.get()), Rc::new(Tried { outcome, shape, asked: checker.asked.get() }));
        self.asked.borrow_mut().insert(identity, asked);
        self.known.borrow_mut().insert(key(asked), tried.clone());
        Some(tried)
    }

    /// 0 for the state in which a request arrives.
    pub fn shape_of(&self, cx: &Cx, checker: &Checker, state: &State) -> u64 {
        let key = key_of(|key| cx.trial(checker, |it| it.write_shape(state, key)));
        if key.0.is_empty() { 0 } else { self.number(key) }
    }

    fn number(&self, key: Key) -> u64 {
        let mut numbers = self.numbers.borrow_mut();
        let next = numbers.len() as u64 + 1;
        *numbers.entry(key).or_insert(next)
    }
}

fn key_of(write: impl FnOnce(&mut Key)) -> Key {
    let mut key = Key::default();
    write(&mut key);
    key
}

/// A chain's lists and dictionaries are new for each endpoint, so they count by what they hold.
fn hash_value(value: &Value, levels: u32, hasher: &mut Key) {
    value.alternatives().len().hash(hasher);
    for value in value.alternatives() {
        std::mem::discriminant(value).hash(hasher);
        match value {
            Value::Object(all) if all.class().is_none() && levels > 0 => {
                (all.values().len(), all.is_open()).hash(hasher);
                all.entries().iter().for_each(|(key, _)| key.as_str().hash(hasher));
                all.values().iter().for_each(|it| hash_value(it, levels - 1, hasher));
            }
            _ if let Some(id) = value.id() => id.hash(hasher),
            Value::Text(text) => text.hash(hasher),
            Value::Number(number) => number.to_bits().hash(hasher),
            plain => (plain.as_bool(), plain.is_null()).hash(hasher),
        }
    }
}
