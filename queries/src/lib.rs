//! The named graph queries. Each is a file, so that it can be read and run without `cr`.

/// The queries of the embedded store.
pub mod sql {
    /// Entry `n` takes a store from format `n` to format `n + 1`. A released entry never changes.
    pub const MIGRATIONS: &[&str] = &[include_str!("../sql/schema-1.sql")];

    pub const ALL_OBSERVATIONS: &str = include_str!("../sql/all-observations.sql");
    pub const ANALYSED_AT: &str = include_str!("../sql/analysed-at.sql");
    pub const ANCHORS_NAMED: &str = include_str!("../sql/anchors-named.sql");
    pub const ANCHORS_OF_EDGES_INTO: &str = include_str!("../sql/anchors-of-edges-into.sql");
    pub const ANCHORS_OF_REPOSITORY: &str = include_str!("../sql/anchors-of-repository.sql");
    pub const ANCHORS_WITH_LABEL: &str = include_str!("../sql/anchors-with-label.sql");
    pub const CLAIMS: &str = include_str!("../sql/claims.sql");
    pub const CLAIMS_OF_HOLDER: &str = include_str!("../sql/claims-of-holder.sql");
    pub const DELETE_FACTS: &str = include_str!("../sql/delete-facts.sql");
    pub const DELETE_NOTE: &str = include_str!("../sql/delete-note.sql");
    pub const DELETE_OBSERVATION: &str = include_str!("../sql/delete-observation.sql");
    pub const DISPUTED: &str = include_str!("../sql/disputed.sql");
    pub const EDGES_FROM: &str = include_str!("../sql/edges-from.sql");
    pub const HAS_OBSERVATIONS: &str = include_str!("../sql/has-observations.sql");
    pub const HISTORY: &str = include_str!("../sql/history.sql");
    pub const INSERT_FACT: &str = include_str!("../sql/insert-fact.sql");
    pub const INSERT_HISTORY: &str = include_str!("../sql/insert-history.sql");
    pub const INSERT_OBSERVATION: &str = include_str!("../sql/insert-observation.sql");
    pub const LINKED_OBSERVATIONS: &str = include_str!("../sql/linked-observations.sql");
    pub const NODE_NAMES: &str = include_str!("../sql/node-names.sql");
    pub const NOTES_OF_REPOSITORY: &str = include_str!("../sql/notes-of-repository.sql");
    pub const NOTES_UNDER_KEY: &str = include_str!("../sql/notes-under-key.sql");
    pub const OBSERVATIONS_OF_NODE: &str = include_str!("../sql/observations-of-node.sql");
    pub const OBSERVATIONS_OF_REPOSITORY: &str = include_str!("../sql/observations-of-repository.sql");
    pub const REPOSITORIES: &str = include_str!("../sql/repositories.sql");
    pub const REPOSITORY_FOLDER: &str = include_str!("../sql/repository-folder.sql");
    pub const REVIEW_PENDING: &str = include_str!("../sql/review-pending.sql");
    pub const SAVE_ANALYSIS: &str = include_str!("../sql/save-analysis.sql");
    pub const SAVE_NOTE: &str = include_str!("../sql/save-note.sql");
    pub const SAVE_REPOSITORY: &str = include_str!("../sql/save-repository.sql");
}
