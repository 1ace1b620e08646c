// How many nodes and relationships are not ours. Neo4j keeps each of these counts, and visits nothing for them.
CALL () { MATCH (n) RETURN count(n) AS nodes }
CALL () { MATCH ()-[r]->() RETURN count(r) AS edges }
CALL () {
  MATCH (n:CrFact) RETURN count(n) AS count
  UNION ALL MATCH (n:CrObservation) RETURN count(n) AS count
  UNION ALL MATCH (n:CrNote) RETURN count(n) AS count
  UNION ALL MATCH (n:CrHistory) RETURN count(n) AS count
  UNION ALL MATCH (n:CrRepository) RETURN count(n) AS count
  UNION ALL MATCH (n:CrLibrary) RETURN count(n) AS count
  UNION ALL MATCH (n:CrRejected) RETURN count(n) AS count
  UNION ALL MATCH (n:CrTally) RETURN count(n) AS count
  UNION ALL MATCH (n:CrStore) RETURN count(n) AS count
}
WITH nodes, edges, sum(count) AS ourNodes
CALL () { MATCH (t:CrTally) WHERE t.kind IN $types RETURN sum(t.facts) AS ourEdges }
CALL () { MATCH (n:CrUntagged) RETURN count(n) AS tagged }
MATCH (store:CrStore)
WITH store, tagged, [nodes - ourNodes, edges - ourEdges] AS counts
RETURN counts, counts <> store.foreignCounts AS hasChanged, tagged + size(store.foreignEdges) > 0 AS hasTagged
