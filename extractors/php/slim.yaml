format: 1
id: slim-php@v4
libraries: [slim/slim, php-di/slim-bridge]
routes: {syntax: slim, application: App, glued: true}
types:
  Factory: [Slim\Factory\AppFactory, DI\Bridge\Slim\Bridge]
  App: [Slim\App(), DI\Bridge\Slim\App(), "Factory.{create,createFromContainer}()"]
  Group: [Slim\Routing\RouteCollectorProxy(), Slim\Interfaces\RouteCollectorProxyInterface()]
  Router: [App, Group]
  Route: ["Router.{get,post,put,patch,delete,options,any,map,group}()"]
  Configured: [Route, Configured.*()]
  Added: ["Router.{get,post,put,patch,delete,options,any,map}()", Added.*()]
rules:
  - call: Added.setPattern
    doubts: {facts: endpoints, because: "the call of `setPattern`"}
  - call: Router.{get,post,put,patch,delete,options,any}
    run: serve(name, $pattern | $0, $callable | $1)
  - call: Router.map
    run: serve($methods | $0, $pattern | $1, $callable | $2)
  - call: Router.redirect
    route: {router: here(), method: =GET, path: $from | $0}
  # In Slim 3 a group's routes are added to the application while its closure runs; in 4, to a proxy.
  - call: Router.group
    let: {prefix: $pattern | $0, given: $callable | $1, body: language::target(given).isFunction(), proxy: new(Group)}
    when: [prefix, body]
    then:
      when: isVersion3()
      run: inside(remember(this, 'router', group(here(), prefix)), call(if(body.class(), body, body.bound(receiver)), receiver))
      else:
        mount: {on: here(), router: router(proxy), prefix: prefix}
        run: ["remember(this, 'router', proxy)", "call(body.bound(language::ownClass(given).instance()) | body, proxy)"]
  - call: Configured.{add,addMiddleware}
    middleware: {on: "remembered(Route, 'router')", use: $0, order: reversed}
  - call: App.{add,addMiddleware}
    middleware: {on: App, use: $0, order: reversed}
    returns: receiver
  - call: App.setBasePath
    run: setBasePath($basePath | $0)
    returns: App
  - call: App.getRouteCollector().setBasePath
    run: setBasePath($basePath | $0)
functions:
  here(): enclosing() | receiver
  isVersion3():
    when: [receiver.isA(App), not(this.nearest(Factory))]
    returns: not(load('composer.json').require.get('slim/slim').shows('^\D*[4-9]'))
  serve(methods, pattern, callable):
    let: {target: language::target(callable)}
    route: {router: "remember(this, 'router', group(here()))", method: methods, path: pattern, handler: "target.isClass().method('handle') | target"}
    # Slim binds a route's closure to the container.
    then:
      when: [callable.isFunction(), not(callable.name())]
      then: {phase: loaded, run: "invoke(callable.bound(new(container::Container)))"}
  # A base path that is worked out from the request says where the application is deployed, and is left out.
  setBasePath(given):
    let:
      variable: if(not(given.shows('.')), given.variable())
      path: given.isText().isKnown() | if(not(variable.shows('^SCRIPT_')), env(variable, ''))
    when: path
    router: {of: App, prefix: path}
