//! What differs between languages: one table for each. The rest of the resolver reads the table, and names no language.

pub(crate) mod go;
mod java;
pub(crate) mod javascript;
mod php;
mod python;

use std::rc::Rc;

use cr_syntax::{CallKind, Language, Name, Stmt};

use crate::builtins::Builtin;
use crate::evaluate::Env;
use crate::{Arguments, Class, FileId, Function, Module, Object, Resolver, Value};

pub(crate) struct Semantics {
    // Names and scopes.
    /// A block has variables of its own, and an assignment reaches the nearest variable of its name.
    pub block_scopes: bool,
    pub definitions: Definitions,
    /// A closure keeps the values that its variables have when it is made.
    pub closures_copy_variables: bool,
    /// A function lists the variables of its module that it assigns.
    pub declares_outer_names: bool,
    pub class_body_is_scope: bool,

    // Calls.
    pub receiver: Receiver,
    pub null_takes_default: bool,
    /// A value of another class than its annotation names is an error when the program runs.
    pub enforces_annotations: bool,
    /// A class is its name as a string, and a pair of an object and a name can be called.
    pub names_are_callables: bool,
    /// Rules may take a method of something unknown for theirs, by its name and arguments.
    pub has_untyped_methods: bool,
    /// What a constructor is called, where it is called on `super`.
    pub constructors: &'static [&'static str],
    /// The method that calling an instance runs.
    pub call_method: &'static str,
    pub index_method: Option<&'static str>,
    pub missing_field_method: Option<&'static str>,
    /// Decorators that make a generator stand for what it yields.
    pub yields_one_value: &'static [&'static str],
    pub decorators: Decorators,

    // Classes and members.
    /// A method and a field may have one name.
    pub methods_are_apart: bool,
    /// A member of null is null, as after `?.`.
    pub null_has_members: bool,
    pub statics: Statics,
    /// An instance's fields may be functions that nothing else defines, and an interface's are types.
    pub fields_hold_methods: bool,
    /// A Boolean field is mostly a setting, which other code does not assign.
    pub switches_keep_defaults: bool,
    /// A class without a constructor may be given one that takes its annotated fields.
    pub generated_constructors: bool,
    /// Where no keyword says that a class is abstract: the bases that do.
    pub abstract_bases: Option<&'static [&'static str]>,
    /// The member of a class or a function that holds its name.
    pub own_name: Option<&'static str>,
    /// The members of an instance that give its class.
    pub own_class: &'static [&'static str],
    pub prototype: Option<&'static str>,
    /// What the names of members start with that frameworks add to any object.
    pub ambient_prefix: Option<char>,

    // Values.
    pub collections: Collections,
    pub null_is_empty_text: bool,
    pub replaces_every_match: bool,
    /// Types that are, for our purposes, their first argument.
    pub type_wrappers: &'static [&'static str],
    /// Types that hold their last argument.
    pub type_collections: &'static [&'static str],

    // Programs.
    /// The stems of the files that a program starts in, the likeliest first.
    pub entry_points: &'static [&'static str],
    /// The stem that comes before those, at any depth.
    pub front_controller: Option<&'static str>,
    /// Words of a condition which only says that the program is being run.
    pub entry_guards: &'static [&'static str],
    /// The file that stands for its folder.
    pub package_file: Option<&'static str>,
    /// They are bound before any statement runs, and a library is its own default export.
    pub imports_are_hoisted: bool,
    /// All the variables of a module are its members, and `import *` adds to them.
    pub variables_are_exported: bool,
    pub run_top_level: fn(&Resolver, &[Stmt], Env),
    pub import_module: fn(&Resolver, FileId, &str) -> Value,
    /// What an import binds of a module: a member, or else the whole.
    pub imported: fn(&Resolver, Value, Option<Name>) -> Value,
    pub module_member: fn(&Resolver, &Rc<Module>, Name) -> Option<Value>,
    /// The specifiers of a module's stars that may give a name.
    pub stars_with: fn(&Resolver, &Module, Name) -> Vec<Name>,

    // The standard library.
    pub functions: &'static [Builtin],
    /// The paths of environment variables.
    pub environments: &'static [&'static str],
    /// A name that the program does not define. Nothing leaves it to the library `global`.
    pub predefined: fn(&Resolver, &Rc<Module>, Name) -> Option<Value>,
    /// A method of a string, collection, function or promise; nothing if the receiver has its own.
    pub method: fn(&Resolver, &Value, Name, &Arguments) -> Option<Value>,
    pub typed: Option<Typed>,
}

