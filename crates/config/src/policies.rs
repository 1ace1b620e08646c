//! The section `policies`. Each doc comment is shown in editors, through the schema.

use std::collections::BTreeSet;

use cr_graph::{EdgeType, Label};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::checks::check_date;
use crate::{Config, Error};

/// A rule of the architecture. It has one of `use`, `forbid` and `query`.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields, extend("x-strict" = true))]
pub struct Policy {
    #[serde(rename = "$line")]
    #[schemars(skip)]
    pub line: u32,
    /// A policy that `cr` ships. `cr policy --list` describes them.
    #[serde(rename = "use")]
    #[schemars(extend("enum" = cr_queries::policies::names()))]
    pub shipped: Option<String>,
    /// Its name in reports and baselines.
    pub id: Option<String>,
    /// Why the team has it. Each violation shows this.
    pub because: Option<String>,
    pub level: Level,
    /// What no code may do. All the keys that are given must fit.
    pub forbid: Option<Forbid>,
    /// A SELECT over the views of `cr query`. Each row is a violation.
    pub query: Option<String>,
    /// Violations that the team lives with.
    pub except: Vec<Exception>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// A violation fails the gate.
    #[default]
    Error,
    /// A violation is only shown.
    Warning,
}

/// Each key takes one value or a list, and `*` in a name stands for any text.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, extend("x-strict" = true))]
pub struct Forbid {
    /// The service whose code acts, by its name or folder.
    pub service: Vec<String>,
    /// The team that owns that code.
    pub team: Vec<String>,
    /// The repository of that code.
    pub repo: Vec<String>,
    /// The file that acts, relative to its repository.
    pub file: Vec<String>,
    #[schemars(with = "Vec<String>", extend("items" = { "type": "string", "enum": FORBIDDEN_EDGES }))]
    pub edge: Vec<EdgeType>,
    /// The label of what is acted on.
    #[schemars(with = "Vec<String>", extend("items" = { "type": "string", "enum": FORBIDDEN_LABELS }))]
    pub label: Vec<Label>,
    /// The name of what is acted on, as `cr list` shows it.
    pub name: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Exception {
    /// A violation's name, URN or id. `*` stands for any text.
    Named(String),
    Detailed(DetailedException),
}

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, extend("x-strict" = true))]
pub struct DetailedException {
    #[serde(rename = "$line")]
    #[schemars(skip)]
    pub line: u32,
    /// A violation's name, URN or id. `*` stands for any text.
    pub name: Option<String>,
    /// Only the violations of this service.
    pub service: Option<String>,
    pub because: Option<String>,
    /// The last day on which it holds, as `2030-01-31`.
    pub expires: Option<String>,
}

pub const FORBIDDEN_EDGES: [EdgeType; 6] = [
    EdgeType::Calls,
    EdgeType::Reads,
    EdgeType::Writes,
    EdgeType::PublishesTo,
    EdgeType::ListensTo,
    EdgeType::DependsOn,
];
const FORBIDDEN_LABELS: [Label; 4] = [Label::ApiEndpoint, Label::DataContainer, Label::MessageChannel, Label::Service];

impl Policy {
    pub fn name(&self) -> &str {
        self.id.as_deref().or(self.shipped.as_deref()).unwrap_or_default()
    }

    fn fault(&self) -> Option<String> {
        let forms = [self.shipped.is_some(), self.forbid.is_some(), self.query.is_some()];
        let message = match forms.iter().filter(|is_given| **is_given).count() {
            0 => "this policy has no rule; add `use`, `forbid` or `query` to it",
            2.. => "a policy has one of `use`, `forbid` and `query`; start a second policy with `- `",
            _ if self.name().is_empty() => "this policy has no name; add `id: …` to it",
            _ => return self.forbid.as_ref()?.fault(),
        };
        Some(message.to_owned())
    }
}

impl Forbid {
    /// The label of what an edge of this type leads to.
    pub fn label_of(edge: EdgeType) -> Label {
        match edge {
            EdgeType::Calls => Label::ApiEndpoint,
            EdgeType::Reads | EdgeType::Writes => Label::DataContainer,
            EdgeType::PublishesTo | EdgeType::ListensTo => Label::MessageChannel,
            _ => Label::Service,
        }
    }

    fn fault(&self) -> Option<String> {
        if *self == Self::default() {
            return Some("`forbid` is empty; give it a `service`, an `edge` or a `name`".to_owned());
        }
        let leads_nowhere = |edge: &&EdgeType| !self.label.is_empty() && !self.label.contains(&Self::label_of(**edge));
        let edge = self.edge.iter().find(leads_nowhere)?;
        Some(format!("a `{edge}` edge leads only to a {}; add that label, or leave `label` out", Self::label_of(*edge)))
    }
}

pub(crate) fn check(config: &Config) -> Result<(), Error> {
    let mut names = BTreeSet::new();
    for policy in &config.sections.policies {
        policy.fault().map_or(Ok(()), |message| Err(config.error_in(policy.line, &message)))?;
        if !names.insert(policy.name()) {
            let message = format!("`{}` is there twice; join the entries, or give each its own id", policy.name());
            return Err(config.error_in(policy.line, &message));
        }
        for exception in &policy.except {
            let Exception::Detailed(DetailedException { line, name, service, expires, .. }) = exception else {
                continue;
            };
            if name.is_none() && service.is_none() {
                return Err(config.source.error(
                    *line,
                    "",
                    "this exception names nothing".to_owned(),
                    Some(CURE.into()),
                ));
            }
            expires.iter().try_for_each(|date| check_date(config, *line, date))?;
        }
    }
    Ok(())
}

const CURE: &str = "add `name: …` or `service: …` to it";
