UNWIND $rows AS row
MATCH (a:CrFact {crAnchor: row.from}) USING INDEX a:CrFact(crAnchor)
MATCH (b:CrFact {crAnchor: row.to}) USING INDEX b:CrFact(crAnchor)
WITH a, b, row
MATCH (a)-[r {crKey: row.properties.crKey}]->(b)
SET r += row.properties
