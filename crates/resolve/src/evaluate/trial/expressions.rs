//! Expressions, variables and patterns.

use std::rc::Rc;
use std::sync::Arc;

use cr_syntax::{Entry, Expr, Item, Name, Operator, Pattern};

use super::Trial;
use super::statuses::Statuses;
use crate::evaluate::Env;
use crate::evaluate::operators::{contains, equals, for_all};
use crate::languages::Collections;
use crate::values::{Scope, ScopeKind};
use crate::{Shape, Value};

impl Trial<'_, '_> {
    pub(super) fn evaluate(&self, expression: &Expr, env: Env) -> Value {
        self.step().then(|| self.resolver.nested(|| self.expression(expression, env))).flatten().unwrap_or_default()
    }

    fn expression(&self, expression: &Expr, env: Env) -> Value {
        let resolver = self.resolver;
        match expression {
            Expr::Concat(parts) => {
                let parts: Vec<_> = parts.iter().map(|it| (self.evaluate(it, env), "value")).collect();
                resolver.concat(parts)
            }
            Expr::Name(name) => self.variable(*name, env),
            Expr::Member { object, name, .. } if matches!(**object, Expr::Super) => resolver.super_member(*name, env),
            Expr::Member { object, name, .. } => self.member(&self.evaluate(object, env), *name),
            Expr::Index { object, index, .. } => self.index(&self.evaluate(object, env), &self.evaluate(index, env)),
            Expr::Slice(operands) => {
                let [value, from, to] = operands.each_ref().map(|it| self.evaluate(it, env));
                resolver.slice(&value, &from, &to)
            }
            Expr::Call(call) => self.evaluate_call(call, env),
            Expr::List(items) => self.list(items, env),
            Expr::Object(entries) => self.dictionary(entries, env),
            Expr::Function(syntax) => self.closure(syntax, env),
            Expr::Assign(assign) => {
                let value = self.evaluate(&assign.1, env);
                self.bind(&assign.0, value.clone(), None, env);
                value
            }
            Expr::Not(_) => self.test(expression, env).into(),
            Expr::Binary(operator, operands) => self.binary(*operator, operands, env),
            Expr::Choice(choice) => {
                let holds = self.decide(&choice.condition.test, env);
                self.branch(holds, || self.evaluate(&choice.then, env), || self.evaluate(&choice.otherwise, env))
            }
            Expr::Cast { value, .. } => self.evaluate(value, env),
            Expr::Sequence(operands) => operands.iter().fold(Value::Unknown, |_, it| self.evaluate(it, env)),
            Expr::Opaque(operands) => {
                operands.iter().for_each(|it| drop(self.evaluate(it, env)));
                Value::Unknown
            }
            Expr::Yield { value, .. } if let Some((list, forks)) = self.trials.comprehension.take() => {
                list.push(self.evaluate(value, env));
                list.open.set(list.is_open() || forks != self.trials.forks.get());
                self.trials.comprehension.replace(Some((list, forks)));
                Value::Unknown
            }
            // What a generator yields first is what a framework hands on.
            Expr::Yield { value, .. } => {
                let value = self.evaluate(value, env);
                if let Some(state) = self.trials.state.take() {
                    super::Exit { state, value }.join_into(&self.trials.returned);
                }
                Value::Unknown
            }
            Expr::Comprehension { body, keyed: false } => {
                let list = self.resolver.new_object(Shape::List);
                let outer = self.trials.comprehension.replace(Some((list.clone(), self.trials.forks.get())));
                self.run_body(body, env);
                self.trials.comprehension.replace(outer);
                self.made(Value::Object(list))
            }
            Expr::Comprehension { .. } | Expr::Class(_) | Expr::TypeOf(_) | Expr::Include { .. } => Value::Unknown,
            plain => resolver.evaluate(plain, env),
        }
    }

    /// The same as [`Self::test`], and notes whether missing credentials have chosen the way.
    pub(super) fn decide(&self, condition: &Expr, env: Env) -> Option<bool> {
        let (looks, holds) = (self.trials.looks.get(), self.test(condition, env));
        if holds.is_some() && self.trials.looks.get() != looks {
            self.trials.decided_at.set(Some(self.trials.steps.get()));
        }
        holds
    }

