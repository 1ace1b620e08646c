-- checks: No service depends on itself through others, by calls, messages or data.
-- because: Services in a cycle cannot be changed, started or understood one at a time.
-- subjects: SELECT urn, repo FROM services
SELECT to_urn AS urn, service || ' -> ' || depends_on AS name,
       service || ' depends on ' || depends_on || ' (' || via || '), in the cycle ' || path AS message,
       tier, service, service_urn, team, repo, file, line, via AS key, 0 AS unknown, NULL AS also_in
FROM cycles
UNION ALL
-- A hidden call closes a cycle only if its service has a dependent. A hidden channel or table can run either way.
SELECT urn, name, reason, NULL, service, service_urn, team, repo, file, line, id, 1,
       (SELECT group_concat(DISTINCT repo) FROM dependencies WHERE to_urn = g.service_urn)
FROM gaps g
WHERE hides IN ('calls', 'channels', 'tables')
  AND (service_urn IN (SELECT to_urn FROM dependencies)
    OR hides <> 'calls' AND service_urn IN (SELECT service_urn FROM dependencies)
    OR code = 'unread-service' AND (SELECT count(*) FROM services s WHERE s.repo = g.repo) > 1)
