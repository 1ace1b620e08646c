SELECT key, repo, layer, body FROM notes WHERE key = ?1
