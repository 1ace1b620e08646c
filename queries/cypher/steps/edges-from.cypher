UNWIND $anchors AS anchor
MATCH (o:CrObservation {anchor: anchor, kind: 'edge'}) USING INDEX o:CrObservation(anchor, kind)
RETURN id(o) AS id, o.linked AS linked, o.body AS body
