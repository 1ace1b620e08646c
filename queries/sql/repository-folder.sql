SELECT folder FROM repositories WHERE name = ?1