    /// Whether a condition holds, if that is certain.
    fn test(&self, condition: &Expr, env: Env) -> Option<bool> {
        let (decisive, [left, right]) = match condition {
            Expr::Not(operand) => return self.test(operand, env).map(|holds| !holds),
            Expr::Binary(Operator::And, operands) => (false, &**operands),
            Expr::Binary(Operator::Or, operands) => (true, &**operands),
            _ => return self.truth(&self.evaluate(condition, env)),
        };
        let is_decided = self.resolver.nested(|| self.test(left, env)).flatten().map(|it| it == decisive);
        self.branch(is_decided, || Value::Bool(decisive), || self.test(right, env).into()).truth()
    }

    pub fn truth(&self, value: &Value) -> Option<bool> {
        let of_one = |value: &Value| match value {
            Value::Term(term) => {
                let is_response = || term.is_call() && self.is_made(term.id) && Statuses::of(self, value).1;
                let is_object = self.trials.models.is_given(term)
                    || self.trials.models.present.iter().any(|it| self.has_type(value, *it))
                    || self.trials.constructed.borrow().contains(&term.id);
                (is_object || is_response()).then_some(true)
            }
            Value::Object(object) if object.class().is_none() => match self.resolver.semantics.collections {
                Collections::Objects => (!object.is_open() || self.is_made(object.id())).then_some(true),
                _ if object.is_open() || self.has_assigned(object.id()) => None,
                _ => Some(!object.values().is_empty()).filter(|holds| *holds || self.is_made(object.id())),
            },
            other => other.truth(),
        };
        let mut all = value.alternatives().iter().map(of_one);
        let first = all.next()??;
        all.all(|it| it == Some(first)).then_some(first)
    }

    fn binary(&self, operator: Operator, [left, right]: &[Expr; 2], env: Env) -> Value {
        let (first, second) = (self.evaluate(left, env), || self.evaluate(right, env));
        let without = |is_out: &dyn Fn(&Value) -> bool| {
            Value::either(first.alternatives().iter().filter(|it| !is_out(it)).cloned())
        };
        match operator {
            Operator::And => match self.truth(&first) {
                None => self.branch(None, second, || Value::Bool(false).or_else(Value::Null)),
                holds => self.branch(holds, second, || first.clone()),
            },
            Operator::Or => self.branch(self.truth(&first), || without(&|it| self.truth(it) == Some(false)), second),
            Operator::Coalesce => self.branch(self.equals(&first, &Value::Null), second, || without(&Value::is_null)),
            Operator::Equal => self.equals(&first, &second()).into(),
            Operator::In => self.contains(&second(), &first),
            Operator::Add => match (&first, second()) {
                (Value::Text(_), other) | (_, other @ Value::Text(_)) => {
                    self.resolver.concat([(first.clone(), "value"), (other, "value")])
                }
                (_, other) if first.is_list() && other.is_list() => self.resolver.concatenated([&first, &other]),
                _ => Value::Unknown,
            },
            Operator::Union if first.class().is_some() || first.as_term().is_some() => first.clone().or_else(second()),
            Operator::Union | Operator::Modulo | Operator::Divide => {
                second();
                Value::Unknown
            }
        }
    }

    pub(super) fn equals(&self, left: &Value, right: &Value) -> Option<bool> {
        match (left, right) {
            (Value::Null, other) | (other, Value::Null) if self.truth(other) == Some(true) => Some(false),
            _ => for_all(left, right, equals),
        }
    }

    pub(super) fn contains(&self, container: &Value, wanted: &Value) -> Value {
        match container {
            Value::Term(_) => self.equals(&self.index(container, wanted), &Value::Null).map(|holds| !holds).into(),
            Value::Object(list)
                if self.is_made(list.id()) && self.elements(container).is_some_and(|it| it.is_empty()) =>
            {
                Value::Bool(false)
            }
            _ => for_all(&self.as_it_stands(container), wanted, contains).into(),
        }
    }

    fn list(&self, items: &[Item], env: Env) -> Value {
        let list = self.resolver.new_object(Shape::List);
        for item in items {
            match item {
                Item::One(value) => list.push(self.evaluate(value, env)),
                Item::Spread(values) => self.resolver.extend(&list, &self.as_it_stands(&self.evaluate(values, env))),
            }
        }
        self.made(Value::Object(list))
    }

