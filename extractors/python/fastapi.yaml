format: 1
id: fastapi-py@v3
libraries: [fastapi, fastapi-utils, fastapi-restful]
routes: {syntax: braces, application: App, glued: true}
types:
  AppClass: [fastapi.FastAPI, fastapi.applications.FastAPI, fastapi_offline.FastAPIOffline]
  RouterClass:
    - fastapi.APIRouter
    - fastapi.routing.APIRouter
    - fastapi_utils.inferring_router.InferringRouter
    - fastapi_restful.inferring_router.InferringRouter
  App: [AppClass()]
  Router: [App, RouterClass()]
  Depends: ["fastapi.{Depends,Security}", "fastapi.{params,param_functions}.{Depends,Security}"]
  Request:
    - fastapi.{Request,WebSocket}()
    - fastapi.requests.Request()
    - starlette.requests.{Request,HTTPConnection}()
functions:
  option(router, name): router.assigned(name) | router.keywords().get(name)
  # A group under the prefix that the router has now. One that is assigned later leaves these routes as they are.
  prefixed(router):
    let:
      prefix: if(router.isA(App), router.assigned('prefix'), option(router, 'prefix'))
      below: group(router, prefix)
    run: if([not(router.isA(App)), not(prefix), router.keywords().isOpen()], doubtRouter(below, 'the options of the router'))
    middleware: {on: below, use: "option(router, 'dependencies')"}
    returns: below
  # `get` and its like call `api_route`, which calls `add_api_route`. A router's subclass may override either.
  decorate(router, made, endpoint):
    let:
      isShorthand: made.name().isNot('api_route')
      options: "if(isShorthand, merge(made.keywords(), {methods: [made.name().upper()]}), made.keywords())"
      path: made.$0 | made.$path
      plainly: add(router, path, endpoint, options)
      added: router.addThrough('add_api_route', it.apply([path | unknown(), endpoint], options.without('path')), plainly)
    at: made
    # An application hands these calls to a router of its own.
    run: >-
      if(router.isA(App), plainly,
      if(isShorthand, router.addThrough('api_route', it.apply(made.arguments(), options).call(endpoint), added), added))
  add(router, path, endpoint, options):
    let: {routeClass: "options.route_class_override | option(router, 'route_class')"}
    when: path
    route:
      router: prefixed(router)
      method: options.methods | 'GET'
      path: path
      handler: endpoint
      through:
        - options.has('dependencies').dependencies
        - python-guards::asSteps(endpoint.isFunction().decorators().since(it.isLibrary().nearest(Router) | it.owner()))
    doubted: >-
      if([options.isOpen(), not(options.has('methods'))], 'the options of the route')
      | if(changesPaths(routeClass), 'the option `route_class`')
  # Makes one route of the class, to see what path it hands to the library's.
  changesPaths(routeClass):
    let:
      route: inside('trial', routeClass.call('/path', unknown()))
      paths: "[route.arguments().first() | route.keywords().path | unknown(), route.assigned('path')]"
    when: routeClass.overrides('__init__')
    returns: paths.find(not(it.isKnown().isText().shows('^/path$')))
  isTrial(): enclosing()
  applications(): allRemembered('fastapi', 'applications')
rules:
  - call: AppClass
    router: {}
    run: remember('fastapi', 'applications', owner | this)
  - call: RouterClass
    router: {}
  - member: Router.prefix
    returns: Router.$prefix|=
  - call: Router.{get,post,put,patch,delete,head,options,trace,api_route}()
    when: $0
    run: decorate(Router, callee, $0)
    returns: $0
  - call: Router.add_api_route
    when: $1 | $endpoint
    run: add(Router, $0 | $path, $1 | $endpoint, keywords(this))
  - call: Router.include_router
    let: {parent: prefixed(Router), children: $0 | $router, prefix: "keywords(this).has('prefix').prefix"}
    middleware: {on: parent, use: $dependencies}
    run: if([keywords(this).isOpen(), not(prefix)], doubtRouter(parent, 'the options of `include_router`'))
    then:
      when: remembered('fastapi', 'keepsRouters')
      mount: {on: parent, router: children, prefix: prefix}
      else:
        mount: {on: parent, router: children, prefix: prefix, copies: true}
  # Before 0.137, `include_router` copied the routes.
  - phase: declare
    run: remember('fastapi', 'keepsRouters', atLeast('fastapi', '0.137').isKnown())
  - member: Router.routes.*
    run: remember('fastapi', 'listed', this)
  - phase: finish
    when: allRemembered('fastapi', 'listed').find(it.assigned('path') | it.assigned('methods'))
    doubts: {facts: endpoints, because: "the change to a router's `routes`"}
  - call: fastapi_versioning.VersionedFastAPI
    doubts: {facts: endpoints, because: "the prefixes of `VersionedFastAPI`"}
  - member: Request.app
    returns: applications().oneOf()
  - parameter: Depends
    let: {provider: $0 | $dependency, provided: provider.callOpen()}
    unless: provider.isLibrary()
    returns: if(provider.isGenerator(), provided.isList().oneOf()) | provided
  # The parameter of a lifespan function.
  - parameter: AppClass
    unless: applications().at(1)
    returns: applications().first()
