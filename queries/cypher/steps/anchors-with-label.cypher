// Another label takes the place of this one.
MATCH (n:Service) RETURN n.crAnchor AS anchor
