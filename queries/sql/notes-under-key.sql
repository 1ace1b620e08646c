SELECT body FROM notes WHERE key = ?1
