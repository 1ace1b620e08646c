//! The languages' own functions, where a trial must see what they call, test or change.

use std::rc::Rc;

use cr_syntax::Name;

use super::Trial;
use crate::languages::Collections;
use crate::{Arguments, Term, Value};

/// Methods of a collection that neither change it nor call anything.
const READING: [&str; 9] = ["keys", "values", "items", "entries", "join", "slice", "concat", "at", "copy"];

impl Trial<'_, '_> {
    pub(super) fn built_in_function(&self, call: &Rc<Term>) -> Option<Value> {
        let (name, given) = (call.name(), call.arguments());
        let argument = |position: usize| given.positional.get(position).cloned().unwrap_or(Value::Null);
        let root = call.chain().last().and_then(|it| it.imported()).unwrap_or_default();
        let has_function = given.values().any(|it| it.as_function().is_some());
        Some(match if root == "global" || root == name { name.as_str() } else { "" } {
            "#address" => argument(0),
            "#filled" => argument(0).map(|it| Some(it).filter(|it| it.class().is_some()).cloned().unwrap_or_default()),
            "#push" => Value::Unknown,
            "bool" | "Boolean" | "boolval" => self.truth(&argument(0)).into(),
            "empty" => self.truth(&argument(0)).map(|holds| !holds).into(),
            "is_null" => self.equals(&argument(0), &Value::Null).into(),
            "all" | "any" if let Some(elements) = self.elements(&argument(0)).filter(|_| call.length == 2) => {
                let is_all = name == "all";
                any(elements.iter().map(|it| self.truth(&it.1).map(|holds| holds != is_all)))
                    .map(|it| it != is_all)
                    .into()
            }
            "isinstance" => self.is_instance(given),
            "in_array" => self.contains(&argument(1), &argument(0)),
            "getattr" => self.attribute(&argument(0), argument(1).to_key()?, given.positional.get(2)),
            "hasattr" => self
                .truth(&self.attribute(&argument(0), argument(1).to_key()?, Some(&Value::Null)))
                .filter(|it| *it)
                .into(),
            "setattr" => {
                self.assign(&argument(0), argument(1).to_key()?, argument(2));
                Value::Null
            }
            "assign" | "array_push" | "array_shift" | "array_pop" | "array_unshift" => {
                let entries =
                    self.as_it_stands(&argument(1)).as_object().filter(|it| !it.is_open()).map(|it| it.entries());
                match entries.filter(|_| name == "assign" && given.positional.len() == 2) {
                    Some(entries) => entries.into_iter().for_each(|(key, it)| self.assign(&argument(0), key, it)),
                    None => {
                        self.disturb(&argument(0));
                        self.change(|state| state.is_blurred |= name == "assign");
                    }
                }
                argument(0)
            }
            // What is rejected is not followed.
            "Promise" if has_function => {
                let looks = self.trials.looks.get();
                self.call_unseen(given, true);
                (self.trials.looks.get() != looks).then(|| self.doubt());
                Value::Unknown
            }
            "reject" => {
                self.raise(argument(0));
                Value::Unknown
            }
            _ if has_function || given.values().filter_map(Value::as_object).any(|it| self.has_assigned(it.id())) => {
                return None;
            }
            _ => self.built_in_result(call)?,
        })
    }

    /// A member, or the default where reading it throws or gives nothing.
    fn attribute(&self, owner: &Value, name: Name, default: Option<&Value>) -> Value {
        let Some(default) = default else { return self.member(owner, name) };
        let found = || Some(self.member(owner, name)).filter(|it| !it.is_null()).unwrap_or_else(|| default.clone());
        self.catching(found, |_| default.clone())
    }

    pub(super) fn is_instance(&self, given: &Arguments) -> Value {
        let (Some(value), Some(classes)) = (given.positional.first(), given.at(1)) else { return Value::Unknown };
        let is_one = |value: &Value, class: &Value| match (value, class) {
            (Value::Null, Value::Class(_)) => Some(false),
            (Value::Null, Value::Term(class)) => (class.name() != "NoneType" && !class.is_call()).then_some(false),
            (Value::Term(term), Value::Class(_)) => self.trials.models.is_given(term).then_some(false),
            (Value::Object(object), Value::Class(wanted)) => {
                let lineage = self.resolver.lineage(object.class()?);
                let mut own = lineage.classes.iter().chain(lineage.interfaces.iter().filter_map(Value::class));
                Some(own.any(|it| it.id() == wanted.id())).filter(|holds| *holds || !object.is_assumed())
            }
            _ => None,
        };
        value.map(|value| any(classes.flatten().iter().map(|class| is_one(value, class))).into())
    }

