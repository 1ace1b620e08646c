//! Statements. One that no way gets through leaves no state.

use cr_syntax::{Expr, ForEach, Pattern, Stmt, Try};

use super::Trial;
use super::state::{Exit, joined};
use super::statuses::Statuses;
use crate::Value;
use crate::evaluate::Env;
use crate::languages::{Decorators, Definitions};

/// A longer list is gone through as one that is not known.
const TURNS: usize = 64;
/// The classes that every exception has.
const ANY_EXCEPTION: [&str; 3] = ["Exception", "BaseException", "Throwable"];

impl Trial<'_, '_> {
    pub(super) fn run_body(&self, body: &[Stmt], env: Env) {
        let is_hoisted =
            |it: &&Stmt| matches!(it, Stmt::Function(_)) && self.resolver.semantics.definitions == Definitions::Hoisted;
        for statement in body.iter().filter(is_hoisted).chain(body.iter().filter(|it| !is_hoisted(it))) {
            if !self.step() {
                return;
            }
            self.resolver.nested(|| self.statement(statement, env));
        }
    }

    fn run_block(&self, body: &[Stmt], env: Env) -> Value {
        if self.resolver.semantics.block_scopes && body.iter().any(|it| matches!(it, Stmt::Declare(_))) {
            self.in_scope(env.scope, crate::values::ScopeKind::Block, |scope| {
                self.run_body(body, Env { scope, ..env })
            });
        } else {
            self.run_body(body, env);
        }
        Value::Null
    }

    fn statement(&self, statement: &Stmt, env: Env) {
        let trials = self.trials;
        let value_of = |value: Option<&Expr>| value.map_or(Value::Null, |it| self.evaluate(it, env));
        match statement {
            Stmt::Expr(expression) => drop(self.evaluate(expression, env)),
            Stmt::Declare(declare) => {
                let scope = if declare.block_scoped { env.scope } else { env.scope.of_function() };
                self.bind(&declare.pattern, value_of(declare.value.as_ref()), Some(scope), env);
            }
            Stmt::Function(syntax) => {
                let decorators = syntax.decorators.iter().rev();
                let applied = decorators.filter(|_| self.resolver.semantics.decorators == Decorators::Applied);
                let decorate = |inner: Value, it: &Expr| self.decorate(&self.evaluate(it, env), inner);
                let function = applied.fold(self.closure(syntax, env), decorate);
                self.bind(&Pattern::Name(syntax.name.unwrap_or_default()), function, Some(env.scope), env);
            }
            Stmt::Import(import) => self.resolver.run_import(import, env),
            Stmt::Return(value) => {
                let value = value_of(value.as_deref());
                self.note_denial(|| Statuses::of(self, &value).0);
                trials
                    .state
                    .take()
                    .into_iter()
                    .for_each(|state| Exit { state, value: value.clone() }.join_into(&trials.returned));
            }
            Stmt::Throw(value) => self.raise(value_of(value.as_deref())),
            Stmt::Break => drop(trials.broken.replace(joined(trials.broken.take(), trials.state.take()))),
            Stmt::Continue => drop(trials.continued.replace(joined(trials.continued.take(), trials.state.take()))),
            Stmt::If(branch) => {
                let holds = self.decide(&branch.condition.test, env);
                self.branch(holds, || self.run_block(&branch.then, env), || self.run_block(&branch.otherwise, env));
            }
            Stmt::ForEach(each) => self.run_for_each(each, env),
            Stmt::Loop(body) => self.in_loop(|| self.any_turns(|| drop(self.run_block(body, env)))),
            Stmt::Try(attempt) => self.run_try(attempt, env),
            Stmt::Block(body) => drop(self.run_block(body, env)),
            Stmt::Class(_) | Stmt::TypeAlias { .. } | Stmt::Constant { .. } | Stmt::Export(_) | Stmt::Package(_) => {}
        }
    }

    fn run_for_each(&self, each: &ForEach, env: Env) {
        let elements = self.elements(&self.evaluate(&each.iterable, env));
        let turn = |key: &Value, item: &Value| {
            each.key.iter().for_each(|it| self.bind(it, key.clone(), Some(env.scope), env));
            self.bind(&each.item, item.clone(), Some(env.scope), env);
            self.run_block(&each.body, env);
        };
        self.in_loop(|| match elements {
            Some(all) => all.iter().for_each(|(key, item)| self.turn(|| turn(key, item))),
            None => self.any_turns(|| turn(&Value::Unknown, &Value::Unknown)),
        });
    }

