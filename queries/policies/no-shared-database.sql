-- checks: No two services connect to one database. Caches do not count.
-- because: Services that share a database share its schema, its load and its outages. Give each its own.
-- subjects: SELECT urn, repo FROM databases UNION ALL SELECT urn, repo FROM uses WHERE label = 'DataContainer'
WITH
users AS MATERIALIZED (
  SELECT urn, name, technology, service, service_urn, team, repo, file, line, max(rank) AS rank
  FROM databases
  WHERE service_urn IN (SELECT urn FROM services) AND name <> ':memory:'
  GROUP BY coalesce(urn, name), service_urn
),
-- An address from a default or an example file welds nothing. The same one twice in a repository is probably one database.
pairs AS MATERIALIZED (
  SELECT a.*, b.service AS other, b.service_urn AS other_urn, min(a.rank, b.rank, 4) AS weakest, b.repo AS other_repo,
         a.urn = b.urn OR a.repo = b.repo AND min(a.rank, b.rank) < 4 AND a.technology IS NOT 'sqlite' AS is_shared
  FROM users a JOIN users b ON b.name = a.name AND b.service_urn <> a.service_urn
  WHERE a.urn IS NOT NULL AND b.urn IS NOT NULL
),
shared AS MATERIALIZED (
  SELECT *, max(weakest) AS best, group_concat(other, ', ' ORDER BY other) AS others
  FROM pairs WHERE is_shared GROUP BY urn, service_urn
)
SELECT urn, name, service || ' shares the database ' || name || ' with ' || others AS message,
       (SELECT tier FROM tiers WHERE rank = best) AS tier, service, service_urn, team, repo, file, line,
       '' AS key, 0 AS unknown
FROM shared
UNION ALL
-- One reads what the other writes, in a database that has no known address.
SELECT to_urn, depends_on, service || ' reads tables that ' || depends_on || ' writes',
       tier, service, service_urn, team, repo, file, line, '', 0
FROM dependencies
WHERE via = 'data' AND (service_urn, to_urn) NOT IN (SELECT service_urn, other_urn FROM pairs WHERE is_shared)
UNION ALL
SELECT urn, name, service || ' and ' || min(other) || ' both connect to a database ' || name
         || ', and nothing says whether it is the same one',
       NULL, service, service_urn, team, repo, file, line, 'address', 1
FROM pairs
WHERE NOT is_shared AND (repo = other_repo OR weakest < 4 AND technology IS NOT 'sqlite')
GROUP BY urn, service_urn
UNION ALL
SELECT service_urn, name, 'Nothing says which database ' || service || ' connects to as `' || name
         || '`; give its address under `variables`, or its tables under `databases`',
       NULL, service, service_urn, team, repo, file, line, name, 1
FROM users a
WHERE urn IS NULL AND EXISTS (
  SELECT 1 FROM users b WHERE b.service_urn <> a.service_urn AND coalesce(a.technology = b.technology, 1)
)
UNION ALL
-- Code that was not read may open a connection. A table whose name is not known lies in a database that is.
SELECT urn, name, reason, NULL, service, service_urn, team, repo, file, line, id, 1
FROM gaps g
WHERE hides = 'tables' AND code IN ('unread-service', 'library-without-rule', 'service-without-facts', 'unread-file')
  AND (EXISTS (SELECT 1 FROM users u WHERE u.service_urn IS NOT g.service_urn AND u.repo = g.repo)
    OR EXISTS (SELECT 1 FROM services s WHERE s.urn IS NOT g.service_urn AND s.repo = g.repo AND s.unread IS NOT NULL)
    OR code = 'unread-service' AND EXISTS (SELECT 1 FROM users u WHERE u.service_urn <> g.service_urn))
  AND (SELECT count(*) FROM services) > 1
