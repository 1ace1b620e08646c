//! Expressions.

use std::rc::Rc;

use cr_syntax::{Choice, Entry, Expr, Item, Stmt};

use super::variables::Binding;
use super::{Env, Flow};
use crate::languages::Collections;
use crate::values::ScopeKind;
use crate::{Object, Resolver, Shape, Text, Value, limits};

impl Resolver<'_> {
    pub(crate) fn evaluate(&self, expression: &Expr, env: Env) -> Value {
        self.nested(|| self.expression(expression, env)).unwrap_or_default()
    }

    fn expression(&self, expression: &Expr, env: Env) -> Value {
        match expression {
            Expr::Unknown => Value::Unknown,
            Expr::Null => Value::Null,
            Expr::Bool(value) => Value::Bool(*value),
            Expr::Number(number) => Value::Number(*number),
            Expr::Text(text) => Value::Text(Text::from(text.clone())),
            Expr::Regex(source) => self.regex(Value::Text(Text::from(source.clone()))),
            Expr::Concat(parts) => self.concat(parts.iter().map(|part| (self.evaluate(part, env), hole_name(part)))),
            Expr::Name(name) => self.named_if_base(self.variable(*name, env), *name),
            Expr::Global(global) => self.global(global, env.frame.module.file),
            Expr::This | Expr::Super => env.frame.this.clone(),
            Expr::OwnClass => self.own_class(env).map(Value::Class).unwrap_or_default(),
            Expr::CalledClass => env.frame.this.class().cloned().map(Value::Class).unwrap_or_default(),
            Expr::Member { object, name, line } => {
                if matches!(**object, Expr::Super) {
                    return self.super_member(*name, env);
                }
                let object = self.evaluate(object, env);
                env.frame.line.set(*line);
                self.named_if_base(self.member(&object, *name), *name)
            }
            Expr::Index { object, index, line } => {
                let (object, index) = (self.evaluate(object, env), self.evaluate(index, env));
                env.frame.line.set(*line);
                self.index(&object, &index)
            }
            Expr::Slice(operands) => {
                let [value, from, to] = operands.each_ref().map(|operand| self.evaluate(operand, env));
                self.slice(&value, &from, &to)
            }
            Expr::Call(call) => self.evaluate_call(call, env),
            Expr::List(items) => self.evaluate_list(items, env),
            Expr::Object(entries) => self.evaluate_object(entries, env),
            Expr::Comprehension { body, keyed } => self.comprehend(body, *keyed, env),
            Expr::Function(function) => self.define_function(function, env),
            Expr::Class(class) => Value::Class(self.define_class(class, env)),
            Expr::Assign(assign) => {
                let value = self.evaluate(&assign.1, env);
                self.bind(&assign.0, value.clone(), Binding::Assign, env);
                value
            }
            Expr::Not(operand) => self.evaluate(operand, env).truth().map(|holds| !holds).into(),
            Expr::Binary(operator, operands) => self.binary(*operator, operands, env),
            Expr::Choice(choice) => self.choose(choice, env),
            Expr::Cast { value, annotation } => self.refine(self.evaluate(value, env), annotation, env),
            Expr::TypeOf(value) => self.type_of(self.evaluate(value, env)),
            Expr::Yield { value, spread } => {
                let value = self.evaluate(value, env);
                let values = if *spread { self.items(&value) } else { vec![value] };
                env.frame.yielded.borrow_mut().extend(values);
                Value::Unknown
            }
            Expr::Include { path, once, line } => {
                let path = self.evaluate(path, env);
                env.frame.line.set(*line);
                self.evaluate_include(&path, *once, env)
            }
            Expr::Sequence(operands) => operands.iter().fold(Value::Unknown, |_, it| self.evaluate(it, env)),
            Expr::Opaque(operands) => {
                operands.iter().for_each(|operand| drop(self.evaluate(operand, env)));
                Value::Unknown
            }
        }
    }

    fn choose(&self, choice: &Choice, env: Env) -> Value {
        let test = self.evaluate(&choice.condition.test, env);
        if let Some(holds) = self.decide(&test, env) {
            self.note_pruned(env);
            let arm = if holds { &choice.then } else { &choice.otherwise };
            return match self.current_probe() {
                Some(probe) => probe.visit(self, arm, || self.evaluate(arm, env)),
                None => self.evaluate(arm, env),
            };
        }
        let (mut then, mut otherwise) = (Value::Unknown, Value::Unknown);
        let take = |result: &mut Value, expression: &Expr| {
            *result = match self.current_probe() {
                Some(probe) => probe.visit(self, expression, || self.evaluate(expression, env)),
                None => self.evaluate(expression, env),
            };
            Flow::Next
        };
        self.both_ways(Some(&choice.condition), env, &mut || take(&mut then, &choice.then), &mut || {
            take(&mut otherwise, &choice.otherwise)
        });
        // `env.A ? env.A : 'a'` is a default, written out.
        if test.as_text().is_some() && test.same(&then) {
            return self.or_default(&then, "value", true, &mut || otherwise.clone());
        }
        // A serialiser spells any truth value so, and says nothing of what it is really handed.
        if let (Some("true"), Some("false")) | (Some("false"), Some("true")) = (then.as_str(), otherwise.as_str()) {
            return Text::unknown(hole_name(&choice.condition.test)).into();
        }
        self.joined(then, otherwise)
    }

    fn evaluate_list(&self, items: &[Item], env: Env) -> Value {
        let list = self.new_object(Shape::List);
        list.items.borrow_mut().reserve_exact(items.len().min(limits::ITEMS));
        for item in items {
            match item {
                Item::One(value) => list.push(self.evaluate(value, env)),
                Item::Spread(values) => self.extend(&list, &self.evaluate(values, env)),
            }
        }
        Value::Object(list)
    }

    pub(crate) fn extend(&self, list: &Rc<Object>, values: &Value) {
        if self.semantics.collections == Collections::OrderedMaps && values.as_object().is_some() {
            return self.spread_into(list, values);
        }
        self.note_items_from(list, values);
        let elements = self.elements(values);
        list.open.set(list.is_open() || !elements.is_exact);
        elements.keyed.into_iter().for_each(|(_, item)| list.push(item));
    }

    fn evaluate_object(&self, entries: &[Entry], env: Env) -> Value {
        let object = self.new_object(Shape::Dictionary);
        object.slots.reserve(entries.len());
        for entry in entries {
            match entry {
                Entry::Named(key, value) => drop(object.slots.set(*key, self.evaluate(value, env))),
                Entry::Computed(key, value) => {
                    put(&object, &self.evaluate(key, env), self.evaluate(value, env));
                }
                Entry::Positional(value) => object.push(self.evaluate(value, env)),
                Entry::Spread(values) => self.spread_into(&object, &self.evaluate(values, env)),
            }
        }
        Value::Object(object)
    }

    /// Copies the entries of `source` into a new object.
    pub(crate) fn spread_into(&self, object: &Rc<Object>, source: &Value) {
        let mut sources = Vec::new();
        self.note_items_from(object, source);
        for alternative in source.alternatives() {
            match alternative {
                Value::Object(source) => {
                    source.items().into_iter().for_each(|item| object.push(item));
                    object.open.set(object.is_open() || source.is_open() || source.class().is_some());
                    sources.push(source.entries());
                }
                Value::Module(module) => sources.push(self.exports(module)),
                Value::Null | Value::Bool(_) => sources.push(Vec::new()),
                _ => object.open.set(true),
            }
        }
        // Nothing else bounds how often a huge object is copied.
        self.charge(sources.iter().map(Vec::len).sum::<usize>().saturating_sub(limits::ITEMS));
        if let [only] = &mut sources[..] {
            return only.drain(..).for_each(|(key, value)| drop(object.slots.set(key, value)));
        }
        let before = object.entries();
        let find = |entries: &[(_, Value)], key| entries.iter().find(|(it, _)| *it == key).map(|(_, it)| it.clone());
        for (key, _) in sources.iter().flatten() {
            let after = |entries: &Vec<_>| find(entries, *key).or_else(|| find(&before, *key)).unwrap_or(Value::Null);
            object.slots.set(*key, Value::either(sources.iter().map(after)));
        }
    }

    fn comprehend(&self, body: &[Stmt], keyed: bool, env: Env) -> Value {
        let outer = env.frame.yielded.take();
        self.run_body(body, Env { scope: &self.new_scope(Some(env.scope), ScopeKind::Function), ..env });
        let items = env.frame.yielded.replace(outer);
        if keyed { self.dictionary_of_pairs(&items) } else { self.list(items) }
    }

    pub(crate) fn dictionary_of_pairs(&self, pairs: &[Value]) -> Value {
        let dictionary = self.new_object(Shape::Dictionary);
        for pair in pairs {
            put(&dictionary, &self.index(pair, &Value::Number(0.0)), self.index(pair, &Value::Number(1.0)));
        }
        Value::Object(dictionary)
    }
}

fn put(object: &Object, key: &Value, value: Value) {
    match key.to_key() {
        Some(key) => drop(object.slots.set(key, value)),
        None => object.open.set(true),
    }
}

/// What to call the hole that an expression leaves in a string.
pub(crate) fn hole_name(expression: &Expr) -> &'static str {
    match expression {
        Expr::Name(name) | Expr::Member { name, .. } => name.as_str(),
        Expr::Index { index, .. } if let Expr::Text(key) = &**index => cr_syntax::intern(key).as_str(),
        Expr::Index { object: inner, .. } | Expr::Cast { value: inner, .. } => hole_name(inner),
        Expr::Call(call) => match &call.arguments[..] {
            [cr_syntax::Argument::Positional(only @ (Expr::Name(_) | Expr::Member { .. }))] => hole_name(only),
            [] if let Expr::Member { object, name, .. } = &call.callee
                && name == "toString" =>
            {
                hole_name(object)
            }
            _ => hole_name(&call.callee),
        },
        _ => "value",
    }
}
