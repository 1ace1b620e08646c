MATCH (store:CrStore) SET store.format = $format
