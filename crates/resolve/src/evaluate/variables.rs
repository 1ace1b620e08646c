//! Reading and assigning variables.

use std::rc::Rc;

use cr_syntax::{Expr, Name, Pattern};

use super::Env;
use crate::languages::Collections;
use crate::names::NameKey;
use crate::values::{Scope, ScopeKind, Slots};
use crate::{Function, Module, Object, Resolver, Shape, Term, Value, limits};

#[derive(Clone, Copy)]
pub(crate) enum Binding<'a> {
    Declare(&'a Rc<Scope>),
    Assign,
}

impl Resolver<'_> {
    pub(crate) fn variable(&self, name: Name, env: Env) -> Value {
        for scope in env.scope.chain() {
            match (&scope.kind, scope.slots.get(name)) {
                (ScopeKind::Module, Some(value)) => {
                    let module = &env.frame.module;
                    return self.settle(module.package.as_ref().unwrap_or(module), name, value);
                }
                (_, Some(value)) => return value,
                (ScopeKind::Class(class, line), None) => {
                    let is_above = class.syntax().fields.iter().any(|field| field.name == name && field.line < *line);
                    if is_above || class.own_method(name).is_some_and(|method| method.syntax.line < *line) {
                        return self.member(&Value::Class(class.clone()), name);
                    }
                }
                _ => {}
            }
        }
        let module = &env.frame.module;
        let inherited = self.semantics.typed.as_ref().and_then(|it| (it.inherited_name)(self, name, env));
        inherited.or_else(|| self.imported_variable(module, name)).unwrap_or_else(|| self.predefined(module, name))
    }

    /// The value of a module's variable once the program is up: functions that assign it will have run.
    pub(crate) fn settle(&self, module: &Rc<Module>, name: Name, value: Value) -> Value {
        if self.loading.get() > 0 || !matches!(value, Value::Null | Value::Bool(_) | Value::Number(_)) {
            return value;
        }
        self.after_setters(&module.scope.slots, name, value, &self.setters_of(module, name))
    }

    fn setters_of(&self, module: &Module, name: Name) -> Vec<Rc<Function>> {
        let (definitions, mut setters) = (module.definitions.borrow(), module.setters.borrow_mut());
        for (at, definition) in
            definitions.iter().enumerate().skip(std::mem::replace(&mut setters.count, definitions.len()))
        {
            let assigned = match self.semantics.declares_outer_names {
                true => &definition.syntax.outer_names,
                false => &definition.assigned().variables,
            };
            for variable in assigned {
                let known = setters.by_name.entry(NameKey::of(*variable)).or_default();
                known.extend((known.last() != Some(&at)).then_some(at));
            }
        }
        let function = |at: &usize| Rc::new(Function { definition: definitions[*at].clone(), this: None });
        setters.by_name.get(&NameKey::of(name)).into_iter().flatten().map(function).collect()
    }

    /// What a variable or field holds, given that `setters` assign it at times that we do not know.
    pub(crate) fn after_setters(&self, slots: &Rc<Slots>, name: Name, value: Value, setters: &[Rc<Function>]) -> Value {
        if setters.is_empty() {
            return value;
        }
        if !value.is_null() {
            return Value::Unknown;
        }
        // Inside a setter, as in `if (!pool) pool = connect()`, the value really is null at first.
        if setters.iter().any(|setter| setter.definition.usage.active.get() > 0) {
            return value;
        }
        // A shared package's setter may be for another program. Where types are declared, the type says enough.
        let may_run = |it: &&Rc<Function>| self.semantics.typed.is_none() || self.owns(it.site().file);
        self.once(slots.id, name, || setters.iter().filter(may_run).for_each(|setter| self.run_uncalled(setter)));
        slots.get(name).filter(|value| !value.is_null()).unwrap_or_default()
    }

    pub(crate) fn assign_variable(&self, name: Name, value: Value, env: Env) {
        let own = env.scope.of_function();
        let is_outer = || env.frame.definition.as_ref().is_some_and(|it| it.syntax.outer_names.contains(&name));
        if !self.semantics.block_scopes && !is_outer() {
            return self.write(&own.slots, name, value);
        }
        let outermost = &env.frame.module.package.as_ref().unwrap_or(&env.frame.module).scope;
        let scope = env.scope.chain().find(|scope| scope.slots.has(name)).unwrap_or(outermost);
        // A probe keeps its own copy of what it must not change.
        if self.is_frozen(scope.slots.id) {
            return self.write(&own.slots, name, value);
        }
        if scope.slots.id < own.slots.id {
            return self.write_shared(&scope.slots, name, value);
        }
        self.write(&scope.slots, name, value);
    }

    /// Assigns something that other functions read. They are evaluated in no particular order, so a function that
    /// closes a connection and forgets it must not take it from the rest.
    pub(crate) fn write_shared(&self, slots: &Rc<Slots>, name: Name, value: Value) {
        let is_lost = self.loading.get() == 0 && (value.is_null() || value.is_vague());
        let is_handle = |before: &Value| !before.is_vague() && before.alternatives().iter().any(|it| it.id().is_some());
        let kept = slots.get(name).filter(|before| is_lost && is_handle(before));
        self.write(slots, name, kept.map_or(value, |before| before.or_else(Value::Null)));
    }

    pub(crate) fn bind(&self, pattern: &Pattern, value: Value, binding: Binding, env: Env) {
        match pattern {
            Pattern::Ignore => {}
            Pattern::Name(name) => match binding {
                Binding::Declare(scope) => self.write(&scope.slots, *name, value),
                Binding::Assign => self.assign_variable(*name, value, env),
            },
            Pattern::Place(place) => self.assign_place(place, value, env),
            Pattern::Append(list) => self.append(&self.container(list, env), [value]),
            Pattern::List { items, .. } if self.semantics.typed.as_ref().is_some_and(|it| it.has_several_results) => {
                for (position, item) in items.iter().enumerate() {
                    self.bind(item, self.result_at(&value, position, items.len()), binding, env);
                }
            }
            Pattern::List { items, rest } => {
                for (position, item) in items.iter().enumerate() {
                    self.bind(item, self.index(&value, &Value::Number(position as f64)), binding, env);
                }
                if let Some(rest) = rest {
                    let known = value.as_object().filter(|list| list.is_list() && !list.is_open());
                    let others = known.map(|list| self.list(list.items().into_iter().skip(items.len())));
                    self.bind(rest, others.unwrap_or_default(), binding, env);
                }
            }
            Pattern::Object { entries, rest } => {
                for (key, item) in entries {
                    self.bind(item, self.member(&value, *key), binding, env);
                }
                if let Some(rest) = rest {
                    let others = self.new_object(Shape::Dictionary);
                    self.spread_into(&others, &value);
                    entries.iter().for_each(|(key, _)| others.slots.remove(*key));
                    self.bind(&Pattern::Name(*rest), Value::Object(others), binding, env);
                }
            }
            Pattern::WithDefault(inner) => {
                let name = if let Pattern::Name(name) = inner.0 { name.as_str() } else { "value" };
                let value = self.or_default(&value, name, false, &mut || self.evaluate(&inner.1, env));
                self.bind(&inner.0, value, binding, env);
            }
        }
    }

    pub(super) fn assign_place(&self, place: &Expr, value: Value, env: Env) {
        match place {
            Expr::Member { object, name, line } => {
                let object = self.holder(object, env);
                env.frame.line.set(*line);
                self.set_member(&object, *name, value);
            }
            Expr::Index { object, index, .. } => {
                let (container, key) = (self.container(object, env), self.evaluate(index, env));
                match key.to_key() {
                    Some(key) if !container.is_list() || key.parse::<usize>().is_err() => {
                        self.set_member(&container, key, value);
                    }
                    _ => {
                        let objects = container.alternatives().iter().filter_map(Value::as_object);
                        objects.for_each(|object| object.open.set(true));
                        self.append(&container, [value]);
                    }
                }
            }
            _ => {}
        }
    }

    /// What an element is assigned to. PHP makes the array if there is none yet.
    fn container(&self, place: &Expr, env: Env) -> Value {
        let value = self.evaluate(place, env);
        let is_unset = match place {
            Expr::Name(name) => !env.scope.chain().any(|scope| scope.slots.has(*name)),
            _ => value.is_null(),
        };
        if self.semantics.collections != Collections::OrderedMaps || !is_unset {
            return value;
        }
        let array = self.list([]);
        match place {
            Expr::Name(name) => self.assign_variable(*name, array.clone(), env),
            _ => self.assign_place(place, array.clone(), env),
        }
        array
    }

    /// A list that outlives its calls, as a cache does, is given the same things by each evaluation of them.
    fn adds_nothing(&self, list: &Object, item: &Value) -> bool {
        let items = list.items.borrow();
        let is_like = |known: &Value| known.identity() == item.identity() || is_from_one_call(known, item);
        items.len() >= limits::ITEMS_WITH_REPEATS
            && self.loading.get() == 0
            && (item.is_vague() || items.iter().rev().take(limits::ITEMS_WITH_REPEATS * 4).any(is_like))
    }

    /// Adds items to a list.
    pub fn append(&self, list: &Value, items: impl IntoIterator<Item = Value> + Clone) {
        for list in list.alternatives().iter().filter_map(Value::as_object) {
            self.oldest_change.set(self.oldest_change.get().min(list.id()));
            self.track(&list.slots);
            self.is_conditional(&list.slots).then(|| self.note_certain(list, 0));
            for item in items.clone() {
                if self.adds_nothing(list, &item) {
                    list.open.set(true);
                } else {
                    list.push(item);
                }
            }
        }
    }
}

/// Whether both were read from a library at one place, as the rows of a query are.
fn is_from_one_call(a: &Value, b: &Value) -> bool {
    let is_read = |it: &&Rc<Term>| !it.is_call();
    let terms = a.as_term().filter(is_read).zip(b.as_term().filter(is_read));
    terms.is_some_and(|(a, b)| a.site() == b.site() && a.states == b.states)
}
