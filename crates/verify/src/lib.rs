//! Says how well facts are corroborated, and checks claims against them.
//!
//! Every figure is computed on demand from witnesses. None is stored, and none changes a tier.

mod brief;
mod check;
pub mod claims;
pub mod feedback;
mod index;
mod model;
pub mod okf;
pub mod scores;

pub use brief::{Brief, Disagreement, Place, Position};
pub use check::{Chain, Checked, Citation, Parts, Report, Verdict, Verifier};
pub use index::Index;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] cr_store::Error),
    #[error("no system is named `{0}`; `cr list --label System` shows those of the service catalog")]
    UnknownSystem(String),
    #[error("{file} is not a JSON list of claims: {cause}")]
    BadJson { file: String, cause: String },
    #[error("{0}")]
    Feedback(String),
    #[error("{} holds other files than a bundle of cr's; give --out a new or empty folder", .0.display())]
    Occupied(std::path::PathBuf),
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable { path: std::path::PathBuf, cause: std::io::Error },
}

/// Figures are compared with their thresholds as they are printed.
pub(crate) fn rounded(figure: f64) -> f64 {
    // Adding zero turns a negative zero into zero.
    (figure * 1e4).round() / 1e4 + 0.0
}

/// Defines an enum whose variants have one spelling, in text and in JSON.
macro_rules! worded {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
        pub enum $name {
            $($(#[$about])* #[serde(rename = $text)] $variant,)*
        }

        impl $name {
            #[allow(dead_code, reason = "not every vocabulary is listed")]
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }
    };
}
pub(crate) use worded;
