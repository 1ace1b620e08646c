UNWIND $anchors AS anchor
MATCH (o:CrObservation {anchor: anchor, kind: 'edge'}) USING INDEX o:CrObservation(anchor, kind)
WHERE o.edgeType IN $types
RETURN id(o) AS id, o.linked AS linked, o.body AS body
UNION ALL
UNWIND $anchors AS anchor
MATCH (o:CrObservation {target: anchor, kind: 'edge'}) USING INDEX o:CrObservation(target, kind)
WHERE o.edgeType IN $types
RETURN id(o) AS id, o.linked AS linked, o.body AS body
