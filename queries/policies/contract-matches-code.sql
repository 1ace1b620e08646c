-- checks: A service's OpenAPI or AsyncAPI contract has the same endpoints and channels as its code.
-- because: Clients are built from the contract. Bring it or the code up to date.
-- subjects: SELECT urn, repo FROM endpoints WHERE extractors GLOB '*"openapi@*' UNION ALL SELECT urn, repo FROM uses WHERE extractors GLOB '*"asyncapi@*'
WITH
things AS MATERIALIZED (
  SELECT 'endpoints' AS kind, 'serves' AS verb, urn, name, service, service_urn, team, repo, file, line, rank,
         extractors GLOB '*"openapi@*' AS in_contract,
         EXISTS (SELECT 1 FROM json_each(extractors) WHERE value NOT GLOB 'openapi@*') AS in_code,
         urn IN (SELECT urn FROM witnesses WHERE extractor GLOB 'contract-check@*') AS is_contradicted
  FROM endpoints WHERE protocol = 'http'
  UNION ALL
  SELECT 'channels', iif(type = 'LISTENS_TO', 'listens to', 'publishes to'), urn, name, service, service_urn, team, repo,
         file, line, rank, extractors GLOB '*"asyncapi@*',
         EXISTS (SELECT 1 FROM json_each(extractors) WHERE value NOT GLOB 'asyncapi@*'), 1
  FROM uses WHERE label = 'MessageChannel'
),
contracts AS MATERIALIZED (SELECT DISTINCT kind, service_urn FROM things WHERE in_contract),
differences AS (
  SELECT * FROM things t JOIN contracts USING (kind, service_urn)
  -- A library that makes the routes from the contract leaves nothing to contradict it.
  WHERE (in_code OR is_contradicted) AND NOT EXISTS (
    SELECT 1 FROM things other
    WHERE (other.kind, other.service_urn, other.verb, other.name) = (t.kind, t.service_urn, t.verb, t.name)
      AND iif(t.in_code, other.in_contract, other.in_code))
  GROUP BY kind, service_urn, verb, name
)
-- That code lacks something is Strong at best, and unknown where a gap could hide it.
SELECT urn, name,
       iif(in_code, service || ' ' || verb || ' ' || name || ', which its contract lacks',
           'The contract says that ' || service || ' ' || verb || ' ' || name || ', and no code was seen to') AS message,
       iif(in_code, (SELECT tier FROM tiers WHERE tiers.rank = d.rank), 'high') AS tier,
       service, service_urn, team, repo, file, line, verb AS key,
       EXISTS (SELECT 1 FROM gaps g WHERE g.hides = d.kind AND g.service_urn = d.service_urn
                                      AND iif(in_code, g.urn = d.urn, lower(d.name) GLOB g.pattern)) AS unknown
FROM differences d
UNION ALL
SELECT urn, name, reason, NULL, service, service_urn, team, repo, file, line, id, 1
FROM gaps g
WHERE (hides, service_urn) IN contracts AND coalesce(label, '') NOT IN ('APIEndpoint', 'MessageChannel')
