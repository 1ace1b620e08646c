-- checks: No two services connect to one database. Caches do not count.
-- because: Services that share a database share its schema, its load and its outages. Give each its own.
-- subjects: SELECT urn, repo FROM databases UNION ALL SELECT urn, repo FROM uses WHERE label = 'DataContainer'
WITH
users AS MATERIALIZED (
  SELECT urn, name, technology, service, service_urn, team, repo, file, line, max(rank) AS rank
  FROM databases
  WHERE service_urn IN (SELECT urn FROM services)
  GROUP BY coalesce(urn, name), service_urn
),
sharers AS MATERIALIZED (
  SELECT a.*, b.service AS other, b.service_urn AS other_urn, min(a.rank, b.rank, 4) AS weakest
  FROM users a JOIN users b ON b.urn = a.urn AND b.service_urn <> a.service_urn
)
SELECT urn, name,
       service || ' shares the database ' || name || ' with ' || group_concat(other, ', ' ORDER BY other) AS message,
       (SELECT tier FROM tiers WHERE rank = (SELECT max(weakest) FROM sharers s
                                             WHERE s.urn = sharers.urn AND s.service_urn = sharers.service_urn)) AS tier,
       service, service_urn, team, repo, file, line, '' AS key, 0 AS unknown
FROM sharers GROUP BY urn, service_urn
UNION ALL
-- One reads what the other writes, in a database that has no known address.
SELECT to_urn, depends_on, service || ' reads tables that ' || depends_on || ' writes',
       tier, service, service_urn, team, repo, file, line, '', 0
FROM dependencies d
WHERE via = 'data' AND NOT EXISTS (SELECT 1 FROM sharers s WHERE s.service_urn = d.service_urn AND s.other_urn = d.to_urn)
UNION ALL
SELECT service_urn, name, 'Nothing says which database ' || service || ' connects to as `' || name || '`',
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
    OR EXISTS (SELECT 1 FROM services s WHERE s.urn IS NOT g.service_urn AND s.repo = g.repo AND s.unread IS NOT NULL))
  AND (SELECT count(*) FROM services s WHERE s.repo = g.repo) > 1
