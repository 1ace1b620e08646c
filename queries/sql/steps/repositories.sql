SELECT body FROM repositories
