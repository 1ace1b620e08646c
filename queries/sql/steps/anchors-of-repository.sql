SELECT anchor FROM observations WHERE repo = (SELECT id FROM repositories WHERE name = ?1)
