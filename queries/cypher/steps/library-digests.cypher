UNWIND $rows AS row
MATCH (l:CrLibrary {hash: row.hash}) USING INDEX l:CrLibrary(hash) WHERE l.key = row.key
RETURN l.key AS name, l.repo AS repo, l.digest AS digest
