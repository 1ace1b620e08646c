UNWIND $rows AS row
MERGE (n:CrFact {crAnchor: row.anchor})
REMOVE n:$(row.staleLabels)
SET n:$(row.label), n += row.properties
