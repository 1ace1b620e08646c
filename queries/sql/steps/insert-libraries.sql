INSERT INTO libraries (name, repo, digest, body) VALUES (?1, ?2, ?3, ?4)
