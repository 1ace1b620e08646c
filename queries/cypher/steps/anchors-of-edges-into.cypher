UNWIND $anchors AS anchor
MATCH (o:CrObservation {target: anchor, kind: 'edge'}) USING INDEX o:CrObservation(target, kind)
RETURN DISTINCT o.anchor AS anchor