type Promotion = fn(&Resolver, &Value, &Rc<Class>, Name) -> Option<Value>;
type Implementations = fn(&Resolver, &Rc<Class>) -> Vec<Rc<Class>>;
type Filling = fn(&Resolver, &Rc<Object>, &[Rc<Class>], &Arguments) -> bool;

/// What a compiled language with packages and declared types has besides.
pub(crate) struct Typed {
    /// How many bytes at the start of a rule's path name a package, which may hold dots.
    pub package_in_path: fn(&str) -> usize,
    /// The module whose names a file shares.
    pub package_of: fn(&Resolver, FileId) -> Option<Rc<Module>>,
    /// Declares what is a part of the program beside the unit's own files.
    pub declare: fn(&Resolver),
    /// Does what the program does when it is run.
    pub start: fn(&Resolver),
    /// A member that is named without its instance or class.
    pub inherited_name: fn(&Resolver, Name, Env) -> Option<Value>,
    /// A call of a type that is no call of a constructor.
    pub apply_type: fn(&Resolver, &Value, CallKind, &Arguments) -> Option<Value>,
    /// Gives a new instance its fields where no constructor does, and says whether it has.
    pub fill: Filling,
    /// What is called in the place of a method, by the arguments.
    pub overload: fn(&Resolver, &Rc<Function>, &Arguments) -> Option<Value>,
    /// Where a class's bases are fields that it holds: a member of one of those.
    pub promoted: Option<Promotion>,
    /// Where a class does not name its interfaces: those that implement one.
    pub implementations: Option<Implementations>,
    /// A function may give a list of results, of which a library's call is the first.
    pub has_several_results: bool,
}

/// When a named function or class comes to exist.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Definitions {
    /// At the start of its block.
    Hoisted,
    /// Before any code runs, under a global name. A file's top level runs only if it is included.
    Global,
    /// Where its statement is run.
    InOrder,
    /// Before any code runs, under a name of its package. A file has no statements.
    InPackages,
}

impl Definitions {
    pub fn precede_code(self) -> bool {
        matches!(self, Self::Global | Self::InPackages)
    }
}

/// Where a function's `this` comes from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Receiver {
    /// It is what the function is called on, a plain object too. An arrow keeps the one around it.
    CallSite,
    /// A closure keeps the one around it until it is bound to another.
    Bindable,
    FirstArgument,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Decorators {
    /// They describe their target, and the program's own may apply those of libraries.
    Composed,
    /// They describe their target, and do nothing. Those of a field ask for no injection.
    Metadata,
    /// They are called with their target where it is defined.
    Applied,
    /// They describe their target. Those of a field may ask for injection, and the program's own stand for theirs.
    Annotations,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Statics {
    /// Evaluated with the class, and no members of its instances.
    Apart,
    /// Evaluated when they are read.
    Lazy,
    /// Evaluated with the class, and the defaults of its instances' fields.
    Inherited,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Collections {
    /// An empty one is true, a dictionary may have methods of its own, and a callback is given each item's key.
    Objects,
    /// One kind is list and dictionary. `+` merges them, and assigning an element makes one.
    OrderedMaps,
    /// `+` joins lists, `|` merges dictionaries, and a loop over a dictionary gives its keys.
    Operands,
}

impl Semantics {
    pub fn of(language: Language) -> &'static Self {
        match language {
            Language::TypeScript => &javascript::SEMANTICS,
            Language::Php => &php::SEMANTICS,
            Language::Python => &python::SEMANTICS,
            Language::Go => &go::SEMANTICS,
            Language::Java => &java::SEMANTICS,
        }
    }
}
