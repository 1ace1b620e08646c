//! A trial: what a piece of middleware does to a request that has no credentials.
//!
//! The evaluator looks for what a program may do, and passes over exceptions. A trial must show that no way leads on,
//! so it keeps every way apart until it ends, with the exceptions and their handlers. It reads the heap that the
//! evaluation has left, and keeps what it assigns in a [`State`] of its own. Libraries are known from [`Models`].

mod calls;
mod expressions;
mod functions;
mod members;
mod models;
mod state;
mod statements;
mod statuses;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use cr_syntax::{Argument, Expr, Name, Stmt};
use rustc_hash::FxHashSet;

pub use self::models::Models;
pub use self::state::{Credentials, State};
use self::state::{Exit, joined};
use self::statuses::Statuses;
use crate::{Arguments, Class, Function, Object, Resolver, Term, Value};

const STEPS: u32 = 20_000;
/// For a call that is handed nothing of the request, and for a handler that is in doubt anyway, until they look for
/// credentials.
const STEPS_OF_A_GLANCE: u32 = 250;
/// For such a handler that has looked.
const STEPS_OF_A_CHECK: u32 = 2_000;
/// From a test for credentials to the redirect or exception that is taken to follow from it.
const STEPS_OF_A_REFUSAL: u32 = 30;

/// What all the trials of a service share, and the one that is under way.
#[derive(Default)]
pub struct Trials {
    pub models: Models,
    /// Nothing where no way leads here.
    state: RefCell<Option<State>>,
    outcome: RefCell<Outcome>,
    thrown: RefCell<Option<Exit>>,
    returned: RefCell<Option<Exit>>,
    /// The ways that have left the turn of a loop, and those that have left the loop.
    continued: RefCell<Option<State>>,
    broken: RefCell<Option<State>>,
    /// The functions that a wrapper was made for.
    goals: RefCell<Vec<u64>>,
    /// The id of the handler that the step under way wraps.
    inner: Cell<Option<u64>>,
    /// The list that is being made, and how many branches were undecided when it began.
    comprehension: RefCell<Option<(Rc<Object>, u32)>>,
    forks: Cell<u32>,
    is_handler: Cell<bool>,
    is_decorating: Cell<bool>,
    may_swallow: Cell<bool>,
    open_tries: Cell<u32>,
    depth: Cell<u32>,
    steps: Cell<u32>,
    deadline: Cell<u32>,
    /// The deadline once credentials were looked for.
    limit: Cell<u32>,
    /// How often credentials were looked for.
    looks: Cell<u32>,
    /// The step at which their absence last decided a branch.
    decided_at: Cell<Option<u32>>,
    /// The cookies and the keys of a session that were asked for.
    cookies: RefCell<Vec<Name>>,
    /// The ids of the objects and closures that trials have made.
    made: RefCell<FxHashSet<u64>>,
    /// The ids of what `new` has given.
    constructed: RefCell<FxHashSet<u64>>,
    /// The functions that a glance did not get through.
    costly: RefCell<FxHashSet<u64>>,
}

#[derive(Clone, Default)]
pub struct Outcome {
    /// The request as it goes on, if it can.
    pub passed: Option<State>,
    /// Some way ends after it has found credentials missing.
    pub is_turned_away: bool,
    /// What those ways have looked for.
    pub missing: Credentials,
    /// Some way ends for a reason that could be the want of credentials, or was not followed.
    pub is_doubtful: bool,
    /// Some way has found credentials missing, and ends in 401 or 403.
    pub is_denied: bool,
    /// Some way ends so after it has asked a library without a rule, or the steps were used up.
    pub may_be_denied: bool,
    /// Some way redirects or throws, right after a test has found them missing.
    pub is_sent_away: bool,
    /// Some way ends in 401, whatever has led to that.
    pub asks_for_credentials: bool,
    /// Some way ends in a redirect.
    pub is_redirected: bool,
    /// The call with which a wrapper hands the request on.
    pub entered: Option<(Value, Arguments)>,
}

/// Applies the rule of this number to a call or member. Nothing if it does not apply.
pub type Rules<'a> = &'a dyn Fn(usize, &Rc<Term>) -> Option<Value>;

