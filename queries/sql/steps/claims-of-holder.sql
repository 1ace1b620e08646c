SELECT rowid, linked, body FROM observations WHERE anchor = ?1 AND kind = 'claim'
