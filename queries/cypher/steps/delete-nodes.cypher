// A node to which others added a relationship, a label or a property stays, as an untagged fact.
UNWIND $rows AS row
MATCH (n:CrFact {crAnchor: row.anchor}) USING INDEX n:CrFact(crAnchor)
WITH n, COUNT { (n)--() } > 0 OR size(labels(n)) > 2 OR any(key IN keys(n) WHERE NOT key IN row.keys) AS isShared
FOREACH (_ IN CASE WHEN isShared THEN [1] ELSE [] END |
  REMOVE n:CrFact, n.source, n.quality, n.disputed, n.lastSeenCommit, n.crMarks SET n:CrUntagged)
FOREACH (_ IN CASE WHEN isShared THEN [] ELSE [1] END | DELETE n)
