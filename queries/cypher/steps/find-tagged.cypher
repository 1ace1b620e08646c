// `describe-foreign` follows.
CALL () {
  MATCH (n:CrUntagged)
  RETURN n AS item, null AS type, [n] AS ends
  UNION ALL
  MATCH (store:CrStore) UNWIND store.foreignEdges AS id
  MATCH (a)-[r]->(b) WHERE elementId(r) = id AND r.crKey IS NULL AND type(r) IN $types
  RETURN r AS item, type(r) AS type, [a, b] AS ends
}
