// `describe-foreign` follows.
CALL () {
  MATCH (n) WHERE NOT n:CrFact AND any(label IN labels(n) WHERE label IN $labels)
  RETURN n AS item, null AS type, [n] AS ends
  UNION ALL
  MATCH (a)-[r]->(b) WHERE r.crKey IS NULL AND type(r) IN $types
  RETURN r AS item, type(r) AS type, [a, b] AS ends
}
