//! What only the languages with declared types need: abstract methods that a framework implements, several results,
//! pointers, and defaults that are written as a branch.

use std::rc::Rc;

use cr_syntax::{Argument, Call, Expr, Name};

use super::Env;
use crate::names::name;
use crate::paths::Move;
use crate::values::{Frame, Scope};
use crate::{Arguments, Class, Function, Part, Resolver, Step, SyntaxId, Term, Text, Value};

/// A call, the position or keyword of one of its arguments, and what the callee has assigned through that pointer.
pub(crate) type Stored = (SyntaxId, Name, Value);

impl Resolver<'_> {
    /// A call of a method without a body is the path `abstract()`, whose owner is that method on its instance.
    pub(super) fn call_abstract(&self, method: &Function, this: &Value, arguments: &Arguments) -> Option<Value> {
        let root =
            self.semantics.typed.as_ref().map(|_| self.import(name!("abstract"))).filter(|it| it.is_modelled())?;
        let owner = Step::Owner(Value::Function(method.bound_to(this.clone())));
        let owned = self.new_term(Some(&root), owner, root.states, self.new_id());
        let callee = self.new_term(Some(&owned), Step::Member(method.name()?), root.states, self.new_id());
        let states = self.library.automaton.advance(root.states, Move::Call);
        let call: Rc<_> = self.new_term(Some(&callee), Step::Call(Box::new(arguments.clone())), states, self.new_id());
        self.run_hooks(&call)
    }

    /// One of `count` results. A library's call is its first result.
    pub(super) fn result_at(&self, results: &Value, position: usize, count: usize) -> Value {
        results.map(|results| {
            match results.as_object().filter(|it| it.is_list() && !it.is_open() && it.len() == count) {
                Some(list) => list.items.borrow()[position].clone(),
                None if position == 0 => results.clone(),
                None => Value::Unknown,
            }
        })
    }

    /// Says that the library call under way assigns the variable or field that one of its arguments points to.
    pub fn store_through(&self, argument: Name, value: Value) {
        self.stored.borrow_mut().extend(self.written_call().map(|call| (call, argument, value)));
    }

    /// The same for one of the program's functions, which has just ended.
    pub(super) fn note_stored(&self, frame: &Frame, scope: &Scope) {
        if let (Some(call), Some(Value::Object(stored))) = (frame.begun_by, scope.slots.get(name!("#stored"))) {
            frame.must_repeat.set(true);
            self.stored.borrow_mut().extend(stored.entries().into_iter().map(|(argument, it)| (call, argument, it)));
        }
    }

    pub(super) fn assign_stored(&self, call: &Call, env: Env) {
        let own: Vec<_> = self.stored.borrow_mut().extract_if(.., |it| it.0 == SyntaxId::of(call)).collect();
        for (_, key, value) in own {
            let place = call.arguments.iter().enumerate().find_map(|(position, argument)| match argument {
                Argument::Positional(place) if key.parse() == Ok(position) => Some(place),
                Argument::Named(name, place) if *name == key => Some(place),
                _ => None,
            });
            match place.map(pointed_to) {
                Some(Expr::Name(name)) => self.assign_variable(*name, value, env),
                Some(field @ Expr::Member { .. }) => self.assign_place(field, value, env),
                _ => {}
            }
        }
    }

    /// The `a.b` of `a.b.c = value`. A struct inside another is there from the start, with fields of its own.
    pub(super) fn holder(&self, place: &Expr, env: Env) -> Value {
        let (Expr::Member { object, name, .. }, true) = (place, self.has_structs()) else {
            return self.evaluate(place, env);
        };
        let outer = self.holder(object, env);
        let inner = self.member(&outer, *name);
        let is_unset = |it: &&Rc<crate::Object>| !it.is_assumed() && !it.slots.has(*name) && !self.is_probing();
        match (outer.as_object().filter(is_unset), inner.class()) {
            (Some(outer), Some(class))
                if inner.as_object().is_some_and(|it| it.is_assumed()) && class.is_concrete() =>
            {
                let own = self.blank_instance(class);
                outer.slots.set(*name, own.clone());
                own
            }
            _ => inner,
        }
    }

    /// Whether a field that a literal leaves out is empty. Only of generated code is it known that no library fills it.
    pub(crate) fn has_zero_values(&self, class: &Class) -> bool {
        self.has_structs() && self.project.is_generated_code(class.site().file)
    }

    /// A base path that is not known keeps its name, by which a route's prefix is taken to be empty.
    pub(super) fn named_if_base(&self, value: Value, name: Name) -> Value {
        let may_be_text = |it: &Value| it.as_term().is_none_or(|it| it.name() == "string" || it.name() == "Path");
        let is_base = self.has_structs()
            && value.is_vague()
            && value.alternatives().iter().all(may_be_text)
            && names_base_path(&name);
        if is_base { Text::unknown(&name).into() } else { value }
    }

    /// Whether values have zero values and pointers, and may be nil when a method is called on them.
    pub(crate) fn has_structs(&self) -> bool {
        self.semantics.typed.as_ref().is_some_and(|it| it.promoted.is_some())
    }

    /// Says that a library's value is not nil, which decides the program's tests for that.
    pub fn note_present(&self, term: &Term) {
        self.attempts.borrow_mut().extend(self.semantics.typed.as_ref().map(|_| (term.id(), name!("#present"))));
    }

    pub(super) fn is_present(&self, value: &Value) -> bool {
        value.as_term().is_some_and(|it| self.attempts.borrow().contains(&(it.id(), name!("#present"))))
    }

    /// Whether a function that began after the value with this id was made may have returned nothing by now.
    pub fn may_have_returned_since(&self, id: u64) -> bool {
        let has_returned = |it: &Rc<Frame>| {
            it.returned.borrow().iter().flat_map(Value::alternatives).any(|it| it.is_null() || it.id() == Some(id))
        };
        self.frame.borrow().iter().flat_map(Frame::stack).take_while(|it| it.began > id).any(has_returned)
    }

    /// Has the calls under way evaluated again when they are made again, though they have led to no fact.
    pub fn repeat_calls(&self) {
        self.frame.borrow().iter().flat_map(Frame::stack).for_each(|frame| frame.must_repeat.set(true));
    }

    /// Gives an instance a field, also one that stands for all of its class.
    pub fn set_field(&self, instance: &Value, name: Name, value: Value) {
        instance.as_object().inspect(|it| self.write(&it.slots, name, value));
    }

    /// The value after a branch. Without an operator for it, `if value == "" { value = "a" }` is how a default is written.
    pub(super) fn joined(&self, one: Value, other: Value) -> Value {
        let with_default = |variable: &Value, default: &Value| {
            let variable =
                variable.as_text().filter(|it| matches!(it.built_parts(), [Part::Env { default: None, .. }]))?;
            Some(variable.with_default(default.as_text().filter(|it| it.as_str().is_some())?).into())
        };
        let defaulted = self
            .semantics
            .typed
            .as_ref()
            .and_then(|_| with_default(&one, &other).or_else(|| with_default(&other, &one)));
        defaulted.unwrap_or_else(|| one.or_else(other))
    }
}

/// Whether a setting of this name holds what comes before all of a service's paths.
pub fn names_base_path(name: &str) -> bool {
    const ENDINGS: &str =
        "basepath baseurl baseurlpath contextpath prefix rootpath subfolder subpath suburl urlbase webroot";
    let letters = || name.bytes().rev().filter(|it| *it != b'_').map(|it| it.to_ascii_lowercase());
    ENDINGS.split(' ').any(|end| letters().take(end.len()).eq(end.bytes().rev()))
}

fn pointed_to(argument: &Expr) -> &Expr {
    match argument {
        Expr::Call(call)
            if matches!(call.callee, Expr::Name(name) if name == "#address")
                && let Some(Argument::Positional(variable)) = call.arguments.first() =>
        {
            variable
        }
        plain => plain,
    }
}
