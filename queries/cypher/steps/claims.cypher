MATCH (o:CrObservation {repo: $repo}) USING INDEX o:CrObservation(repo) WHERE o.kind = 'claim'
RETURN id(o) AS id, o.linked AS linked, o.body AS body
