//! What a source file says, in a form that is the same for every language.
//!
//! A front end keeps whatever can name a value or make a call, and drops the rest. Syntax that has no node here
//! becomes [`Expr::Opaque`] around its operands, so that no call inside it is lost.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use crate::name::Name;

/// A line of a file, counted from 1.
pub type Line = u32;

/// A family of files that can import each other. `TypeScript` includes JavaScript.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Language {
    TypeScript,
    Php,
    Python,
    Go,
    Java,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Summary {
    pub language: Language,
    /// The statements of PHP namespace blocks stand here too, in order.
    pub body: Vec<Stmt>,
    /// Every module that the file names in an import, a re-export, or a `require` or `import()` of a literal, at any
    /// depth. Python: dotted, with its leading dots. PHP: the qualified names of its `use` declarations.
    pub dependencies: Vec<Name>,
    /// The name of everything that the file calls: `f` for `f()`, `a.f()`, `A::f()` and `A\f()`. No repeats.
    pub called: Vec<Name>,
    /// The first line of each part that could not be parsed.
    pub broken: Vec<Line>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Stmt {
    Expr(Expr),
    /// `const`, `let` and `var`; Python's annotated assignment to a name; a PHP assignment under `/** @var T $x */`.
    /// A TypeScript `enum` declares an [`Expr::Object`], and a `namespace` declares the result of a function that
    /// returns its exports.
    Declare(Box<Declare>),
    /// A named function, hoisted except in Python. In PHP its name is fully qualified.
    Function(Arc<Function>),
    /// A class, interface, trait, or PHP enum. In PHP its name is fully qualified.
    Class(Arc<Class>),
    /// `type A = B`.
    TypeAlias {
        name: Name,
        value: Box<Expr>,
    },
    /// PHP's `const A = …` outside a class, and `define('A', …)`. The name is fully qualified.
    Constant {
        name: Name,
        value: Box<Expr>,
    },
    /// One statement for each name that is bound. PHP has none, because its names are qualified.
    Import(Box<Import>),
    Export(Box<Export>),
    Return(Option<Box<Expr>>),
    /// `throw`, `raise`, and PHP's `exit` and `die`.
    Throw(Option<Box<Expr>>),
    Break,
    Continue,
    /// Also `switch` and Python's `match`, as a chain of comparisons without their `break`s.
    If(Box<If>),
    ForEach(Box<ForEach>),
    /// `while`, `do` and the counting `for`, whose initialiser stands before it. The condition and the update are the
    /// first and last statements of the body.
    Loop(Box<[Stmt]>),
    Try(Box<Try>),
    /// A bare JavaScript block. Python's `with a as b:` is an assignment followed by its body, in line.
    Block(Box<[Stmt]>),
    /// The package that a Go or Java file belongs to.
    Package(Name),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Declare {
    pub pattern: Pattern,
    pub annotation: Option<Expr>,
    pub value: Option<Expr>,
    /// True for `const`, `let` and `using`.
    pub block_scoped: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Import {
    /// As written: `./a.js`, `@scope/b`, `a.b`, `..models`, `.`.
    pub module: Name,
    pub binding: ImportBinding,
    pub line: Line,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum ImportBinding {
    /// `import './a'`.
    None,
    /// `import * as local`, `import local = require(…)`, Python's `import a.b as local`. Python's plain `import a.b`
    /// is an import of `a.b` with no binding, then one of `a` as `a`.
    Module { local: Name },
    /// `import { name as local }`, `from m import name as local`. A default import has the name `default`.
    Member { name: Name, local: Name },
    /// `from m import *`.
    Star,
}

/// An exported declaration is the declaration, then an [`Export::Local`] for each name that it binds.
/// CommonJS exports and `export =` are ordinary assignments to `module.exports`.
#[derive(Debug, Serialize, Deserialize)]
pub enum Export {
    Local {
        local: Name,
        exported: Name,
        line: Line,
    },
    /// `export default` of an expression, or of a function or class without a name.
    Default {
        value: Expr,
        line: Line,
    },
    /// `export { name as exported } from`; without a name, `export * as exported from`.
    From {
        module: Name,
        name: Option<Name>,
        exported: Name,
        line: Line,
    },
    /// `export * from`.
    Star {
        module: Name,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct If {
    pub condition: Condition,
    pub then: Vec<Stmt>,
    pub otherwise: Vec<Stmt>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Condition {
    pub test: Expr,
    /// The source of the test on one line, cut to 80 characters, for facts to name.
    pub text: Arc<str>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ForEach {
    /// PHP's `$key =>`, and the variable of JavaScript's `for … in`, whose `item` is [`Pattern::Ignore`].
    pub key: Option<Pattern>,
    pub item: Pattern,
    pub iterable: Expr,
    pub body: Vec<Stmt>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Try {
    /// With Python's `else` at its end.
    pub body: Vec<Stmt>,
    /// Each starts by declaring its exception variable as [`Expr::Unknown`].
    pub handlers: Vec<Vec<Stmt>>,
    pub finally: Vec<Stmt>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Pattern {
    Ignore,
    Name(Name),
    /// An [`Expr::Member`] or [`Expr::Index`] that is assigned to.
    Place(Box<Expr>),
    /// PHP's `$list[] = …`.
    Append(Box<Expr>),
    List {
        items: Vec<Pattern>,
        rest: Option<Box<Pattern>>,
    },
    Object {
        entries: Vec<(Name, Pattern)>,
        rest: Option<Name>,
    },
    WithDefault(Box<(Pattern, Expr)>),
}

/// An expression, or a type written as one.
///
/// Types: a name is a name; `A<B, C>` and `A[B, C]` are an [`Expr::Index`] of `A` by the list of arguments; `A[]` is a
/// list of one `A`; `A | B` and `A & B` are [`Operator::Union`], without their `null` and `undefined`; an object type is
/// a nameless [`ClassKind::Interface`]; `typeof x` is [`Expr::TypeOf`]; a literal is a literal; `T['k']` is a member. A
/// primitive is its name (`string`, `int`). A quoted Python annotation is parsed. Anything else is [`Expr::Unknown`].
#[derive(Debug, Serialize, Deserialize)]
pub enum Expr {
    Unknown,
    /// Also `undefined`, `None` and `void 0`.
    Null,
    Bool(bool),
    Number(f64),
    /// With escapes decoded and a heredoc's indentation removed.
    Text(Arc<str>),
    /// A regular expression literal: its source, without slashes and flags.
    Regex(Arc<str>),
    /// Template literals, f-strings, interpolated strings, and PHP's `.`.
    Concat(Box<[Expr]>),
    /// A variable. `import.meta` is the name `import.meta`; PHP's `__DIR__` and `__FILE__` are the names `__dirname`
    /// and `__filename`. Python's `self` is a name like any other.
    Name(Name),
    /// A PHP class, function or constant, also `A::class`.
    Global(Global),
    /// `this`, `$this`.
    This,
    /// JavaScript's `super`, Python's `super(…)`, PHP's `parent`.
    Super,
    /// PHP's `self`, `self::class` and `__CLASS__`.
    OwnClass,
    /// PHP's `static` and `static::class`.
    CalledClass,
    /// `a.b`, `a?.b`, `$a->b`, `A::B`, `A::$b`.
    Member {
        object: Box<Expr>,
        name: Name,
        line: Line,
    },
    /// `a[b]`, `$a->{$b}`, `$a->$b`. Python's `a[b, c]` has a list as its index.
    Index {
        object: Box<Expr>,
        index: Box<Expr>,
        line: Line,
    },
    /// Python's `a[from:to]`; an absent bound is `Null`.
    Slice(Box<[Expr; 3]>),
    Call(Box<Call>),
    /// Arrays, lists, tuples, sets, and PHP arrays without keys.
    List(Box<[Item]>),
    /// Objects, dictionaries, and PHP arrays with at least one key.
    Object(Box<[Entry]>),
    /// A list, set, generator or dictionary comprehension. The body is nested [`Stmt::ForEach`] and [`Stmt::If`] around
    /// one [`Expr::Yield`], which for a dictionary yields the list of key and value.
    Comprehension {
        body: Box<[Stmt]>,
        keyed: bool,
    },
    Function(Arc<Function>),
    Class(Arc<Class>),
    /// Also the walrus. `a += b` is `a = a + b`, and so for `.=`, `??=` and `||=`.
    Assign(Box<(Pattern, Expr)>),
    Not(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    /// The conditional operator, and PHP's `match` as a chain.
    Choice(Box<Choice>),
    /// `value as T` and `<T>value`. `await`, `!`, `as const`, `satisfies`, brackets, `@` and PHP's casts and `clone`
    /// leave only their operand.
    Cast {
        value: Box<Expr>,
        annotation: Box<Expr>,
    },
    /// `typeof x` as a type. As an operator it is opaque.
    TypeOf(Box<Expr>),
    /// `yield a`; `yield from a` and `yield* a` are `spread`.
    Yield {
        value: Box<Expr>,
        spread: bool,
    },
    /// PHP's `require` and `include`. JavaScript's `require(…)` and `import(…)` are calls of those names.
    Include {
        path: Box<Expr>,
        once: bool,
        line: Line,
    },
    /// Evaluated in order; the last one is the value.
    Sequence(Box<[Expr]>),
    /// An unknown value computed from these operands: arithmetic, `instanceof`, the expressions inside JSX. Operands
    /// that hold no call, function or member are left out. `i++` is `i = Unknown`. A JSX element of a component is one
    /// operand: the sequence of the component, an object of the props that are no literals, and its line.
    Opaque(Box<[Expr]>),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Global {
    pub kind: GlobalKind,
    /// Fully qualified by the file's namespace and `use` declarations, without a leading backslash.
    pub name: Name,
    /// It is an unqualified function or constant inside a namespace.
    pub has_fallback: bool,
}

impl Global {
    /// The bare name that PHP tries next.
    pub fn fallback(&self) -> Option<Name> {
        self.name.rsplit('\\').next().filter(|_| self.has_fallback).map(Name::from)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum GlobalKind {
    Class,
    Function,
    Constant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    Add,
    /// Python's `%`, and `/` for paths. Other languages' are opaque.
    Modulo,
    Divide,
    /// `|`, between types or Python dictionaries.
    Union,
    And,
    /// Also PHP's `?:`.
    Or,
    /// `??`.
    Coalesce,
    /// `==`, `===`, `is`. Their negations are wrapped in [`Expr::Not`].
    Equal,
    /// `in`.
    In,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Choice {
    pub condition: Condition,
    pub then: Expr,
    pub otherwise: Expr,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Call {
    pub callee: Expr,
    pub arguments: Box<[Argument]>,
    pub type_arguments: Box<[Expr]>,
    pub kind: CallKind,
    /// The line of the method's name, so that each call of a chain has its own.
    pub line: Line,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CallKind {
    Plain,
    /// `new A(…)`, and a PHP attribute.
    New,
    /// ``tag`…` ``, whose one argument is the template.
    Tagged,
    /// PHP's `f(...)`, which names the function without calling it.
    Reference,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Argument {
    Positional(Expr),
    Named(Name, Expr),
    /// `...a`, `*a`.
    Spread(Expr),
    /// `**a`.
    SpreadNamed(Expr),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Item {
    One(Expr),
    Spread(Expr),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Entry {
    /// A key written as a name or a literal. Methods and shorthands are entries too.
    Named(Name, Expr),
    Computed(Box<Expr>, Box<Expr>),
    /// A PHP element without a key.
    Positional(Expr),
    Spread(Expr),
}

impl Entry {
    pub fn value(&self) -> &Expr {
        match self {
            Self::Named(_, value) | Self::Positional(value) | Self::Spread(value) => value,
            Self::Computed(_, value) => value,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Function {
    /// Its own name, or else that of the variable, property or key that it is directly assigned to.
    pub name: Option<Name>,
    /// Python's `self` and `cls` are listed.
    pub parameters: Vec<Parameter>,
    /// From the signature, or else a PHP doc comment's `@return`.
    pub returns: Option<Expr>,
    /// An expression body is one `return`.
    pub body: Vec<Stmt>,
    /// In source order. PHP attributes, and annotations in doc comments, are calls of their classes.
    pub decorators: Vec<Expr>,
    /// Variables of an outer scope that it may assign: `global`, `nonlocal`, `use (&$a)`. Empty in JavaScript.
    pub outer_names: Vec<Name>,
    pub kind: FunctionKind,
    pub is_static: bool,
    /// It has no body: abstract, or declared by an interface. Overload signatures are dropped.
    pub is_abstract: bool,
    /// Declared `private` or `protected`.
    pub is_hidden: bool,
    pub is_generator: bool,
    /// The line of its name, below any decorators.
    pub line: Line,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FunctionKind {
    /// Also a method. Python's `@staticmethod` is this with `is_static`.
    Plain,
    /// It sees the `this` around it: arrows, lambdas and PHP closures.
    Arrow,
    /// `constructor`, `__construct`, `__init__`.
    Constructor,
    /// `get a()`, `@property`, `@cached_property`. Those decorators are not listed.
    Getter,
    Setter,
    /// `@classmethod`, which is not listed as a decorator.
    ClassMethod,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Parameter {
    /// Never [`Pattern::WithDefault`] at the top: see `default`.
    pub pattern: Pattern,
    /// From the signature, or else a PHP doc comment's `@param`.
    pub annotation: Option<Expr>,
    pub default: Option<Expr>,
    pub decorators: Vec<Expr>,
    pub kind: ParameterKind,
    /// A constructor's parameter that is also a field: `private readonly a`, `private A $a`.
    pub promoted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ParameterKind {
    Plain,
    /// After Python's `*`.
    NamedOnly,
    /// `...a`, `*a`.
    Rest,
    /// `**a`.
    RestNamed,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Class {
    pub name: Option<Name>,
    pub kind: ClassKind,
    /// `extends`, or Python's bases, in order. TypeScript's type arguments are kept, as in a type.
    pub bases: Vec<Expr>,
    pub interfaces: Vec<Expr>,
    pub traits: Vec<Expr>,
    /// Python's `class A(B, table=True)`.
    /// One without a name is a dictionary that is spread.
    pub keywords: Vec<(Name, Expr)>,
    /// TypeScript's `class A<T, U>`.
    pub type_parameters: Vec<Name>,
    pub decorators: Vec<Expr>,
    /// In source order. A class inside a Python class is a static field that holds an [`Expr::Class`].
    pub fields: Vec<Field>,
    pub methods: Vec<Arc<Function>>,
    /// `static { … }`, and the statements of a Python class that are neither field nor method.
    pub setup: Vec<Stmt>,
    /// The line of its name, below any decorators.
    pub line: Line,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClassKind {
    Concrete,
    Abstract,
    Interface,
    Trait,
    /// A PHP enum. Each case is a static field that holds its value, or else its own name.
    Enum,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Field {
    pub name: Name,
    /// From the declaration, or else a PHP doc comment's `@var`.
    pub annotation: Option<Expr>,
    pub value: Option<Expr>,
    pub decorators: Vec<Expr>,
    /// Also PHP constants, and every field of a Python class.
    pub is_static: bool,
    pub line: Line,
}

#[cfg(all(test, target_pointer_width = "64"))]
mod tests {
    use super::*;

    /// A summary is mostly lists of these, so a large variant costs every item.
    #[test]
    fn the_items_of_lists_are_small() {
        assert_eq!([size_of::<Expr>(), size_of::<Stmt>(), size_of::<Argument>(), size_of::<Entry>()], [24, 24, 32, 32]);
    }
}
