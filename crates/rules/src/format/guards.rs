//! How a framework's middleware is found and tried.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Bindings, Expression, Several};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Guards {
    /// The packs whose routes and middleware this is about, without language and version.
    #[serde(default)]
    pub covers: Vec<String>,
    /// The steps before the endpoint's handler, in order. Without it, they are those of the mount graph.
    pub chain: Option<Expression>,
    /// Runs the step `it` as the framework does.
    pub tries: Option<Expression>,
    /// What the framework calls, where the endpoint's handler is something that this hands the request on to.
    pub entry: Option<Expression>,
    /// Calls the handler `it` as the framework does.
    pub handler: Option<Expression>,
    /// Types that only trials know. Calling a `Next` passes the request on.
    #[serde(default)]
    pub types: BTreeMap<String, Several<String>>,
    /// The starts of the names of libraries that never ask for credentials.
    #[serde(default)]
    pub harmless: Vec<String>,
    #[serde(default)]
    pub rules: Vec<GuardRule>,
}

/// What a library does in a trial. The first rule that applies to a call or member counts.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GuardRule {
    pub call: Option<Several<String>>,
    pub member: Option<Several<String>>,
    pub r#let: Option<Bindings>,
    pub when: Option<Expression>,
    pub unless: Option<Expression>,
    /// Its value. If that is not given, it is null.
    pub gives: Option<Expression>,
}

impl GuardRule {
    pub fn paths(&self) -> impl Iterator<Item = String> {
        let calls = self.call.iter().flat_map(|it| &it.0).map(|callee| format!("{callee}()"));
        calls.chain(self.member.iter().flat_map(|it| &it.0).cloned())
    }
}
