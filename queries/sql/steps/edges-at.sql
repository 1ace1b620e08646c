SELECT rowid, linked, body FROM observations WHERE anchor = ?1 AND kind = 'edge' AND instr(?2, ' ' || edge_type || ' ')
UNION ALL
SELECT rowid, linked, body FROM observations WHERE target = ?1 AND kind = 'edge' AND instr(?2, ' ' || edge_type || ' ')
