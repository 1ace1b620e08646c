-- checks: Something listens to each channel, directly or through a binding.
-- because: A message that nothing hears is lost or piles up. Add the listener, or stop sending it.
-- subjects: SELECT urn, repo FROM nodes WHERE label = 'MessageChannel'
WITH RECURSIVE
channels AS MATERIALIZED (
  SELECT *, properties ->> 'technology' AS technology,
         EXISTS (SELECT 1 FROM edges e JOIN nodes broker ON broker.urn = e.to_urn
                 WHERE e.from_urn = c.urn AND e.type = 'HOSTED_ON' AND broker.label = 'BrokerCandidate') AS is_assumed
  FROM nodes c WHERE label = 'MessageChannel'
),
heard(urn) AS (
  SELECT to_urn FROM edges WHERE type = 'LISTENS_TO'
  UNION
  -- Where nothing says which broker it is, a queue that its sender declares is not welded with its listener's.
  SELECT own.urn FROM channels own JOIN channels other USING (name, technology)
  WHERE (own.is_assumed OR other.is_assumed) AND own.properties = other.properties
    AND own.urn NOT IN (SELECT to_urn FROM edges WHERE type = 'PUBLISHES_TO')
    AND other.urn IN (SELECT to_urn FROM edges WHERE type = 'LISTENS_TO')
  UNION
  SELECT e.from_urn FROM heard JOIN edges e ON e.to_urn = heard.urn AND e.type = 'ROUTES_TO'
),
senders AS MATERIALIZED (
  SELECT urn, service, service_urn, team, repo, file, line, max(rank) AS rank
  FROM uses WHERE type = 'PUBLISHES_TO' GROUP BY urn, service_urn
),
-- It is placed at its sender, if it has one. An exchange is used through its routing keys, which are channels of their own.
-- A listener may be outside the graph, so that there is none is Strong at best.
unheard AS MATERIALIZED (
  SELECT c.urn, c.name, c.technology, s.urn IS NOT NULL AS is_sent, min(c.rank, coalesce(s.rank, 4), 4) AS weakest,
         iif(s.urn IS NULL, c.service, s.service) AS service, iif(s.urn IS NULL, c.service_urn, s.service_urn) AS service_urn,
         iif(s.urn IS NULL, c.team, s.team) AS team, coalesce(s.repo, c.repo) AS repo,
         coalesce(s.file, c.file) AS file, coalesce(s.line, c.line) AS line
  FROM channels c LEFT JOIN senders s ON s.urn = c.urn
  WHERE c.urn NOT IN heard AND (s.urn IS NOT NULL OR c.properties ->> 'kind' IS NOT 'exchange')
),
-- Its listener could be hidden in its own repository, or in a service that connects to its broker.
doubts AS (
  SELECT u.urn, min(g.reason || coalesce(' (' || coalesce(g.file, g.service) || ')', '')) AS reason
  FROM unheard u JOIN gaps g ON g.hides = 'channels' AND (g.urn = u.urn OR lower(u.name) GLOB g.pattern)
  LEFT JOIN channels partly_named ON partly_named.urn = g.urn
  WHERE (g.urn = u.urn OR partly_named.urn IS NULL
         OR g.urn IN heard AND coalesce(partly_named.technology = u.technology, 1))
    AND (g.repo = u.repo OR EXISTS (
      SELECT 1 FROM edges host JOIN edges client ON client.to_urn = host.to_urn AND client.type = 'CONNECTS_TO'
      WHERE host.from_urn = u.urn AND host.type = 'HOSTED_ON' AND client.from_urn = g.service_urn))
  GROUP BY u.urn
)
SELECT u.urn, name,
       iif(is_sent, service || ' publishes to ' || name || ', and nothing', name || ' is declared, and nothing')
         || coalesce(' is seen to listen to it. ' || reason, ' listens to it') AS message,
       (SELECT tier FROM tiers WHERE rank = weakest) AS tier, service, service_urn, team, repo, file, line,
       '' AS key, reason IS NOT NULL AS unknown
FROM unheard u LEFT JOIN doubts USING (urn)
UNION ALL
-- Code that was not followed may publish to a channel that is not in the graph.
SELECT urn, name, reason, NULL, service, service_urn, team, repo, file, line, id, 1
FROM gaps
WHERE hides = 'channels' AND label IS NOT 'MessageChannel'
