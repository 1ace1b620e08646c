// The facts that arrived with no grounding. What others wrote in Cypher is among them after the next sync.
MATCH (n:CrFact|CrUntagged) WHERE 'untagged@v1' IN split(n.evidence_extractors, ' ')
RETURN n.crAnchor AS anchor, [label IN labels(n) WHERE NOT label STARTS WITH 'Cr'][0] AS kind, n.name AS title,
  n.source AS source, n.quality AS quality
UNION ALL
MATCH (a:CrFact|CrUntagged)-[r]->(b) WHERE 'untagged@v1' IN split(r.evidence_extractors, ' ')
RETURN a.crAnchor AS anchor, type(r) AS kind, a.name + ' → ' + b.name AS title, r.source AS source, r.quality AS quality
