//! The functions that expressions can call. `docs/rules.md` describes each, and `docs/fields.md` those for shapes.

mod collections;
mod conditions;
mod effects;
pub(super) mod models;
mod program;
mod requests;
mod runtime;
mod service;
mod shapes;
mod text;
mod trials;

use std::sync::{LazyLock, Mutex};

use cr_resolve::{Type, Value};
use regex::Regex;
use rustc_hash::FxHashMap;

use super::expressions::items_of;
use super::scope::{Run, Scope};
use crate::format::Node;
use crate::kit::Cx;

type Table = &'static [(&'static str, fn(&Call) -> Option<Value>)];

const TABLES: [Table; 11] = [
    collections::FUNCTIONS,
    conditions::FUNCTIONS,
    effects::FUNCTIONS,
    models::FUNCTIONS,
    program::FUNCTIONS,
    requests::FUNCTIONS,
    runtime::FUNCTIONS,
    service::FUNCTIONS,
    shapes::FUNCTIONS,
    text::FUNCTIONS,
    trials::FUNCTIONS,
];

pub struct BuiltIn {
    /// `Type` is the name of one, `regex` a regular expression, and `each` is evaluated with `it`. A `?` marks one that
    /// may be left out, and `…` any number.
    parameters: Vec<&'static str>,
    pub apply: fn(&Call) -> Option<Value>,
}

#[derive(Clone, Copy)]
pub enum Parameter {
    Value,
    Type,
    Regex,
    Lambda,
}

/// A call under way. Its arguments are evaluated when they are asked for.
pub struct Call<'r, 'c, 'a, 'p> {
    pub run: &'r Run<'c, 'a, 'p>,
    pub scope: &'r Scope,
    pub arguments: &'static [Node],
}

static BY_NAME: LazyLock<FxHashMap<&str, BuiltIn>> = LazyLock::new(|| {
    let read = |(head, apply): &(&'static str, _)| {
        let mut words = head.split(['(', ',', ' ', ')']).filter(|it| !it.is_empty());
        (words.next().unwrap_or_default(), BuiltIn { parameters: words.collect(), apply: *apply })
    };
    TABLES.into_iter().flatten().map(read).collect()
});

pub fn built_in(name: &str) -> Option<&'static BuiltIn> {
    BY_NAME.get(name)
}

pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    BY_NAME.keys().copied()
}

impl BuiltIn {
    pub fn least(&self) -> usize {
        self.parameters.iter().filter(|it| !it.ends_with(['?', '…'])).count()
    }

    pub fn most(&self) -> usize {
        if self.parameters.last().is_some_and(|it| it.ends_with('…')) { usize::MAX } else { self.parameters.len() }
    }

    pub fn parameter(&self, position: usize) -> Parameter {
        match self.parameters.get(position).map(|it| it.trim_end_matches('?')) {
            Some("Type") => Parameter::Type,
            Some("regex") => Parameter::Regex,
            Some("each") => Parameter::Lambda,
            _ => Parameter::Value,
        }
    }
}

impl<'c, 'a, 'p> Call<'_, 'c, 'a, 'p> {
    fn cx(&self) -> &'c Cx<'a, 'p> {
        self.run.cx
    }

    fn value(&self, position: usize) -> Option<Value> {
        self.run.value(self.arguments.get(position)?, self.scope)
    }

    /// Those from this position on, with null in the place of one that is not given.
    fn values_from(&self, first: usize) -> Vec<Value> {
        (first..self.arguments.len()).map(|at| self.value(at).unwrap_or(Value::Null)).collect()
    }

    fn items(&self, position: usize) -> Option<Vec<Value>> {
        self.value(position).as_ref().map(items_of)
    }

    /// Applies `take` to each list that the first argument may be. An item that may be several things stays one item.
    fn of_elements(&self, take: impl Fn(Vec<Value>) -> Option<Value>) -> Option<Value> {
        self.for_alternatives(|list| match list.as_object().filter(|it| it.class().is_none()).map(|it| it.values()) {
            Some(all) if !all.is_empty() => take(all.into_iter().filter(|it| !it.is_null()).collect()),
            _ => take(items_of(list)),
        })
    }

    /// Nothing unless it is wholly known.
    fn string(&self, position: usize) -> Option<String> {
        self.value(position)?.to_text("").as_str().map(str::to_owned)
    }

    fn number(&self, position: usize) -> Option<isize> {
        self.string(position)?.parse().ok()
    }

    fn type_at(&self, position: usize) -> Option<Type> {
        let Node::Word(name) = self.arguments.get(position)? else { return None };
        self.run.type_named(self.scope, *name)
    }

    fn regex(&self, position: usize) -> Option<&'static Regex> {
        match self.arguments.get(position)? {
            Node::Text(pattern) => compiled(pattern),
            _ => compiled(&self.string(position)?),
        }
    }

    /// The argument's value where `it` is `item`.
    fn with_item(&self, position: usize, item: &Value) -> Option<Value> {
        self.run.value(self.arguments.get(position)?, &self.scope.with("it", Some(item.clone())))
    }

    /// Applies `change` to each value that the first argument may be. Nothing if it gives nothing for all.
    fn for_alternatives(&self, change: impl Fn(&Value) -> Option<Value>) -> Option<Value> {
        match self.value(0)? {
            Value::Null => None,
            Value::Either(all) => any_of(all.iter().filter(|it| !it.is_null()).filter_map(change)),
            one => change(&one),
        }
    }

    fn list(&self, items: impl IntoIterator<Item = Value>) -> Option<Value> {
        Some(self.cx().list(Vec::from_iter(items)))
    }
}

fn compiled(pattern: &str) -> Option<&'static Regex> {
    static COMPILED: LazyLock<Mutex<FxHashMap<String, Option<&Regex>>>> = LazyLock::new(Mutex::default);
    let mut all = COMPILED.lock().ok()?;
    all.get(pattern).copied().unwrap_or_else(|| {
        *all.entry(pattern.to_owned()).or_insert(Regex::new(pattern).ok().map(|it| &*Box::leak(Box::new(it))))
    })
}

fn any_of(values: impl Iterator<Item = Value>) -> Option<Value> {
    let mut values = values.peekable();
    values.peek()?;
    Some(Value::either(values))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_each_function_with_its_parameters() {
        let manual =
            [include_str!("../../../../../docs/rules.md"), include_str!("../../../../../docs/fields.md")].concat();
        let heads = TABLES.into_iter().flatten().map(|(head, _)| *head);
        assert_eq!(Vec::from_iter(heads.clone().filter(|it| !manual.contains(&format!("`{it}`")))), [""; 0]);
        assert_eq!(heads.count(), BY_NAME.len(), "two have one name");
    }
}
