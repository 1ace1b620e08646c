// The flagged nodes and edges, also those whose items a team has accepted.
MATCH (n:CrFact|CrUntagged) WHERE n.needsReview
RETURN n.crAnchor AS anchor, [label IN labels(n) WHERE NOT label STARTS WITH 'Cr'][0] AS kind, n.name AS title,
  n.source AS source, n.quality AS quality
UNION ALL
MATCH (a:CrFact|CrUntagged)-[r]->(b) WHERE r.needsReview
RETURN a.crAnchor AS anchor, type(r) AS kind, a.name + ' → ' + b.name AS title, r.source AS source, r.quality AS quality
