//! A part of a received value, inside whatever the program has put around it.

use cr_resolve::Name;

use crate::fields::graph::{CallId, FunctionId};
use crate::fields::sequence::{Sequence, Sequences};
use crate::format::Layer;

#[derive(Clone, Copy)]
pub struct Part<'t> {
    pub path: Sequence<'t, Name>,
    /// Outermost last.
    pub layers: Sequence<'t, Layer>,
    pub callers: Callers<'t>,
}

/// The calls that a value is inside of, innermost last. It returns to these, and to no other caller.
pub type Callers<'t> = Sequence<'t, Caller>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Caller {
    pub function: FunctionId,
    pub call: CallId,
    /// Otherwise the call is a library's, which was handed the function.
    pub is_direct: bool,
}

/// What the parts of one value are made of.
#[derive(Default)]
pub struct Parts {
    paths: Sequences<Name>,
    layers: Sequences<Layer>,
    callers: Sequences<Caller>,
}

/// The same for equal parts.
pub type Key = [u32; 3];

impl Parts {
    pub fn whole(&self) -> Part<'_> {
        Part { path: self.paths.empty(), layers: self.layers.empty(), callers: self.callers.empty() }
    }

    pub fn clear(&self) {
        self.paths.clear();
        self.layers.clear();
        self.callers.clear();
    }
}

impl Part<'_> {
    pub fn key(self) -> Key {
        [self.path.number, self.layers.number, self.callers.number]
    }

    pub fn inside(self, layers: &[Layer]) -> Self {
        Self { layers: self.layers.with(layers.iter().rev().copied()), ..self }
    }

    pub fn outermost(self) -> Option<Layer> {
        self.layers.last()
    }

    pub fn opened(mut self) -> Self {
        self.layers.pop();
        self
    }

    /// What lies inside these layers, and the member that stood for any.
    pub fn within(mut self, layers: &[Layer]) -> Option<(Self, Option<Layer>)> {
        let mut member = None;
        for wanted in layers {
            match (wanted, self.layers.pop()?) {
                (Layer::AnyMember, found @ Layer::Member(_)) => member = Some(found),
                (Layer::Member(name), Layer::Envelope(its)) if *name == its => {}
                (wanted, found) if *wanted == found => {}
                _ => return None,
            }
        }
        Some((self, member))
    }
}
