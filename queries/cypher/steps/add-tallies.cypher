// The names differ from those on facts, so that `MATCH (n) WHERE n.needsReview` finds no tally.
UNWIND $rows AS row
MERGE (t:CrTally {key: row.key})
ON CREATE SET t.kind = row.class.kind, t.crSource = row.class.source, t.crQuality = row.class.quality,
  t.crNeedsReview = row.class.needsReview, t.crDisputed = row.class.disputed, t.facts = 0
SET t.facts = t.facts + row.step
