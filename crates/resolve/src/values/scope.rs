//! Where named values are kept.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cr_syntax::Name;

use super::{Class, Value};

/// The variables of a scope, or the fields of an object, in the order of their first assignment.
pub(crate) struct Slots {
    /// Ids rise with time, so they also tell what existed before a call began.
    pub id: u64,
    pub entries: RefCell<Vec<(Name, Value)>>,
    /// Whether the resolver will empty it in the end, to break reference cycles.
    pub tracked: Cell<bool>,
}

impl Slots {
    pub fn new(id: u64) -> Rc<Self> {
        Rc::new(Self { id, entries: RefCell::default(), tracked: Cell::new(false) })
    }

    pub fn get(&self, name: Name) -> Option<Value> {
        self.entries.borrow().iter().find(|(key, _)| *key == name).map(|(_, value)| value.clone())
    }

    pub fn has(&self, name: Name) -> bool {
        self.entries.borrow().iter().any(|(key, _)| *key == name)
    }

    /// Returns what was there before.
    pub fn set(&self, name: Name, value: Value) -> Option<Value> {
        let mut entries = self.entries.borrow_mut();
        if let Some((_, slot)) = entries.iter_mut().find(|(key, _)| *key == name) {
            return Some(std::mem::replace(slot, value));
        }
        if entries.len() < crate::limits::ITEMS {
            entries.push((name, value));
        }
        None
    }

    pub fn remove(&self, name: Name) {
        self.entries.borrow_mut().retain(|(key, _)| *key != name);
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
