//! What an expression can evaluate to.

mod arguments;
mod class;
mod forms;
mod function;
mod module;
mod object;
mod scope;
mod term;
mod text;

use std::rc::Rc;

pub use arguments::Arguments;
pub use class::Class;
pub(crate) use class::Lineage;
use cr_syntax::{Name, intern};
pub(crate) use forms::names_table;
pub use function::Function;
pub(crate) use function::{Definition, Frame, Spent, Usage};
pub use module::Module;
pub(crate) use module::{Exported, Lazy};
pub use object::{Object, Shape};
use smallvec::SmallVec;

pub(crate) use scope::{Scope, ScopeKind, Slots};
pub use term::{Step, Term};
pub use text::{Part, Text};

use crate::{Limit, cuts, limits};

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Unknown,
    Null,
    Bool(bool),
    Number(f64),
    Text(Text),
    /// A list, a dictionary, or an instance of one of the program's classes.
    Object(Rc<Object>),
    Function(Rc<Function>),
    Class(Rc<Class>),
    Module(Rc<Module>),
    /// Something from a library.
    Term(Rc<Term>),
    /// One of these, by a branch that could not be decided. They are never `Either` themselves.
    Either(Rc<[Value]>),
}

type Alternatives = SmallVec<[Value; 6]>;

/// A value as a key.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    Unknown,
    Null,
    Bool(bool),
    Number(u64),
    Text(Text),
    Term(u64, crate::paths::States),
    Id(u64),
    Either(Box<[Identity]>),
}

impl Value {
    pub fn text(text: impl AsRef<str>) -> Self {
        Self::Text(Text::from(text.as_ref()))
    }

    /// Each value that this may be. Code that handles a value loops over these.
    pub fn alternatives(&self) -> &[Value] {
        match self {
            Self::Either(values) => values,
            single => std::slice::from_ref(single),
        }
    }

    /// The value that is any of `values`; `Unknown` for none.
    pub fn either(values: impl IntoIterator<Item = Value>) -> Self {
        let mut values = values.into_iter();
        let (Some(first), second) = (values.next(), values.next()) else { return Self::Unknown };
        let Some(second) = second else { return first };
        let mut distinct = match first {
            Self::Either(all) => all.iter().cloned().collect(),
            single => Alternatives::from_iter([single]),
        };
        for value in [second].into_iter().chain(values) {
            for alternative in value.alternatives() {
                if !distinct.iter().any(|seen| seen.same(alternative)) {
                    distinct.push(alternative.clone());
                }
                if distinct.len() > limits::ALTERNATIVES * 4 {
                    narrow(&mut distinct);
                }
            }
        }
        if distinct.len() > limits::ALTERNATIVES {
            narrow(&mut distinct);
        }
        match distinct.len() {
            0 | 1 => distinct.pop().unwrap_or_default(),
            _ => Self::Either((0..distinct.len()).map(|at| std::mem::take(&mut distinct[at])).collect()),
        }
    }

    pub fn or_else(self, other: Value) -> Self {
        if self.same(&other) { self } else { Self::either([self, other]) }
    }

    /// Applies `change` to each alternative.
    pub fn map(&self, mut change: impl FnMut(&Value) -> Value) -> Value {
        match self {
            Self::Either(values) => Self::either(values.iter().map(change)),
            single => change(single),
        }
    }

    /// The string, if it is wholly known.
    pub fn as_str(&self) -> Option<&str> {
        self.as_text()?.as_str()
    }

