UNWIND $rows AS row
MATCH (n:CrNote {hash: row.hash, repo: row.repo}) USING INDEX n:CrNote(hash, repo) WHERE n.key = row.key
DELETE n
