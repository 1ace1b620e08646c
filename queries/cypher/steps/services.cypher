MATCH (n:Service) USING INDEX n:Service(crSearch) WHERE n.crSearch >= '' AND n:CrFact
RETURN n.crSearch AS name, n.crAnchor AS anchor ORDER BY name, anchor LIMIT $limit
