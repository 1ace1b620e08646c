//! Members and elements: what the trial has assigned, or else what a rule says, or else what the evaluation left.

use std::hash::BuildHasher;
use std::rc::Rc;

use cr_syntax::{FunctionKind, Name};
use rustc_hash::FxBuildHasher;

use super::{Credentials, Trial};
use crate::names::name;
use crate::paths::Move;
use crate::{Arguments, Object, Step, Term, Value};

impl Trial<'_, '_> {
    pub fn member(&self, owner: &Value, name: Name) -> Value {
        let resolver = self.resolver;
        match owner {
            Value::Either(all) => self.for_each(&self.owners(all), &|it| self.member(it, name)),
            Value::Term(term) => self.assigned(term.id, name, || self.library_member(term, name)),
            Value::Object(object) => self.assigned(object.id(), name, || self.field(object, name)),
            Value::Class(_) | Value::Module(_) | Value::Function(_) => {
                self.assigned(owner.id().unwrap_or_default(), name, || {
                    self.through_rules(resolver.member(owner, name), name)
                })
            }
            Value::Null if self.resolver.has_structs() => {
                self.doubt();
                Value::Unknown
            }
            // The summary does not tell `a.b` from `a?.b`.
            Value::Null if self.resolver.semantics.has_untyped_methods => {
                self.raise(Value::Unknown);
                Value::Unknown
            }
            Value::Null => {
                self.may_throw();
                Value::Null
            }
            Value::Unknown => self.unknown_named(name),
            _ => resolver.member(owner, name),
        }
    }

    pub(super) fn index(&self, owner: &Value, index: &Value) -> Value {
        let key = index.as_text().map_or(index.to_key(), |it| it.by_default().as_str().map(Name::from));
        match (owner, key) {
            (Value::Either(all), _) => self.for_each(all, &|it| self.index(it, index)),
            (Value::Class(_), _) if index.as_text().is_none() => owner.clone(),
            (Value::Text(_), _) => self.resolver.index(owner, index),
            (Value::Object(list), _) if list.is_list() => match self.as_it_stands(owner) {
                known if matches!(index, Value::Number(_)) && !list.is_open() => self.resolver.index(&known, index),
                _ => Value::Unknown,
            },
            (Value::Term(_) | Value::Null, Some(key)) => self.member(owner, key),
            (Value::Object(object), Some(key)) if object.class().is_none() => self.member(owner, key),
            (Value::Term(term), None) => {
                let states = self.resolver.library.automaton.advance(term.states, Move::UnknownMember);
                let item =
                    self.resolver.new_term(Some(term), Step::Index(index.clone()), states, self.resolver.new_id());
                self.by_rule(&item).unwrap_or_default()
            }
            (_, key) => self.unknown_named(key.unwrap_or_default()),
        }
    }

    pub fn assign(&self, owner: &Value, name: Name, value: Value) {
        self.for_each(owner.alternatives(), &|owner| {
            owner.id().inspect(|id| self.change(|state| state.set(*id, name, value.clone())));
            Value::Null
        });
    }

    /// Those of a value's alternatives whose members count.
    pub(super) fn owners(&self, all: &[Value]) -> Vec<Value> {
        all.iter().filter(|it| !(it.is_null() && self.resolver.has_structs())).cloned().collect()
    }

    /// Takes one way for each alternative.
    pub(super) fn for_each(&self, all: &[Value], work: &dyn Fn(&Value) -> Value) -> Value {
        match all {
            [] => Value::Unknown,
            [only] => work(only),
            [first, others @ ..] => self.branch(None, || work(first), || self.for_each(others, work)),
        }
    }

    /// `older` gives what it holds where the trial has not assigned it.
    pub(super) fn assigned(&self, owner: u64, name: Name, older: impl FnOnce() -> Value) -> Value {
        let field = self.trials.state.borrow().as_ref().and_then(|it| it.get(owner, name).cloned());
        let Some(field) = field else { return older() };
        if field.missing != Credentials::default() {
            self.look(field.missing);
        }
        self.branch((!field.is_partial).then_some(true), || field.value, older)
    }

    pub(super) fn has_assigned(&self, owner: u64) -> bool {
        self.trials.state.borrow().as_ref().is_some_and(|it| it.fields(owner).next().is_some())
    }

