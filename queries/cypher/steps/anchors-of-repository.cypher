MATCH (o:CrObservation {repo: $repo}) USING INDEX o:CrObservation(repo) RETURN DISTINCT o.anchor AS anchor
