-- How many facts there are of each label or edge type, source and tier. Every sync keeps these numbers.
SELECT kind, source, quality, needs_review, disputed, facts FROM tallies WHERE facts > 0
