// Takes the writers' lock, and changes nothing.
MATCH (store:CrStore) SET store.lock = true REMOVE store.lock
RETURN store.format AS format, store.generation AS generation
