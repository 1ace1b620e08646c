format: 1
id: starlette-py@v3
libraries: [starlette]
routes: {syntax: braces, application: App}
types:
  Class: [starlette.applications.Starlette, starlette.routing.Router, "fastapi.{FastAPI,APIRouter}"]
  Routes: [Router.routes]
  App: [starlette.applications.Starlette(), fastapi::App]
  Routing: [starlette.routing, fastapi.routing]
  Router: [App, starlette.routing.Router(), fastapi::Router]
functions:
  serve(router, made, decorated):
    let:
      endpoint: decorated | made.$1 | made.$endpoint | made.$route
      listed: made.$methods | if(decorated, made.$1, made.$2)
      through: "[listedIn(made), python-guards::asSteps(endpoint.isFunction().decorators().where(not(it.isLibrary().nearest(Router))))]"
      # Anything but a function is taken for an ASGI application, and gets every method.
      usual: if(endpoint.isInstance() | endpoint.isCall(), '*', if(not(endpoint.isClass()), 'GET'))
    when: endpoint
    route: {router: router, method: listed | usual, path: made.$0 | made.$path, handler: endpoint, through: through}
  # A router, its `routes`, or middleware around one.
  within(value):
    let:
      inner: >-
        if(value.isCall(), value.$0 | value.$app)
        | if(value.isLibrary(), value.nearest(Routes).receiver(), value.isInstance().assigned('app'))
    returns: value.isRouter() | if(inner, within(inner))
  listedIn(made): "steps(made.$middleware).map(merge(it, {use: it.use.$0 | unknown(), options: it.use.keywords(), kind: 'asgi'}))"
  mountAll(parent, prefix, given):
    mount: {on: parent, router: given.flat().map(within(it)), prefix: prefix}
  mountGiven(parent): mountAll(parent, if(name.lower().isNot('host'), $0 | $path), $1 | $app | $2 | $routes)
rules:
  - member: App.router
    returns: receiver
  - call: Class
    router: {}
    middleware: {on: this, use: listedIn(this)}
    run: mountAll(this, null, $routes | if(name.is('Starlette'), $1, $0))
  - call: Routing.{Route,APIRoute}
    unless: fastapi::isTrial()
    run: serve(this, this, null)
  - call: Router.add_route
    run: serve(Router, this, null)
  - call: Router.route()
    run: serve(Router, callee, $0)
    returns: $0
  - call: Routing.{Mount,Host}
    router: {}
    middleware: {on: this, use: listedIn(this)}
    run: mountGiven(this)
  - call: App.add_middleware
    middleware: {on: App, use: {use: $0 | $middleware_class, options: this.keywords()}, kind: =asgi, order: reversed}
  - call: App.middleware()
    middleware: {on: App, use: $0, kind: =http, order: reversed}
  - call: Router.{mount,host}
    run: mountGiven(Router)
  - call: Routes.{append,extend,insert}
    run: mountAll(Router, null, $last)
