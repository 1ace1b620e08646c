//! What only the languages with declared types need: abstract methods that a framework implements, several results, and
//! defaults that are written as a branch.

use std::rc::Rc;

use crate::names::name;
use crate::paths::Move;
use crate::{Arguments, Function, Part, Resolver, Step, Value};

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
