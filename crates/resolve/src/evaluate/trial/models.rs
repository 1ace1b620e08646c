//! What libraries do in a trial. Their paths form an automaton of their own, so they change nothing else.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::Trial;
use crate::paths::{Automaton, Move, States};
use crate::{Name, PathError, Resolver, Step, Term, Type, Value};

#[derive(Default)]
pub struct Models {
    automaton: Automaton,
    /// The end of a path, and the number of its rule.
    rules: Vec<(Type, usize)>,
    /// The same for the language's own functions.
    built_ins: Vec<(Type, usize)>,
    /// A type of the evaluation, and the one here that stands for it.
    borrowed: Vec<(Type, Type)>,
    /// The types of the functions that pass a request on.
    onward: Vec<Type>,
    /// The types of the values that are never null.
    pub(super) present: Vec<Type>,
    /// The starts of the names of libraries that never ask for credentials.
    harmless: Vec<String>,
    /// Matches the names that credentials go by.
    pub credentials: OnceCell<Regex>,
    /// The one value of each type that a framework hands to middleware.
    given: RefCell<FxHashMap<Type, Rc<Term>>>,
    states_of_given: RefCell<FxHashMap<u64, States>>,
    states_of_borrowed: RefCell<FxHashMap<States, States>>,
    rules_by_states: RefCell<FxHashMap<States, Rc<[usize]>>>,
    harmless_names: RefCell<FxHashMap<String, bool>>,
}

impl Models {
    pub fn new_type(&mut self) -> Type {
        self.automaton.new_type()
    }

    /// A type that the values of one of the evaluation's types have.
    pub fn borrow(&mut self, other: Type) -> Type {
        let own = self.new_type();
        self.borrowed.push((other, own));
        own
    }

    pub fn add_type(&mut self, path: &str, named: &dyn Fn(&str) -> Option<Type>, to: Type) -> Result<(), PathError> {
        self.automaton.add(path, named).map(|end| self.automaton.imply(end, to))
    }

    pub fn add_rule(&mut self, path: &str, named: &dyn Fn(&str) -> Option<Type>, rule: usize) -> Result<(), PathError> {
        self.automaton.add(path, named).map(|end| self.rules.push((end, rule)))
    }

    pub fn add_onward(&mut self, onward: Type) {
        self.onward.push(onward);
    }

    pub fn add_present(&mut self, present: Type) {
        self.present.push(present);
    }

    pub fn add_harmless(&mut self, start: &str) {
        self.harmless.push(start.to_owned());
    }

    pub fn add_built_ins(&mut self, resolver: &Resolver) {
        for (position, (paths, _)) in resolver.semantics.functions.iter().enumerate() {
            let ends = paths.iter().filter_map(|path| self.automaton.add(&format!("{path}()"), &|_| None).ok());
            self.built_ins.extend(ends.map(|end| (end, position)));
        }
    }

    pub fn given(&self, resolver: &Resolver, wanted: Type) -> Value {
        let make = || {
            let term = resolver.new_term(None, Step::Typed, States::default(), resolver.new_id());
            self.states_of_given.borrow_mut().insert(term.id, self.automaton.set_of(vec![wanted]));
            term
        };
        Value::Term(self.given.borrow_mut().entry(wanted).or_insert_with(make).clone())
    }

    pub(super) fn is_given(&self, term: &Term) -> bool {
        self.states_of_given.borrow().contains_key(&term.id)
    }

    pub fn names_credentials(&self, name: Name) -> bool {
        self.credentials.get().is_some_and(|it| it.is_match(&name))
    }
}

impl Trial<'_, '_> {
    /// Whether it has one of the types that only trials know.
    pub fn has_type(&self, value: &Value, wanted: Type) -> bool {
        let term = self.resolver.as_library(value);
        term.is_some_and(|it| self.trials.models.automaton.contains(self.states_of(&it), wanted))
    }

    /// What the first rule that applies to the call or member gives.
    pub(super) fn by_rule(&self, term: &Rc<Term>) -> Option<Value> {
        let (models, states) = (&self.trials.models, self.states_of(term));
        let find = || models.rules.iter().filter(|it| models.automaton.contains(states, it.0)).map(|it| it.1).collect();
        let rules = models.rules_by_states.borrow_mut().entry(states).or_insert_with(find).clone();
        rules.iter().find_map(|rule| (self.rules)(*rule, term))
    }

    pub(super) fn built_in_result(&self, call: &Rc<Term>) -> Option<Value> {
        let (models, states) = (&self.trials.models, self.states_of(call));
        let (_, position) = models.built_ins.iter().find(|it| models.automaton.contains(states, it.0))?;
        let (_, function) = self.resolver.semantics.functions.get(*position)?;
        Some(function(self.resolver, call.arguments()).unwrap_or_default())
    }

    pub(super) fn is_onward(&self, value: &Value) -> bool {
        let is_given = value.as_term().is_some_and(|it| self.trials.models.is_given(it));
        is_given && self.trials.models.onward.iter().any(|it| self.has_type(value, *it))
    }

    pub(super) fn is_harmless(&self, term: &Rc<Term>) -> bool {
        let models = &self.trials.models;
        if term.chain().last().is_some_and(|root| models.is_given(root)) {
            return true;
        }
        let name_of = |it: &Rc<Term>| match it.step {
            Step::Import(name) | Step::Member(name) => Some(name.as_str()),
            _ => None,
        };
        let mut names: Vec<_> = term.chain().filter_map(name_of).collect();
        names.reverse();
        let is_listed = |name: &String| {
            let is_below = |rest: &str| rest.is_empty() || rest.starts_with(['.', '/', '\\']);
            models.harmless.iter().any(|start| name.strip_prefix(start).is_some_and(is_below))
        };
        *models.harmless_names.borrow_mut().entry(names.join(".")).or_insert_with_key(is_listed)
    }

    pub(super) fn states_of(&self, term: &Rc<Term>) -> States {
        let (models, automaton) = (&self.trials.models, &self.trials.models.automaton);
        if let Some(given) = models.states_of_given.borrow().get(&term.id) {
            return *given;
        }
        let before = term.parent.as_ref().map(|it| self.states_of(it)).unwrap_or_default();
        let or_instance = |class: States| automaton.union(class, automaton.advance(class, Move::Call));
        let own = match &term.step {
            Step::Import(name) => automaton.import(*name),
            Step::Member(name) => automaton.advance(before, Move::Member(*name)),
            Step::Index(_) => automaton.advance(before, Move::UnknownMember),
            Step::Call(_) => automaton.advance(before, Move::Call),
            Step::Parameter(position) => automaton.advance(before, Move::Parameter(*position)),
            Step::Generic(_) => before,
            Step::Typed => or_instance(before),
            Step::Owner(owner) => {
                let bases = owner.class().map(|it| self.resolver.lineage(it).libraries.clone()).unwrap_or_default();
                let class = bases.iter().fold(before, |all, it| automaton.union(all, self.states_of(it)));
                if owner.as_object().is_some() { or_instance(class) } else { class }
            }
        };
        let borrow = || {
            let held = models.borrowed.iter().filter(|(other, _)| self.resolver.has_type(term, *other));
            automaton.set_of(held.map(|it| it.1).collect())
        };
        let borrowed = *models.states_of_borrowed.borrow_mut().entry(term.states).or_insert_with(borrow);
        automaton.union(own, borrowed)
    }
}
