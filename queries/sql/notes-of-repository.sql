SELECT key, body FROM notes WHERE repo = ?1 AND layer = ?2
