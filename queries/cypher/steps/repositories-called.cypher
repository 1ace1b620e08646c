MATCH (r:CrRepository {lastPart: $lastPart}) USING INDEX r:CrRepository(lastPart) RETURN r.body AS body
