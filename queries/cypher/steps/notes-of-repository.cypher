MATCH (n:CrNote {repo: $repo}) USING INDEX n:CrNote(repo)
RETURN n.key AS key, n.repo AS repo, n.layer AS layer, n.body AS body
