DELETE FROM notes WHERE key = ?1 AND repo = ?2
