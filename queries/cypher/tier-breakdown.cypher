// How many facts there are of each label or edge type, source and tier. Every sync keeps these numbers.
MATCH (t:CrTally) WHERE t.facts > 0
RETURN t.kind AS kind, t.crSource AS source, t.crQuality AS quality, t.crNeedsReview AS needsReview,
  t.crDisputed AS disputed, t.facts AS facts
