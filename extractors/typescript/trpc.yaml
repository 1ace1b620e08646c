format: 1
id: trpc-ts@v3
libraries:
  - "@trpc/server"
  - "@hono/trpc-server"
  - "@elysiajs/trpc"
  - trpc-koa-adapter
  - trpc-nuxt
  - trpc-sveltekit
  - trpc-openapi
  - trpc-to-openapi
# A procedure's path is the keys of its routers with dots between them, so each prefix brings its own separator.
routes: {syntax: braces, glued: true}
types:
  Context: [Setup.context()]
  Setup: ["@trpc/server.initTRPC", Context, Setup.meta()]
  Root: [Setup.create()]
  Builder: [Root.procedure, "Builder.{input,output,use,meta,errors,concat,unstable_concat,experimental_caller}()"]
  Meta: [Builder.meta()]
  Use: [Builder.use()]
  Procedure: ["Builder.{query,mutation,subscription}()"]
  Merged: [Root.mergeRouters()]
  Router: [Root.router(), Merged]
  Lazy: ["@trpc/server.{lazy,experimental_lazy}()"]
  # What a middleware passes the request on with.
  Next: []
  # The server's own way to a procedure. Its owner is the router or the procedure that it has come to.
  Caller: []
  Rest: [trpc-openapi, trpc-to-openapi]
  # These serve below the path that they are mounted at, or below the folder of their file.
  Middleware:
    - "@trpc/server/adapters/express.createExpressMiddleware"
    - trpc-koa-adapter.createKoaMiddleware
    - "@trpc/server/adapters/next.createNextApiHandler"
    - trpc-nuxt.createNuxtApiHandler
    - trpc-nuxt/server.createTRPCNuxtHandler
    - "@trpc/server/adapters/aws-lambda.{awsLambdaRequestHandler,awsLambdaStreamingRequestHandler}"
  RestMiddleware:
    - Rest.{createOpenApiExpressMiddleware,createOpenApiKoaMiddleware,createOpenApiNextHandler,createOpenApiNuxtHandler}
  Adapter: [Middleware(), RestMiddleware()]
  Fastify: ["@trpc/server/adapters/fastify.fastifyTRPCPlugin"]
  RestFastify: [Rest.fastifyTRPCOpenApiPlugin]
functions:
  describe(record, router, start):
    each: {entry: record.entries()}
    let: {path: start + entry.key, item: entry.value.loaded(), separator: Root.$0.pathSeparator | '.'}
    then:
      - when: item.isA(Procedure)
        at: item
        # Before version 11 a subscription needs a WebSocket.
        unless: [item.name().is('subscription'), "not(atLeast('@trpc/server', '11'))"]
        route:
          router: router
          method: if(item.name().is('mutation'), 'POST', 'GET')
          path: path
          handler: item.arguments().last()
          through: middlewareOf(item)
      - mount: {on: router, router: item.isA(Router), prefix: path + separator}
      - when: item.isDictionary() | item.isModule()
        run: describe(item, router, path + separator)
      - when: item.isUnknown()
        at: entry.key
        misses: {facts: endpoints, because: a member of a tRPC router}
  # What the type of the context promises, or what an adapter makes, with what the procedure's middleware adds.
  contextOf(builder):
    let:
      step: builder.nearest(Use) | builder.nearest(Root)
      promised: step.nearest(Context).<0>.instance()
      made: promised.isDictionary() | membersOf(promised.isInstance()) | 'service'.remembered('context').isDictionary()
      before: step.receiver().contextOf()
      given: step.arguments().first()
      middleware: given.isFunction() | given.isCall().arguments().first().isFunction()
      added: "middleware.invoke(merge({ctx: before, next: new(Next)}, unknown())).isDictionary().ctx.isDictionary()"
    returns: >-
      step.remembered('context')
      | step.remember('context', if(step.isA(Use), merge(before, added), merge(made, unknown())))
  # The fields of an interface get their values only when they are read.
  membersOf(instance):
    when: instance
    returns: "merge(instance, instance.class().fields().map({key: it.name, value: instance.member(it.name)}).dictionary())"
  middlewareOf(procedure): procedure.chain().where(it.name().is('use', 'concat', 'unstable_concat')).map(it.arguments().first())
  contextMakers(): allRemembered('service', 'makers').distinct()
  resolver(procedure): procedure.isA(Procedure).arguments().last().isFunction()
  request(procedure, input): "merge({ctx: procedure.contextOf(), input: input}, unknown())"
  part(router, key): >-
    router.isDictionary().get(key) | router.isA(Router).arguments().map(it.part(key)).first()
  loaded(item): if(item.isA(Lazy), item.arguments().first().call().only(), item)
  only(module): module.isModule().values().first() | module
  # Of a path that a variable may put below a base, the form without one.
  settled(path): (path.isKnown() | path).removeSuffix('/')
  serve(router, prefix):
    let: {here: "group(this, prefix.settled() + '/' | '/')"}
    mount: {on: here, router: router}
    run:
      - remember('service', 'context', $0.isDictionary().createContext.isFunction().invoke())
      - remember('service', 'makers', $0.isDictionary().createContext)
    then:
      unless: router.isA(Router)
      misses: {facts: endpoints, because: the router that the tRPC adapter serves}
  # What `meta({openapi})` describes. Its paths do not depend on the routers' keys.
  serveRest(item, router):
    let: {openapi: "item.isA(Procedure).chain(Meta).map(it.arguments().first().openapi).last()"}
    then:
      - when: openapi
        unless: openapi.enabled.is(false)
        at: item
        route: {router: router, method: openapi.method, path: openapi.path, handler: item.arguments().last(), through: middlewareOf(item)}
      - each: {inner: item.isA(Router).arguments() | item.isDictionary().values() | item.isModule().values()}
        run: serveRest(inner.loaded(), router)
  # For the packs of frameworks whose routes are files: mounts the adapter that a file exports, or calls.
  mountAdapter(handler, parent, folder):
    let: {here: "group(parent, folder + '/')"}
    when: dependsOn('@trpc/server', '@trpc/next', '@trpc/client', 'trpc-nuxt') | handler.isA(Adapter)
    mount:
      on: here
      router: "[handler, handler.wrapped(), handler.isCall().arguments()].flat().where(it.isA(Adapter))"
    run: inside(here, handler.isFunction().invoke())
