//! The graph's vocabulary and identity, and the pure fold from observations to facts. This crate does no I/O.

pub mod claim;
mod credentials;
mod declared;
mod export;
mod fact;
mod fold;
mod former_ids;
mod key;
mod label;
pub mod likeness;
mod merge;
mod observation;
mod properties;
mod remote;
mod review_id;
pub mod secrets;
mod short_name;
mod template;
#[cfg(test)]
mod tests;
mod urn;
mod value;
pub mod variable_names;
mod weld;

pub use export::Export;
pub use fact::{Entity, Fact, Graph, ReviewItem, Witness};
pub use fold::{Folded, Ruling, fold, map_all};
pub use key::FactKey;
pub use label::{EdgeType, Family, Label};
pub use observation::{Edge, Node, Observation, Origin, Subject, Weld};
pub use properties::Properties;
pub use remote::{former_names, repository_name};
pub use short_name::{canonical_name, folder_name, index_name};
pub use template::{Piece, Template};
pub use urn::{DEFAULT_CONNECTION, Scope, Urn, positional};
pub use value::Value;