    pub fn as_text(&self) -> Option<&Text> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(*value) } else { None }
    }

    pub fn as_object(&self) -> Option<&Rc<Object>> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    pub fn as_function(&self) -> Option<&Rc<Function>> {
        if let Self::Function(function) = self { Some(function) } else { None }
    }

    pub fn as_term(&self) -> Option<&Rc<Term>> {
        if let Self::Term(term) = self { Some(term) } else { None }
    }

    /// The class that this is, or is an instance of.
    pub fn class(&self) -> Option<&Rc<Class>> {
        match self {
            Self::Class(class) => Some(class),
            Self::Object(object) => object.class(),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn is_list(&self) -> bool {
        self.as_object().is_some_and(|object| object.is_list())
    }

    /// Whether it is a list that was given more items than it holds.
    pub(crate) fn is_cut_list(&self) -> bool {
        self.alternatives().iter().filter_map(Value::as_object).any(|list| list.items.borrow().len() > limits::ITEMS)
    }

    /// Whether nothing useful is known: it is unknown, or from a library that no path describes.
    pub fn is_vague(&self) -> bool {
        match self {
            Self::Unknown => true,
            Self::Term(term) => !term.is_modelled(),
            Self::Either(values) => values.iter().all(|value| value.is_null() || value.is_vague()),
            _ => false,
        }
    }

    /// The value of `key` in a dictionary, or a field that an instance has been given. Null counts as absent.
    pub fn get(&self, key: &str) -> Option<Value> {
        let of = |value: &Value| value.as_object()?.slots.get_written(key).filter(|value| !value.is_null());
        let Self::Either(values) = self else { return of(self) };
        let mut found = values.iter().filter_map(of).peekable();
        found.peek()?;
        Some(Self::either(found))
    }

    /// The items of a list, lists inside it included, or else the value itself; each alternative apart, and no nulls.
    /// It suits a parameter that takes "one or several".
    pub fn flatten(&self) -> Vec<Value> {
        Self::flatten_all(std::slice::from_ref(self))
    }

    pub fn flatten_all(values: &[Value]) -> Vec<Value> {
        let mut flat = Vec::new();
        values.iter().for_each(|value| value.flatten_into(&mut flat, 0));
        flat
    }

    fn flatten_into(&self, flat: &mut Vec<Value>, depth: u32) {
        for value in self.alternatives() {
            match value {
                Self::Null => {}
                _ if flat.len() >= limits::ITEMS => return cuts::values_dropped(Limit::Items),
                Self::Object(list) if list.is_list() && depth < 4 => {
                    list.items.borrow().iter().for_each(|item| item.flatten_into(flat, depth + 1));
                }
                other => flat.push(other.clone()),
            }
        }
    }

    /// The string that this value is written as. What is not known becomes a hole called `name`.
    pub fn to_text(&self, name: &str) -> Text {
        match self {
            Self::Text(text) => text.clone(),
            Self::Number(number) => Text::from(number.to_string().as_str()),
            Self::Class(class) if crate::languages::Semantics::of(class.language()).names_are_callables => {
                Text::from(class.name().as_str())
            }
            // A constant of an enum.
            Self::Object(constant) if let Some(Self::Text(own)) = constant.get(crate::names::name!("#name")) => own,
            _ => Text::unknown(name),
        }
    }

    /// The dictionary key that this value is.
    pub fn to_key(&self) -> Option<Name> {
        match self {
            Self::Text(text) => text.as_str().map(intern),
            Self::Number(number) => Some(intern(&number.to_string())),
            Self::Class(class) => Some(class.name()),
            // A PHP class, or a constant such as `CURLOPT_URL`.
            Self::Term(term) => {
                term.imported().filter(|name| name.contains('\\') || !name.contains(char::is_lowercase))
            }
            _ => None,
        }
    }

    /// A number that tells this object, function, class or term from every other.
    pub fn id(&self) -> Option<u64> {
        match self {
            Self::Object(object) => Some(object.id()),
            Self::Function(function) => Some(function.id()),
            Self::Class(class) => Some(class.id()),
            Self::Module(module) => Some(module.scope.slots.id),
            Self::Term(term) => Some(term.id()),
            _ => None,
        }
    }

    /// Whether knowing one is knowing the other.
    #[inline]
    pub fn same(&self, other: &Value) -> bool {
        match (self, other) {
            (Self::Term(a), Self::Term(b)) => a.id() == b.id() && a.states == b.states,
            (Self::Object(a), Self::Object(b)) => Rc::ptr_eq(a, b),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other) && self.same_of_its_kind(other),
        }
    }

    fn same_of_its_kind(&self, other: &Value) -> bool {
        match (self, other) {
            (Self::Unknown, Self::Unknown) | (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Either(a), Self::Either(b)) => Rc::ptr_eq(a, b),
            (Self::Class(a), Self::Class(b)) => Rc::ptr_eq(a, b),
            (Self::Function(_), Self::Function(_)) | (Self::Module(_), Self::Module(_)) => self.id() == other.id(),
            _ => false,
        }
    }

    /// Equal for values that are the [`same`](Self::same), and for alternatives that are the same in the same order.
    pub(crate) fn identity(&self) -> Identity {
        match self {
            Self::Unknown => Identity::Unknown,
            Self::Null => Identity::Null,
            Self::Bool(value) => Identity::Bool(*value),
            Self::Number(number) => Identity::Number(number.to_bits()),
            Self::Text(text) => Identity::Text(text.clone()),
            Self::Term(term) => Identity::Term(term.id(), term.states),
            Self::Either(values) => Identity::Either(values.iter().map(Self::identity).collect()),
            _ => Identity::Id(self.id().unwrap_or_default()),
        }
    }

    /// Whether a condition on this value holds, if that is certain.
    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Null => Some(false),
            Self::Bool(value) => Some(*value),
            Self::Number(number) => Some(*number != 0.0),
            Self::Text(text) => text.truth(),
            Self::Function(_) | Self::Class(_) | Self::Module(_) => Some(true),
            // A collection may be filled where we do not look, and what a library or a type promises may be null.
            Self::Object(object) => (object.class().is_some() && !object.is_assumed()).then_some(true),
            Self::Unknown | Self::Term(_) => None,
            Self::Either(values) => {
                let first = values.first()?.truth()?;
                values.iter().all(|value| value.truth() == Some(first)).then_some(first)
            }
        }
    }
}

