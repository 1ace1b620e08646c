//! Values that come from libraries.

use std::fmt;
use std::rc::Rc;

use cr_syntax::Name;

use super::{Arguments, Value};
use crate::Site;
use crate::paths::States;

/// A value from a library, as the steps that lead to it from an import: `express`, `.Router`, `()`.
pub struct Term {
    pub(crate) id: u64,
    pub(crate) parent: Option<Rc<Term>>,
    pub(crate) step: Step,
    pub(crate) states: States,
    pub(crate) site: Site,
    pub(crate) length: u32,
}

pub enum Step {
    /// A package, or a PHP class, function or constant. Names that nothing defines are members of `global`.
    Import(Name),
    Member(Name),
    /// A subscript that is not wholly known.
    Index(Value),
    /// With or without `new`.
    Call(Box<Arguments>),
    /// `Repository<User>`, `Mapped[int]`.
    Generic(Vec<Value>),
    /// The instance that an annotation promises.
    Typed,
    /// A parameter of a function that was passed to the call before it.
    Parameter(usize),
    /// One of the program's classes or instances, seen as the library class that it extends. Also a value that an
    /// extractor wrapped to give it a type.
    Owner(Value),
}

impl Term {
    /// The same for the same member of the same object; different for each call.
    pub fn id(&self) -> u64 {
        self.id
    }

    pub fn step(&self) -> &Step {
        &self.step
    }

    pub fn site(&self) -> Site {
        self.site
    }

    pub fn parent(&self) -> Option<&Rc<Term>> {
        self.parent.as_ref()
    }

    /// This term, then each that it was reached from, back to the import.
    pub fn chain(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Term>> {
        std::iter::successors(Some(self), |term| term.parent.as_ref())
    }

    /// Whether some path leads to it or through it.
    pub fn is_modelled(&self) -> bool {
        !self.states.is_empty()
    }

    /// The last name on the way here: `get` for `app.get` and for `app.get(…)`.
    pub fn name(&self) -> Name {
        self.named().map_or_else(Name::default, |term| match term.step {
            Step::Import(name) | Step::Member(name) => name,
            _ => Name::default(),
        })
    }

    /// What the last name was looked up on: `app` for `app.get` and for `app.get(…)`.
    pub fn receiver(&self) -> Option<&Rc<Term>> {
        self.named()?.parent.as_ref()
    }

    /// The arguments, if this is a call; otherwise none.
    pub fn arguments(&self) -> &Arguments {
        thread_local!(static NONE: &'static Arguments = Box::leak(Box::default()));
        match &self.step {
            Step::Call(arguments) => arguments,
            _ => NONE.with(|none| *none),
        }
    }

    pub fn is_call(&self) -> bool {
        matches!(self.step, Step::Call(_))
    }

    /// The nearest type arguments on the way here.
    pub fn type_arguments(self: &Rc<Self>) -> &[Value] {
        let found = self.chain().find_map(|term| match &term.step {
            Step::Generic(types) => Some(&types[..]),
            Step::Call(arguments) if !arguments.types.is_empty() => Some(&arguments.types[..]),
            _ => None,
        });
        found.unwrap_or_default()
    }

    /// The nearest of the program's own values on the way here: `User` for `User::where(…)->first()`.
    pub fn owner(self: &Rc<Self>) -> Option<&Value> {
        self.chain().find_map(|term| if let Step::Owner(owner) = &term.step { Some(owner) } else { None })
    }

    /// The package or PHP name, if this is the import itself.
    pub fn imported(&self) -> Option<Name> {
        if let Step::Import(name) = self.step { Some(name) } else { None }
    }

    fn named(&self) -> Option<&Term> {
        std::iter::successors(Some(self), |term| term.parent.as_deref())
            .find(|term| matches!(term.step, Step::Import(_) | Step::Member(_) | Step::Index(_)))
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(parent) = &self.parent {
            write!(out, "{parent}")?;
        }
        match &self.step {
            Step::Import(name) => write!(out, "{name}"),
            Step::Member(name) => write!(out, ".{name}"),
            Step::Index(_) => write!(out, ".*"),
            Step::Call(_) => write!(out, "()"),
            Step::Parameter(position) => write!(out, ".<{position}>"),
            Step::Owner(owner) => write!(out, "<{owner:?}>"),
            Step::Generic(_) | Step::Typed => Ok(()),
        }
    }
}
