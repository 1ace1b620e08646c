format: 1
id: gorilla-go@v1
libraries: [github.com/gorilla/mux]
routes: {syntax: braces, application: Root}
types:
  Root: [github.com/gorilla/mux.NewRouter()]
  Router: [Root, github.com/gorilla/mux.Router(), Route.Subrouter()]
  Route: ["Router.{NewRoute,Name,Handle,HandleFunc,Headers,Host,MatcherFunc,Methods,Path,PathPrefix,Queries,Schemes,BuildVarsFunc}()"]
functions:
  # A route is built by calls in any order, so it is stated at the end.
  build(route):
    - when: name.is('Handle', 'HandleFunc', 'Path', 'PathPrefix')
      run: ["remember(route, 'path', $0)", "remember(route, 'isPrefix', name.is('PathPrefix') | false)"]
    - when: name.is('Methods')
      run: remember(route, 'methods', $0..)
    - when: name.is('Handle', 'HandleFunc', 'Handler', 'HandlerFunc')
      then: {phase: finish, run: "serve(route, $last)"}
  pathOf(route): allRemembered(route, 'path').joinPaths()
  methodsOf(route): remembered(route, 'methods') | route.receiver().nearest(Route).map(methodsOf(it)).first()
  serve(route, handler):
    let: {parent: route.receiver(), path: pathOf(route), isPrefix: "remembered(route, 'isPrefix')"}
    each: {way: http::ways(handler)}
    run: http::enterWhole(parent, way, path)
    then:
      unless: [way.router, way.router.isNot(parent)]
      route:
        router: parent
        method: methodsOf(route) | '*'
        path: if([isPrefix, path.shows('[^/]'), not(path.shows(':\.[*+]\}$'))], [path, path + '/{path}'], path | '/')
        handler: way.handler
        through: way.through
rules:
  - call: github.com/gorilla/mux.{NewRouter,Router}
    run: http::made(this)
  - call: github.com/gorilla/mux.MiddlewareFunc
    returns: $0
  - call: Router.{StrictSlash,SkipClean,UseEncodedPath,OmitRouteFromContext,OmitRouterFromContext}
    returns: receiver
  - call: Router.Use
    middleware: {on: receiver, use: $0.., kind: =http}
  - call: Router.{Handle,HandleFunc,Methods,Path,PathPrefix}
    run: build(this)
  - call: Route.{Name,Handler,HandlerFunc,Headers,HeadersRegexp,Host,MatcherFunc,Methods,Path,PathPrefix,Queries,Schemes,BuildVarsFunc}
    run: build(receiver)
    returns: receiver
  - call: Route.Subrouter
    mount: {on: receiver.receiver(), router: router(this), prefix: pathOf(receiver)}
