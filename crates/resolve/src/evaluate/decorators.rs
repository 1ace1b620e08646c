//! Decorators, attributes and annotations.

use std::rc::Rc;

use cr_syntax::{Expr, Field};

use super::Env;
use crate::languages::Decorators;
use crate::{Arguments, Class, Function, Resolver, Term, Type, Value};

impl Resolver<'_> {
    /// The class's own decorators. One that the program defines is replaced by the library decorators that it applies.
    pub fn class_decorators(&self, class: &Rc<Class>) -> Vec<Value> {
        if class.syntax.decorators.is_empty() {
            return Vec::new();
        }
        if let Some(known) = &*class.decorators.borrow() {
            return known.clone();
        }
        class.decorators.replace(Some(Vec::new()));
        let this = Value::Class(class.clone());
        let decorators = self.in_class(class, this.clone(), class.syntax.line, |env| {
            self.expand_decorators(self.evaluate_decorators(&class.syntax.decorators, env), &this)
        });
        class.decorators.replace(Some(decorators.clone()));
        decorators
    }

    pub fn function_decorators(&self, function: &Rc<Function>) -> Vec<Value> {
        let definition = &function.definition;
        if let Some(known) = definition.decorators.get() {
            return known.clone();
        }
        let Some(class) = function.class().filter(|_| !definition.syntax.decorators.is_empty()) else {
            return Vec::new();
        };
        let this = Value::Class(class.clone());
        let decorators = self.in_class(class, this.clone(), definition.syntax.line, |env| {
            self.expand_decorators(self.evaluate_decorators(&definition.syntax.decorators, env), &this)
        });
        definition.decorators.get_or_init(|| decorators).clone()
    }

    pub fn field_decorators(&self, class: &Rc<Class>, field: &Field) -> Vec<Value> {
        if field.decorators.is_empty() {
            return Vec::new();
        }
        let this = Value::Class(class.clone());
        self.in_class(class, this.clone(), field.line, |env| {
            self.expand_decorators(self.evaluate_decorators(&field.decorators, env), &this)
        })
    }

    /// The library terms of the type among `values`, such as a function's decorators.
    pub fn of_type(&self, values: &[Value], wanted: Type) -> Vec<Rc<Term>> {
        values.iter().flat_map(Value::alternatives).filter_map(|value| self.as_type(value, wanted)).collect()
    }

    pub(crate) fn evaluate_decorators(&self, decorators: &[Expr], env: Env) -> Vec<Value> {
        let evaluate = |decorator: &Expr| match decorator {
            // Documentation and validation attributes are large, and no path asks for their arguments.
            Expr::Call(call) if self.semantics.decorators != Decorators::Applied => {
                match self.evaluate(&call.callee, env) {
                    foreign if foreign.is_vague() => foreign,
                    callee => self.call(&callee, self.arguments(call, env)),
                }
            }
            other => self.evaluate(other, env),
        };
        decorators.iter().map(evaluate).collect()
    }

    fn expand_decorators(&self, decorators: Vec<Value>, target: &Value) -> Vec<Value> {
        match self.semantics.decorators {
            Decorators::Composed => {}
            Decorators::Annotations => return self.with_meta_annotations(decorators),
            Decorators::Metadata | Decorators::Applied => return decorators,
        }
        let mut expanded = Vec::new();
        for decorator in decorators.iter().flat_map(Value::flatten) {
            if decorator.as_function().is_none() {
                expanded.push(decorator);
                continue;
            }
            let outer = self.applied.replace(Some(Vec::new()));
            self.call(&decorator, Arguments::of([target.clone()]).and_unknown());
            expanded.extend(self.applied.replace(outer).unwrap_or_default());
        }
        expanded
    }

    /// Applies the decorators of a Python function where it is defined.
    pub(crate) fn decorate_function(&self, function: Value, env: Env) -> Value {
        let Some(definition) = function.as_function().map(|function| function.definition.clone()) else {
            return function;
        };
        let decorators = self.evaluate_decorators(&definition.syntax.decorators, env);
        self.apply_decorators(definition.decorators.get_or_init(|| decorators), function, env)
    }

    pub(crate) fn decorate_class(&self, class: &Rc<Class>) {
        let (this, circumstances) = (Value::Class(class.clone()), self.circumstances());
        for method in class.own_methods().into_iter().filter(|method| !method.syntax().decorators.is_empty()) {
            let (name, line) = (method.name().unwrap_or_default(), method.syntax().line);
            let decorated = self.in_class(class, this.clone(), line, |env| {
                self.under(circumstances.clone(), || self.decorate_function(Value::Function(method), env))
            });
            if decorated.as_term().is_some() {
                class.slots.set(name, decorated);
            }
        }
        let decorators = self.class_decorators(class);
        if !decorators.is_empty() {
            self.in_class(class, this.clone(), class.syntax.line, |env| {
                self.under(circumstances, || self.apply_decorators(&decorators, this, env))
            });
        }
    }

    /// Most decorators return the function, or a wrapper that stands for it. So the name keeps meaning the function,
    /// unless a path says that the result is something else, such as a task that can be sent.
    fn apply_decorators(&self, decorators: &[Value], target: Value, env: Env) -> Value {
        decorators.iter().rev().fold(target, |target, decorator| {
            if let Some(call) =
                decorator.as_term().filter(|term| term.is_call() && term.site().file == env.frame.module.file)
            {
                env.frame.line.set(call.site().line);
            }
            match self.call(decorator, Arguments::of([target.clone()])) {
                Value::Term(result) if self.library.automaton.continues(result.states) => Value::Term(result),
                _ => target,
            }
        })
    }
}
