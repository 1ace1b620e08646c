MATCH (r:CrRepository) RETURN r.body AS body
