-- All that decides whether a URN is a node, and which: its own observations, and the welds at either end.
SELECT rowid, body FROM observations WHERE anchor = ?1 AND kind IN ('node', 'weld')
UNION ALL
SELECT rowid, body FROM observations WHERE target = ?1 AND kind = 'weld'
