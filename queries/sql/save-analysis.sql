INSERT OR REPLACE INTO analyses (repo, path, unix_micros) VALUES (?1, ?2, ?3)
