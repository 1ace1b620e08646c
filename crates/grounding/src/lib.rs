//! How far a fact can be trusted, and why.
//!
//! A tier follows by rule from how an observation was made ([`Basis`]); no caller can pick one. This crate does no I/O.

mod agree;
mod derived;
mod evidence;
mod fact_kind;
mod gap;
mod grounding;
#[cfg(test)]
mod invariants;
mod llm_call;
mod names;
mod review;
mod tier;

pub use agree::{Clash, Dispute, Rule, Stance, Statement, Verdict, agree};
pub use derived::{Derivation, Footing};
pub use evidence::Evidence;
pub use fact_kind::FactKind;
pub use grounding::{Anchoring, Basis, Displaced, Grounding, Looseness, RegistryKind};
pub use llm_call::{LlmCall, SecondReading};
pub use names::{ExtractorId, Fallback, InvalidExtractorId};
pub use review::{Advice, Flag, GapContext, ReviewCode};
pub use tier::{Quality, Source, UnknownChoice};
