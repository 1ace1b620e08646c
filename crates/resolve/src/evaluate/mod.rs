//! Evaluation of the summary's statements and expressions.

mod annotations;
mod branches;
mod budget;
mod calls;
mod certain;
mod classes;
mod decorators;
mod expressions;
mod fingerprint;
mod instances;
mod loops;
mod members;
mod memo;
mod operators;
mod parameters;
pub mod probe;
mod statements;
pub mod trial;
mod typed;
mod variables;

use std::rc::Rc;

pub(crate) use branches::Trail;
pub(crate) use budget::LateCall;
pub(crate) use fingerprint::Fingerprint;
pub(crate) use memo::Memo;
pub(crate) use operators::{contains, equals, for_all};
pub(crate) use typed::Stored;
pub use typed::names_base_path;

use crate::values::{Frame, Scope};
use crate::{Circumstances, Limit, Resolver, cuts, limits};

/// Where code is evaluated.
#[derive(Clone, Copy)]
pub(crate) struct Env<'a> {
    pub frame: &'a Rc<Frame>,
    pub scope: &'a Rc<Scope>,
}

/// How a statement ends, from the mildest to the most abrupt.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Flow {
    Next,
    Continue,
    Break,
    Return,
    Throw,
}

impl Resolver<'_> {
    /// Runs `work` with `frame` as the current activation.
    pub(crate) fn enter<T>(&self, frame: &Rc<Frame>, scope: &Rc<Scope>, work: impl FnOnce(Env) -> T) -> T {
        let outer = self.frame.replace(Some(frame.clone()));
        let result = work(Env { frame, scope });
        self.frame.replace(outer);
        result
    }

    /// Runs `work`, which is done on demand, as if it had been done beforehand: outside the current branch, and with a
    /// budget of its own.
    pub(crate) fn detached<T>(&self, work: impl FnOnce() -> T) -> T {
        let (trail, frame, applied) = (self.trail.take(), self.frame.take(), self.applied.take());
        let (steps, oldest_change) = (self.steps.get(), self.oldest_change.get());
        let (callee_steps, probe) = (self.callee_steps.get(), self.probe.take());
        let deadline = self.deadline.replace(steps + limits::STEPS_PER_RUN);
        let result = cuts::apart(|| self.under(Circumstances::default(), work));
        self.probe.replace(probe);
        self.trail.replace(trail);
        self.frame.replace(frame);
        self.applied.replace(applied);
        self.steps.set(steps);
        self.callee_steps.set(callee_steps);
        self.deadline.set(deadline);
        self.oldest_change.set(oldest_change);
        result
    }

    /// Counts one step, and runs `work` unless evaluations are nested too deeply for the stack.
    #[inline]
    pub(crate) fn nested<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        self.steps.set(self.steps.get() + 1);
        let depth = self.nesting.get();
        if depth >= limits::NESTING {
            self.limit_reached(Limit::Nesting);
            return None;
        }
        self.nesting.set(depth + 1);
        let result = work();
        self.nesting.set(depth);
        Some(result)
    }

    /// Counts work that one step does on many items or bytes, so that the budgets see it.
    pub(crate) fn charge(&self, steps: usize) {
        self.steps.set(self.steps.get() + steps as u64);
    }

    pub(crate) fn is_out_of_steps(&self) -> bool {
        let is_out = self.steps.get() > self.deadline.get();
        if is_out {
            self.limit_reached(Limit::Steps);
        }
        is_out
    }
}
