MATCH (n:CrFact) USING INDEX n:CrFact(crMarks) WHERE n.crMarks IS NOT NULL AND $mark IN split(n.crMarks, ' ')
RETURN n.crAnchor AS anchor ORDER BY anchor LIMIT $limit
