SELECT rowid, linked, body FROM observations WHERE repo = (SELECT id FROM repositories WHERE name = ?1) AND notable
