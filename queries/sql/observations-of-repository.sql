SELECT rowid, body FROM observations WHERE repo = ?1 AND NOT linked
