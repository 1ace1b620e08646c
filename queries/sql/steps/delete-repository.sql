DELETE FROM repositories WHERE name = ?1
