format: 1
id: tanstack-query-ts@v1
types:
  Package: ["@tanstack/react-query", "@tanstack/vue-query", "@tanstack/svelte-query", react-query]
rules:
  # A hook that is handed its URL makes a closure for each caller, and each of those sends a request of its own.
  - call: Package.{useQuery,useSuspenseQuery,useInfiniteQuery,useMutation,createQuery,createMutation}
    run: ($0.isDictionary().assigned('queryFn') | $0.isDictionary().assigned('mutationFn')).isFunction().callBack(unknown())
    returns: unknown()
