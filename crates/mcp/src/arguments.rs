//! What each tool takes. The comments become the descriptions that an agent reads.

use std::path::PathBuf;

use cr_insight::Filter;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Failure;

const DEFAULT_LIMIT: usize = 20;
const MAX_LIMIT: usize = 100;

/// Every tool takes a page and a level of detail besides its own arguments.
macro_rules! arguments {
    ($name:ident { $($(#[$about:meta])* $field:ident: $type:ty,)* }) => {
        #[derive(Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($(#[$about])* pub $field: $type,)*
            /// How many items to skip, as the last answer says.
            #[serde(default)]
            offset: usize,
            /// How many items to give, up to 100. By default as many as fit in 4 KB, or 20 in full.
            limit: Option<usize>,
            /// `compact` text, the default, or `full` JSON with URNs, which is many times as long.
            #[serde(default)]
            detail: Detail,
        }

        impl $name {
            pub fn page(&self) -> Page {
                Page { offset: self.offset, limit: self.limit.map(|it| it.clamp(1, MAX_LIMIT)) }
            }

            pub fn is_full(&self) -> bool {
                matches!(self.detail, Detail::Full)
            }
        }
    };
}

arguments!(Overview {
    /// Only this repository.
    repo: Option<String>,
});

arguments!(Search {
    /// A part of a name, in either case. For a column or field, also `table.column`.
    query: String,
    /// Only `names`, or only columns and `fields`. By default both, or names in a graph of over ten repositories.
    among: Option<Among>,
    /// Only this label, such as Service, APIEndpoint, MessageChannel or DataContainer (a table).
    label: Option<String>,
    /// Only facts with a witness in this repository.
    repo: Option<String>,
    /// Only this tier or better: Verified, Strong, Probable, Weak or Guess.
    quality_at_least: Option<String>,
});

arguments!(Explain {
    /// A URN, or a short form such as `orders` or `GET /users/{id}`.
    name: String,
    /// The repository to look in, where the name is ambiguous.
    repo: Option<String>,
    /// Add how well the fact is corroborated.
    #[serde(default)]
    scores: bool,
});

arguments!(Impact {
    /// What would change: `orders`, `GET /users/{id}` or a URN; `orders.total` for a column or field. Give this or `base`.
    name: Option<String>,
    /// Compare a working tree with its merge base with this git revision, such as `HEAD` or `origin/main`.
    base: Option<String>,
    /// The working tree for `base`; by default the folder in which the server was started.
    path: Option<PathBuf>,
    /// The working tree's name in the graph, if it was analysed with --repo-name.
    repo_name: Option<String>,
    /// How many steps to follow; 3 by default.
    depth: Option<usize>,
    /// Only dependents at this tier or better: Verified, Strong, Probable, Weak or Guess.
    quality_at_least: Option<String>,
});

arguments!(Trace {
    /// An endpoint such as `POST /orders`, or a channel, scheduled job, function or service.
    name: String,
    /// How many calls and messages in a row to follow; 5 by default.
    depth: Option<usize>,
    /// Keep only the branches that end in a write.
    #[serde(default)]
    writes: bool,
    /// Only steps at this tier or better: Verified, Strong, Probable, Weak or Guess.
    quality_at_least: Option<String>,
});

arguments!(Shape {
    /// A table, channel or endpoint; with `.field` after it, only that field and what lies in it.
    name: String,
    /// The repository to look in, where the name is ambiguous.
    repo: Option<String>,
});

arguments!(Query {
    /// One SELECT, in SQLite's dialect.
    sql: String,
    /// Only facts with a witness in this repository.
    repo: Option<String>,
});

arguments!(Policy {
    /// Only these: ids of the team's policies, or names of shipped ones.
    #[serde(default)]
    names: Vec<String>,
    /// Only violations that this repository has a part in.
    repo: Option<String>,
});

arguments!(Review {
    /// `pending`, the default, for what the analysis could not settle; `disputed` for facts whose witnesses disagree.
    #[serde(default)]
    queue: Queue,
    /// Only this repository.
    repo: Option<String>,
});

arguments!(Coverage {
    /// Only this repository.
    repo: Option<String>,
});

arguments!(Verify {
    /// Such as `billing listens to order.created` or `web calls GET /users/{id} (see src/api.ts:12)`.
    claims: Vec<String>,
});

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Queue {
    #[default]
    Pending,
    Disputed,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Among {
    Names,
    Fields,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
enum Detail {
    #[default]
    Compact,
    Full,
}

pub fn filter(repo: &Option<String>, quality_at_least: &Option<String>) -> Result<Filter, Failure> {
    let quality_at_least = quality_at_least.as_deref().map(str::parse).transpose()?;
    Ok(Filter { repo: repo.clone(), quality_at_least, ..Filter::default() })
}

#[derive(Clone, Copy)]
pub struct Page {
    pub offset: usize,
    pub limit: Option<usize>,
}

impl Page {
    pub fn of<T, Shown: Serialize>(self, all: &[T], show: impl FnMut(&T) -> Shown) -> Value {
        let limit = self.limit.unwrap_or(DEFAULT_LIMIT);
        let items: Vec<_> = all.iter().skip(self.offset).take(limit).map(show).collect();
        let next = Some(self.offset.saturating_add(limit)).filter(|next| *next < all.len());
        json!({ "items": items, "total": all.len(), "nextOffset": next })
    }

    /// For a list beside the one that is paged.
    pub fn first(self) -> Self {
        Self { offset: 0, ..self }
    }
}
