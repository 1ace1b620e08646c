//! The properties of a node or an edge.

use std::{borrow::Cow, fmt, iter, ops::Index, slice, vec};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Value;

type Key = Cow<'static, str>;

/// A map in the order of its keys. It is a list because most have few entries, for which a tree takes 600 bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Properties(Vec<(Key, Value)>);

impl Properties {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.position(key).ok().map(|at| &self.0[at].1)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        self.position(key).ok().map(|at| &mut self.0[at].1)
    }

    pub fn contains_key(&self, key: &str) -> bool {
        self.position(key).is_ok()
    }

    pub fn insert(&mut self, key: Key, value: Value) {
        match self.position(&key) {
            Ok(at) => self.0[at].1 = value,
            Err(at) => self.0.insert(at, (key, value)),
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Value> {
        self.position(key).ok().map(|at| self.0.remove(at).1)
    }

    pub fn iter(&self) -> <&Self as IntoIterator>::IntoIter {
        self.into_iter()
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.0.iter().map(|(_, value)| value)
    }

    fn position(&self, key: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(known, _)| (**known).cmp(key))
    }
}

impl Index<&str> for Properties {
    type Output = Value;

    fn index(&self, key: &str) -> &Value {
        self.get(key).expect("it has the property")
    }
}

/// Of entries with one key, the last holds.
impl FromIterator<(Key, Value)> for Properties {
    fn from_iter<I: IntoIterator<Item = (Key, Value)>>(entries: I) -> Self {
        let mut entries = Vec::from_iter(entries);
        if !entries.is_sorted_by(|a, b| a.0 < b.0) {
            entries.reverse();
            entries.sort_by(|a, b| a.0.cmp(&b.0));
            entries.dedup_by(|a, b| a.0 == b.0);
        }
        Self(entries)
    }
}

impl Extend<(Key, Value)> for Properties {
    fn extend<I: IntoIterator<Item = (Key, Value)>>(&mut self, entries: I) {
        entries.into_iter().for_each(|(key, value)| self.insert(key, value));
    }
}

impl IntoIterator for Properties {
    type Item = (Key, Value);
    type IntoIter = vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Properties {
    type Item = (&'a Key, &'a Value);
    type IntoIter = iter::Map<slice::Iter<'a, (Key, Value)>, fn(&'a (Key, Value)) -> Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter().map(|(key, value)| (key, value))
    }
}

impl Serialize for Properties {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self)
    }
}

impl<'de> Deserialize<'de> for Properties {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Visitor)
    }
}

struct Visitor;

impl<'de> de::Visitor<'de> for Visitor {
    type Value = Properties;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<Properties, A::Error> {
        iter::from_fn(|| entries.next_entry().transpose()).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn it_is_stored_as_a_sorted_map_is(given in prop::collection::vec(("[a-d]{0,2}", any::<i64>()), 0..12)) {
            let entries = || given.iter().map(|(key, value)| (Key::from(key.clone()), Value::from(*value)));
            let (collected, mut inserted) = (Properties::from_iter(entries()), Properties::new());
            inserted.extend(entries());
            let text = serde_json::to_string(&entries().collect::<BTreeMap<_, _>>()).unwrap();
            prop_assert_eq!(&serde_json::to_string(&collected).unwrap(), &text);
            prop_assert_eq!(&serde_json::from_str::<Properties>(&text).unwrap(), &collected);
            prop_assert_eq!(inserted, collected);
        }
    }
}
