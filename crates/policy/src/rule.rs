//! The three forms of a policy, as statements.

use cr_config::Config;
use cr_config::policies::{Forbid, Policy};
use cr_queries::policies::{self, Shipped};
use cr_query::Statement;

use crate::Error;

pub enum Rule<'a> {
    Shipped(Shipped),
    Forbid(&'a Forbid),
    Query(Statement),
}

impl<'a> Rule<'a> {
    /// A query that names a label or an edge that there is not would pass for ever, so that is an error.
    pub fn of(policy: &'a Policy) -> Result<Self, cr_query::Error> {
        if let Some(forbid) = &policy.forbid {
            return Ok(Self::Forbid(forbid));
        }
        if let Some(shipped) = policy.shipped.as_deref().and_then(policies::named) {
            return Ok(Self::Shipped(shipped));
        }
        let statement = Statement::new(policy.query.as_deref().unwrap_or_default())?;
        match statement.unknown_words().into_iter().next() {
            Some(word) => Err(word.into()),
            None => Ok(Self::Query(statement)),
        }
    }
}

/// Checks the queries of a file's policies, without a graph.
pub fn validate(config: &Config) -> Result<(), Error> {
    config.sections.policies.iter().try_for_each(|policy| {
        let (id, place) = (policy.name().to_owned(), format!("{}:{}", config.path(), policy.line));
        Rule::of(policy).map(drop).map_err(|cause| Error::Broken { id, place, cause: cause.into() })
    })
}
