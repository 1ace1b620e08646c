DELETE FROM observations WHERE rowid = ?1
