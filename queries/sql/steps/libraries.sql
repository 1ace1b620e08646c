SELECT body FROM libraries WHERE name = ?1
