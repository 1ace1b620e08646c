//! Interned names. `ustr` does the same, but its table takes 8 MB, however few the names.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// An identifier. A PHP variable or property has no `$`; a private JavaScript field keeps its `#`.
#[derive(Clone, Copy)]
pub struct Name(&'static Entry);

struct Entry {
    hash: u64,
    text: Box<str>,
}

const SHARDS: usize = 32;
const RECENT_NAMES: usize = 1 << 12;

static TABLE: [Mutex<HashTable<Name>>; SHARDS] = [const { Mutex::new(HashTable::new()) }; SHARDS];

// The table takes a lock, so each thread first looks among the names that it made lately.
thread_local!(static RECENT: RefCell<[Option<Name>; RECENT_NAMES]> = const { RefCell::new([None; RECENT_NAMES]) });

pub fn intern(text: &str) -> Name {
    let hash = FxBuildHasher.hash_one(text);
    let is_it = |name: &Name| name.0.hash == hash && name.as_str() == text;
    let from_table = || {
        let mut shard = TABLE[(hash >> 32) as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner);
        let new = || Name(Box::leak(Box::new(Entry { hash, text: text.into() })));
        *shard.entry(hash, is_it, |name| name.0.hash).or_insert_with(new).get()
    };
    RECENT.with_borrow_mut(|recent| match &mut recent[hash as usize % RECENT_NAMES] {
        Some(name) if is_it(name) => *name,
        slot => *slot.insert(from_table()),
    })
}

impl Name {
    pub fn from(text: &str) -> Self {
        intern(text)
    }

    #[inline]
    pub fn as_str(&self) -> &'static str {
        &self.0.text
    }

    /// It tells the name from every other, and differs between runs.
    #[inline]
    pub fn address(self) -> usize {
        std::ptr::from_ref(self.0).addr()
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        intern(text)
    }
}

impl From<&String> for Name {
    fn from(text: &String) -> Self {
        intern(text)
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        intern(&text)
    }
}

impl Default for Name {
    fn default() -> Self {
        intern("")
    }
}

impl Deref for Name {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Name {}

macro_rules! equal_to {
    ($($text:ty),*) => {$(
        impl PartialEq<$text> for Name {
            #[inline]
            fn eq(&self, other: &$text) -> bool {
                *self.as_str() == other[..]
            }
        }

        impl PartialEq<Name> for $text {
            #[inline]
            fn eq(&self, other: &Name) -> bool {
                other == self
            }
        }
    )*};
}
equal_to!(str, &str, String);

impl Hash for Name {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(out)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(out)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| intern(&text))
    }
}