    /// Says that a collection has changed in a way that is not kept.
    pub(super) fn disturb(&self, collection: &Value) {
        self.assign(collection, name!("#disturbed"), Value::Bool(true));
    }

    fn is_disturbed(&self, id: u64) -> bool {
        self.trials.state.borrow().as_ref().is_some_and(|it| it.get(id, name!("#disturbed")).is_some())
    }

    /// A collection with what the trial has assigned to it, for code that does not know of trials.
    pub(super) fn as_it_stands(&self, value: &Value) -> Value {
        value.map(|value| match value {
            Value::Object(object) if object.class().is_none() && self.has_assigned(object.id()) => {
                let names =
                    self.trials.state.borrow().as_ref().map(|it| it.fields(object.id()).map(|it| it.0).collect());
                let names: Vec<Name> = names.unwrap_or_default();
                let entries: Vec<_> = names.into_iter().map(|name| (name, self.member(value, name))).collect();
                match self.is_disturbed(object.id()) {
                    true => Value::Unknown,
                    false => self.made(self.resolver.merged(&[value.clone(), self.resolver.dictionary(entries)])),
                }
            }
            other => other.clone(),
        })
    }

    fn field(&self, object: &Rc<Object>, name: Name) -> Value {
        let (resolver, this) = (self.resolver, Value::Object(object.clone()));
        let found = match object.class() {
            Some(class) => resolver.find_method(class, &name).map(Value::Function),
            None if self.is_disturbed(object.id()) => return Value::Unknown,
            None if name == "length" && object.is_list() && !object.is_open() => {
                let count = Some(object.items().len()).filter(|count| *count > 0 || self.is_made(object.id()));
                return count.map_or(Value::Unknown, |count| Value::Number(count as f64));
            }
            None => object.get(name),
        };
        match found {
            Some(Value::Function(getter)) if getter.syntax().kind == FunctionKind::Getter => {
                self.call(&Value::Function(getter.bound_to(this)), Arguments::default())
            }
            // The evaluation knows nothing of what the trial's constructor has done.
            None if object.class().is_some_and(|it| self.is_made(object.id()) && !self.declares(it, name)) => {
                let inherited = resolver.as_library(&this).map(|it| self.library_member(&it, name));
                object.get(name).or(inherited).unwrap_or_default()
            }
            _ => match self.through_rules(resolver.member(&this, name), name) {
                Value::Unknown => self.unknown_named(name),
                known => known,
            },
        }
    }

    fn declares(&self, class: &Rc<crate::Class>, name: Name) -> bool {
        self.resolver.ancestry(class).iter().any(|it| it.field_named(name).is_some_and(|it| it.value.is_some()))
    }

    /// What a class inherits from a library may have a rule.
    fn through_rules(&self, found: Value, name: Name) -> Value {
        let inherited = found.as_term().filter(|it| matches!(it.step, Step::Member(own) if own == name));
        inherited.and_then(|it| self.by_rule(it)).unwrap_or(found)
    }

    fn library_member(&self, owner: &Rc<Term>, name: Name) -> Value {
        let member = self.step_to(owner, name);
        self.by_rule(&member).unwrap_or_else(|| self.without_rule(owner, member))
    }

    pub(super) fn step_to(&self, owner: &Rc<Term>, name: Name) -> Rc<Term> {
        let states = self.resolver.library.automaton.advance(owner.states, Move::Member(name));
        let id = FxBuildHasher.hash_one((owner.id, name.as_str())) | (1 << 62);
        self.resolver.new_term(Some(owner), Step::Member(name), states, id)
    }

    pub(super) fn without_rule(&self, owner: &Rc<Term>, member: Rc<Term>) -> Value {
        let name = member.name();
        if owner.imported().is_some() && self.resolver.semantics.imports_are_hoisted && name == "default" {
            return Value::Term(owner.clone());
        }
        if self.states_of(&member).is_empty() {
            self.unknown_named(name);
        }
        Value::Term(member)
    }

    pub(super) fn unknown_named(&self, name: Name) -> Value {
        if self.trials.models.names_credentials(name) {
            self.change(|state| state.may_have_looked = true);
        }
        Value::Unknown
    }
}
