//! The parts of each language's standard library that set-up code uses to build names and lists.

mod builders;
mod collections;
pub(crate) mod files;
mod formatting;
pub(crate) mod strings;

use std::rc::Rc;

use cr_syntax::Name;

use crate::languages::{Collections, Semantics};
use crate::names::name;
use crate::{Arguments, Library, Module, PathError, Resolver, Step, Term, Text, Value};

/// A function of the standard library: the paths that name it, and its result if that can be known.
pub(crate) type Builtin = (&'static [&'static str], fn(&Resolver, &Arguments) -> Option<Value>);

pub(crate) fn install(library: &mut Library, language: &Semantics) -> Result<(), PathError> {
    for (paths, function) in language.functions {
        for path in *paths {
            let call = library.path(&format!("{path}()"), &|_| None)?;
            library.on(call, |resolver, call| Some(function(resolver, call.arguments()).unwrap_or_default()));
        }
    }
    for path in language.environments {
        let variable = library.path(path, &|_| None)?;
        library.on(variable, |_, term| Some(variable_of(term)));
    }
    let promise_resolver = library.promise_resolver;
    let resolution = library.path("resolve()", &|_| Some(promise_resolver))?;
    library.on(resolution, |resolver, call| {
        resolver.append(call.owner()?, call.arguments().at(0).cloned());
        Some(Value::Null)
    });
    Ok(())
}

/// Nothing unless the URL is known with its host, at least by default.
fn path_of_url(url: &Text) -> Option<Text> {
    let after_host = |url: &str| {
        let (_, rest) = url.split(['?', '#']).next()?.split_once("://")?;
        Some(rest.find('/').map_or("", |at| &rest[at..]).to_owned())
    };
    if let Some(path) = url.by_default().as_str().and_then(after_host) {
        let path = Text::from(if path.is_empty() { "/" } else { &path });
        return Some(if url.as_str().is_some() { path } else { Text::unknown("pathname").with_default(&path) });
    }
    // Only its first literal can hold the whole host.
    let has_path = std::cell::Cell::new(false);
    let rest = url.map_literals(&|it, is_first, _| match after_host(it).filter(|path| is_first && !path.is_empty()) {
        Some(path) => {
            has_path.set(true);
            path
        }
        None => it.to_owned(),
    });
    let shown = url.literal();
    match has_path.get() && !shown.contains(['?', '#']) {
        true => Some(rest),
        false => shown.contains("://").then(|| Text::unknown("pathname")),
    }
}

fn variable_of(term: &Term) -> Value {
    match term.step() {
        Step::Member(name) => Text::env(name).into(),
        _ => Value::Unknown,
    }
}

impl Resolver<'_> {
    /// An environment variable, with the value that the code takes when it is unset.
    pub fn env(&self, name: &Value, default: Option<&Value>) -> Value {
        name.map(|name| {
            let variable = name.as_str().map_or(Value::Unknown, |name| Text::env(name).into());
            self.or_default(&variable, "env", false, &mut || default.cloned().unwrap_or(Value::Null))
                .map(|value| if value.is_null() { variable.clone() } else { value.clone() })
        })
    }

    /// The source of a regular expression, if the value is one.
    pub fn regex_source(&self, value: &Value) -> Option<Text> {
        match value.as_term()?.step() {
            Step::Owner(Value::Text(source)) if value.as_term()?.parent().is_none() && value.is_vague() => {
                Some(source.clone())
            }
            _ => None,
        }
    }

    pub(crate) fn regex(&self, source: Value) -> Value {
        Value::Term(self.new_term(None, Step::Owner(source), Default::default(), self.new_id()))
    }

    /// The value of a name that the program does not define.
    pub(crate) fn predefined(&self, module: &Rc<Module>, name: Name) -> Value {
        (self.semantics.predefined)(self, module, name)
            .unwrap_or_else(|| self.or_provided(self.term_member(&self.import(name!("global")), name), name))
    }

    /// A property of a string or number.
    pub(crate) fn builtin_member(&self, value: &Value, name: Name) -> Value {
        match name.as_str() {
            "pathname" if let Some(path) = value.as_text().and_then(path_of_url) => path.into(),
            // A case of an enumeration is its value.
            "value" | "href" | "pathname" => value.clone(),
            "length" => value.as_str().map(|text| Value::Number(text.chars().count() as f64)).unwrap_or_default(),
            _ => self.path_member(value, &name).unwrap_or_default(),
        }
    }

    /// The methods of strings and collections that several languages have.
    pub(crate) fn common_method(&self, receiver: &Value, name: Name, arguments: &Arguments) -> Option<Value> {
        match receiver {
            Value::Text(text) => {
                Some(self.string_method(text, &name, arguments).unwrap_or_else(|| self.call_unknown(arguments)))
            }
            Value::Object(object) if object.class().is_none() => {
                let has_own = self.semantics.collections == Collections::Objects && object.get(name).is_some();
                (!has_own).then(|| {
                    self.collection_method(object, &name, arguments).unwrap_or_else(|| self.call_unknown(arguments))
                })
            }
            _ => None,
        }
    }
}
