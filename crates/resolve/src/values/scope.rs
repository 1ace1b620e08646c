//! Where named values are kept.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cr_syntax::Name;
use rustc_hash::FxHashMap;

use super::{Class, Value};
use crate::names::NameKey;

/// The variables of a scope, or the fields of an object, in the order of their first assignment.
pub(crate) struct Slots {
    /// Ids rise with time, so they also tell what existed before a call began.
    pub id: u64,
    pub entries: RefCell<Vec<(Name, Value)>>,
    /// The positions of the first entries, once there are too many to search.
    index: RefCell<Option<Box<FxHashMap<NameKey, u32>>>>,
    /// A Bloom filter of its names. Most look-ups pass through scopes that lack the name.
    filter: Cell<u64>,
    /// Whether the resolver will empty it in the end, to break reference cycles.
    pub tracked: Cell<bool>,
}

/// Up to this many entries are searched one by one.
const FEW: usize = 24;

impl Slots {
    pub fn new(id: u64) -> Rc<Self> {
        Rc::new(Self {
            id,
            entries: RefCell::default(),
            index: RefCell::default(),
            filter: Cell::new(0),
            tracked: Cell::new(false),
        })
    }

    #[inline]
    pub fn get(&self, name: Name) -> Option<Value> {
        self.position(name).map(|at| self.entries.borrow()[at].1.clone())
    }

    /// Among few entries, comparing texts is quicker than interning one.
    pub fn get_written(&self, name: &str) -> Option<Value> {
        let entries = self.entries.borrow();
        if entries.len() > FEW / 2 {
            return self.get(name.into());
        }
        entries.iter().find(|(key, _)| key == name).map(|(_, value)| value.clone())
    }

    pub fn has(&self, name: Name) -> bool {
        self.position(name).is_some()
    }

    /// Returns what was there before.
    pub fn set(&self, name: Name, value: Value) -> Option<Value> {
        if let Some(at) = self.position(name) {
            return Some(std::mem::replace(&mut self.entries.borrow_mut()[at].1, value));
        }
        self.filter.set(self.filter.get() | NameKey::of(name).bit());
        self.entries.borrow_mut().push((name, value));
        None
    }

    pub fn remove(&self, name: Name) {
        self.entries.borrow_mut().retain(|(key, _)| *key != name);
        self.index.take();
    }

    /// Makes room for exactly so many more entries.
    pub fn reserve(&self, more: usize) {
        self.entries.borrow_mut().reserve_exact(more);
    }

    pub fn clear(&self) {
        self.index.take();
        self.entries.take();
    }

    #[inline]
    fn position(&self, name: Name) -> Option<usize> {
        if self.filter.get() & NameKey::of(name).bit() == 0 {
            return None;
        }
        let entries = self.entries.borrow();
        if entries.len() <= FEW {
            entries.iter().position(|(key, _)| *key == name)
        } else {
            self.indexed(&entries, name)
        }
    }

    fn indexed(&self, entries: &[(Name, Value)], name: Name) -> Option<usize> {
        let mut index = self.index.borrow_mut();
        let index = index.get_or_insert_default();
        for (at, (key, _)) in entries.iter().enumerate().skip(index.len()) {
            index.insert(NameKey::of(*key), at as u32);
        }
        index.get(&NameKey::of(name)).map(|at| *at as usize)
    }
}

pub(crate) struct Scope {
    pub slots: Rc<Slots>,
    pub parent: Option<Rc<Scope>>,
    pub kind: ScopeKind,
}

pub(crate) enum ScopeKind {
    Module,
    Function,
    Block,
    /// The body of a Python class, which sees the fields above the given line.
    Class(Rc<Class>, cr_syntax::Line),
}

impl Scope {
    pub fn chain(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Scope>> {
        std::iter::successors(Some(self), |scope| scope.parent.as_ref())
    }

    /// The scope that holds the variables which no block owns.
    pub fn of_function(self: &Rc<Self>) -> &Rc<Scope> {
        self.chain().find(|scope| !matches!(scope.kind, ScopeKind::Block)).unwrap_or(self)
    }
}
