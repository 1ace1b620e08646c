INSERT INTO repositories (name, last_commit, folder) VALUES (?1, ?2, ?3)
ON CONFLICT (name) DO UPDATE SET last_commit = ?2, folder = ?3
RETURNING id
