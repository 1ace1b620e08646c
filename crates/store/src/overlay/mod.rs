//! A store whose syncs live in memory, over another that is only read.

mod layer;
mod view;

use std::cell::RefCell;

use self::{layer::Layer, view::View};
use crate::{
    Error, Store,
    tables::{Tables, Transaction},
};

/// A sync that fails because the store below cannot be read may leave a part of itself in memory: drop the overlay.
pub struct Overlay<'a> {
    base: Base<'a>,
    layer: RefCell<Layer>,
}

enum Base<'a> {
    Nothing,
    Owned(Box<dyn Store>),
    Borrowed(&'a dyn Store),
}

impl Overlay<'static> {
    pub fn new(base: Box<dyn Store>) -> Self {
        Self { base: Base::Owned(base), layer: RefCell::default() }
    }

    pub fn empty() -> Self {
        Self { base: Base::Nothing, layer: RefCell::default() }
    }
}

impl<'a> Overlay<'a> {
    /// Leaves the store below at hand, for comparing before and after.
    pub fn over(base: &'a dyn Store) -> Self {
        Self { base: Base::Borrowed(base), layer: RefCell::default() }
    }

    /// The repositories of which it has observations of its own: those that were synced, or linked again for them.
    pub fn repositories_written(&self) -> Vec<String> {
        self.layer.borrow().repositories_written().cloned().collect()
    }

    /// For a store of an older format that may not be written.
    pub(crate) fn upgraded(mut self) -> Result<Self, Error> {
        self.write(&mut crate::upgrade::upgrade).map(|()| self)
    }

    fn view(&self, mut run: impl FnMut(&View) -> Result<(), Error>) -> Result<(), Error> {
        let base = match &self.base {
            Base::Nothing => return run(&View { base: None, layer: &self.layer }),
            Base::Owned(base) => &**base,
            Base::Borrowed(base) => *base,
        };
        base.read(&mut |tables| run(&View { base: Some(tables), layer: &self.layer }))
    }
}

impl Store for Overlay<'_> {
    fn read(&self, read: &mut dyn FnMut(&dyn Tables) -> Result<(), Error>) -> Result<(), Error> {
        self.view(|view| read(view))
    }

    fn write(&mut self, write: &mut dyn FnMut(&dyn Transaction) -> Result<(), Error>) -> Result<(), Error> {
        // Only a store across a network starts a read again, and each run must start from the same layer.
        let mut start: Option<Layer> = None;
        self.view(|view| {
            if view.is_remote() {
                let mut layer = view.layer.borrow_mut();
                *layer = start.get_or_insert_with(|| layer.clone()).clone();
            }
            write(view)
        })
    }
}
