//! Calls. The program's own functions are followed with their arguments, within a budget.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::Arc;

use cr_syntax::{Argument, Call, CallKind, ClassKind, Expr, FunctionKind, Name};

use super::budget::is_address_or_query;
use super::fingerprint::{Grain, fingerprint};
use super::memo::Recalled;
use super::probe::Recipient;
use super::{Env, Flow};
use crate::languages::Receiver;
use crate::names::name;
use crate::values::{Definition, Frame, Scope, ScopeKind};
use crate::{Arguments, Function, Resolver, Shape, Value, cuts, limits};

impl Resolver<'_> {
    /// Calls a value as the program would.
    pub fn call(&self, callee: &Value, arguments: Arguments) -> Value {
        let result = self.nested(|| match callee {
            _ if let Some(result) = self.current_probe().and_then(|it| it.call(self, callee, &arguments)) => result,
            Value::Function(function) => {
                let chosen = self.semantics.typed.as_ref().and_then(|it| (it.overload)(self, function, &arguments));
                let function = match &chosen {
                    Some(Value::Function(overload)) => overload,
                    Some(inherited) => return self.call(inherited, arguments),
                    None => function,
                };
                self.note_called(function);
                self.run_function(function, arguments, false)
            }
            Value::Class(class) => self.construct(class, arguments),
            Value::Term(term) => self.call_term(term, arguments),
            Value::Either(_) => self
                .dispatching(callee, || self.for_each_receiver(callee, |callee| self.call(callee, arguments.clone()))),
            Value::Object(object) if object.class().is_some() => {
                self.call_method(callee, self.semantics.call_method.into(), arguments)
            }
            // PHP's `[$object, 'method']`.
            Value::Object(pair)
                if let [object, Value::Text(method)] = &pair.items()[..]
                    && self.semantics.names_are_callables =>
            {
                self.call_method(object, Name::from(&method.literal()), arguments)
            }
            _ => self.call_unknown(&arguments),
        });
        result.unwrap_or_default()
    }

    pub fn call_method(&self, receiver: &Value, name: Name, arguments: Arguments) -> Value {
        if let Value::Either(_) = receiver {
            let call = |receiver: &Value| self.call_method(receiver, name, arguments.clone());
            return self.dispatching(receiver, || self.for_each_receiver(receiver, call));
        }
        if let Some(result) = self.current_probe().and_then(|it| it.call_method(self, receiver, name, &arguments)) {
            return result;
        }
        if let Some(result) = (self.semantics.method)(self, receiver, name, &arguments) {
            return result;
        }
        if self.semantics.has_untyped_methods
            && (receiver.is_vague() || receiver.is_null())
            && let Some(result) = self.call_untyped(name, &arguments)
        {
            return result;
        }
        let method = self.method(receiver, name);
        if matches!(method, Value::Unknown) && matches!(receiver, Value::Unknown) {
            self.note_unmodelled(None, name, &arguments);
        }
        self.note_callee(&method, Some(name), &arguments);
        self.call(&method, arguments)
    }

    /// Nothing is called on null. An alternative that is unknown adds nothing to one that is known, but for what that
    /// lacks: a member of `given || {}` is not absent.
    pub(crate) fn for_each_receiver(&self, value: &Value, work: impl FnMut(&Value) -> Value) -> Value {
        let is_handle = |value: &Value| value.id().is_some() && !value.is_vague();
        self.charge(value.alternatives().len() / 2);
        let has_handle = value.alternatives().iter().any(is_handle);
        let useful = value.alternatives().iter().filter(|it| !(it.is_null() || has_handle && it.is_vague()));
        let result = Value::either(useful.map(work));
        let is_plain = |it: &Value| matches!(it, Value::Null | Value::Bool(_) | Value::Number(_));
        let has_unknown = || value.alternatives().iter().any(Value::is_vague);
        if has_handle && result.alternatives().iter().all(is_plain) && has_unknown() {
            result.or_else(Value::Unknown)
        } else {
            result
        }
    }

    pub(crate) fn call_unknown(&self, arguments: &Arguments) -> Value {
        if let Some(probe) = self.current_probe() {
            return probe.hand_over(self, arguments, Recipient::Unknown);
        }
        let callbacks = arguments.values().flat_map(Value::alternatives).filter_map(Value::as_function);
        callbacks.for_each(|callback| self.defer(callback.clone()));
        Value::Unknown
    }

    pub(crate) fn evaluate_call(&self, call: &Call, env: Env) -> Value {
        let result = self.make_call(call, env);
        if !self.stored.borrow().is_empty() {
            self.assign_stored(call, env);
        }
        result
    }

    fn make_call(&self, call: &Call, env: Env) -> Value {
        if !self.is_probing()
            && let Some(result) = self.named_call(call, env)
        {
            return result;
        }
        let is_reference = call.kind == CallKind::Reference;
        let callee = match &call.callee {
            Expr::Super => {
                let arguments = self.arguments(call, env);
                self.construct_super(arguments, env);
                return Value::Null;
            }
            Expr::Member { object, name, .. } if matches!(**object, Expr::Super) => {
                if self.semantics.constructors.contains(&name.as_str()) {
                    let arguments = self.arguments(call, env);
                    self.construct_super(arguments, env);
                    return Value::Null;
                }
                self.super_member(*name, env)
            }
            // These pass on the instance or class that the calling method has.
            Expr::Member { object, name, .. } if matches!(**object, Expr::OwnClass | Expr::CalledClass) => {
                match self.method(&self.evaluate(object, env), *name) {
                    Value::Function(method) => Value::Function(method.bound_to(env.frame.this.clone())),
                    _ => self.method(&env.frame.this, *name),
                }
            }
            Expr::Member { object, name, .. } if call.kind != CallKind::New => {
                let receiver = self.evaluate(object, env);
                return self.evaluate_method_call(&receiver, *name, call, env);
            }
            Expr::Index { object, index, .. } if call.kind != CallKind::New => {
                let (receiver, index) = (self.evaluate(object, env), self.evaluate(index, env));
                if receiver.as_object().is_none_or(|it| it.class().is_some()) && index.as_str().is_some() {
                    return self.evaluate_method_call(&receiver, index.to_key().unwrap_or_default(), call, env);
                }
                self.index(&receiver, &index)
            }
            callee => self.evaluate(callee, env),
        };
        if is_reference {
            return callee;
        }
        let arguments = self.arguments(call, env);
        if let Some(made) =
            self.semantics.typed.as_ref().and_then(|it| (it.apply_type)(self, &callee, call.kind, &arguments))
        {
            return made;
        }
        self.note_callee(&callee, None, &arguments);
        match (call.kind, &callee) {
            (CallKind::New, Value::Function(function)) => {
                let this = self.new_object(Shape::Dictionary);
                this.open.set(true);
                self.spread_into(&this, &self.member(&callee, name!("prototype")));
                let result = self.call(&Value::Function(function.bound_to(Value::Object(this.clone()))), arguments);
                if result.id().is_some() { result } else { Value::Object(this) }
            }
            (CallKind::New, _) if self.semantics.names_are_callables => {
                self.call(&callee.map(|class| self.as_named_class(class)), arguments)
            }
            _ => self.call(&callee, arguments),
        }
    }

    fn evaluate_method_call(&self, receiver: &Value, name: Name, call: &Call, env: Env) -> Value {
        if call.kind == CallKind::Reference {
            // What a framework implements has no body to be evaluated later, so `repository::save` acts where it stands.
            if receiver.as_object().and_then(|it| it.class()).is_some_and(|it| it.syntax().kind == ClassKind::Interface)
            {
                env.frame.line.set(call.line);
                self.call_method(receiver, name, Arguments::unknown());
            }
            return self.method(receiver, name);
        }
        let arguments = self.arguments(call, env);
        // `package.Type(value)`.
        if let (Value::Module(_), Some(typed)) = (receiver, &self.semantics.typed)
            && let Some(made) = (typed.apply_type)(self, &self.member(receiver, name), call.kind, &arguments)
        {
            return made;
        }
        self.call_method(receiver, name, arguments)
    }

    /// Evaluates the arguments, and leaves the frame at the line of the call.
    pub(crate) fn arguments(&self, call: &Call, env: Env) -> Arguments {
        let mut arguments = Arguments::default();
        arguments
            .positional
            .reserve_exact(call.arguments.iter().take_while(|it| !matches!(it, Argument::Named(..))).count());
        for argument in &call.arguments {
            match argument {
                Argument::Positional(value) => arguments.positional.push(self.evaluate(value, env)),
                Argument::Named(name, value) => arguments.named.push((*name, self.evaluate(value, env))),
                Argument::Spread(values) => {
                    let elements = self.elements(&self.evaluate(values, env));
                    arguments.more_positional |= !elements.is_exact;
                    arguments.positional.extend(elements.keyed.into_iter().map(|(_, item)| item));
                }
                Argument::SpreadNamed(values) => {
                    let named = self.new_object(Shape::Dictionary);
                    self.spread_into(&named, &self.evaluate(values, env));
                    arguments.more_named |= named.is_open();
                    arguments.named.extend(named.entries());
                }
            }
        }
        arguments.types = call.type_arguments.iter().map(|it| self.evaluate(it, env)).collect();
        env.frame.line.set(call.line);
        self.begin_call(call, &arguments, env.frame);
        arguments
    }

    pub(crate) fn define_function(&self, syntax: &Arc<cr_syntax::Function>, env: Env) -> Value {
        let copies = self.captured_by_value(syntax, env);
        let env = Env { scope: copies.as_ref().unwrap_or(env.scope), ..env };
        Value::Function(Rc::new(Function { definition: self.define(syntax, false, env), this: None }))
    }

    /// A PHP closure keeps the values that its variables have now, so each one that a loop makes has its own.
    fn captured_by_value(&self, syntax: &cr_syntax::Function, env: Env) -> Option<Rc<Scope>> {
        if !self.semantics.closures_copy_variables || syntax.kind != FunctionKind::Arrow {
            return None;
        }
        let copies = self.new_scope(Some(env.scope), ScopeKind::Block);
        let variables = env.scope.slots.entries.borrow();
        for (name, value) in variables.iter().filter(|(name, _)| !syntax.outer_names.contains(name)) {
            copies.slots.set(*name, value.clone());
        }
        Some(copies)
    }

    pub(crate) fn define(&self, syntax: &Arc<cr_syntax::Function>, is_method: bool, env: Env) -> Rc<Definition> {
        env.scope.chain().take_while(|scope| !scope.slots.tracked.get()).for_each(|scope| self.track(&scope.slots));
        let usage = self.usages.borrow_mut().entry(Arc::as_ptr(syntax)).or_default().clone();
        let definition = Rc::new(Definition {
            syntax: syntax.clone(),
            scope: env.scope.clone(),
            frame: env.frame.clone(),
            is_method,
            id: self.new_id(),
            slots: OnceCell::new(),
            usage,
            label: Cell::new(None),
            decorators: OnceCell::new(),
            has_run: Cell::new(false),
        });
        if !self.is_probing() && !definition.usage.is_listed.replace(true) {
            self.definitions.borrow_mut().push(definition.clone());
            if env.frame.definition.is_none() {
                let module = &env.frame.module;
                [module]
                    .into_iter()
                    .chain(&module.package)
                    .for_each(|it| it.definitions.borrow_mut().push(definition.clone()));
            }
        }
        definition
    }

    pub(crate) fn note_called(&self, function: &Function) {
        let (usage, circumstances) = (&function.definition.usage, self.circumstances.borrow());
        if !circumstances.is_sweep() && !circumstances.assumptions().any(|assumed| Rc::ptr_eq(assumed, usage)) {
            usage.is_called.set(true);
        } else if circumstances.is_sweep() && circumstances.is_superseded() {
            usage.is_passed_over.set(true);
        }
        let overrides = |frame: &Rc<Frame>| {
            frame.definition.as_ref().is_some_and(|it| it.is_method && it.syntax.name == function.name())
                && function.this.as_ref().is_none_or(|this| this.same(&frame.this))
        };
        if !usage.is_called_directly.get() {
            usage.is_called_directly.set(!self.frame.borrow().as_ref().is_some_and(overrides));
        }
    }

    pub(crate) fn run_function(
        &self,
        function: &Function,
        mut arguments: Arguments,
        takes_every_branch: bool,
    ) -> Value {
        if let Some(probe) = self.current_probe() {
            return probe.run(self, function, arguments);
        }
        let definition = &function.definition;
        if definition.usage.is_held_back.get() {
            return Value::Unknown;
        }
        let this = self.receiver_of(function, &mut arguments);
        self.note_invocation(definition, &this);
        if definition.syntax.is_abstract {
            self.note_implementations(definition, &this);
            if let Some(result) = self.call_abstract(function, &this, &arguments) {
                return result;
            }
        }
        let spent = definition.spent_on(&this);
        let is_costly =
            spent.steps.get() > limits::STEPS_PER_FUNCTION && self.loading.get() == 0 && !sets_up(definition, &this);
        // A closure can see its variables change between two calls.
        let is_reusable =
            !takes_every_branch && self.circumstances.borrow().mode.is_none() && definition.frame.definition.is_none();
        let grain = if is_costly { Grain::Names } else { Grain::Values };
        let mut key = is_reusable.then(|| fingerprint(definition.id, &this, &arguments, grain));
        match key.as_ref().map(|key| self.recall(definition, key)) {
            Some(Recalled::Result(known)) => return known,
            Some(Recalled::ForOtherCallers) => key = None,
            Some(Recalled::Nothing) | None => {}
        }
        let caller = self.frame.borrow().as_ref().map(|frame| (frame.clone(), frame.line.get()));
        let mut frame = Frame {
            definition: Some(definition.clone()),
            began: self.new_id(),
            arguments: arguments.values().cloned().collect(),
            has_unseen_arguments: arguments.more_positional && !definition.syntax.parameters.is_empty(),
            depth: caller.as_ref().map_or(0, |(frame, _)| frame.depth + 1),
            caller,
            begun_by: self.written_call(),
            line: Cell::new(definition.syntax.line),
            takes_every_branch,
            ..Frame::outside_functions(definition.frame.module.clone(), definition.frame.class.clone(), this)
        };
        let is_followed = !definition.syntax.is_abstract && self.may_follow(&mut frame, definition, &spent);
        let frame = Rc::new(frame);
        if !is_followed {
            self.call_unknown(&arguments);
            return self.enter(&frame, &definition.scope, |env| self.as_promised(Value::Unknown, definition, env));
        }

        let (usage, scope) = (&definition.usage, self.new_scope(Some(&definition.scope), ScopeKind::Function));
        let (steps_before, outer_change) = (self.steps.get(), self.oldest_change.replace(u64::MAX));
        let outer_callee_steps = self.callee_steps.replace(0);
        definition.has_run.set(true);
        usage.has_run.set(true);
        spent.runs.set(spent.runs.get() + 1);
        usage.active.set(usage.active.get() + 1);
        let result = cuts::in_call(&frame.arguments, || {
            self.enter(&frame, &scope, |env| {
                self.bind_parameters(&definition.syntax, arguments, env);
                let flow = self.run_body(&definition.syntax.body, env);
                self.as_promised(self.result_of(&frame, definition, flow), definition, env)
            })
        });
        usage.active.set(usage.active.get() - 1);
        if self.semantics.typed.is_some() {
            self.note_stored(&frame, &scope);
        }
        if frame.caller.is_none() || spent.runs.get() == 1 {
            self.note_result(&definition.syntax, &result);
        }
        let steps = self.steps.get().saturating_sub(steps_before);
        let callee_steps = self.callee_steps.replace(outer_callee_steps + steps);
        if steps > limits::STEPS_OF_A_CHEAP_CALL && !usage.gives_address_or_query.get() {
            usage.gives_address_or_query.set(is_address_or_query(&result));
        }
        spent.steps.set(spent.steps.get() + steps);
        spent.own_steps.set(spent.own_steps.get() + steps.saturating_sub(callee_steps));

        let oldest_change = self.oldest_change.get();
        self.oldest_change.set(oldest_change.min(outer_change));
        let is_repeatable =
            !frame.must_repeat.get() && (is_costly || oldest_change > scope.slots.id && !frame.may_differ.get());
        // A closure that is returned is a new one each time.
        let is_closure = result.as_function().is_some();
        // A function that acts for its caller shows that only when it has one.
        let may_act_for_others = frame.caller.is_none() && usage.has_led_to_fact.get();
        if let Some(key) =
            key.filter(|_| is_repeatable && !may_act_for_others && !is_closure && self.loading.get() == 0)
        {
            self.remember(definition, key, &frame, &result);
        }
        result
    }

    /// The `this` of a call. Python also passes it as the first argument.
    pub(super) fn receiver_of(&self, function: &Function, arguments: &mut Arguments) -> Value {
        let (definition, syntax) = (&function.definition, function.syntax());
        let Some(class) = function.class() else {
            // A PHP closure can be bound to another object.
            let is_rebound = self.semantics.receiver == Receiver::Bindable && function.this.is_some();
            let is_lexical =
                syntax.kind == FunctionKind::Arrow && !is_rebound || self.semantics.receiver == Receiver::FirstArgument;
            return if is_lexical { definition.frame.this.clone() } else { function.this.clone().unwrap_or_default() };
        };
        let is_for_class = syntax.is_static || syntax.kind == FunctionKind::ClassMethod;
        let is_argument = self.semantics.receiver == Receiver::FirstArgument
            && (!syntax.is_static || syntax.kind == FunctionKind::ClassMethod);
        let given = match &function.this {
            None if is_argument && !arguments.positional.is_empty() => Some(arguments.positional.remove(0)),
            bound => bound.clone(),
        };
        let this = match given.as_ref().and_then(Value::class) {
            Some(actual) if is_for_class => Value::Class(actual.clone()),
            None if is_for_class => Value::Class(class.clone()),
            Some(_) if given.as_ref().is_some_and(|it| it.as_object().is_some()) => given.unwrap_or_default(),
            actual => self.assumed_instance(actual.unwrap_or(class)),
        };
        if is_argument {
            arguments.positional.insert(0, this.clone());
        }
        this
    }

    pub(super) fn result_of(&self, frame: &Frame, definition: &Definition, flow: Flow) -> Value {
        if !definition.syntax.is_generator {
            return match (frame.returned.take(), flow) {
                (Some(returned), Flow::Next) => returned.or_else(Value::Null),
                (Some(returned), _) => returned,
                // A body that only says `pass` or raises is there to be overridden.
                (None, _) if flow == Flow::Throw || definition.syntax.returns.is_some() => Value::Unknown,
                (None, _) => Value::Null,
            };
        }
        let is_manager = |decorator: &Value| {
            decorator.as_term().is_some_and(|it| self.semantics.yields_one_value.contains(&it.name().as_str()))
        };
        let yielded = frame.yielded.take();
        match definition.decorators.get().is_some_and(|decorators| decorators.iter().any(is_manager)) {
            true => Value::either(yielded),
            false => self.list(yielded),
        }
    }

    fn as_promised(&self, value: Value, definition: &Definition, env: Env) -> Value {
        match &definition.syntax.returns {
            Some(annotation) => self.refine(value, annotation, env),
            None => value,
        }
    }
}

/// Whether the call gives fields to one instance, which a call on another cannot do for it.
fn sets_up(definition: &Definition, this: &Value) -> bool {
    let is_writer = || definition.syntax.kind == FunctionKind::Constructor || !definition.assigned().fields.is_empty();
    this.as_object().is_some_and(|instance| !instance.is_assumed()) && is_writer()
}
