MATCH (h:CrHistory) DELETE h
