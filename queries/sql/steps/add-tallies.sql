INSERT INTO tallies (kind, source, quality, needs_review, disputed, facts) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
ON CONFLICT DO UPDATE SET facts = facts + ?6