#[derive(Clone, Copy)]
pub struct Trial<'a, 'p> {
    pub resolver: &'a Resolver<'p>,
    pub trials: &'a Trials,
    pub rules: Rules<'a>,
}

impl Trial<'_, '_> {
    /// Tries middleware. A way that ends without [`Self::pass`] refuses the request.
    pub fn middleware(&self, before: &State, work: impl FnOnce() -> Value) -> Outcome {
        self.run(before, STEPS, work)
    }

    /// Tries a handler, as far as the function that it wraps if there is one. Only a way that fails refuses the request.
    /// Unless it `is_thorough`, only a check at the handler's start is found.
    pub fn handler(
        &self,
        before: &State,
        handler: &Value,
        is_thorough: bool,
        work: impl FnOnce() -> Value,
    ) -> (Outcome, bool) {
        let goals = wrapped_by(handler, 0);
        let is_wrapper = !goals.is_empty();
        self.trials.goals.replace(goals);
        self.trials.is_handler.set(true);
        let mut outcome = self.run(before, if is_wrapper || is_thorough { STEPS } else { STEPS_OF_A_GLANCE }, work);
        // A login refuses a wrong password, and answers the right one with a redirect.
        if outcome.is_denied && outcome.is_redirected && self.resolver.has_structs() {
            outcome.passed.get_or_insert_with(|| before.clone());
        }
        // It may wrap nothing, and then a redirect is its own work.
        let may_be_plain = outcome.passed.is_none() && handler.as_function().is_some_and(|it| it.is_registered());
        outcome.is_turned_away &= !may_be_plain || outcome.is_denied;
        self.trials.is_handler.set(false);
        self.trials.goals.take();
        (outcome, is_wrapper)
    }

    fn run(&self, before: &State, steps: u32, work: impl FnOnce() -> Value) -> Outcome {
        let trials = self.trials;
        trials.state.replace(Some(before.for_next_step()));
        trials.may_swallow.set(false);
        trials.steps.set(0);
        trials.deadline.set(steps);
        trials.limit.set(steps.max(STEPS_OF_A_CHECK));
        trials.decided_at.take();
        let result = self.resolver.detached(work);
        if let Some(state) = trials.state.take() {
            let (statuses, is_failure) = Statuses::of(self, &result);
            if trials.is_handler.get() && !is_failure && !state.has_failed {
                self.record_pass(state);
            } else {
                self.record_refusal(&state, statuses);
            }
        }
        if let Some(Exit { state, value }) = trials.thrown.take() {
            self.record_refusal(&state, Statuses::of(self, &value).0);
        }
        if self.is_cut() {
            self.doubt();
            trials.outcome.borrow_mut().may_be_denied = true;
            self.record_pass(before.blurred());
        }
        trials.outcome.take()
    }

    /// While `work` runs, a call of `inner` or of a method of it that is handed the request passes the request on.
    pub fn wrapping<T>(&self, inner: &Value, work: impl FnOnce() -> T) -> T {
        let outer = self.trials.inner.replace(inner.id());
        let result = work();
        self.trials.inner.set(outer);
        result
    }

    fn is_inner(&self, value: &Value) -> bool {
        self.trials.inner.get().is_some_and(|it| value.id() == Some(it))
    }

    /// The request goes on to what comes next.
    pub fn pass(&self) {
        if let Some(state) = self.trials.state.take() {
            self.record_pass(state);
        }
    }

    /// The request is answered here, whatever the code goes on to do.
    pub fn refuse(&self) {
        if let Some(state) = self.trials.state.take() {
            self.record_refusal(&state, Statuses::default());
        }
    }

    pub fn raise(&self, value: Value) {
        let statuses = Statuses::of(self, &value).0;
        self.note_denial(|| statuses);
        self.note_refusal(statuses.could_deny());
        self.change(|state| state.statuses = state.statuses.with(statuses));
        let goes_on = self.trials.state.borrow().clone().filter(|_| self.trials.may_swallow.get());
        if let Some(state) = self.trials.state.replace(goes_on) {
            Exit { state, value }.join_into(&self.trials.thrown);
            // A handler would be gone through for each of them.
            if let Some(all) = self.trials.thrown.borrow_mut().as_mut().filter(|it| it.value.alternatives().len() > 3) {
                all.value = Value::Unknown;
            }
        }
    }

