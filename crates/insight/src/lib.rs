//! Finds, lists and explains the facts of a stored graph. Nothing here changes it, and nothing here prints.

mod acceptances;
pub mod bodies;
mod causes;
mod cures;
pub mod diagram;
mod explain;
mod filter;
pub mod gaps;
mod listing;
mod lookup;
pub mod openapi;
mod owners;
mod source_line;
mod summary;

pub use acceptances::{Acceptance, Acceptances, day_of};
pub use causes::{Raised, by_cause};
pub use cures::Cure;
pub use explain::{Direction, Explanation, Neighbour, ShownWitness, explain};
pub use filter::{Filter, repository_called};
pub use listing::{Concern, Entry, FurtherPlace, Listed, Past, entries, list, shows_tier};
pub use lookup::{Candidate, find, find_if_any, shortest_name};
pub use owners::Owners;
pub use source_line::{Checkouts, SourceLine};
pub use summary::{GroundingRow, ServiceSummary, grounding_counts, services};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] cr_store::Error),
    #[error("`{given}` is not one repository of this graph; choose from {}", choices.join(", "))]
    UnknownRepository { given: String, choices: Vec<String> },
    #[error("nothing is named `{given}`; {}", if near.is_empty() {
        "`cr list` shows the names".to_owned()
    } else {
        format!("did you mean `{}`?", near.join("` or `"))
    })]
    UnknownName { given: String, near: Vec<String> },
    #[error("`{given}` names {} things; give one of their URNs", candidates.len())]
    AmbiguousName { given: String, candidates: Vec<Candidate> },
    #[error("{} HTTP, as far as the graph knows; `cr list --label APIEndpoint` shows what is served", match .0 {
        Some(service) => format!("`{service}` serves no"),
        None => "no service serves".to_owned(),
    })]
    ServesNoHttp(Option<String>),
    #[error("{} services serve HTTP; choose one with --service, by its name or URN", .0.len())]
    SeveralServeHttp(Vec<Candidate>),
    #[error(
        "a diagram has services, tables, channels and outside APIs, and `{0}` is none of those; \
             `cr trace --format mermaid` draws what an endpoint or a function touches"
    )]
    NotDrawn(String),
}
