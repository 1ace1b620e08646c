//! Asks a language model, and trusts nothing that it says.
//!
//! [`Client`] puts any question with a schema for its answer. [`Analyzer`] uses it for what static analysis left open.

mod analyzer;
mod client;

pub use analyzer::{Analyzer, Asking, Keeping, Omission, Report, keep, questions};
pub use client::{Answer, Client, Failure, Limits, Model, Protocol, Question, Spending};
