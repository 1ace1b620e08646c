//! Checks claims and documents against a stored graph.

mod check;
pub mod claims;
pub mod feedback;
mod index;
mod names;
mod routes;
mod words;

pub use check::{Chain, Checked, Citation, Gap, Parts, Report, Verdict, Verifier};
pub use index::{Id, Index, Record, State};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Insight(#[from] cr_insight::Error),
    #[error(transparent)]
    Store(#[from] cr_store::Error),
    #[error("{file} is not a JSON list of claims: {cause}")]
    BadJson { file: String, cause: String },
    #[error("{0}")]
    Feedback(String),
    #[error("{} could not be parsed; use one of the forms that are listed", if *.0 == 1 { "1 claim".to_owned() } else { format!("{} claims", .0) })]
    Unparsed(usize),
    #[error(
        "no claim was found, so nothing was checked; give a document that states routes, channels, tables or dependencies"
    )]
    NoClaims,
    #[error("the graph could settle no claim, so nothing was checked; each one's reason says what is missing")]
    NothingSettled,
}
