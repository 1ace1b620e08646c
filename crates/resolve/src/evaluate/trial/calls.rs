//! Calls of the program's functions, of libraries, and of what is not known.

use std::cell::Cell;
use std::rc::Rc;

use cr_syntax::{Argument, Call, CallKind, Expr, FunctionKind, Name, ParameterKind, Pattern};

use super::state::Exit;
use super::{STEPS_OF_A_GLANCE, Trial};
use crate::evaluate::Env;
use crate::languages::Collections;
use crate::paths::Move;
use crate::values::{Frame, ScopeKind};
use crate::{Arguments, Class, Function, Shape, Step, Term, Value, limits};

const CALL_DEPTH: u32 = 24;

impl Trial<'_, '_> {
    pub fn call(&self, callee: &Value, arguments: Arguments) -> Value {
        match callee {
            _ if !self.step() => Value::Unknown,
            _ if self.is_inner(callee) => {
                self.pass();
                Value::Unknown
            }
            Value::Function(function) => self.call_function(function, arguments),
            Value::Class(class) => self.construct(class, arguments),
            Value::Term(term) => self.call_library(term, arguments),
            Value::Either(all) => self.for_each(all, &|it| self.call(it, arguments.clone())),
            Value::Object(object) if object.class().is_some() => {
                self.call_method(callee, self.resolver.semantics.call_method.into(), arguments)
            }
            Value::Null if self.resolver.semantics.typed.is_none() => {
                self.may_throw();
                Value::Null
            }
            _ => self.call_unseen(&arguments, false),
        }
    }

    pub fn call_method(&self, receiver: &Value, name: Name, arguments: Arguments) -> Value {
        let resolver = self.resolver;
        if let Value::Either(all) = receiver {
            return self.for_each(&self.owners(all), &|it| self.call_method(it, name, arguments.clone()));
        }
        if self.is_inner(receiver) && arguments.values().flat_map(Value::alternatives).any(|it| self.is_request(it)) {
            return self.call(receiver, arguments);
        }
        if let Some(result) = self.built_in_method(receiver, name, &arguments) {
            return result;
        }
        let method = match receiver {
            // A rule about any member of a library value is not about its methods.
            Value::Term(term) => self.assigned(term.id, name, || self.without_rule(term, self.step_to(term, name))),
            Value::Object(object) if let Some(class) = object.class() => match resolver.find_method(class, &name) {
                Some(method) if method.syntax().kind != FunctionKind::Getter => {
                    Value::Function(method.bound_to(receiver.clone()))
                }
                _ if resolver.semantics.methods_are_apart => resolver.method(receiver, name),
                _ => self.member(receiver, name),
            },
            Value::Class(_) | Value::Text(_) => resolver.method(receiver, name),
            _ => self.member(receiver, name),
        };
        let is_plain = |it: &Function| it.this.is_none() && it.class().is_none();
        let bound = |it: &Value| match it {
            Value::Function(function) if is_plain(function) => Value::Function(function.bound_to(receiver.clone())),
            other => other.clone(),
        };
        self.call(&method.map(bound), arguments)
    }

    /// What a decorator makes of a function. A library's gives a wrapper, and calls nothing yet.
    pub fn decorate(&self, decorator: &Value, inner: Value) -> Value {
        let outer = self.trials.is_decorating.replace(true);
        let decorated = self.call(decorator, Arguments::of([inner]));
        self.trials.is_decorating.set(outer);
        decorated
    }

