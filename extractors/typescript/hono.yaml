format: 1
id: hono-ts@v4
libraries: [hono, "@hono/zod-openapi"]
routes: {syntax: hono}
types:
  Factory: [hono/factory.createFactory()]
  Class:
    - hono.Hono
    - hono/tiny.Hono
    - hono/quick.Hono
    - "@hono/hono.Hono"
    - "@hono/zod-openapi.OpenAPIHono"
    - Factory.createApp
  Made: [Class()]
  App: [Made, App.basePath()]
  Context:
    - App.{get,post,put,patch,delete,options,all,use,on,openapi}().<0>
    - hono/factory.createMiddleware().<0>
    - Factory.{createMiddleware,createHandlers}().<0>
    - hono.Context()
  Server:
    - "@hono/node-server.{serve,createAdaptorServer}"
    - "@hono/node-server/vercel.handle"
    - hono/vercel.handle
    - hono/netlify.handle
    - hono/aws-lambda.{handle,streamHandle}
    - hono/cloudflare-pages.handle
    - hono/service-worker.{handle,fire}
functions:
  # `basePath` gives a view that shares its routes with the app that it was taken from.
  root(app): app.nearest(Made) | app
  mark(app, key): remember(root(app), key, true)
  serve(method, path, handlers):
    route: {router: receiver, method: method, path: path, handler: handlers.last(), through: express::leading(handlers)}
  # A route in OpenAPI's terms.
  described(route, handler): serve(route.method | unknown(), route.path.replace('/\{([^/}]*)\}', '/:${1}'), [route.middleware, handler])
  # An application, its `fetch`, or those that a function hands its request to.
  appsIn(handler):
    let: {probe: {}}
    when: handler.isFunction()
    run: inside(probe, handler.callOpen())
    returns: allRemembered(probe, 'called')
    else: {returns: express::routerIn(handler)}
  isEntryPoint(app): if(not(app.path().shows('routes/')), app.path().shows('(^|/)(index|main|server|worker|app)\.[^/]*$'))
  # What middleware has set under that name, unless it is set to different things, as two routers may do.
  variableNamed(key):
    let:
      values: allRemembered('hono', 'variable ' + key.isText())
      things: values.map(it.isLibrary().owner() | it).distinct()
    when: things.count().is(1)
    returns: values.last()
rules:
  - call: Context.set
    run: remember('hono', 'variable ' + $0.isText(), $1)
  - call: Context.get
    returns: variableNamed($0)
  - member: Context.var.*
    returns: variableNamed(name)
  - call: App.{onError,notFound,doc,doc31}
    returns: receiver
  - call: Factory.createHandlers
    returns: $0..
  - call: "@hono/zod-openapi.{createRoute,defineOpenAPIRoute,$}"
    returns: $0
  - call: Class
    router: {}
    run:
      - remember('hono', 'made', this)
      - remember('hono', 'own', this)
      - if($0.assigned('getPath'), doubtRouter(this, 'the option `getPath`'))
      - Factory.$0.assigned('initApp').call(this)
  - call: App.basePath
    mount: {on: receiver, router: router(this), prefix: $0}
    run: remember('hono', 'own', this)
  # `mount` hands requests on without its path, unless it is told to do otherwise.
  - call: App.{route,mount}
    let: {replacement: "$2.isDictionary().has('replaceRequest').replaceRequest"}
    then:
      each: {app: "[$1].map(appsIn(it)).flat()"}
      run: ["if(app.isA(App), if(root(app).isNot(root(receiver)), mark(app, 'mounted')))", "mark(receiver, 'served')"]
      then:
        - when: replacement.isNot('')
          mount: {on: application(), router: root(app)}
          doubted: if(replacement, 'the option `replaceRequest`')
          else:
            when: name.is('route')
            mount: {on: receiver, router: root(app), prefix: $0, copies: true}
            else:
              mount: {on: receiver, router: root(app), prefix: $0}
    returns: receiver
  # A route without a path takes that of the one before it.
  - call: App.{get,post,put,patch,delete,options,all,use}
    let:
      before: remembered(receiver, 'path')
      isMiddleware: $0.isFunction() | $0.isList() | fetch::isOptions($0) | if(before, $0.isCall())
      given: if([this.arguments().at(1), not(isMiddleware)], $0)
      handlers: if(given, $1.., $0..)
      path: given | if(name.is('use'), '*', before) | '/'
    run: ["remember(receiver, 'path', path)", "if([name.isNot('use'), $last], serve(name, path, handlers))"]
    then:
      when: name.is('use', 'all')
      middleware: {on: receiver, use: handlers, path: path, exact: true, order: pipeline}
    returns: receiver
  - call: App.on
    run: serve($0, $1, $2..)
    returns: receiver
  - call: App.openapi
    run: described($0, $1)
    returns: receiver
  - call: App.openapiRoutes
    run: $0.flat().map(described(it.route, it.handler))
    returns: receiver
  - member: App.{fetch,fire}
    run: mark(receiver, 'served')
  - call: App.fetch
    run: remember(enclosing() | 'hono', 'called', root(receiver))
  - call: Server
    run: mark($0.isRouter(), 'served')
  # One class is both application and router. An app that nothing mounts is served, unless another evidently is and
  # this one lies among the routers.
  - phase: finish
    let:
      own: allRemembered('hono', 'own')
      called: allRemembered('hono', 'called')
      roots: allRemembered('hono', 'made').where(not(remembered(it, 'mounted') | it.isMountedBeside(own)))
      anyServed: own.find(remembered(it, 'served'))
    then:
      each: {app: roots}
      then:
        - when: [app.is(called), "roots.find([it.isNot(called), it.path().is(app.path()) | isEntryPoint(it)])"]
          run: doubtRouter(app, 'the path of the handler that calls this application')
        - when: not(anyServed) | remembered(app, 'served') | isEntryPoint(app)
          mount: {on: application(), router: app}
