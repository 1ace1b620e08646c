// Writing to this one node takes its lock, which Neo4j holds until the transaction ends.
MATCH (store:CrStore) SET store.generation = store.generation + 1
RETURN store.format AS format, store.generation AS generation
