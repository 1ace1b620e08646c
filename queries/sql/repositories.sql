SELECT name, last_commit, folder FROM repositories ORDER BY name
