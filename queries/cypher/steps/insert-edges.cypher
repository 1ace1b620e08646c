UNWIND $rows AS row
MATCH (a:CrFact {crAnchor: row.from}) USING INDEX a:CrFact(crAnchor)
MATCH (b:CrFact {crAnchor: row.to}) USING INDEX b:CrFact(crAnchor)
CREATE (a)-[r:$(row.type)]->(b)
SET r = row.properties
