SELECT body FROM repositories WHERE last_part = ?1
