UNWIND $anchors AS anchor UNWIND ['node', 'weld'] AS kind
MATCH (o:CrObservation {anchor: anchor, kind: kind}) USING INDEX o:CrObservation(anchor, kind)
RETURN id(o) AS id, o.linked AS linked, o.body AS body
UNION ALL
UNWIND $anchors AS anchor
MATCH (o:CrObservation {target: anchor, kind: 'weld'}) USING INDEX o:CrObservation(target, kind)
RETURN id(o) AS id, o.linked AS linked, o.body AS body
