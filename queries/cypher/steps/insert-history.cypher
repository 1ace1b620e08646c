MATCH (store:CrStore)
WITH store, store.historyLength AS first
SET store.historyLength = first + size($rows)
FOREACH (i IN range(0, size($rows) - 1) | CREATE (:CrHistory {position: first + i, body: $rows[i]}))
