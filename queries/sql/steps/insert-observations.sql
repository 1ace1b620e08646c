INSERT INTO observations (repo, anchor, target, kind, edge_type, linked, notable, body)
VALUES ((SELECT id FROM repositories WHERE name = ?1), ?2, ?3, ?4, ?5, ?6, ?7, ?8)
