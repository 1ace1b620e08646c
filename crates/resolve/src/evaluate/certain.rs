//! A list has the items of every branch. This keeps how many of its first items it has whichever branches are taken.

use crate::names::name;
use crate::values::Slots;
use crate::{Object, Resolver, Value};

impl Resolver<'_> {
    /// How many of the first items the lists that a value may be have in common, and for certain.
    pub fn certain_items(&self, lists: &Value) -> usize {
        match lists {
            Value::Object(list) => self.noted_count(list).unwrap_or(usize::MAX),
            Value::Either(all) => {
                let items = |it: &Value| it.as_object().map(|it| it.items()).unwrap_or_default();
                let first = all.first().map(items).unwrap_or_default();
                let common = |it: &Value| first.iter().zip(items(it)).take_while(|(a, b)| a.same(b)).count();
                all.iter().map(|it| common(it).min(self.certain_items(it))).min().unwrap_or_default()
            }
            _ => usize::MAX,
        }
    }

    /// Call it before the items of `source` are added to the list.
    pub(crate) fn note_items_from(&self, list: &Object, source: &Value) {
        if source.alternatives().iter().any(Value::is_list) {
            self.note_certain(list, self.certain_items(source));
        }
    }

    /// No more than so many of the items that come next are certain.
    pub(crate) fn note_certain(&self, list: &Object, further: usize) {
        if further != usize::MAX && self.noted_count(list).is_none() {
            let count = Value::Number((list.items.borrow().len() + further) as f64);
            let mut notes = self.term_fields.borrow_mut();
            notes.entry(list.id()).or_insert_with(|| Slots::new(list.id())).set(name!("#certain"), count);
        }
    }

    fn noted_count(&self, list: &Object) -> Option<usize> {
        match self.term_fields.borrow().get(&list.id())?.get(name!("#certain"))? {
            Value::Number(count) => Some(count as usize),
            _ => None,
        }
    }
}
