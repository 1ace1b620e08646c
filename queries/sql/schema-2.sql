-- Format 2 has the tables of format 1, without the secrets that format 1 kept. `cr` purges the rows itself.
-- This table stands until the file has been rewritten, as free pages still hold what was purged.
CREATE TABLE needs_vacuum (id INTEGER PRIMARY KEY);
