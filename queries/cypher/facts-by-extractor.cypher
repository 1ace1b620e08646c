// The facts of the extractor $extractor, given as `name@v1`, or as `name` for all its versions.
MATCH (n:CrFact|CrUntagged)
WHERE any(id IN split(n.evidence_extractors, ' ') WHERE id = $extractor OR id STARTS WITH $extractor + '@')
RETURN n.crAnchor AS anchor, [label IN labels(n) WHERE NOT label STARTS WITH 'Cr'][0] AS kind, n.name AS title,
  n.source AS source, n.quality AS quality, n.evidence_extractors AS extractors
UNION ALL
MATCH (a:CrFact|CrUntagged)-[r]->(b)
WHERE any(id IN split(r.evidence_extractors, ' ') WHERE id = $extractor OR id STARTS WITH $extractor + '@')
RETURN a.crAnchor AS anchor, type(r) AS kind, a.name + ' → ' + b.name AS title,
  r.source AS source, r.quality AS quality, r.evidence_extractors AS extractors
