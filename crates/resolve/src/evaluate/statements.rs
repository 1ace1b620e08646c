//! Statements.

use std::rc::Rc;

use cr_syntax::{ClassKind, Declare, GlobalKind, If, Pattern, Stmt, Try};

use super::variables::Binding;
use super::{Env, Flow};
use crate::languages::Definitions;
use crate::values::{Scope, ScopeKind};
use crate::{Resolver, Value};

impl Resolver<'_> {
    /// Evaluates the body of a function or module, in its own scope.
    pub(crate) fn run_body(&self, body: &[Stmt], env: Env) -> Flow {
        if self.semantics.definitions == Definitions::Hoisted {
            self.hoist(body, env);
        }
        let probe = self.current_probe();
        let run = |statement| match &probe {
            Some(probe) => probe.statement(self, statement, || self.statement(statement, env)),
            None => self.statement(statement, env),
        };
        let flows = body.iter().map(|statement| self.nested(|| run(statement)).unwrap_or(Flow::Next));
        flows.into_iter().find(|flow| *flow != Flow::Next).unwrap_or(Flow::Next)
    }

    /// Evaluates a block, which in JavaScript has a scope of its own.
    pub(crate) fn run_block(&self, body: &[Stmt], env: Env) -> Flow {
        let declares = |it: &Stmt| matches!(it, Stmt::Declare(_) | Stmt::Function(_) | Stmt::Class(_));
        if body.iter().any(declares) {
            return self.run_body(body, Env { scope: &self.block_scope(env), ..env });
        }
        self.run_body(body, env)
    }

    pub(crate) fn block_scope(&self, env: Env) -> Rc<Scope> {
        match self.semantics.block_scopes {
            true => self.new_scope(Some(env.scope), ScopeKind::Block),
            false => env.scope.clone(),
        }
    }

    fn hoist(&self, body: &[Stmt], env: Env) {
        for statement in body {
            match statement {
                Stmt::Function(function) => {
                    let value = self.define_function(function, env);
                    env.scope.slots.set(function.name.unwrap_or_default(), value);
                }
                Stmt::Class(class) => {
                    // An interface may share its name with a value, and the value is what matters.
                    let name = class.name.unwrap_or_default();
                    if class.kind != ClassKind::Interface || !env.scope.slots.has(name) {
                        env.scope.slots.set(name, Value::Class(self.define_class(class, env)));
                    }
                }
                _ => {}
            }
        }
    }

    fn statement(&self, statement: &Stmt, env: Env) -> Flow {
        match statement {
            Stmt::Expr(expression) => drop(self.evaluate(expression, env)),
            Stmt::Declare(declare) => self.declare_variable(declare, env),
            Stmt::Function(function) if self.semantics.definitions == Definitions::InOrder => {
                let value = self.decorate_function(self.define_function(function, env), env);
                self.assign_variable(function.name.unwrap_or_default(), value, env);
            }
            Stmt::Class(syntax) if self.semantics.definitions == Definitions::InOrder => {
                let class = self.define_class(syntax, env);
                // Now, because `class Model(Model)` is about to take the name of its base.
                self.lineage(&class);
                self.assign_variable(class.name(), Value::Class(class.clone()), env);
                self.decorate_class(&class);
            }
            Stmt::Constant { name, value } => {
                let value = self.evaluate(value, env);
                self.globals.borrow_mut().insert((GlobalKind::Constant, *name), value);
            }
            Stmt::Import(import) => self.run_import(import, env),
            Stmt::Export(export) => self.run_export(export, env),
            Stmt::Return(value) => {
                let value = value.as_ref().map_or(Value::Null, |value| self.evaluate(value, env));
                self.current_probe().inspect(|probe| probe.note_status(&value));
                let earlier = env.frame.returned.take();
                env.frame.returned.replace(Some(earlier.map_or(value.clone(), |earlier| self.joined(earlier, value))));
                return Flow::Return;
            }
            Stmt::Throw(value) => {
                value.iter().for_each(|value| drop(self.evaluate(value, env)));
                return Flow::Throw;
            }
            Stmt::Break => return Flow::Break,
            Stmt::Continue => return Flow::Continue,
            Stmt::If(branch) => return self.run_if(branch, env),
            Stmt::ForEach(each) => return self.run_for_each(each, env),
            Stmt::Loop(body) => self.run_loop(body, env),
            Stmt::Try(attempt) => return self.run_try(attempt, env),
            Stmt::Block(body) => return self.run_block(body, env),
            Stmt::Function(_) | Stmt::Class(_) | Stmt::TypeAlias { .. } | Stmt::Package(_) => {}
        }
        Flow::Next
    }

    fn declare_variable(&self, declare: &Declare, env: Env) {
        let value = match (&declare.value, &declare.pattern) {
            (Some(value), _) => self.evaluate(value, env),
            // `var a` and Python's `a: A` leave an earlier value alone.
            (None, Pattern::Name(name)) if !declare.block_scoped && env.scope.of_function().slots.has(*name) => return,
            (None, _) => Value::Null,
        };
        let value = match &declare.annotation {
            Some(annotation) if value.is_null() => match self.refine(Value::Unknown, annotation, env) {
                promised if promised.is_vague() || promised.is_list() => value,
                promised => Value::either([value, promised]),
            },
            Some(annotation) => self.refine(value, annotation, env),
            None => value,
        };
        let binding = match self.semantics.block_scopes {
            true if declare.block_scoped => Binding::Declare(env.scope),
            true => Binding::Declare(env.scope.of_function()),
            false => Binding::Assign,
        };
        self.bind(&declare.pattern, value, binding, env);
    }

    fn run_if(&self, branch: &If, env: Env) -> Flow {
        let test = self.evaluate(&branch.condition.test, env);
        let Some(holds) = self.decide(&test, env) else {
            let (then, otherwise) = (&branch.then, &branch.otherwise);
            let condition = Some(&branch.condition);
            let flow = self
                .both_ways(condition, env, &mut || self.run_block(then, env), &mut || self.run_block(otherwise, env));
            return flow;
        };
        let (taken, skipped) =
            if holds { (&branch.then, &branch.otherwise) } else { (&branch.otherwise, &branch.then) };
        let flow = self.run_block(taken, env);
        if flow != Flow::Next || !matches!(skipped[..], [] | [Stmt::Throw(_)]) {
            self.note_pruned(env);
        }
        // A program that stops here, for want of a setting or a file that we do not see, would have no facts at all.
        if flow == Flow::Throw && env.frame.definition.is_none() { Flow::Next } else { flow }
    }

    fn run_try(&self, attempt: &Try, env: Env) -> Flow {
        let mut flow = self.run_block(&attempt.body, env);
        for handler in attempt.handlers.iter().filter(|_| !self.is_probing()) {
            if flow == Flow::Throw {
                flow = self.run_block(handler, env);
            } else {
                self.perhaps(env, &mut || self.run_block(handler, env));
            }
        }
        flow.max(self.run_block(&attempt.finally, env))
    }
}
