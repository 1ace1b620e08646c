MATCH (o:CrObservation) RETURN id(o) AS id, o.linked AS linked, o.body AS body
