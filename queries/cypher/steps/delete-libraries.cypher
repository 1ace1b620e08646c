MATCH (l:CrLibrary {repo: $repo}) DELETE l
