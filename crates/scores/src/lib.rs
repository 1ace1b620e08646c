//! Says how well facts are corroborated.
//!
//! Every figure is computed on demand from witnesses. None is stored, and none changes a tier.

mod brief;
pub mod formulas;
mod listing;
mod owners;
mod scope;
mod scorer;
pub mod wording;

pub use brief::{Brief, Disagreement, Place, Position};
pub use listing::{Listing, StatusFilter};
pub use owners::{Owner, Poll, is_observed};
pub use scope::Scope;
pub use scorer::{ClaimStatus, Scorer, Scores, Summary, centre, status, summarise};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Insight(#[from] cr_insight::Error),
    #[error(transparent)]
    Store(#[from] cr_store::Error),
    #[error("no system is named `{0}`; `cr list --label System` shows those of the service catalog")]
    UnknownSystem(String),
}

/// Figures are compared with their thresholds as they are printed.
pub fn rounded(figure: f64) -> f64 {
    // Adding zero turns a negative zero into zero.
    (figure * 1e4).round() / 1e4 + 0.0
}

/// Defines an enum whose variants have one spelling, in text and in JSON.
#[macro_export]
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
