// A retracted fact that stayed for the sake of what others added is ours again when it comes back.
UNWIND $rows AS anchor
MATCH (n:CrUntagged {crAnchor: anchor}) USING INDEX n:CrUntagged(crAnchor)
WITH anchor, head(collect(n)) AS n
REMOVE n:CrUntagged SET n:CrFact
