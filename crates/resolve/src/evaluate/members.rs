//! Reading and assigning members and elements.

mod uses;

use std::rc::Rc;

use cr_syntax::{Field, FunctionKind, Name};

use super::Env;
use crate::languages::{Decorators, Receiver, Statics};
use crate::values::{Definition, Slots};
use crate::{Arguments, Class, Function, Injection, Limit, Object, Resolver, Shape, Text, Value, cuts, limits};

/// PHP keeps methods and properties apart; the other languages do not.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Field,
    Method,
    Any,
}

impl Resolver<'_> {
    /// `value.name`.
    pub fn member(&self, value: &Value, name: Name) -> Value {
        let found =
            self.look_up(value, name, if self.semantics.methods_are_apart { Wanted::Field } else { Wanted::Any });
        self.or_provided(found, name)
    }

    /// What `value.name(…)` calls.
    pub fn method(&self, value: &Value, name: Name) -> Value {
        match value {
            Value::Text(_) if self.semantics.names_are_callables => {
                self.look_up(&self.as_named_class(value), name, Wanted::Method)
            }
            _ if self.semantics.methods_are_apart => self.look_up(value, name, Wanted::Method),
            Value::Object(object) if object.class().is_none() && self.semantics.receiver == Receiver::CallSite => {
                match self.member(value, name) {
                    Value::Function(function) if function.this.is_none() => {
                        Value::Function(function.bound_to(value.clone()))
                    }
                    other => other,
                }
            }
            _ => self.member(value, name),
        }
    }

    fn look_up(&self, value: &Value, name: Name, wanted: Wanted) -> Value {
        match value {
            // A member of a class is worked out when it is first read, and kept.
            _ if self.is_probing() && value.class().is_some() => self.detached(|| self.look_up(value, name, wanted)),
            Value::Term(term) => self.term_member(term, name),
            Value::Module(module) => self.module_member(module, name),
            Value::Class(class) => self.static_member(class, name, wanted),
            Value::Object(object) => match object.class() {
                Some(class) => self.instance_member(object, class, name, wanted),
                None => self.entry(object, name),
            },
            Value::Function(function) => self.function_member(function, name),
            Value::Text(_) | Value::Number(_) => self.builtin_member(value, name),
            Value::Either(_) => self.for_each_receiver(value, |value| self.look_up(value, name, wanted)),
            // What `a?.b` gives.
            Value::Null if self.semantics.null_has_members => Value::Null,
            Value::Unknown | Value::Null | Value::Bool(_) => Value::Unknown,
        }
    }

    /// `value[index]`.
    pub fn index(&self, value: &Value, index: &Value) -> Value {
        match (value, index) {
            _ if let Some(result) = self.current_probe().and_then(|it| it.look_up(value, index)) => result,
            (Value::Either(_), _) => self.for_each_receiver(value, |value| self.index(value, index)),
            // A generic class with its arguments.
            (Value::Class(_), _) if index.as_text().is_none() => value.clone(),
            (Value::Function(_), _) if self.semantics.typed.is_some() => value.clone(),
            (Value::Object(alias), _) if matches!(alias.shape, Shape::Type) && index.is_list() => value.clone(),
            (Value::Term(term), Value::Either(all)) if all.iter().all(|it| it.as_text().is_none()) => {
                self.term_index(term, index)
            }
            (_, Value::Either(_)) => self.for_each_receiver(index, |index| self.index(value, index)),
            (Value::Term(term), _) if index.as_str().is_none() => self.term_index(term, index),
            (Value::Object(list), Value::Number(at)) if list.is_list() && !list.is_open() => {
                let items = list.items.borrow();
                let at = if *at < 0.0 { items.len() as f64 + at } else { *at };
                items.get(at as usize).cloned().unwrap_or_default()
            }
            (Value::Object(object), _)
                if object.class().is_some()
                    && let Some(method) = self.semantics.index_method =>
            {
                self.call_method(value, method.into(), Arguments::of([index.clone()]))
            }
            (Value::Object(object), _)
                if object.class().is_none() && (index.to_key().is_none() || object.is_list()) =>
            {
                let is_large = object.len() > limits::ALTERNATIVES;
                if is_large && index.as_str().is_none() && !object.any_value(|it| !cuts::is_name(it)) {
                    cuts::result_lost(Limit::Alternatives);
                }
                if is_large || index.as_str().is_some() && !object.is_open() {
                    return if index.as_str().is_some() { Value::Null } else { Value::Unknown };
                }
                Value::either(object.values())
            }
            (Value::Text(_), Value::Number(at)) => {
                let end = if *at == -1.0 { Value::Null } else { Value::Number(at + 1.0) };
                self.slice(value, index, &end)
            }
            _ => index.to_key().map(|key| self.member(value, key)).unwrap_or_default(),
        }
    }

    /// `target.name = value`.
    pub fn set_member(&self, target: &Value, name: Name, value: Value) {
        self.current_probe().inspect(|probe| probe.note_status(&value));
        for target in target.alternatives().iter().filter(|it| !self.is_probing() || self.is_probes_own(it)) {
            self.note_assignment(target, name);
            self.intercept(target, name, true);
            let slots = match target {
                Value::Object(object) if object.class().is_none() => {
                    self.oldest_change.set(self.oldest_change.get().min(object.id()));
                    if self.is_conditional(&object.slots) && !object.slots.has(name) && !object.is_open() {
                        object.slots.set(name, Value::Null);
                    }
                    self.track(&object.slots);
                    self.write(&object.slots, name, value.clone());
                    continue;
                }
                // It stands for many instances, so what one of them is given says nothing of the others.
                Value::Object(object) if object.is_assumed() && value.id().is_none() && !self.is_receiver(target) => {
                    continue;
                }
                Value::Object(object) => object.slots.clone(),
                Value::Class(class) => class.slots.clone(),
                Value::Function(function) => {
                    function.definition.slots.get_or_init(|| Slots::new(function.definition.id)).clone()
                }
                Value::Module(module) => module.scope.slots.clone(),
                Value::Term(term) => {
                    self.provide_if_ambient(name, &value);
                    self.term_field_names.borrow_mut().insert(name);
                    self.fields_of(term)
                }
                _ => continue,
            };
            self.track(&slots);
            self.write_shared(&slots, name, value.clone());
        }
    }

    pub(crate) fn super_member(&self, name: Name, env: Env) -> Value {
        let this = &env.frame.this;
        for class in self.classes_above(env) {
            if let Some(method) = class.own_method(name) {
                return self.bound(method, this);
            }
            if let Some(field) = class.field_named(name).filter(|field| field.is_static) {
                return self.field_value(&class, field, this);
            }
        }
        self.library_member(this, name)
    }

    fn is_receiver(&self, value: &Value) -> bool {
        self.frame.borrow().as_ref().is_some_and(|frame| frame.this.same(value))
    }

    fn entry(&self, object: &Rc<Object>, name: Name) -> Value {
        match object.get(name) {
            Some(Value::Function(getter)) if getter.syntax().kind == FunctionKind::Getter => {
                self.call(&Value::Function(getter.bound_to(Value::Object(object.clone()))), Arguments::default())
            }
            Some(value) => value,
            None if object.is_open() || name == "length" || matches!(object.shape, Shape::Type) => Value::Unknown,
            None => Value::Null,
        }
    }

    fn function_member(&self, function: &Rc<Function>, name: Name) -> Value {
        match (function.definition.slots.get().and_then(|slots| slots.get(name)), name.as_str()) {
            (Some(value), _) => value,
            (None, own) if Some(own) == self.semantics.own_name => function.name().map(Value::text).unwrap_or_default(),
            (None, own) if Some(own) == self.semantics.prototype => {
                let prototype = self.dictionary([]);
                self.set_member(&Value::Function(function.clone()), name, prototype.clone());
                prototype
            }
            _ => Value::Unknown,
        }
    }

    fn static_member(&self, class: &Rc<Class>, name: Name, wanted: Wanted) -> Value {
        let this = Value::Class(class.clone());
        if wanted == Wanted::Any {
            self.note_member_use(class, name);
        }
        if let Some(intercepted) = self.intercept(&this, name, false) {
            return intercepted;
        }
        for owner in &self.lineage(class).classes {
            // TypeScript's `Event['data']`.
            if let Some(annotation) = owner.field_named(name).and_then(|field| field.annotation.as_ref())
                && owner.syntax().kind == cr_syntax::ClassKind::Interface
                && self.semantics.fields_hold_methods
            {
                return self.acyclic(owner.id(), name, || self.evaluate_in(owner, annotation)).unwrap_or_default();
            }
            if wanted != Wanted::Method {
                if let Some(value) = owner.slots.get(name) {
                    return self.settle_static(owner, name, value);
                }
                if let Some(field) = owner.field_named(name).filter(|field| field.is_static) {
                    return match self.settle_static(owner, name, self.field_value(owner, field, &this)) {
                        unset if unset.is_null() && field.value.is_none() => self.promised_field(owner, field, &this),
                        value => value,
                    };
                }
            }
            let Some(method) = owner.own_method(name).filter(|_| wanted != Wanted::Field) else { continue };
            let is_for_instances = !method.syntax.is_static && method.syntax.kind != FunctionKind::ClassMethod;
            return match self.semantics.receiver {
                Receiver::FirstArgument if is_for_instances => {
                    Value::Function(Rc::new(Function { definition: method, this: None }))
                }
                _ => self.bound(method, &this),
            };
        }
        // PHP constants may come from an interface.
        for interface in
            self.lineage(class).interfaces.iter().filter_map(Value::class).filter(|_| wanted == Wanted::Field)
        {
            if let Some(field) = interface.field_named(name) {
                return self.field_value(interface, field, &this);
            }
        }
        match Some(name.as_str()) {
            name if name == self.semantics.own_name => Value::Text(Text::from(class.short_name())),
            name if name == self.semantics.prototype => self.assumed_instance(class),
            _ if self.semantics.names_are_callables && self.semantics.own_class.contains(&name.as_str()) => this,
            _ => self.library_member(&this, name),
        }
    }

    /// A static field that starts as null is a singleton or a cache, which some method fills.
    fn settle_static(&self, owner: &Rc<Class>, name: Name, value: Value) -> Value {
        if !value.is_null() || self.loading.get() > 0 {
            return value;
        }
        let is_inside =
            self.frame.borrow().as_ref().and_then(|it| it.class.as_ref()).is_some_and(|it| it.id() == owner.id());
        let annotated = owner.field_named(name).filter(|field| field.annotation.is_some());
        match annotated.map(|field| self.promised_field(owner, field, &Value::Class(owner.clone()))) {
            Some(promised) if !promised.is_vague() && !is_inside => promised,
            Some(promised) if !promised.is_vague() => Value::either([value, promised]),
            _ => value,
        }
    }

    fn instance_member(&self, object: &Rc<Object>, class: &Rc<Class>, name: Name, wanted: Wanted) -> Value {
        let this = Value::Object(object.clone());
        if wanted != Wanted::Method {
            self.note_member_use(class, name);
        }
        let mut value = object.get(name).filter(|_| wanted != Wanted::Method);
        if let Some(known @ (Value::Text(_) | Value::Object(_) | Value::Function(_) | Value::Class(_))) = &value {
            return known.clone();
        }
        if let Some(intercepted) = self.intercept(&this, name, false) {
            return intercepted;
        }
        let lineage = self.lineage(class);
        let mut annotated = None;
        let promoted = self.semantics.typed.as_ref().and_then(|it| it.promoted).filter(|_| class.is_concrete());
        for owner in lineage.classes.iter().take(if promoted.is_some() { 1 } else { usize::MAX }) {
            if wanted != Wanted::Method {
                value =
                    value.or_else(|| owner.slots.get(name).filter(|_| self.semantics.statics == Statics::Inherited));
            }
            let field = owner.field_named(name).filter(|_| wanted != Wanted::Method);
            if let Some(field) = field.filter(|it| !it.is_static || self.semantics.statics != Statics::Apart) {
                annotated = annotated.or(field.annotation.is_some().then_some((owner, field)));
                if value.is_none() && field.value.is_some() {
                    let initial = self.field_value(owner, field, &this);
                    (!field.is_static).then(|| object.slots.set(name, initial.clone()));
                    value = Some(initial);
                }
            } else if let Some(method) = owner.own_method(name).filter(|_| wanted != Wanted::Field && value.is_none()) {
                return self.bound(method, &this);
            }
        }
        if wanted != Wanted::Method {
            value = self.settle_field(object, name, value);
            // A switch that other code can read, it can also set. Python's are mostly settings, which keep their defaults.
            let is_public = object.is_assumed() && self.is_evaluating() && !self.is_receiver(&this);
            if is_public && !self.semantics.switches_keep_defaults && matches!(value, Some(Value::Bool(_))) {
                value = Some(Value::Unknown);
            }
        }
        let may_say_more = |field: &Field| {
            value.as_ref().is_none_or(|it| it.is_null() || it.is_vague() || it.as_term().is_some() && field.is_static)
        };
        if let Some((owner, field)) = annotated.filter(|(_, field)| may_say_more(field)) {
            let promised = self.promised_field(owner, field, &this);
            match &value {
                Some(Value::Term(term)) if term.is_modelled() && promised.class().is_none() => {}
                Some(Value::Null) if !object.is_assumed() && (promised.is_vague() || self.has_zero_values(class)) => {}
                Some(Value::Null) => return Value::either([Value::Null, promised]),
                _ => return promised,
            }
        }
        value
            .or_else(|| promoted?(self, &this, class, name))
            .unwrap_or_else(|| self.undeclared_member(&this, class, name, wanted))
    }

    /// What a field holds once the methods that assign it have had their turn.
    fn settle_field(&self, object: &Rc<Object>, name: Name, value: Option<Value>) -> Option<Value> {
        let is_unsettled = matches!(value, None | Some(Value::Null | Value::Bool(_) | Value::Number(_)));
        let Some(class) = object.class().filter(|_| is_unsettled && self.loading.get() == 0) else { return value };
        let mut setters = Vec::new();
        for owner in &self.lineage(class).classes {
            let bound = |definition| Rc::new(Function { definition, this: Some(Value::Object(object.clone())) });
            setters.extend(owner.own_setters(name).map(bound));
        }
        if setters.is_empty() {
            return value;
        }
        Some(self.after_setters(&object.slots, name, value.unwrap_or(Value::Null), &setters))
    }

    fn promised_field(&self, owner: &Rc<Class>, field: &Field, this: &Value) -> Value {
        let actual = this.class().filter(|_| self.semantics.typed.is_some()).unwrap_or(owner);
        let annotation = field.annotation.as_ref().map(|it| self.evaluate_for(owner, actual, it)).unwrap_or_default();
        let decorators = if self.semantics.decorators == Decorators::Metadata {
            Vec::new()
        } else {
            self.field_decorators(owner, field)
        };
        let (name, default, class) = (field.name, &Value::Null, this.class());
        let injected =
            self.inject(&Injection { name, decorators: &decorators, annotation: &annotation, default, class });
        injected.unwrap_or_else(|| self.instance_of(&annotation))
    }

    fn undeclared_member(&self, this: &Value, class: &Rc<Class>, name: Name, wanted: Wanted) -> Value {
        if self.semantics.own_class.contains(&name.as_str()) {
            return Value::Class(class.clone());
        }
        let fallback = self.semantics.missing_field_method.filter(|_| wanted != Wanted::Method);
        match fallback.and_then(|fallback| self.find_method(class, fallback)) {
            Some(getter) => {
                self.call(&Value::Function(getter.bound_to(this.clone())), Arguments::of([Value::text(name)]))
            }
            None => self.library_member(this, name),
        }
    }

    fn library_member(&self, this: &Value, name: Name) -> Value {
        self.as_library(this).map(|term| self.term_member(&term, name)).unwrap_or_default()
    }

    /// A method as a member of `this`; for a getter, its result.
    fn bound(&self, definition: Rc<Definition>, this: &Value) -> Value {
        let is_getter = definition.syntax.kind == FunctionKind::Getter;
        let method = Value::Function(Rc::new(Function { definition, this: Some(this.clone()) }));
        if is_getter { self.call(&method, Arguments::default()) } else { method }
    }
}
