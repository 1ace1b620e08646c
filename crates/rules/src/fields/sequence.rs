//! Short lists that are copied, hashed and compared much more often than they are made. Each is a number in a table.

use std::cell::RefCell;
use std::hash::Hash;

use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub struct Sequence<'t, T> {
    table: &'t Sequences<T>,
    /// The same for equal lists of one table, and 0 for the empty one.
    pub number: u32,
}

pub struct Sequences<T> {
    /// List `n` is at `n - 1`.
    links: RefCell<Vec<Link<T>>>,
    /// By the list before the last item, and that item.
    numbers: RefCell<FxHashMap<(u32, T), u32>>,
}

#[derive(Clone, Copy)]
struct Link<T> {
    before: u32,
    length: u32,
    last: T,
}

impl<T: Copy + Eq + Hash> Sequence<'_, T> {
    pub fn with(self, more: impl IntoIterator<Item = T>) -> Self {
        more.into_iter().fold(self, |before, last| {
            let add = || {
                let link = Link { before: before.number, length: before.len() as u32 + 1, last };
                let mut links = self.table.links.borrow_mut();
                links.push(link);
                links.len() as u32
            };
            Self { number: *self.table.numbers.borrow_mut().entry((before.number, last)).or_insert_with(add), ..self }
        })
    }

    pub fn pop(&mut self) -> Option<T> {
        let link = self.link()?;
        self.number = link.before;
        Some(link.last)
    }

    pub fn last(self) -> Option<T> {
        self.link().map(|it| it.last)
    }

    pub fn len(self) -> usize {
        self.link().map_or(0, |it| it.length as usize)
    }

    pub fn is_empty(self) -> bool {
        self.number == 0
    }

    /// From the last item to the first.
    pub fn backwards(mut self) -> impl Iterator<Item = T> {
        std::iter::from_fn(move || self.pop())
    }

    fn link(self) -> Option<Link<T>> {
        self.table.links.borrow().get(self.number.checked_sub(1)? as usize).copied()
    }
}

impl<T> Sequences<T> {
    pub fn empty(&self) -> Sequence<'_, T> {
        Sequence { table: self, number: 0 }
    }

    /// No list that was made before may be used again.
    pub fn clear(&self) {
        self.links.borrow_mut().clear();
        self.numbers.borrow_mut().clear();
    }
}

impl<T> Default for Sequences<T> {
    fn default() -> Self {
        Self { links: RefCell::default(), numbers: RefCell::default() }
    }
}
