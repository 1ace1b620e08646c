UNWIND $rows AS id MATCH (o) WHERE id(o) = id DETACH DELETE o
