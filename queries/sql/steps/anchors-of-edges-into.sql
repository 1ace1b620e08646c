SELECT anchor FROM observations WHERE target = ?1 AND kind = 'edge'
