//! The graph's vocabulary and identity, and the pure fold from observations to facts. This crate does no I/O.

mod label;
mod observation;
mod urn;
mod value;

pub use label::{EdgeType, Family, Label};
pub use observation::{Edge, Node, Observation, Origin, Subject, Weld};
pub use urn::{DEFAULT_CONNECTION, Scope, Urn, positional};
pub use value::{Properties, Value};
