SELECT count(*) FROM repositories
