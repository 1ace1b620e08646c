-- The last analysis of the repository ?1 that covered the file ?2.
SELECT max(unix_micros) FROM analyses
WHERE repo = (SELECT id FROM repositories WHERE name = ?1)
  AND (path = '' OR substr(?2, 1, length(path) + 1) = path || '/')
