MATCH (r:CrRepository) RETURN count(r) AS count
