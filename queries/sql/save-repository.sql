INSERT INTO repositories (name, last_commit, folder, named_by) VALUES (?1, ?2, ?3, ?4)
ON CONFLICT (name) DO UPDATE SET last_commit = ?2, folder = ?3, named_by = ?4
RETURNING id
