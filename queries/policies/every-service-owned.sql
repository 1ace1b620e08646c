-- checks: Each service has a team, from CODEOWNERS or a catalog.
-- because: Without an owner, nobody is told when a change breaks the service. Add its folder to CODEOWNERS.
-- subjects: SELECT urn, repo FROM services
SELECT s.urn, s.name, s.name || coalesce(' has no known owner. ' || min(g.reason), ' has no owner') AS message,
       s.tier, s.service, s.service_urn, s.team, s.repo, s.file, s.line, count(g.id) > 0 AS unknown
FROM services s LEFT JOIN gaps g ON g.hides = 'owners' AND g.repo = s.repo
WHERE s.team IS NULL
GROUP BY s.urn
