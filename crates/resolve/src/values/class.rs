//! The program's classes.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use cr_syntax::{ClassKind, Field, FunctionKind, Language, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Definition, Function, Identity, Module, Scope, Slots, Term, Value};
use crate::Site;
use crate::names::NameKey;
use crate::names::name;

pub struct Class {
    pub(crate) syntax: Arc<cr_syntax::Class>,
    pub(crate) module: Rc<Module>,
    pub(crate) scope: Rc<Scope>,
    /// The static fields that have been read or assigned.
    pub(crate) slots: Rc<Slots>,
    pub(crate) methods: RefCell<Vec<Rc<Definition>>>,
    pub(crate) members: OnceCell<Members>,
    /// For each field, the positions of the methods that assign it, but for constructors.
    pub(crate) setters: OnceCell<FxHashMap<NameKey, Vec<usize>>>,
    /// The class that it is written in, with the `this` there.
    pub(crate) outer: RefCell<Option<(Rc<Class>, Value)>>,
    pub(crate) lineage: RefCell<Option<Rc<Lineage>>>,
    pub(crate) decorators: RefCell<Option<Vec<Value>>>,
    /// Those that the code constructs.
    pub(crate) instances: RefCell<Vec<Value>>,
    /// The identities of the strings and classes that each of those was constructed with.
    pub(crate) made_for: RefCell<FxHashSet<Vec<Identity>>>,
    pub(crate) assumed: RefCell<Option<Value>>,
    pub(crate) uses: RefCell<MemberUses>,
    pub(crate) is_realised: Cell<bool>,
}

/// Each place that uses a member, with the function that it stands in.
#[derive(Default)]
pub(crate) struct MemberUses {
    pub all: FxHashMap<(Name, Site), Option<crate::Symbol>>,
    /// Those that assign a field of an instance which the code did not make.
    pub changes: FxHashSet<(Name, Site)>,
}

/// The positions of a class's own members. Of two with one name, the later one counts.
#[derive(Default)]
pub(crate) struct Members {
    by_name: FxHashMap<NameKey, Member>,
    constructor: Option<usize>,
}

#[derive(Clone, Copy, Default)]
struct Member {
    field: Option<u32>,
    method: Option<u32>,
    is_overloaded: bool,
}

/// Everything that a class inherits from.
#[derive(Default)]
pub(crate) struct Lineage {
    /// What `extends` names, evaluated.
    pub bases: Vec<Value>,
    /// The class itself, then its traits and ancestors, in the order in which members are looked up.
    pub classes: Vec<Rc<Class>>,
    /// The library classes and traits above it.
    pub libraries: Vec<Rc<Term>>,
    pub interfaces: Vec<Value>,
}

impl Class {
    pub fn id(&self) -> u64 {
        self.slots.id
    }

    pub fn syntax(&self) -> &cr_syntax::Class {
        &self.syntax
    }

    /// With its namespace, in PHP.
    pub fn name(&self) -> Name {
        self.syntax.name.unwrap_or_else(|| name!("anonymous"))
    }

    pub fn short_name(&self) -> &'static str {
        let name = self.name().as_str();
        name.bytes().rposition(|it| it == b'\\').map_or(name, |at| &name[at + 1..])
    }

    pub fn site(&self) -> Site {
        Site { file: self.module.file, line: self.syntax.line }
    }

    pub fn language(&self) -> Language {
        self.module.language
    }

    /// Whether it is declared as something that can be instantiated.
    pub fn is_concrete(&self) -> bool {
        matches!(self.syntax.kind, ClassKind::Concrete | ClassKind::Enum)
    }

    /// A field that it declares itself. Of two, the later one.
    pub fn own_field(&self, name: &str) -> Option<&Field> {
        self.field_named(cr_syntax::intern(name))
    }

    /// The methods that it declares itself.
    pub fn own_methods(&self) -> Vec<Rc<Function>> {
        let methods = self.methods.borrow();
        methods.iter().map(|definition| Rc::new(Function { definition: definition.clone(), this: None })).collect()
    }

    pub fn field_named(&self, name: Name) -> Option<&Field> {
        self.syntax.fields.get(self.members().by_name.get(&NameKey::of(name))?.field? as usize)
    }

    pub(crate) fn own_method(&self, name: Name) -> Option<Rc<Definition>> {
        self.methods.borrow().get(self.members().by_name.get(&NameKey::of(name))?.method? as usize).cloned()
    }

    pub(crate) fn is_overloaded(&self, name: Name) -> bool {
        self.members().by_name.get(&NameKey::of(name)).is_some_and(|it| it.is_overloaded)
    }

    pub(crate) fn own_constructor(&self) -> Option<Rc<Definition>> {
        self.methods.borrow().get(self.members().constructor?).cloned()
    }

    pub(crate) fn own_setters(&self, field: Name) -> impl Iterator<Item = Rc<Definition>> {
        let setters = self.setters.get_or_init(|| {
            let mut setters: FxHashMap<NameKey, Vec<usize>> = FxHashMap::default();
            for (at, method) in self.methods.borrow().iter().enumerate() {
                for field in method.assigned().fields.iter().filter(|_| method.syntax.kind != FunctionKind::Constructor)
                {
                    setters.entry(NameKey::of(*field)).or_default().push(at);
                }
            }
            setters.values_mut().for_each(Vec::dedup);
            setters
        });
        setters.get(&NameKey::of(field)).into_iter().flatten().filter_map(|at| self.methods.borrow().get(*at).cloned())
    }

    fn members(&self) -> &Members {
        self.members.get_or_init(|| {
            let mut members = Members::default();
            members.by_name.reserve(self.syntax.fields.len() + self.syntax.methods.len());
            for (at, field) in self.syntax.fields.iter().enumerate() {
                members.by_name.entry(NameKey::of(field.name)).or_default().field = Some(at as u32);
            }
            for (at, method) in self.methods.borrow().iter().map(|it| &it.syntax).enumerate() {
                if let Some(name) = method.name.filter(|_| method.kind != FunctionKind::Setter) {
                    let member = members.by_name.entry(NameKey::of(name)).or_default();
                    member.is_overloaded = member.method.replace(at as u32).is_some();
                }
                if method.kind == FunctionKind::Constructor {
                    members.constructor = Some(at);
                }
            }
            members
        })
    }
}
