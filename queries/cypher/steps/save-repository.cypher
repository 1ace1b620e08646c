MERGE (r:CrRepository {lastPart: $lastPart, repo: $name}) SET r.body = $body
