MATCH (o:CrObservation {repo: $repo}) USING INDEX o:CrObservation(repo) WHERE o.notable
RETURN id(o) AS id, o.linked AS linked, o.body AS body