    /// Each key with its item, if all are known.
    pub(super) fn elements(&self, collection: &Value) -> Option<Vec<(Value, Value)>> {
        collection.as_object().filter(|it| it.class().is_none())?;
        let elements = self.resolver.elements(&self.as_it_stands(collection));
        (elements.is_exact && elements.keyed.len() <= TURNS).then_some(elements.keyed)
    }

    fn in_loop(&self, work: impl FnOnce()) {
        let (continued, broken) = (self.trials.continued.take(), self.trials.broken.take());
        work();
        self.trials.continued.replace(continued);
        self.merge(self.trials.broken.replace(broken));
    }

    fn turn(&self, work: impl FnOnce()) {
        work();
        self.merge(self.trials.continued.take());
    }

    /// The second turn sees what the first has assigned.
    fn any_turns(&self, work: impl Fn()) {
        (0..2).for_each(|_| self.perhaps(|| self.turn(&work)));
    }

    fn run_try(&self, attempt: &Try, env: Env) {
        let trials = self.trials;
        let (outer, is_catching) = (trials.thrown.take(), u32::from(!attempt.handlers.is_empty()));
        trials.open_tries.set(trials.open_tries.get() + is_catching);
        self.run_block(&attempt.body, env);
        trials.open_tries.set(trials.open_tries.get() - is_catching);
        if let Some(Exit { state, value }) = trials.thrown.replace(outer) {
            let mut after = trials.state.take();
            let mut is_caught = false;
            for handler in &attempt.handlers {
                trials.state.replace(Some(state.clone()));
                self.run_handler(handler, &value, env);
                after = joined(after, trials.state.take());
                is_caught = value.alternatives().iter().all(|it| self.is_caught_by(handler, it));
                if is_caught && !matches!(value, Value::Unknown | Value::Either(_)) {
                    break;
                }
            }
            trials.state.replace(after);
            if !is_caught {
                Exit { state, value }.join_into(&trials.thrown);
            }
        }
        self.run_block(&attempt.finally, env);
    }

    fn run_handler(&self, handler: &[Stmt], exception: &Value, env: Env) {
        let mut rest = &handler[usize::from(caught_classes(handler).is_some())..];
        if let [Stmt::Declare(variable), others @ ..] = rest
            && matches!(variable.value, Some(Expr::Unknown))
        {
            self.bind(&variable.pattern, self.as_caught(exception), Some(env.scope), env);
            rest = others;
        }
        self.run_block(rest, env);
    }

    /// Whatever was thrown, it is something.
    fn as_caught(&self, exception: &Value) -> Value {
        let something = || self.made(self.resolver.merged(&[Value::Unknown]));
        exception.map(|it| if matches!(it, Value::Unknown) { something() } else { it.clone() })
    }

    /// The value of `work`, or what `handler` makes of its exception.
    pub(super) fn catching(&self, work: impl FnOnce() -> Value, handler: impl FnOnce(Value) -> Value) -> Value {
        let (trials, outer) = (self.trials, self.trials.thrown.take());
        trials.open_tries.set(trials.open_tries.get() + 1);
        let result = work();
        trials.open_tries.set(trials.open_tries.get() - 1);
        let Some(Exit { state, value }) = trials.thrown.replace(outer) else { return result };
        let unharmed = trials.state.replace(Some(state));
        let handled = Some(handler(self.as_caught(&value))).filter(|_| self.is_alive());
        let result = unharmed.is_some().then_some(result);
        self.merge(unharmed);
        Value::either(result.into_iter().chain(handled))
    }

    /// An exception that is not known comes from a library, and is what the handler was written for.
    fn is_caught_by(&self, handler: &[Stmt], exception: &Value) -> bool {
        let Some(classes) = caught_classes(handler) else { return true };
        let own = exception.class().map(|it| self.resolver.lineage(it)).unwrap_or_default();
        let libraries = own.libraries.iter().chain(exception.as_term()).map(|it| it.name().as_str());
        let mut names = own.classes.iter().map(|it| it.short_name()).chain(libraries).chain(ANY_EXCEPTION);
        matches!(exception, Value::Unknown)
            || names.any(|name| classes.split(' ').any(|it| name.rsplit('\\').next() == Some(it)))
    }

    /// Code that is not seen may throw. That matters only where the program would catch it.
    pub(super) fn may_throw(&self) {
        if self.trials.open_tries.get() > 0 {
            self.perhaps(|| self.raise(Value::Unknown));
        }
    }
}

fn caught_classes(handler: &[Stmt]) -> Option<&str> {
    if let Stmt::Expr(Expr::Text(classes)) = handler.first()? { Some(classes) } else { None }
}
