MATCH (n:CrFact) WHERE n.crSearch CONTAINS $text
RETURN n.crSearch AS name, n.crAnchor AS anchor ORDER BY size(name), name, anchor LIMIT $limit
