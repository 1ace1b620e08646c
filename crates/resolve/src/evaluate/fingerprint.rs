//! A hash of what a call is given, so that one like an earlier call need not be evaluated.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::{Arguments, Object, Step, Value};

const DEPTH: u32 = 2;
/// A larger collection is known by its identity.
const ELEMENTS: usize = 32;

/// How alike two calls must be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Grain {
    /// They are given the same objects and equal values.
    Values,
    /// They are given the same names and classes, which is all that a fact can be made of.
    Names,
}

pub(super) fn fingerprint(this: &Value, arguments: &Arguments, grain: Grain) -> u64 {
    let mut print = Print { hasher: FxHasher::default(), grain };
    (grain, arguments.more_positional, arguments.more_named, arguments.positional.len()).hash(&mut print.hasher);
    arguments.named.iter().for_each(|(name, _)| name.hash(&mut print.hasher));
    [this].into_iter().chain(arguments.values()).for_each(|value| print.value(value, 0));
    // An object's earlier calls may have given it the name that this one uses.
    this.as_object().inspect(|instance| print.names_in(instance));
    print.hasher.finish()
}

struct Print {
    hasher: FxHasher,
    grain: Grain,
}

impl Print {
    fn value(&mut self, value: &Value, depth: u32) {
        if value.is_vague() {
            return 0_u8.hash(&mut self.hasher);
        }
        match (value, self.grain) {
            (Value::Either(values), Grain::Values) => values.iter().for_each(|value| self.value(value, depth)),
            (Value::Either(values), Grain::Names) => self.set_of(values.iter(), depth),
            (Value::Object(object), _) if object.class().is_none() && depth < DEPTH => self.collection(object, depth),
            (_, Grain::Values) => value.identity().hash(&mut self.hasher),
            (Value::Object(instance), Grain::Names) => {
                instance.class().map(|class| class.id()).hash(&mut self.hasher);
                (depth == 0 && !instance.is_assumed()).then(|| self.names_in(instance));
            }
            (Value::Term(term), Grain::Names) => {
                term.states.hash(&mut self.hasher);
                for link in term.chain().filter(|_| depth < DEPTH) {
                    match link.step() {
                        Step::Member(name) => name.hash(&mut self.hasher),
                        Step::Owner(owner) => self.value(owner, depth + 1),
                        _ => link.arguments().positional.iter().take(1).for_each(|it| self.value(it, depth + 1)),
                    }
                }
            }
            (Value::Text(text), Grain::Names) if text.is_unknown() => {
                0_u8.hash(&mut self.hasher);
            }
            (_, Grain::Names) => value.identity().hash(&mut self.hasher),
        }
    }

    fn collection(&mut self, object: &Object, depth: u32) {
        let (items, entries) = (object.items.borrow(), object.slots.entries.borrow());
        if self.grain == Grain::Values {
            (object.is_open(), items.len(), entries.len()).hash(&mut self.hasher);
        }
        if items.len() + entries.len() > ELEMENTS {
            return object.id().hash(&mut self.hasher);
        }
        match self.grain {
            Grain::Names if object.is_open() => self.set_of(items.iter(), depth + 1),
            _ => items.iter().for_each(|item| self.value(item, depth + 1)),
        }
        for (key, value) in entries.iter() {
            key.hash(&mut self.hasher);
            self.value(value, depth + 1);
        }
    }

    /// Neither order nor repeats count.
    fn set_of<'a>(&mut self, values: impl Iterator<Item = &'a Value>, depth: u32) {
        let of = |value: &Value| {
            let mut own = Print { hasher: FxHasher::default(), grain: self.grain };
            own.value(value, depth);
            own.hasher.finish()
        };
        let mut prints: Vec<u64> = values.filter(|it| !it.is_null() && !it.is_vague()).map(of).collect();
        prints.sort_unstable();
        prints.dedup();
        prints.hash(&mut self.hasher);
    }

    fn names_in(&mut self, instance: &Object) {
        for (_, value) in instance.slots.entries.borrow().iter() {
            match value {
                Value::Text(_) | Value::Class(_) => value.identity().hash(&mut self.hasher),
                Value::Term(_) if self.grain == Grain::Names && !instance.is_assumed() => self.value(value, 1),
                _ => {}
            }
        }
    }
}
