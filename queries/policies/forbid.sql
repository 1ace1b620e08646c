-- What `forbid` selects from.
SELECT type, name, urn, service, service_urn, team, repo, file, line, tier, from_urn, NULL AS key,
       coalesce(service, repo) || ' ' || replace(lower(type), '_', ' ') || ' ' || name
         || iif(code IS file, '', ', in ' || code) AS message
FROM uses
UNION ALL
SELECT 'DEPENDS_ON', depends_on, to_urn, service, service_urn, team, repo, file, line, tier, NULL, via,
       service || ' depends on ' || depends_on || ' (' || via || ')'
FROM dependencies