    /// From here on an exception may come to nothing, as something that is not a `try` can catch it.
    pub fn swallow(&self) {
        self.trials.may_swallow.set(true);
    }

    /// Something was not understood that could refuse the request.
    pub fn doubt(&self) {
        self.trials.outcome.borrow_mut().is_doubtful = true;
    }

    /// The code has asked for credentials. False if code that was not followed may have supplied some.
    pub fn look(&self, wanted: Credentials) -> bool {
        self.extend_deadline();
        self.change(|state| state.missing = state.missing.with(wanted));
        self.trials.state.borrow().as_ref().is_some_and(|state| !state.is_blurred)
    }

    /// The credentials that a cookie, or a key of a session, holds.
    pub fn cookie(&self, name: Name) -> Credentials {
        let mut cookies = self.trials.cookies.borrow_mut();
        let position = cookies.iter().position(|it| *it == name).unwrap_or_else(|| {
            cookies.push(name);
            cookies.len() - 1
        });
        Credentials::numbered(position + 1)
    }

    fn extend_deadline(&self) {
        self.trials.looks.set(self.trials.looks.get() + 1);
        if !self.is_cut() {
            self.trials.deadline.set(self.trials.limit.get());
        }
    }

    /// The response is given this status.
    pub fn set_status(&self, status: &Value) {
        let (statuses, is_failure) = Statuses::of_code(status);
        self.change(|state| (state.statuses, state.has_failed) = (statuses, is_failure));
        self.note_denial(|| statuses);
    }

    /// A handler's ways meet again before they end, and it may not be followed to its end.
    fn note_denial(&self, statuses: impl FnOnce() -> Statuses) {
        let asked = self.trials.state.borrow().as_ref().map(|it| (it.has_looked(), it.has_asked));
        let Some((has_looked, has_asked)) = asked.filter(|_| self.trials.is_handler.get()) else { return };
        if has_looked || has_asked {
            let statuses = statuses();
            self.note_refusal(statuses.redirects());
            let mut outcome = self.trials.outcome.borrow_mut();
            outcome.is_denied |= has_looked && statuses.denies();
            outcome.may_be_denied |= has_asked && statuses.denies();
        }
    }

    /// A handler also redirects and throws as a part of its work, so only what follows a test for credentials counts.
    fn note_refusal(&self, could_be_one: bool) {
        let follows = self.trials.decided_at.get().is_some_and(|it| self.trials.steps.get() - it <= STEPS_OF_A_REFUSAL);
        self.trials.outcome.borrow_mut().is_sent_away |= could_be_one && follows && self.is_alive();
    }

    /// Takes the way that `holds` says, or both.
    pub fn branch(
        &self,
        holds: Option<bool>,
        then: impl FnOnce() -> Value,
        otherwise: impl FnOnce() -> Value,
    ) -> Value {
        match holds {
            _ if !self.is_alive() => Value::Unknown,
            Some(true) => then(),
            Some(false) => otherwise(),
            None => {
                let before = self.trials.state.borrow().clone();
                self.trials.forks.set(self.trials.forks.get() + 1);
                let first = then();
                let after = self.trials.state.replace(before);
                let second = otherwise();
                self.trials.forks.set(self.trials.forks.get() - 1);
                let value = match (after.is_some(), self.is_alive()) {
                    (true, true) => first.or_else(second),
                    (true, false) => first,
                    (false, _) => second,
                };
                self.merge(after);
                value
            }
        }
    }

    fn perhaps(&self, work: impl FnOnce()) {
        let then = || {
            work();
            Value::Null
        };
        self.branch(None, then, || Value::Null);
    }

    fn merge(&self, other: Option<State>) {
        self.trials.state.replace(joined(self.trials.state.take(), other));
    }

    fn record_pass(&self, state: State) {
        let mut outcome = self.trials.outcome.borrow_mut();
        outcome.passed = joined(outcome.passed.take(), Some(state));
    }

