MATCH (r:CrRepository {repo: $name}) DELETE r
