// Tables, channels, endpoints, interfaces and datastores, each with its source and tier.
MATCH (n:DataContainer|MessageChannel|APIEndpoint|APIInterface|Datastore)
RETURN n.crAnchor AS anchor, [label IN labels(n) WHERE NOT label STARTS WITH 'Cr'][0] AS kind, n.name AS title,
  n.source AS source, n.quality AS quality
