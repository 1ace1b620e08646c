INSERT OR REPLACE INTO notes (key, repo, layer, body) VALUES (?1, ?2, ?3, ?4)
