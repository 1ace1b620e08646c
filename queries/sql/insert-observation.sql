INSERT INTO observations (repo, anchor, target, kind, body) VALUES (?1, ?2, ?3, ?4, ?5)
