-- checks: Each endpoint refuses a request without credentials.
-- because: An endpoint that is open by mistake is a leak. Guard it, or list it as an exception if it is meant to be public.
-- subjects: SELECT urn, repo FROM endpoints
SELECT urn, name,
       name || iif(auth = 'none', ' answers a request without credentials',
                   ' may answer a request without credentials' || coalesce(
                     '; it passes through ' || (SELECT group_concat(value, ', ') FROM json_each(middleware)), '')) AS message,
       tier, service, service_urn, team, repo, file, line, '' AS key, auth <> 'none' AS unknown
FROM endpoints
WHERE auth <> 'required'
UNION ALL
-- An endpoint whose path is in doubt has been judged above.
SELECT urn, name, reason, NULL, service, service_urn, team, repo, file, line, id, 1
FROM gaps
WHERE hides = 'endpoints' AND label IS NOT 'APIEndpoint'
