UNWIND $rows AS row
MATCH (n:CrNote {hash: row.hash}) USING INDEX SEEK n:CrNote(hash, repo) WHERE n.repo IS NOT NULL AND n.key = row.key
RETURN n.key AS key, n.repo AS repo, n.layer AS layer, n.body AS body
