MATCH (n:CrFact {crName: $name}) USING INDEX n:CrFact(crName) RETURN n.crAnchor AS anchor
