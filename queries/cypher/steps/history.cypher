MATCH (h:CrHistory) RETURN h.body AS body ORDER BY h.position
