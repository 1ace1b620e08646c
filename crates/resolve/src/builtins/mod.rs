//! The parts of each language's standard library that set-up code uses to build names and lists.

mod collections;
mod files;
mod formatting;
mod javascript;
mod php;
mod python;
mod strings;

use std::rc::Rc;

use cr_syntax::{Language, Name};

use crate::{Arguments, Library, Module, PathError, Resolver, Step, Term, Text, Value};

/// A function of the standard library: the paths that name it, and its result if that can be known.
type Builtin = (&'static [&'static str], fn(&Resolver, &Arguments) -> Option<Value>);

pub(crate) fn install(library: &mut Library, language: Language) -> Result<(), PathError> {
    let (functions, environments): (&[Builtin], &[&str]) = match language {
        Language::TypeScript => (javascript::FUNCTIONS, javascript::ENVIRONMENTS),
        Language::Php => (php::FUNCTIONS, &["_ENV.*"]),
        Language::Python => (python::FUNCTIONS, python::ENVIRONMENTS),
    };
    for (paths, function) in functions {
        for path in *paths {
            let call = library.path(&format!("{path}()"), &|_| None)?;
            library.on(call, |resolver, call| Some(function(resolver, call.arguments()).unwrap_or_default()));
        }
    }
    for path in environments {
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
        let path = self.project.path(module.file);
        match (self.language, name.as_str()) {
            (Language::TypeScript | Language::Php, "__dirname") => self.absolute(cr_project::paths::parent(path)),
            (Language::TypeScript | Language::Php, "__filename") | (Language::Python, "__file__") => {
                self.absolute(path)
            }
            (Language::TypeScript, "import.meta" | "module" | "exports") => self.script_variable(module, name),
            (Language::TypeScript, "global" | "globalThis" | "window" | "self") => {
                Value::Term(self.import("global".into()))
            }
            (Language::Python, "__name__") => {
                Text::unknown("__name__").with_default(&Text::from(&*self.project.python_name(module.file))).into()
            }
            (Language::Python, "__package__") => {
                let dotted = self.project.python_name(module.file);
                Value::text(if module.folder.is_some() {
                    &dotted
                } else {
                    dotted.rsplit_once('.').map_or("", |it| it.0)
                })
            }
            (Language::Python, "__path__") => self.list([self.absolute(cr_project::paths::parent(path))]),
            (Language::Php, "_ENV" | "_SERVER") => Value::Term(self.import("_ENV".into())),
            (Language::Php, _) => Value::Unknown,
            (Language::Python, _) if let Some(starred) = self.through_library_star(module, name) => starred,
            _ => self.or_provided(self.term_member(&self.import("global".into()), name), name),
        }
    }

    /// A property of a string or number.
    pub(crate) fn builtin_member(&self, value: &Value, name: Name) -> Value {
        match name.as_str() {
            // A case of an enumeration is its value.
            "value" | "href" | "pathname" => value.clone(),
            "length" => value.as_str().map(|text| Value::Number(text.chars().count() as f64)).unwrap_or_default(),
            _ => self.path_member(value, &name).unwrap_or_default(),
        }
    }

    /// The result of a method of a string, collection, function or promise; nothing if the receiver has its own.
    pub(crate) fn builtin_method(&self, receiver: &Value, name: Name, arguments: &Arguments) -> Option<Value> {
        if self.language == Language::Php {
            return self.file_info_method(receiver, &name);
        }
        if self.language == Language::TypeScript
            && let Some(result) = self.script_method(receiver, name, arguments)
        {
            return Some(result);
        }
        if self.language == Language::Python
            && let Some(result) = self.python_method(receiver, &name, arguments)
        {
            return Some(result);
        }
        match receiver {
            Value::Text(text) => {
                Some(self.string_method(text, &name, arguments).unwrap_or_else(|| self.call_unknown(arguments)))
            }
            Value::Object(object) if object.class().is_none() => {
                let has_own = self.language == Language::TypeScript && object.get(name).is_some();
                (!has_own).then(|| {
                    self.collection_method(object, &name, arguments).unwrap_or_else(|| self.call_unknown(arguments))
                })
            }
            _ => None,
        }
    }
}
