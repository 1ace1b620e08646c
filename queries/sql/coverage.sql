-- Tables, channels, endpoints, interfaces and datastores, each with its source and tier.
SELECT anchor, kind, name AS title, source, quality FROM facts
WHERE kind IN ('DataContainer', 'MessageChannel', 'APIEndpoint', 'APIInterface', 'Datastore') AND NOT rejected
