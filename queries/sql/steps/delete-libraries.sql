DELETE FROM libraries WHERE repo = ?1
