UNWIND $rows AS row
CALL (row) { MATCH (old:CrRejected {anchor: row.anchor}) DELETE old }
UNWIND row.facts AS fact
CREATE (n:CrRejected) SET n = fact, n.anchor = row.anchor