    pub(super) fn evaluate_call(&self, call: &Call, env: Env) -> Value {
        let (resolver, semantics) = (self.resolver, self.resolver.semantics);
        env.frame.line.set(call.line);
        let is_super = |it: &Expr| matches!(it, Expr::Super);
        let callee = match &call.callee {
            _ if call.kind == CallKind::Reference => return Value::Unknown,
            Expr::Super => return self.construct_super(self.arguments(call, env), env),
            Expr::Member { object, name, .. }
                if is_super(object) && semantics.constructors.contains(&name.as_str()) =>
            {
                return self.construct_super(self.arguments(call, env), env);
            }
            Expr::Member { object, name, .. } if matches!(**object, Expr::OwnClass | Expr::CalledClass) => {
                match resolver.method(&resolver.evaluate(object, env), *name) {
                    Value::Function(method) => Value::Function(method.bound_to(env.frame.this.clone())),
                    other => other,
                }
            }
            Expr::Member { object, name, .. } if let Some(handler) = self.rejection_handler(*name, call) => {
                let promise = || {
                    let settled = self.evaluate(object, env);
                    if name == "then" { self.call_method(&settled, *name, self.arguments(call, env)) } else { settled }
                };
                return self.catching(promise, |error| self.call(&self.evaluate(handler, env), Arguments::of([error])));
            }
            Expr::Member { object, name, .. } if !is_super(object) && call.kind != CallKind::New => {
                let receiver = self.evaluate(object, env);
                let arguments = self.arguments(call, env);
                let is_package = matches!(receiver, Value::Module(_)) && semantics.typed.is_some();
                let converted =
                    is_package.then(|| self.apply_type(&resolver.member(&receiver, *name), call.kind, &arguments));
                return converted.flatten().unwrap_or_else(|| self.call_method(&receiver, *name, arguments));
            }
            Expr::Name(name) if name == "instanceof" => return self.is_instance(&self.arguments(call, env)),
            callee => self.evaluate(callee, env),
        };
        let arguments = self.arguments(call, env);
        if let Some(made) = self.apply_type(&callee, call.kind, &arguments) {
            return made;
        }
        let result = self.call(&callee, arguments);
        self.trials.constructed.borrow_mut().extend(result.id().filter(|_| call.kind == CallKind::New));
        result
    }

    /// A conversion to one of the program's types.
    fn apply_type(&self, callee: &Value, kind: CallKind, arguments: &Arguments) -> Option<Value> {
        let typed = self
            .resolver
            .semantics
            .typed
            .as_ref()
            .filter(|it| it.promoted.is_some() && matches!(callee, Value::Class(_)))?;
        (typed.apply_type)(self.resolver, callee, kind, arguments)
    }

