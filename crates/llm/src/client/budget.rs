//! The tokens that a run may spend. Each call reserves the most that it can cost.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use serde::Serialize;

use super::Failure;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Spending {
    pub calls: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

pub struct Budget {
    limit: u64,
    state: Mutex<State>,
    released: Condvar,
}

#[derive(Default)]
struct State {
    spent: Spending,
    reserved: u64,
}

pub struct Reservation<'a> {
    budget: &'a Budget,
    tokens: u64,
}

impl Budget {
    pub fn new(limit: u64) -> Self {
        Self { limit, state: Mutex::default(), released: Condvar::new() }
    }

    pub fn spending(&self) -> Spending {
        self.state().spent
    }

    /// Waits while calls under way may yet leave enough.
    pub fn reserve(&self, tokens: u64) -> Result<Reservation<'_>, Failure> {
        let fits = |it: &State| {
            [it.spent.input_tokens, it.spent.output_tokens, it.reserved].into_iter().fold(tokens, u64::saturating_add)
                <= self.limit
        };
        let waited = self.released.wait_while(self.state(), |state| !fits(state) && state.reserved > 0);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        if !fits(&state) {
            return Err(Failure::OverBudget);
        }
        state.reserved += tokens;
        Ok(Reservation { budget: self, tokens })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Reservation<'_> {
    pub fn settle(self, input_tokens: u64, output_tokens: u64) {
        let spent = &mut self.budget.state().spent;
        spent.calls += 1;
        spent.input_tokens = spent.input_tokens.saturating_add(input_tokens);
        spent.output_tokens = spent.output_tokens.saturating_add(output_tokens);
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.budget.state().reserved -= self.tokens;
        self.budget.released.notify_all();
    }
}
