//! A short list that is cloned, hashed and compared much more often than it is changed.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

#[derive(Clone, PartialEq, Eq)]
pub struct Sequence<T: Eq>(Option<Rc<Items<T>>>);

#[derive(PartialEq, Eq)]
struct Items<T> {
    hash: u64,
    items: SmallVec<[T; 4]>,
}

impl<T: Copy + Eq + Hash> Sequence<T> {
    pub fn with(&self, more: impl IntoIterator<Item = T>) -> Self {
        let mut more = more.into_iter().peekable();
        if more.peek().is_none() { self.clone() } else { self.iter().copied().chain(more).collect() }
    }

    pub fn pop(&mut self) -> Option<T> {
        let (&last, rest) = self.split_last()?;
        *self = rest.iter().copied().collect();
        Some(last)
    }
}

impl<T: Eq + Hash> FromIterator<T> for Sequence<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let items = SmallVec::from_iter(items);
        Self((!items.is_empty()).then(|| Rc::new(Items { hash: FxBuildHasher.hash_one(&items), items })))
    }
}

impl<T: Eq> Default for Sequence<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Eq> Deref for Sequence<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_ref().map_or(&[], |it| &it.items)
    }
}

impl<T: Eq> Hash for Sequence<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.as_ref().map_or(0, |it| it.hash));
    }
}
