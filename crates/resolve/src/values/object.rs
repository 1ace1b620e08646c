//! Lists, dictionaries and instances. They are one type because a PHP array is the first two at once.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cr_syntax::Name;

use super::{Class, Slots, Term, Value};

pub struct Object {
    pub(crate) shape: Shape,
    pub(crate) slots: Rc<Slots>,
    pub(crate) items: RefCell<Vec<Value>>,
    /// It may have keys or items that are not known, so a missing one is unknown, not absent.
    pub(crate) open: Cell<bool>,
    /// For an instance of a class that extends a library's: the call of that class's constructor.
    pub(crate) base: RefCell<Option<Rc<Term>>>,
}

#[derive(Clone)]
pub enum Shape {
    List,
    Dictionary,
    /// An instance that the code constructs.
    Instance(Rc<Class>),
    /// The instance that stands for all those which a type annotation promises.
    Assumed(Rc<Class>),
    /// `typeof x`: a type whose instance is the one item.
    Type,
}

impl Object {
    pub fn id(&self) -> u64 {
        self.slots.id
    }

    pub fn class(&self) -> Option<&Rc<Class>> {
        match &self.shape {
            Shape::Instance(class) | Shape::Assumed(class) => Some(class),
            _ => None,
        }
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    pub fn is_list(&self) -> bool {
        matches!(self.shape, Shape::List) && self.slots.entries.borrow().is_empty()
    }

    pub fn is_assumed(&self) -> bool {
        matches!(self.shape, Shape::Assumed(_))
    }

    /// Whether it may hold more than is known.
    pub fn is_open(&self) -> bool {
        self.open.get()
    }

    pub fn get(&self, key: Name) -> Option<Value> {
        self.slots.get(key)
    }

    /// The elements without a key.
    pub fn items(&self) -> Vec<Value> {
        self.items.borrow().clone()
    }

    pub fn entries(&self) -> Vec<(Name, Value)> {
        self.slots.entries.borrow().clone()
    }

    /// Every element, with a key or without.
    pub fn values(&self) -> Vec<Value> {
        let mut values = self.items();
        values.extend(self.slots.entries.borrow().iter().map(|(_, value)| value.clone()));
        values
    }

    pub fn len(&self) -> usize {
        self.items.borrow().len() + self.slots.entries.borrow().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each element with its key, if it has one. `look` must not change the object.
    pub fn for_each(&self, mut look: impl FnMut(Option<Name>, &Value)) {
        self.items.borrow().iter().for_each(|item| look(None, item));
        self.slots.entries.borrow().iter().for_each(|(key, value)| look(Some(*key), value));
    }

    pub fn any_value(&self, is_wanted: impl FnMut(&Value) -> bool) -> bool {
        self.items.borrow().iter().chain(self.slots.entries.borrow().iter().map(|(_, it)| it)).any(is_wanted)
    }

    pub(crate) fn push(&self, value: Value) {
        let mut items = self.items.borrow_mut();
        match items.len().cmp(&crate::limits::ITEMS) {
            std::cmp::Ordering::Less => items.push(value),
            std::cmp::Ordering::Equal => items.push(Value::Unknown),
            std::cmp::Ordering::Greater => self.open.set(true),
        }
    }
}
