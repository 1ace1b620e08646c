//! The program's files, as values.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cr_project::FileId;
use cr_syntax::{Language, Name};
use rustc_hash::FxHashMap;

use super::{Definition, Scope, Value};
use crate::names::NameKey;

pub struct Module {
    /// For a Python package without `__init__.py`, a file that imports it.
    pub(crate) file: FileId,
    pub(crate) language: Language,
    /// The Go package that it is a file of.
    pub(crate) package: Option<Rc<Module>>,
    /// The folder of a Python or Go package.
    pub(crate) folder: Option<String>,
    pub(crate) scope: Rc<Scope>,
    /// Names that are bound when they are first read, so that only a real cycle of values is a cycle.
    pub(crate) lazy: RefCell<FxHashMap<Name, Lazy>>,
    pub(crate) exports: RefCell<Exports>,
    /// The modules behind `export *` and Python's `import *`.
    pub(crate) stars: RefCell<Vec<Name>>,
    /// The functions defined at its top level, methods too.
    pub(crate) definitions: RefCell<Vec<Rc<Definition>>>,
    pub(crate) setters: RefCell<Setters>,
    pub(crate) has_run: Cell<bool>,
}

/// For each variable, the positions of the definitions that assign it.
#[derive(Default)]
pub(crate) struct Setters {
    pub by_name: FxHashMap<NameKey, Vec<usize>>,
    /// How many definitions that covers.
    pub count: usize,
}

/// In order, and by name. Of two with one name, the first counts.
#[derive(Default)]
pub(crate) struct Exports {
    pub names: Vec<Name>,
    pub by_name: FxHashMap<Name, Exported>,
}

impl Exports {
    pub fn add(&mut self, name: Name, exported: Exported) {
        self.names.push(name);
        self.by_name.entry(name).or_insert(exported);
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Lazy {
    Import {
        module: Name,
        member: Option<Name>,
    },
    /// The index of a type alias among the module's statements.
    Alias(usize),
    /// A package's variable, by the index of its declaration among a file's statements.
    Declared {
        file: FileId,
        position: usize,
    },
}

#[derive(Clone)]
pub(crate) enum Exported {
    Local(Name),
    Value(Value),
    From { module: Name, member: Option<Name> },
}

impl Module {
    pub fn file(&self) -> FileId {
        self.file
    }
}
