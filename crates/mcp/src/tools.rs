//! The tools. Each asks one library function, and gives its answer as compact text or as a page of JSON.

mod explain;
mod impact;
mod overview;
mod policy;
mod query;
mod review;
pub mod search;
mod shape;
mod trace;
mod verify;

use std::sync::Arc;

use cr_store::Store;
use rmcp::model::{JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::compact::Compact;
use crate::{Compare, Failure, advice, arguments, freshness};

pub struct Tool {
    pub name: &'static str,
    about: fn() -> String,
    pub schema: fn() -> JsonObject,
    run: fn(&dyn Store, Value, &Compare) -> Result<Answer, Failure>,
}

enum Answer {
    Compact(Compact),
    Full(Value),
}

pub enum Reply {
    Text(String),
    Structured(Value),
}

pub static ALL: [Tool; 11] = [
    Tool {
        name: "search",
        about: || {
            "Find services, endpoints, channels, tables, functions, columns and fields by a part of their name.".into()
        },
        schema: schema::<arguments::Search>,
        run: |store, given, _| search::answer(store, parsed(given)?),
    },
    Tool {
        name: "explain",
        about: || {
            "Show one fact: its tier, the rule that gave it, its witnesses with their lines of code, and its edges."
                .into()
        },
        schema: schema::<arguments::Explain>,
        run: |store, given, _| explain::answer(store, parsed(given)?),
    },
    Tool {
        name: "impact",
        about: || {
            "Show what a change will break, and how sure that is: for a table, a column (`users.email`), an endpoint, a \
             channel or a service, or for the edits in a working tree. \"None found\" does not mean safe."
                .into()
        },
        schema: schema::<arguments::Impact>,
        run: |store, given, compare| impact::answer(store, parsed(given)?, compare),
    },
    Tool {
        name: "review",
        about: || {
            "List what the analysis could not settle, with the cure for each, or the facts that are disputed.".into()
        },
        schema: schema::<arguments::Review>,
        run: |store, given, _| review::queue(store, parsed(given)?),
    },
    Tool {
        name: "coverage",
        about: || {
            "Count the known tables, channels and endpoints by tier, and list the disputes and what could not be seen."
                .into()
        },
        schema: schema::<arguments::Coverage>,
        run: |store, given, _| review::coverage(store, parsed(given)?),
    },
    Tool {
        name: "verify",
        about: || {
            "Check claims of the form `A calls|depends on|reads|writes|publishes to|listens to|serves B`. Each is \
             supported, contradicted, outdated, ambiguous or unknown. Unknown does not mean false."
                .into()
        },
        schema: schema::<arguments::Verify>,
        run: |store, given, _| verify::answer(store, parsed(given)?),
    },
    Tool {
        name: "overview",
        about: || "Start here: the services, what depends on what, and the most used tables and channels.".into(),
        schema: schema::<arguments::Overview>,
        run: |store, given, _| overview::answer(store, parsed(given)?),
    },
    Tool {
        name: "trace",
        about: || {
            "Show what an endpoint, listener, job or service touches: the tables that it writes and reads, and the \
             channels and endpoints that it reaches, across services."
                .into()
        },
        schema: schema::<arguments::Trace>,
        run: |store, given, _| trace::answer(store, parsed(given)?),
    },
    Tool {
        name: "shape",
        about: || {
            "List a table's columns, the fields of a channel's messages, or those that an endpoint takes and returns."
                .into()
        },
        schema: schema::<arguments::Shape>,
        run: |store, given, _| shape::answer(store, parsed(given)?),
    },
    Tool {
        name: "query",
        about: query::about,
        schema: schema::<arguments::Query>,
        run: |store, given, _| query::answer(store, parsed(given)?),
    },
    Tool {
        name: "policy",
        about: policy::about,
        schema: schema::<arguments::Policy>,
        run: |store, given, _| policy::answer(store, parsed(given)?),
    },
];

impl Tool {
    pub fn described(&self) -> rmcp::model::Tool {
        let annotations = ToolAnnotations::new().read_only(true).open_world(false);
        rmcp::model::Tool::new(self.name, (self.about)(), Arc::new((self.schema)())).with_annotations(annotations)
    }

    /// An error is advice for the agent.
    pub fn call(&self, store: &dyn Store, given: JsonObject, compare: &Compare) -> Result<Reply, String> {
        let reply = || match (self.run)(store, Value::Object(given), compare)? {
            Answer::Compact(compact) => Ok(Reply::Text(compact.text(store)?)),
            Answer::Full(mut answer) => {
                let mut cited = freshness::Cited::new();
                freshness::collect_places(&answer, &mut cited);
                answer["analysed"] = json!(freshness::of(store, &cited)?);
                Ok(Reply::Structured(answer))
            }
        };
        reply().map_err(|failure: Failure| advice::on(&failure, self, store))
    }
}

fn schema<T: JsonSchema>() -> JsonObject {
    schemars::schema_for!(T).as_object().cloned().unwrap_or_default()
}

fn parsed<T: DeserializeOwned>(given: Value) -> Result<T, Failure> {
    Ok(serde_json::from_value(given)?)
}
