format: 1
id: express-ts@v3
libraries: [express, express-promise-router, express-ws]
routes: {syntax: express, application: App}
types:
  Handle: [App, App.handle]
  App:
    - express()
    - express.{Express,Application}()
    - express-serve-static-core.{Express,Application}()
  Router:
    - App
    - express.{Router,IRouter}()
    - express-serve-static-core.{Router,IRouter}()
    - express-promise-router()
  Path: [Router.route()]
data:
  handlers: [callback, fetch, request, handle, handler, bind]
  adapters: [vhost, koa-connect, koa2-connect, getRequestListener]
functions:
  # A library makes middleware by a call, as in `cors()`. What is read from one, as in `config.get(…)`, is a setting.
  mayBePath(value):
    let: {foreign: value.isLibrary().isUnknown(), isRead: "if([not(foreign.isCall()), foreign.chain().first()], foreign)"}
    returns: value.isText() | foreign.isRegex() | isRead | foreign.name().isKnown().is('get') | if(not(foreign), value.isUnknown())
  # A router, or what makes a request handler of one: Koa's `callback()`, Hono's `fetch`, or an adapter around those.
  routerIn(handler):
    let: {name: handler.isLibrary().name().isKnown()}
    returns: >-
      handler.isRouter()
      | if([name.is(handlers), not(handler.receiver().isImport())], routerIn(handler.receiver()))
      | if(name.is(adapters), handler.arguments().map(routerIn(it)).first())
  # The arguments of `use([path], ...middleware)`.
  prefixGiven(): if([this.arguments().at(1), $0.flat().find(mayBePath(it))], $0)
  routersGiven(parent):
    - each: {wrapper: "if(prefixGiven(), this.arguments().where(it.isLibrary()))"}
      # A library that is given only another application probably serves it.
      when: [not(wrapper.$1), wrapper.$0.isRouter(), not(routerIn(wrapper)), wrapper.receiver().isImport() | not(wrapper.receiver())]
      unless: wrapper.$0.is(parent)
      run: doubtRouter(wrapper.$0, 'the path of the library that wraps this application')
    - returns: this.arguments().flat().map(routerIn(it))
  mountArguments(parent):
    mount: {on: parent, router: routersGiven(router(parent)), prefix: prefixGiven()}
  # What is given before a router stands before its routes, and what is given after it does not.
  middlewareGiven(): steps(if(prefixGiven(), $1.., $0..))
  before(): middlewareGiven().until(routerIn(it.use))
  after(): middlewareGiven().since(routerIn(it.use)).where(not(routerIn(it.use)))
  # Those of `get(path, ...middleware, handler)`.
  leading(handlers): steps(handlers).slice(0, -1)
rules:
  - call: express
    router: {}
  - call: express.Router
    router: {}
  - call: express-promise-router
    router: {}
  # With one argument, `app.get` reads a setting.
  - call: Router.{get,post,put,patch,delete,del,head,options,all}
    when: $1
    route: {router: Router, method: name, path: $0, handler: $last, through: leading($1..)}
    then:
      when: name.is('all') | $0.shows('\*')
      middleware: {on: Router, use: $1.., kind: name.upper(), path: $0, exact: true, order: pipeline}
    returns: receiver
  - call: Path.{get,post,put,patch,delete,head,options}
    route:
      router: Router
      method: name
      path: Path.$0
      handler: $last
      through: "[allRemembered(receiver, 'all'), leading($0..)]"
    returns: receiver
  - call: Router.{set,enable,disable,engine,param}
    returns: receiver
  - member: express-ws().app
    returns: receiver.$0
  - call: express-async-handler
    returns: $0
  - call: Router.use
    middleware: {on: receiver, use: before(), path: prefixGiven(), order: pipeline}
    run: mountArguments(receiver)
    then:
      middleware: {on: receiver, use: after(), path: prefixGiven(), order: pipeline}
    returns: receiver
  # An application that a handler of another one calls serves its routes below that handler's path.
  # A server gives it a request and a response. Only middleware also has `next`.
  - call: Handle
    when: this.arguments().at(2)
    run: doubtRouter(App, 'the path of the middleware that calls this application')
  - call: Path.{get,post,put,patch,delete}
    run: remember(receiver, 'verb', true)
  # Beside a handler for a verb, `all` guards the path or refuses the other verbs.
  - call: Path.all
    run: remember(receiver, 'all', guards::stepsHere($0..))
    then:
      phase: finish
      unless: remembered(receiver, 'verb')
      route: {router: Router, method: =all, path: Path.$0, handler: $last, through: leading($0..)}
    returns: receiver