    fn record_refusal(&self, state: &State, statuses: Statuses) {
        let (statuses, mut outcome) = (statuses.with(state.statuses), self.trials.outcome.borrow_mut());
        outcome.is_turned_away |= state.has_looked();
        outcome.is_redirected |= statuses.redirects();
        outcome.missing = outcome.missing.with(state.missing);
        outcome.is_denied |= state.has_looked() && statuses.denies();
        outcome.asks_for_credentials |= statuses.asks_for_credentials();
        outcome.is_doubtful |= statuses.asks_for_credentials() || state.may_have_looked && statuses.could_deny();
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        self.trials.state.borrow_mut().as_mut().map(change);
    }

    fn is_alive(&self) -> bool {
        self.trials.state.borrow().is_some()
    }

    fn is_cut(&self) -> bool {
        self.trials.steps.get() > self.trials.deadline.get()
    }

    /// Counts a step. False where no way leads here, or the steps are used up.
    fn step(&self) -> bool {
        self.trials.steps.set(self.trials.steps.get().saturating_add(u32::from(self.is_alive())));
        if self.is_cut() {
            self.trials.state.take();
        }
        self.is_alive()
    }
}

impl Function {
    /// The name of the function that made this closure.
    pub fn maker_name(&self) -> Option<Name> {
        let maker = &self.definition.frame.definition.as_ref()?.syntax;
        maker.name.filter(|_| maker.kind != cr_syntax::FunctionKind::Constructor)
    }

    /// The class in whose text it stands, also if it is a closure.
    pub fn enclosing_class(&self) -> Option<&Rc<Class>> {
        self.definition.frame.class.as_ref()
    }

    /// The maker of this closure gives it to a call or a decorator, and not back to its own caller.
    fn is_registered(&self) -> bool {
        let Some(maker) = &self.definition.frame.definition else { return false };
        let (own, body) = (&self.definition.syntax, &maker.syntax.body);
        let is_own = |it: &Argument| matches!(it, Argument::Positional(Expr::Function(it)) if Arc::ptr_eq(it, own));
        let may_return_it = |it: &Stmt| match it {
            Stmt::Return(Some(value)) => !matches!(**value, Expr::Name(name) if Some(name) != own.name),
            _ => false,
        };
        body.iter().any(|it| match it {
            Stmt::Expr(Expr::Call(call)) => call.arguments.iter().any(is_own),
            Stmt::Function(it) => Arc::ptr_eq(it, own) && !own.decorators.is_empty() && !body.iter().any(may_return_it),
            _ => false,
        })
    }

    /// The functions that the maker of this closure was handed: the last argument that is one, or else its options.
    fn handed_to_maker(&self) -> Vec<Value> {
        let is_code =
            |it: &&Value| it.as_function().is_some() || it.as_term().is_some_and(|it| !handed_to(it).is_empty());
        let given = &self.definition.frame.arguments;
        let options = given.iter().filter_map(Value::as_object).filter(|it| it.class().is_none());
        match given.iter().rfind(is_code) {
            Some(last) => vec![last.clone()],
            None => options.flat_map(|it| it.values()).filter(|it| is_code(&it)).collect(),
        }
    }
}

/// What a library's wrapper was handed.
fn handed_to(wrapper: &Term) -> Vec<Value> {
    let is_code = |it: &&Value| it.as_function().is_some() || it.as_term().is_some_and(|it| it.is_call());
    wrapper.arguments().positional.iter().find(is_code).into_iter().cloned().collect()
}

/// The ids of the innermost functions behind a wrapper.
fn wrapped_by(wrapper: &Value, depth: u32) -> Vec<u64> {
    let inner = |it: &Value| match it {
        Value::Function(function) => function.handed_to_maker(),
        Value::Term(term) => handed_to(term),
        _ => Vec::new(),
    };
    let innermost = |it: Value| match wrapped_by(&it, depth + 1) {
        none if none.is_empty() => Vec::from_iter(it.as_function().map(|it| it.definition.id)),
        found => found,
    };
    wrapper.alternatives().iter().filter(|_| depth < 8).flat_map(inner).flat_map(innermost).collect()
}
