// A source or tier that the writer gave is kept beside ours, under another name.
CALL () {
  MATCH (n) WHERE NOT n:CrFact AND any(label IN labels(n) WHERE label IN $labels)
  FOREACH (_ IN CASE WHEN n:CrUntagged THEN [] ELSE [1] END |
    SET n.claimedSource = n.source, n.claimedQuality = n.quality, n.claimedExtractors = n.evidence_extractors)
  SET n:CrUntagged, n += $grounding
}
MATCH (store:CrStore)
CALL (store) {
  MATCH (:CrFact|CrUntagged)-[r]->(:CrFact|CrUntagged) WHERE r.crKey IS NULL AND type(r) IN $types
  FOREACH (_ IN CASE WHEN r.evidence_extractors = 'untagged@v1' THEN [] ELSE [1] END |
    SET r.claimedSource = r.source, r.claimedQuality = r.quality, r.claimedExtractors = r.evidence_extractors)
  SET r += $grounding
  RETURN collect(elementId(r)) AS edges
}
SET store.foreignEdges = edges, store.foreignCounts = $counts
