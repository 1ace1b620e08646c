//! Where named values are kept.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cr_syntax::Name;
use rustc_hash::FxHashMap;

use super::{Class, Value};

/// The variables of a scope, or the fields of an object, in the order of their first assignment.
pub(crate) struct Slots {
    /// Ids rise with time, so they also tell what existed before a call began.
    pub id: u64,
    pub entries: RefCell<Vec<(Name, Value)>>,
    /// The positions of the first entries, once there are too many to search.
    index: RefCell<Option<Box<FxHashMap<Name, usize>>>>,
    /// Whether the resolver will empty it in the end, to break reference cycles.
    pub tracked: Cell<bool>,
}

/// Up to this many entries are searched one by one.
const FEW: usize = 48;

impl Slots {
    pub fn new(id: u64) -> Rc<Self> {
        Rc::new(Self { id, entries: RefCell::default(), index: RefCell::default(), tracked: Cell::new(false) })
    }

    pub fn get(&self, name: Name) -> Option<Value> {
        self.position(name).map(|at| self.entries.borrow()[at].1.clone())
    }

    pub fn has(&self, name: Name) -> bool {
        self.position(name).is_some()
    }

    /// Returns what was there before.
    pub fn set(&self, name: Name, value: Value) -> Option<Value> {
        if let Some(at) = self.position(name) {
            return Some(std::mem::replace(&mut self.entries.borrow_mut()[at].1, value));
        }
        self.entries.borrow_mut().push((name, value));
        None
    }

    pub fn remove(&self, name: Name) {
        self.entries.borrow_mut().retain(|(key, _)| *key != name);
        self.index.take();
    }

    pub fn clear(&self) {
        self.index.take();
        self.entries.take();
    }

    fn position(&self, name: Name) -> Option<usize> {
        let entries = self.entries.borrow();
        if entries.len() <= FEW {
            return entries.iter().position(|(key, _)| *key == name);
        }
        let mut index = self.index.borrow_mut();
        let index = index.get_or_insert_default();
        for (at, (key, _)) in entries.iter().enumerate().skip(index.len()) {
            index.insert(*key, at);
        }
        index.get(&name).copied()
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
