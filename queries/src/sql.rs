//! The queries of the embedded store.

/// Entry `n` takes a store from format `n` to format `n + 1`. A released entry never changes.
pub const MIGRATIONS: &[&str] = &[include_str!("../sql/schema-1.sql")];

queries! {
    "sql":
    COVERAGE = "coverage.sql",
    DISPUTED = "disputed.sql",
    FACTS_BY_EXTRACTOR = "facts-by-extractor.sql",
    REVIEW_PENDING = "review-pending.sql",
    TIER_BREAKDOWN = "tier-breakdown.sql",
    UNTAGGED = "untagged.sql",

    ADD_TALLIES = "steps/add-tallies.sql",
    ALL_OBSERVATIONS = "steps/all-observations.sql",
    ANCHORS_NAMED = "steps/anchors-named.sql",
    ANCHORS_OF_EDGES_INTO = "steps/anchors-of-edges-into.sql",
    ANCHORS_OF_REPOSITORY = "steps/anchors-of-repository.sql",
    ANCHORS_WITH_LABEL = "steps/anchors-with-label.sql",
    CLAIMS_OF_HOLDER = "steps/claims-of-holder.sql",
    CLAIMS = "steps/claims.sql",
    DELETE_FACTS = "steps/delete-facts.sql",
    DELETE_HISTORY = "steps/delete-history.sql",
    DELETE_LIBRARIES = "steps/delete-libraries.sql",
    DELETE_NOTES = "steps/delete-notes.sql",
    DELETE_OBSERVATIONS = "steps/delete-observations.sql",
    DELETE_REPOSITORY = "steps/delete-repository.sql",
    EDGES_FROM = "steps/edges-from.sql",
    HISTORY = "steps/history.sql",
    INSERT_FACTS = "steps/insert-facts.sql",
    INSERT_HISTORY = "steps/insert-history.sql",
    INSERT_LIBRARIES = "steps/insert-libraries.sql",
    INSERT_NOTES = "steps/insert-notes.sql",
    INSERT_OBSERVATIONS = "steps/insert-observations.sql",
    LIBRARIES = "steps/libraries.sql",
    LIBRARY_DIGESTS = "steps/library-digests.sql",
    NODE_NAMES = "steps/node-names.sql",
    NOTES_OF_REPOSITORY = "steps/notes-of-repository.sql",
    NOTES_UNDER_KEYS = "steps/notes-under-keys.sql",
    OBSERVATIONS_OF_NODES = "steps/observations-of-nodes.sql",
    OBSERVATIONS_OF_REPOSITORY = "steps/observations-of-repository.sql",
    REPOSITORIES_CALLED = "steps/repositories-called.sql",
    REPOSITORIES = "steps/repositories.sql",
    REPOSITORY_COUNT = "steps/repository-count.sql",
    SAVE_REPOSITORY = "steps/save-repository.sql",
    SEARCH = "steps/search.sql",
    SERVICES = "steps/services.sql",
}
