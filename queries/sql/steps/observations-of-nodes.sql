SELECT rowid, linked, body FROM observations WHERE anchor = ?1 AND kind IN ('node', 'weld')
UNION ALL
SELECT rowid, linked, body FROM observations WHERE target = ?1 AND kind = 'weld'
