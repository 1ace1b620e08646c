// The facts whose witnesses contradict each other, also those that a declaration rejected.
MATCH (n:CrFact) WHERE n.disputed
RETURN n.crAnchor AS anchor, [label IN labels(n) WHERE NOT label STARTS WITH 'Cr'][0] AS kind, n.name AS title,
  n.source AS source, n.quality AS quality, false AS rejected
UNION ALL
MATCH (a:CrFact)-[r]->(b) WHERE r.disputed
RETURN a.crAnchor AS anchor, type(r) AS kind, a.name + ' → ' + b.name AS title,
  r.source AS source, r.quality AS quality, false AS rejected
UNION ALL
MATCH (n:CrRejected)
RETURN n.anchor AS anchor, n.kind AS kind, n.title AS title, n.crSource AS source, n.crQuality AS quality, true AS rejected
