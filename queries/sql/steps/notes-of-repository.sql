SELECT key, repo, layer, body FROM notes WHERE repo = ?1
