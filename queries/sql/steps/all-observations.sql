SELECT rowid, linked, body FROM observations
