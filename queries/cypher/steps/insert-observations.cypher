UNWIND $rows AS row CREATE (o:CrObservation) SET o = row