    fn dictionary(&self, entries: &[Entry], env: Env) -> Value {
        let object = self.resolver.new_object(Shape::Dictionary);
        for entry in entries {
            match entry {
                Entry::Named(key, value) => drop(object.slots.set(*key, self.evaluate(value, env))),
                Entry::Computed(key, value) => match (self.evaluate(key, env).to_key(), self.evaluate(value, env)) {
                    (Some(key), value) => drop(object.slots.set(key, value)),
                    (None, _) => object.open.set(true),
                },
                Entry::Positional(value) => object.push(self.evaluate(value, env)),
                Entry::Spread(values) => {
                    self.resolver.spread_into(&object, &self.as_it_stands(&self.evaluate(values, env)));
                }
            }
        }
        self.made(Value::Object(object))
    }

    pub(super) fn closure(&self, syntax: &Arc<cr_syntax::Function>, env: Env) -> Value {
        let closure = self.resolver.define_function(syntax, env);
        self.trials.made.borrow_mut().extend(closure.as_function().map(|it| it.definition.id));
        closure
    }

    /// The variables of the new scope are forgotten afterwards, unless a closure has them.
    pub(super) fn in_scope<T>(&self, outer: &Rc<Scope>, kind: ScopeKind, work: impl FnOnce(&Rc<Scope>) -> T) -> T {
        let scope = self.resolver.new_scope(Some(outer), kind);
        let result = work(&scope);
        if Rc::strong_count(&scope) == 1 {
            let forget = |it: &mut super::State| it.forget(scope.slots.id);
            self.change(forget);
            self.trials.outcome.borrow_mut().passed.as_mut().map(forget);
        }
        self.trials.made.borrow_mut().insert(scope.slots.id);
        result
    }

    fn variable(&self, name: Name, env: Env) -> Value {
        let older = || self.resolver.variable(name, env);
        match self.scope_with(name, env) {
            Some(scope) => self.assigned(scope.slots.id, name, older),
            None => {
                Some(older()).filter(|it| !matches!(it, Value::Unknown)).unwrap_or_else(|| self.unknown_named(name))
            }
        }
    }

    fn scope_with<'e>(&self, name: Name, env: Env<'e>) -> Option<&'e Rc<Scope>> {
        let state = self.trials.state.borrow();
        let is_assigned = |scope: &Scope| state.as_ref().is_some_and(|it| it.get(scope.slots.id, name).is_some());
        env.scope.chain().find(|scope| is_assigned(scope) || scope.slots.has(name))
    }

    /// Declares its names in `scope`, or else assigns them.
    pub(super) fn bind(&self, pattern: &Pattern, value: Value, scope: Option<&Rc<Scope>>, env: Env) {
        match pattern {
            Pattern::Ignore => {}
            Pattern::Name(name) => {
                let is_outer = self.resolver.semantics.block_scopes
                    || env.frame.definition.as_ref().is_some_and(|it| it.syntax.outer_names.contains(name));
                let found = scope.or_else(|| self.scope_with(*name, env).filter(|_| is_outer));
                let owner = found.unwrap_or(env.scope.of_function()).slots.id;
                self.change(|state| state.set(owner, *name, value));
            }
            Pattern::Place(place) => match &**place {
                Expr::Member { object, name, .. } => self.assign(&self.evaluate(object, env), *name, value),
                Expr::Index { object, index, .. } => match (self.evaluate(object, env), self.evaluate(index, env)) {
                    (owner, key) if let Some(key) = key.to_key().filter(|_| !owner.is_list()) => {
                        self.assign(&owner, key, value)
                    }
                    (owner, _) => self.disturb(&owner),
                },
                _ => {}
            },
            Pattern::Append(list) => self.disturb(&self.evaluate(list, env)),
            Pattern::List { items, .. }
                if self.resolver.semantics.typed.as_ref().is_some_and(|it| it.has_several_results) =>
            {
                for (position, item) in items.iter().enumerate() {
                    self.bind(item, self.resolver.result_at(&value, position, items.len()), scope, env);
                }
            }
            Pattern::List { items, rest } => {
                for (position, item) in items.iter().enumerate() {
                    self.bind(item, self.index(&value, &Value::Number(position as f64)), scope, env);
                }
                rest.iter().for_each(|rest| self.bind(rest, Value::Unknown, scope, env));
            }
            Pattern::Object { entries, rest } => {
                entries.iter().for_each(|(key, item)| self.bind(item, self.member(&value, *key), scope, env));
                rest.iter().for_each(|rest| self.bind(&Pattern::Name(*rest), Value::Unknown, scope, env));
            }
            Pattern::WithDefault(inner) => {
                let is_missing = self.equals(&value, &Value::Null);
                self.bind(&inner.0, self.branch(is_missing, || self.evaluate(&inner.1, env), || value), scope, env);
            }
        }
    }
}