pub(crate) fn is_sentence(value: &Value) -> bool {
    value.as_text().is_some_and(|text| text.literals().any(|part| part.contains(' ')))
}

/// Brings too many alternatives within the limit.
fn narrow(values: &mut Alternatives) {
    if values.iter().all(is_sentence) || values.iter().filter_map(Value::as_text).any(names_table) {
        return forms::narrow(values);
    }
    values.retain(|value| !value.is_vague());
    values.truncate(limits::ALTERNATIVES - 1);
    values.push(Value::Unknown);
}

impl From<Text> for Value {
    fn from(text: Text) -> Self {
        Self::Text(text)
    }
}

impl From<Option<bool>> for Value {
    fn from(truth: Option<bool>) -> Self {
        truth.map_or(Self::Unknown, Self::Bool)
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Unknown => write!(out, "?"),
            Self::Null => write!(out, "null"),
            Self::Bool(value) => write!(out, "{value}"),
            Self::Number(number) => write!(out, "{number}"),
            Self::Text(text) => write!(out, "\"{text}\""),
            Self::Object(object) => match object.class() {
                Some(class) => write!(out, "new {}", class.name()),
                None if object.is_list() => write!(out, "[{} items]", object.items().len()),
                None => out.debug_set().entries(object.entries().iter().map(|(key, _)| key.as_str())).finish(),
            },
            Self::Function(function) => write!(out, "function {}", function.name().unwrap_or_default()),
            Self::Class(class) => write!(out, "class {}", class.name()),
            Self::Module(_) => write!(out, "module"),
            Self::Term(term) => write!(out, "{term}"),
            Self::Either(values) => out.debug_list().entries(values.iter()).finish(),
        }
    }
}
