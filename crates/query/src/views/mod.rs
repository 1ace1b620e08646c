//! The views. Their names and columns are a public interface: add to them, and change none.

mod cycles;
mod databases;
mod facts;
mod fields;
mod gaps;
mod source;

use rusqlite::types::Value;

pub(crate) use self::{facts::USES, source::Source};
use crate::Error;

pub struct View {
    pub name: &'static str,
    /// What one row is.
    pub about: &'static str,
    /// Separated by spaces.
    pub own_columns: &'static str,
    /// Those that it has in common with others, after its own.
    pub shared_columns: &'static [&'static str],
    pub(crate) rows: fn(&Source) -> Result<Vec<Cells>, Error>,
}

impl View {
    /// Where a thing is, and who answers for it.
    pub const PLACE: &str = "repo service service_urn team file line";
    /// How far to trust it.
    pub const TRUST: &str = "tier rank source extractors";

    pub fn columns(&self) -> impl Iterator<Item = &'static str> {
        [self.own_columns].into_iter().chain(self.shared_columns.iter().copied()).flat_map(str::split_whitespace)
    }
}

const OF_FACT: &[&str] = &[View::TRUST, View::PLACE];

pub const VIEWS: &[View] = &[
    View {
        name: "nodes",
        about: "a node",
        own_columns: "urn label name properties disputed needs_review",
        shared_columns: OF_FACT,
        rows: facts::nodes,
    },
    View {
        name: "edges",
        about: "an edge",
        own_columns: "type from_urn to_urn properties disputed needs_review",
        shared_columns: OF_FACT,
        rows: facts::edges,
    },
    View {
        name: "uses",
        about: "what a function or file (`code`) calls, reads, writes, publishes to or listens to",
        own_columns: "type label name urn code from_urn",
        shared_columns: OF_FACT,
        rows: facts::uses,
    },
    View {
        name: "reaches",
        about: "what an endpoint, a scheduled job or a listener (`entry`) does, through the calls inside its service",
        own_columns: "entry entry_label entry_urn type label name urn code",
        shared_columns: OF_FACT,
        rows: facts::reaches,
    },
    View {
        name: "services",
        about: "a service; `unread` says why its code was not read",
        own_columns: "urn name path unread",
        shared_columns: OF_FACT,
        rows: facts::services,
    },
    View {
        name: "endpoints",
        about: "an endpoint that is served; `auth` is required, none or unknown",
        own_columns: "urn name method path protocol auth middleware handler",
        shared_columns: OF_FACT,
        rows: facts::endpoints,
    },
    View {
        name: "dependencies",
        about: "a way (`via`) in which a service depends on another",
        own_columns: "depends_on to_urn via",
        shared_columns: OF_FACT,
        rows: facts::dependencies,
    },
    View {
        name: "cycles",
        about: "a dependency that is part of a cycle, with the surest `path` around it",
        own_columns: "depends_on to_urn via path",
        shared_columns: OF_FACT,
        rows: cycles::rows,
    },
    View {
        name: "databases",
        about: "a database that a service connects to; `urn` is NULL if nothing says which it is",
        own_columns: "urn name technology",
        shared_columns: OF_FACT,
        rows: databases::rows,
    },
    View {
        name: "fields",
        about: "a field of a table, channel or endpoint; `part` is column, payload, request or response",
        own_columns: "urn label name part field field_type required",
        shared_columns: OF_FACT,
        rows: fields::rows,
    },
    View {
        name: "witnesses",
        about: "a witness of a node, or of the edge from `urn` to `to_urn`",
        own_columns: "urn type to_urn stance extractor tier source repo file line commit_id env",
        shared_columns: &[],
        rows: facts::witnesses,
    },
    View {
        name: "review",
        about: "a place of a review item, accepted or not",
        own_columns: "id code reason accepted urn label name",
        shared_columns: &[View::PLACE],
        rows: gaps::review,
    },
    View {
        name: "gaps",
        about: "a kind of fact that a gap `hides`; a hidden name, in lower case, fits the GLOB `pattern`",
        own_columns: "id code reason hides pattern urn label name",
        shared_columns: &[View::PLACE],
        rows: gaps::gaps,
    },
    View {
        name: "history",
        about: "a node or edge that was retracted, or lost an extractor's version",
        own_columns: "urn label name type to_urn ending commit_id",
        shared_columns: OF_FACT,
        rows: facts::history,
    },
    View {
        name: "tiers",
        about: "a tier; `rank` runs from 1 for Guess to 5 for Verified",
        own_columns: "tier rank shown",
        shared_columns: &[],
        rows: facts::tiers,
    },
];

pub(crate) type Cells = Vec<Value>;

macro_rules! cells {
    ($($cell:expr),* $(,)?) => { vec![$($crate::views::Cell::cell($cell)),*] };
}
use cells;

trait Cell {
    fn cell(self) -> Value;
}

impl Cell for &str {
    fn cell(self) -> Value {
        Value::Text(self.to_owned())
    }
}

impl Cell for &cr_graph::Urn {
    fn cell(self) -> Value {
        self.as_str().cell()
    }
}

impl<T: Cell> Cell for Option<T> {
    fn cell(self) -> Value {
        self.map_or(Value::Null, T::cell)
    }
}

macro_rules! as_they_are {
    ($($kind:ty),*) => {
        $(impl Cell for $kind {
            fn cell(self) -> Value {
                self.into()
            }
        })*
    };
}
as_they_are!(String, u32, bool);