rules:
  - call: Root.router
    router: {}
    run: describe($0, this, '')
  - call: Root.mergeRouters
    router: {}
    mount: {on: this, router: $0..}
    then:
      when: arguments(this).find(it.isUnknown())
      misses: {facts: endpoints, because: a tRPC router that is merged}
  - call: "@trpc/server.router"
    misses: {facts: endpoints, because: a router of tRPC 9}
  # By then the adapter has made its context.
  - call: Builder.{query,mutation,subscription}
    phase: finish
    run: this.resolver().invoke(this.request(unknown()))
  - call: Next
    returns: $0
  - call: Router.createCaller
    returns: wrap(receiver, Caller)
  - call: Root.createCallerFactory()
    returns: wrap(callee.$0, Caller)
  - member: Caller.*
    returns: wrap(owner.part(name).loaded(), Caller)
  - call: Caller
    returns: owner.resolver().call(owner.request($0 | unknown())) | unknown()
  # A router has the members of its record.
  - member: Router._def.{procedures,record}
    returns: Router.$0.isDictionary()

  - call: Middleware
    router: {}
    run: serve($0.router, $0.prefix)
  - call: RestMiddleware
    router: {}
    run: serveRest($0.router, this)
  - call: Adapter
    mount: {on: enclosing(), router: callee}

  # These are told the whole path.
  - call: "@trpc/server/adapters/fetch.fetchRequestHandler"
    router: {application: true}
    run: serve($0.router, $0.endpoint)
  - call: "@trpc/server/adapters/standalone.{createHTTPServer,createHTTPHandler,createHTTP2Handler}"
    router: {application: true}
    run: serve($0.router, $0.basePath)
  - call: trpc-sveltekit.createTRPCHandle
    router: {application: true}
    run: serve($0.router, $0.url | '/trpc')
  - call: "@hono/trpc-server.trpcServer"
    let: {app: "group(application(), ($0.endpoint | '/trpc').settled() + '/')"}
    mount: {on: app, router: $0.router}
    doubted: if(not($0.endpoint), 'the path that `trpcServer` is used at')
  - call: "@elysiajs/trpc.trpc"
    router: {}
    run: serve($0, $1.endpoint | '/trpc')
  - call: Rest.{createOpenApiFetchHandler,createOpenApiHttpHandler}
    run: serveRest($0.router, group(application(), $0.endpoint.settled()))
  # The program's own adapter around this one decides the path.
  - call: Rest.createOpenApiNodeHttpHandler
    run: serveRest($0.router, group(application(), $0.endpoint.settled()))
    doubted: "'the path that the adapter takes off'"
  - call: fastify::Instance.register
    when: $0.isA(Fastify) | $0.isA(RestFastify)
    then:
      - phase: loaded
        when: $0.isA(Fastify)
        mount: {on: receiver, router: $1.trpcOptions.router, prefix: "($1.prefix | '').removeSuffix('/') + '/'"}
      - phase: loaded
        when: $0.isA(RestFastify)
        run: serveRest($1.router, group(receiver, ($1.prefix | '') + ($1.basePath | '')))
