// An anchor is 64 bits of a URN's hash. Texts that may be too long for an index are indexed by such a hash too.
CREATE CONSTRAINT cr_store IF NOT EXISTS FOR (n:CrStore) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT cr_fact IF NOT EXISTS FOR (n:CrFact) REQUIRE n.crAnchor IS UNIQUE;
CREATE INDEX cr_fact_name IF NOT EXISTS FOR (n:CrFact) ON (n.crName);
CREATE INDEX cr_fact_marks IF NOT EXISTS FOR (n:CrFact) ON (n.crMarks);
CREATE INDEX cr_service_search IF NOT EXISTS FOR (n:Service) ON (n.crSearch);
CREATE INDEX cr_untagged IF NOT EXISTS FOR (n:CrUntagged) ON (n.crAnchor);
CREATE INDEX cr_rejected IF NOT EXISTS FOR (n:CrRejected) ON (n.anchor);
CREATE INDEX cr_observation_repo IF NOT EXISTS FOR (n:CrObservation) ON (n.repo);
CREATE INDEX cr_observation_anchor IF NOT EXISTS FOR (n:CrObservation) ON (n.anchor, n.kind);
CREATE INDEX cr_observation_target IF NOT EXISTS FOR (n:CrObservation) ON (n.target, n.kind);
CREATE INDEX cr_note_key IF NOT EXISTS FOR (n:CrNote) ON (n.hash, n.repo);
CREATE INDEX cr_note_repo IF NOT EXISTS FOR (n:CrNote) ON (n.repo);
CREATE INDEX cr_repository IF NOT EXISTS FOR (n:CrRepository) ON (n.lastPart);
CREATE INDEX cr_library_name IF NOT EXISTS FOR (n:CrLibrary) ON (n.hash);
CREATE INDEX cr_library_repo IF NOT EXISTS FOR (n:CrLibrary) ON (n.repo);
CREATE INDEX cr_tally IF NOT EXISTS FOR (n:CrTally) ON (n.key);
CALL db.awaitIndexes();
MERGE (store:CrStore {id: 1})
ON CREATE SET store.format = $format, store.generation = 0, store.historyLength = 0,
  store.foreignCounts = [0, 0], store.foreignEdges = [];
