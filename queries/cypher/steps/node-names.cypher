MATCH (n:CrFact) WHERE n.name IS :: STRING NOT NULL RETURN n.crAnchor AS anchor, n.name AS name