    /// That of a promise's `catch` or `then`.
    fn rejection_handler<'c>(&self, name: Name, call: &'c Call) -> Option<&'c Expr> {
        match (name.as_str(), &call.arguments[..]) {
            _ if self.resolver.semantics.collections != Collections::Objects => None,
            ("catch", [Argument::Positional(handler)]) | ("then", [_, Argument::Positional(handler)]) => Some(handler),
            _ => None,
        }
    }

    fn arguments(&self, call: &Call, env: Env) -> Arguments {
        let mut arguments = Arguments::default();
        for argument in &call.arguments {
            match argument {
                Argument::Positional(value) => arguments.positional.push(self.evaluate(value, env)),
                Argument::Named(name, value) => arguments.named.push((*name, self.evaluate(value, env))),
                Argument::Spread(values) => {
                    let elements = self.resolver.elements(&self.as_it_stands(&self.evaluate(values, env)));
                    arguments.more_positional |= !elements.is_exact;
                    arguments.positional.extend(elements.keyed.into_iter().map(|(_, item)| item));
                }
                Argument::SpreadNamed(values) => {
                    let named = self.resolver.new_object(Shape::Dictionary);
                    self.resolver.spread_into(&named, &self.as_it_stands(&self.evaluate(values, env)));
                    arguments.more_named |= named.is_open();
                    arguments.named.extend(named.entries());
                }
            }
        }
        arguments
    }

    fn call_function(&self, function: &Rc<Function>, arguments: Arguments) -> Value {
        let (trials, id) = (self.trials, function.definition.id);
        if trials.goals.borrow().contains(&id) {
            trials.outcome.borrow_mut().entered = Some((Value::Function(function.clone()), arguments));
            // It stands for what its decorators have made of it.
            (!function.syntax().decorators.is_empty()).then(|| self.doubt());
            self.pass();
            return Value::Unknown;
        }
        let is_involved = trials.depth.get() == 0
            || self.is_made(id)
            || arguments.values().chain(&function.this).any(|it| self.involves_request(it, 2));
        let is_costly = !is_involved && trials.costly.borrow().contains(&id);
        if function.syntax().is_abstract || trials.depth.get() >= CALL_DEPTH || is_costly {
            self.unknown_named(function.name().unwrap_or_default());
            return self.call_unseen(&arguments, is_costly);
        }
        if is_involved {
            return self.run_function(function, arguments);
        }
        // Most such calls have nothing to do with the request. One that looks for credentials gets the whole budget.
        let (before, outer, looks) = (trials.state.borrow().clone(), trials.deadline.get(), trials.looks.get());
        trials.deadline.set(outer.min(trials.steps.get() + STEPS_OF_A_GLANCE));
        let result = self.run_function(function, arguments);
        if trials.looks.get() != looks {
            return result;
        }
        let was_cut = self.is_cut();
        trials.deadline.set(outer);
        if !was_cut || self.is_cut() {
            return result;
        }
        trials.costly.borrow_mut().insert(id);
        trials.state.replace(before);
        self.may_throw();
        self.unknown_named(function.name().unwrap_or_default())
    }

    /// Whether it is, or holds, a part of the request, the way on, or something that was looked for and is missing.
    fn involves_request(&self, value: &Value, levels: u32) -> bool {
        value.alternatives().iter().any(|value| match value {
            Value::Term(term) => term.chain().last().is_some_and(|it| self.trials.models.is_given(it)),
            Value::Function(_) => true,
            Value::Null => self.has_looked(),
            Value::Object(object) if self.has_assigned(object.id()) => true,
            Value::Object(object) if levels > 0 && self.is_made(object.id()) => {
                object.any_value(|it| self.involves_request(it, levels - 1))
            }
            _ => false,
        })
    }

    /// The request or the response themselves, or their headers.
    fn is_request(&self, value: &Value) -> bool {
        let is_given = |it: &Rc<Term>| self.trials.models.is_given(it);
        value.as_term().is_some_and(|it| is_given(it) || it.name() == "headers")
    }

    pub(super) fn has_looked(&self) -> bool {
        self.trials.state.borrow().as_ref().is_some_and(|it| it.has_looked())
    }

    fn run_function(&self, function: &Function, mut arguments: Arguments) -> Value {
        let (trials, definition) = (self.trials, &function.definition);
        let this = self.resolver.receiver_of(function, &mut arguments);
        let frame = Rc::new(Frame {
            definition: Some(definition.clone()),
            line: Cell::new(definition.syntax.line),
            ..Frame::outside_functions(definition.frame.module.clone(), definition.frame.class.clone(), this)
        });
        let outer = (trials.returned.take(), trials.continued.take(), trials.broken.take());
        trials.depth.set(trials.depth.get() + 1);
        let result = self.in_scope(&definition.scope, ScopeKind::Function, |scope| {
            self.resolver.enter(&frame, scope, |env| {
                self.bind_parameters(&definition.syntax, arguments, env);
                self.run_body(&definition.syntax.body, env);
            });
            trials
                .state
                .take()
                .into_iter()
                .for_each(|state| Exit { state, value: Value::Null }.join_into(&trials.returned));
            let (state, value) = trials.returned.take().map(|it| (it.state, it.value)).unzip();
            trials.state.replace(state);
            value.unwrap_or_default()
        });
        trials.depth.set(trials.depth.get() - 1);
        trials.returned.replace(outer.0);
        trials.continued.replace(outer.1);
        trials.broken.replace(outer.2);
        result
    }

    fn bind_parameters(&self, function: &cr_syntax::Function, arguments: Arguments, env: Env) {
        let Arguments { positional, mut named, more_positional, more_named, .. } = arguments;
        let mut positional = positional.into_iter();
        let collection = |value: Value, is_open: bool| {
            value.as_object().inspect(|it| it.open.set(is_open));
            self.made(value)
        };
        for parameter in &function.parameters {
            let name = if let Pattern::Name(name) = parameter.pattern { name } else { Name::default() };
            let default = || parameter.default.as_ref().map_or(Value::Null, |it| self.evaluate(it, env));
            let value = match parameter.kind {
                ParameterKind::Rest => collection(self.resolver.list(positional.by_ref()), more_positional),
                ParameterKind::RestNamed => collection(self.resolver.dictionary(named.drain(..)), more_named),
                kind => {
                    let by_name = named.iter().position(|(key, _)| *key == name).map(|at| named.remove(at).1);
                    match by_name.or_else(|| (kind == ParameterKind::Plain).then(|| positional.next()).flatten()) {
                        Some(Value::Null) if self.resolver.semantics.null_takes_default => default(),
                        Some(given) => given,
                        None if more_positional || more_named => Value::Unknown,
                        None => default(),
                    }
                }
            };
            if parameter.promoted {
                self.assign(&env.frame.this, name, value.clone());
            }
            self.bind(&parameter.pattern, value, Some(env.scope), env);
        }
    }

    fn construct(&self, class: &Rc<Class>, arguments: Arguments) -> Value {
        let this = self.made(Value::Object(self.resolver.new_object(Shape::Instance(class.clone()))));
        self.run_constructor(&this, &self.resolver.ancestry(class), arguments);
        this
    }

    fn construct_super(&self, arguments: Arguments, env: Env) -> Value {
        self.run_constructor(&env.frame.this, &self.resolver.classes_above(env), arguments);
        Value::Null
    }

    fn run_constructor(&self, this: &Value, classes: &[Rc<Class>], arguments: Arguments) {
        let typed = self.resolver.semantics.typed.as_ref().filter(|it| it.promoted.is_some());
        if typed.zip(this.as_object()).is_some_and(|(it, this)| (it.fill)(self.resolver, this, classes, &arguments)) {
            return;
        }
        if let Some(definition) = classes.iter().find_map(|it| it.own_constructor()) {
            self.call_function(&Rc::new(Function { definition, this: Some(this.clone()) }), arguments);
            return;
        }
        let fields = classes.iter().rev().flat_map(|it| &it.syntax.fields).filter(|it| it.annotation.is_some());
        let by_position = fields.map(|it| it.name).zip(arguments.positional.iter().cloned());
        let generated = by_position.chain(arguments.named.iter().cloned());
        generated
            .filter(|_| self.resolver.semantics.generated_constructors)
            .for_each(|it| self.assign(this, it.0, it.1));
    }

    fn call_library(&self, callee: &Rc<Term>, arguments: Arguments) -> Value {
        let resolver = self.resolver;
        if callee.length >= limits::TERM_LENGTH {
            return self.call_unseen(&arguments, false);
        }
        let states = resolver.library.automaton.advance(callee.states, Move::Call);
        let call = resolver.new_term(Some(callee), Step::Call(Box::new(arguments.clone())), states, resolver.new_id());
        if let Some(result) = self.by_rule(&call) {
            return result;
        }
        if self.is_onward(&Value::Term(callee.clone())) {
            self.pass();
            return Value::Unknown;
        }
        if let Some(result) = self.built_in_function(&call) {
            return result;
        }
        let is_harmless = self.is_harmless(callee);
        self.unknown_named(if is_harmless || !self.states_of(&call).is_empty() {
            Name::default()
        } else {
            callee.name()
        });
        // A handler may ask a library who is there. One that is handed a password is what logs someone in.
        let is_request =
            |it: &Value| self.is_request(it) || it.as_object().is_some_and(|it| it.any_value(|it| self.is_request(it)));
        let is_question = self.trials.is_handler.get() && !is_harmless && arguments.values().all(is_request);
        if is_question && self.trials.models.names_credentials(callee.name()) {
            self.change(|state| state.has_asked = true);
            self.extend_deadline();
        }
        // A library's wrapper calls what it wraps. So does a wrapper around that.
        let is_code = |it: &&Value| {
            it.as_function().is_some()
                || self.is_onward(it)
                || it.as_term().is_some_and(|it| !super::handed_to(it).is_empty())
        };
        let wrapped = callee.arguments().positional.iter().find(is_code).filter(|_| !self.trials.is_decorating.get());
        match wrapped {
            // Middleware may be given a function as an option.
            Some(inner) if self.is_onward(inner) || !arguments.values().any(|it| self.is_onward(it)) => {
                (!is_harmless).then(|| self.doubt());
                self.call(inner, arguments)
            }
            _ => {
                self.call_unseen(&arguments, is_harmless);
                self.made(Value::Term(call))
            }
        }
    }

    /// Code that is not seen may call what it is handed, and may refuse a request that it is handed.
    pub(super) fn call_unseen(&self, arguments: &Arguments, is_harmless: bool) -> Value {
        if self.trials.is_decorating.get() {
            return Value::Unknown;
        }
        self.may_throw();
        let is_request = |it: &Value| it.as_term().is_some_and(|it| self.trials.models.is_given(it));
        let is_missing = |it: &Value| it.is_null() || it.as_str() == Some("");
        let given = || arguments.values().flat_map(Value::alternatives);
        if !is_harmless && (given().any(is_request) || self.has_looked() && given().take(1).any(is_missing)) {
            self.doubt();
        }
        // Where a request has no member for its session or its user, a library is handed the request to find them.
        if !is_harmless && self.trials.is_handler.get() && self.resolver.has_structs() && given().any(is_request) {
            self.change(|state| state.has_asked = true);
        }
        for value in given() {
            if self.is_onward(value) {
                self.branch(is_harmless.then_some(true), || self.call(value, Arguments::default()), || Value::Null);
            } else if value.as_function().is_some() {
                let (before, had_passed) = (self.trials.state.borrow().clone(), self.has_passed());
                self.call(value, Arguments::unknown());
                // A callback that only passes the request on is what the call is for.
                if self.is_alive() || had_passed || !self.has_passed() || !is_harmless {
                    self.merge(before);
                }
            }
        }
        Value::Unknown
    }

    fn has_passed(&self) -> bool {
        self.trials.outcome.borrow().passed.is_some()
    }
}
