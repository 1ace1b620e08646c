UNWIND $rows AS row CREATE (n:CrNote) SET n = row
