-- checks: No two services write one table.
-- because: With two writers, neither can change the table or keep its rules alone. Give it one owner, and an API or a channel.
-- subjects: SELECT urn, repo FROM uses WHERE type = 'WRITES'
WITH
writers AS MATERIALIZED (
  SELECT urn, name, service, service_urn, team, repo, file, line, max(rank) AS rank
  FROM uses
  WHERE type = 'WRITES' AND service_urn IN (SELECT urn FROM services)
  GROUP BY urn, service_urn
),
-- An address from a default or an example file welds nothing. The same one twice in a repository is probably one database.
known AS MATERIALIZED (
  SELECT service_urn, urn FROM databases WHERE urn IS NOT NULL AND technology IS NOT 'sqlite'
  UNION
  SELECT service_urn, repo || ' ' || name FROM databases WHERE urn IS NOT NULL AND technology IS NOT 'sqlite' AND rank < 4
),
-- Tables of one name that were not welded are probably one if their database is, or if a link by data assumes so.
-- That two services reach one database depends on how they are deployed, so it is Strong at best.
pairs AS (
  SELECT a.*, b.service AS other, b.service_urn AS other_urn,
         min(a.rank, b.rank, iif(a.urn = b.urn, 4, 3)) AS weakest,
         a.urn = b.urn OR EXISTS (
           SELECT 1 FROM dependencies d
           WHERE d.via = 'data' AND d.rank < 4
             AND (d.service_urn = a.service_urn AND d.to_urn = b.service_urn
               OR d.service_urn = b.service_urn AND d.to_urn = a.service_urn)
         ) OR EXISTS (
           SELECT 1 FROM known x JOIN known y USING (urn)
           WHERE x.service_urn = a.service_urn AND y.service_urn = b.service_urn AND x.urn NOT GLOB 'cr:*'
         ) AS is_one_table,
         b.repo AS other_repo
  FROM writers a JOIN writers b ON b.name = a.name AND b.service_urn <> a.service_urn
),
violations AS (
  SELECT *, max(weakest) AS best, group_concat(other, ', ' ORDER BY other) AS others
  FROM pairs WHERE is_one_table GROUP BY urn, service_urn
)
SELECT urn, name, service || ' writes ' || name || ', which is also written by ' || others AS message,
       (SELECT tier FROM tiers WHERE rank = best) AS tier, service, service_urn, team, repo, file, line,
       '' AS key, 0 AS unknown, NULL AS also_in
FROM violations
UNION ALL
SELECT urn, name, service || ' and ' || min(other) || ' both write a table ' || name
         || ', and nothing says whether it is in one database',
       NULL, service, service_urn, team, repo, file, line, 'database', 1, NULL
FROM pairs
WHERE NOT is_one_table AND repo = other_repo
  AND (service_urn NOT IN (SELECT service_urn FROM known) OR other_urn NOT IN (SELECT service_urn FROM known))
GROUP BY urn, service_urn
UNION ALL
-- A gap matters where it could be a write of a table that another service writes, and that its own service can get at.
SELECT g.urn, g.name, g.reason, NULL, g.service, g.service_urn, g.team, g.repo, g.file, g.line, g.id, 1,
       group_concat(DISTINCT w.repo)
FROM gaps g
-- A library's code may run in any service of its repository.
CROSS JOIN (SELECT repo AS own_repo, urn AS own FROM services)
  ON own_repo = g.repo AND (own = g.service_urn OR coalesce(g.service_urn, '') NOT IN (SELECT urn FROM services))
CROSS JOIN writers w
WHERE g.hides = 'tables' AND w.service_urn <> own AND lower(w.name) GLOB g.pattern
  AND (EXISTS (SELECT 1 FROM known a JOIN known b USING (urn) WHERE a.service_urn = own AND b.service_urn = w.service_urn)
    OR w.repo = g.repo
       AND (own NOT IN (SELECT service_urn FROM known) OR w.service_urn NOT IN (SELECT service_urn FROM known)))
GROUP BY g.id
UNION ALL
-- Two services that were not read could both write a table that the graph lacks.
SELECT urn, name, reason, NULL, service, service_urn, team, repo, file, line, id, 1, NULL
FROM gaps g
WHERE hides = 'tables' AND code = 'unread-service'
  AND EXISTS (SELECT 1 FROM services s WHERE s.repo = g.repo AND s.urn <> g.urn AND s.unread IS NOT NULL)