    pub(super) fn built_in_method(&self, receiver: &Value, name: Name, given: &Arguments) -> Option<Value> {
        let (resolver, semantics) = (self.resolver, self.resolver.semantics);
        let first = || given.positional.first().cloned().unwrap_or(Value::Null);
        let is_script = semantics.collections == Collections::Objects;
        let is_own = receiver.class().is_some_and(|it| resolver.find_method(it, &name).is_some());
        let rest = || Arguments { positional: given.positional.iter().skip(1).cloned().collect(), ..given.clone() };
        Some(match (receiver, name.as_str()) {
            // A promise is the value that it resolves to. One that is rejected has thrown before it comes here.
            (_, "then") if is_script && !is_own => self.call(&first(), Arguments::of([receiver.clone()])),
            (_, "finally") if is_script && !is_own => receiver.clone(),
            (Value::Function(_), "ServeHTTP") => self.call(receiver, given.clone()),
            (Value::Function(function), "bind" | "call" | "apply") if is_script => {
                let bound = Value::Function(function.bound_to(first()));
                match name.as_str() {
                    "bind" => Some(bound).filter(|_| given.positional.len() == 1).unwrap_or_default(),
                    "call" => self.call(&bound, rest()),
                    _ => self.call(
                        &bound,
                        Arguments::of(given.at(1).iter().flat_map(|it| resolver.items(it))).and_unknown(),
                    ),
                }
            }
            (Value::Text(_), _) if semantics.names_are_callables => return None,
            (Value::Text(text), "split") if text.as_str() == Some("") && given.positional.is_empty() => {
                self.made(resolver.list([]))
            }
            (Value::Text(_), _) if given.values().any(|it| it.as_function().is_some()) => Value::Unknown,
            (Value::Text(_), _) => (semantics.method)(resolver, receiver, name, given).unwrap_or_default(),
            (Value::Term(_), _) if resolver.regex_source(receiver).is_some() => {
                (semantics.method)(resolver, receiver, name, given).unwrap_or_default()
            }
            (Value::Object(object), _) if object.class().is_none() => {
                let has_own =
                    is_script && (object.get(name).is_some() || self.has_assigned(object.id()) && !object.is_list());
                return (!has_own).then(|| self.collection_method(receiver, name, given));
            }
            _ => return None,
        })
    }

    fn collection_method(&self, collection: &Value, name: Name, given: &Arguments) -> Value {
        let first = given.positional.first().cloned().unwrap_or(Value::Null);
        match name.as_str() {
            "includes" | "has" => self.contains(collection, &first),
            "get" => {
                let found = self.index(collection, &first);
                self.branch(self.equals(&found, &Value::Null), || given.at(1).cloned().unwrap_or(Value::Null), || found)
            }
            "some" | "every" | "find" | "forEach" | "map" if let Some(elements) = self.elements(collection) => {
                let answers = elements.into_iter().map(|(key, item)| self.call(&first, Arguments::of([item, key])));
                let answers: Vec<_> = answers.collect();
                let truths = answers.iter().map(|it| self.truth(it));
                match name.as_str() {
                    "some" => any(truths).into(),
                    "every" => any(truths.map(|it| it.map(|holds| !holds))).map(|fails| !fails).into(),
                    "find" if any(truths) == Some(false) => Value::Null,
                    "map" => self.made(self.resolver.list(answers)),
                    _ => Value::Unknown,
                }
            }
            word if READING.contains(&word) => {
                let known = self.as_it_stands(collection);
                known.as_object().and_then(|it| self.resolver.collection_method(it, word, given)).unwrap_or_default()
            }
            _ if first.as_function().is_some() && collection.is_list() && name != "push" => {
                self.call_unseen(given, true)
            }
            _ => {
                self.disturb(collection);
                self.call_unseen(given, collection.is_list() || !self.resolver.semantics.fields_hold_methods)
            }
        }
    }
}

/// Whether one of them holds, if that is certain.
fn any(answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let answers: Vec<_> = answers.collect();
    if answers.contains(&Some(true)) { Some(true) } else { (!answers.contains(&None)).then_some(false) }
}
