//! How much a comparison has looked at, which is all that "none found" speaks for.

use cr_graph::{EdgeType, Label};
use serde::Serialize;

use super::Versions;
use crate::{Error, steps::is_served};

/// What the repository had at the merge base.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Compared {
    pub changed_files: usize,
    pub endpoints: usize,
    pub calls: usize,
    pub channels: usize,
    pub tables: usize,
    /// Of requests, responses, payloads and rows.
    pub shapes: usize,
    /// In which dependents were looked for, with this one.
    pub repositories: usize,
}

impl Compared {
    pub(super) fn of(versions: &Versions) -> Result<Self, Error> {
        let (changed_files, repositories) = (versions.changed_files.len(), versions.after.store.repository_count()?);
        let mut compared = Self { changed_files, repositories, ..Self::default() };
        for fact in versions.before.repository(versions.repo)?.iter() {
            let called = fact.edge().filter(|it| it.kind == EdgeType::Calls).map(|it| versions.before.node(&it.to));
            let is_call = called.transpose()?.flatten().is_some_and(|it| it.label() == Some(Label::ApiEndpoint));
            compared.calls += usize::from(is_call);
            compared.endpoints += usize::from(is_served(fact));
            compared.channels += usize::from(fact.label() == Some(Label::MessageChannel));
            compared.tables += usize::from(fact.label() == Some(Label::DataContainer));
            compared.shapes += usize::from(fact.label() == Some(Label::DataStructure));
            compared.shapes += ["takes", "returns"].iter().filter(|it| fact.properties().contains_key(it)).count();
        }
        Ok(compared)
    }
}
