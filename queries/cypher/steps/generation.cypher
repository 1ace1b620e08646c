MATCH (store:CrStore) RETURN store.format AS format, store.generation AS generation
