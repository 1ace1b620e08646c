format: 1
id: trpc-client-ts@v2
libraries: ["@trpc/client", "@trpc/react-query", "@trpc/tanstack-react-query", "@trpc/next"]
types:
  Package: ["@trpc/client", "@trpc/react-query", trpc-nuxt/client]
  Link:
    - Package.{httpLink,httpBatchLink,httpBatchStreamLink,unstable_httpBatchStreamLink}
    - Package.{httpSubscriptionLink,unstable_httpSubscriptionLink}
  Hooks: ["@trpc/react-query.createTRPCReact()", "@trpc/next.createTRPCNext()"]
  Context: ["@trpc/tanstack-react-query.createTRPCContext()"]
  Options: ["@trpc/tanstack-react-query.createTRPCOptionsProxy()"]
  # What the names of procedures start from.
  Client:
    - Package.{createTRPCClient,createTRPCProxyClient,createTRPCNuxtClient,TRPCClient,CreateTRPCClient}()
    - Package.{CreateTRPCProxyClient,createTRPCQueryUtils}()
    - trpc-sveltekit.createTRPCClient()
    - Hooks
    - Hooks.{useUtils,useContext,createClient}()
    - Hooks.{useUtils,useContext}().client
    - Hooks.{useQueries,useSuspenseQueries}().<0>
    - Context.{useTRPC,useTRPCClient}()
    - Options
  Named: [Client.*, Named.*]
functions:
  procedure(named): if(named.receiver().isA(Client), '', named.receiver().procedure() + '.') + named.name()
  # Also those inside `splitLink`.
  linksIn(value): >-
    value.isCall().remembered('link')
    | (value.isCall().arguments() | value.isList() | value.isDictionary().values()).map(it.linksIn()).flat()
  # Hooks get their links from a provider, so any link of the service may be theirs.
  send(method):
    phase: finish
    unless: Options.$0.router
    let:
      own: Client.$0.linksIn().flat()
      links: if(own.first(), own, 'service'.allRemembered('link'))
      urls: links.map(it.url).distinct()
    calls:
      method: if([links.first(), not(links.find(not(it.methodOverride)))], 'POST', method)
      url: (urls.oneOf() | unknown()).removeSuffix('/') + '/' + receiver.procedure()
      body: if(not(name.is('useMutation', 'mutationOptions')), $0)
rules:
  - call: Link
    when: $0.url
    run: "[this, 'service'].map(remember(it, 'link', $0))"
  - call: trpc-sveltekit.createTRPCClient
    run: "remember('service', 'link', {url: $0.url | '/trpc'})"
  - call: Named.{query,useQuery,useLazyQuery,useSuspenseQuery,useInfiniteQuery,useSuspenseInfiniteQuery}
    run: send('GET')
  - call: Named.{queryOptions,infiniteQueryOptions,usePrefetchQuery}
    run: send('GET')
  - call: Named.{fetch,fetchInfinite,prefetch,prefetchInfinite,ensureData}
    run: send('GET')
  - call: Named.{mutate,useMutation,mutationOptions}
    run: send('POST')
