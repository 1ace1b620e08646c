SELECT name, repo, digest FROM libraries WHERE name = ?1
