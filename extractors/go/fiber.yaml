format: 1
id: fiber-go@v1
libraries: [github.com/gofiber/fiber]
routes: {syntax: express, application: App}
types:
  Fiber: github.com/gofiber/fiber
  App: ["Fiber.{New,NewWithCustomCtx,App}()"]
  Group: ["Router.{Group,Route,RouteChain,Domain}()"]
  Router: [App, Group, "Fiber.{Router,Group}()"]
  Context: [Fiber.Ctx()]
functions:
  # A group is only a prefix: its routes and middleware go into the application's one list, in order.
  appOf(router): if(router.isA(Group), appOf(router.receiver()), router)
  below(router, path):
    let: {own: "path.flat().map(it.isText().replace('<[^>/]*>', '').replace('\\+', '*') | it)"}
    when: [router.isA(Group), router.name().isNot('Domain')]
    returns: below(router.receiver(), router.$0 + '/' + own)
    else: {returns: "if(router.isA(Group), below(router.receiver(), own), own)"}
  use(path, handlers):
    middleware: {on: appOf(receiver), use: handlers, kind: =fiber, path: "below(receiver, path)", order: pipeline}
  # On a chain, the first argument is a handler.
  serve(method, given):
    let: {hasPath: "not(given.first().isFunction() | given.first().isCall())", all: "steps(if(hasPath, given.slice(1), given), 'fiber')"}
    then:
      each: {way: "http::endings(receiver, all.last().use)"}
      route:
        router: appOf(receiver)
        method: method
        path: below(receiver, if(hasPath, given.first(), ''))
        handler: way.handler
        through: "[all.slice(0, -1), way.through]"
    returns: receiver
rules:
  - call: Fiber.{New,NewWithCustomCtx}
    run: http::made(this)
  - call: Fiber.Handler
    returns: $0
  - call: github.com/gofiber/fiber/middleware/adaptor.{HTTPHandler,HTTPHandlerFunc,FiberApp}
    returns: $0
  - call: Router.Name
    returns: receiver
  - call: Router.Group
    run: use($0, $1..)
  - call: Router.Route
    run: $1.isFunction().call(this)
  - call: Router.{Use,Mount}
    let: {path: "$0.isText() | $0.isList() | if([$1, not($0.isFunction() | $0.isCall())], $0)", given: "if(path, $1.., $0..)"}
    run: use(path | '/', steps(given).where(not(it.use.isRouter())))
    mount: {on: appOf(receiver), router: given, prefix: "below(receiver, path | '/')"}
    then: {when: [name.is('Mount'), $1.isPromised() | $1.isUnknown()], run: http::missMount()}
    returns: receiver
  - call: Router.{Get,Post,Put,Patch,Delete,Head,Options,Trace,Connect,Query,All}
    returns: serve(name, $0..)
  - call: Router.Add
    returns: serve($0, $1..)
  - call: Router.Static
    returns: serve('GET', [$0 + '/*'])
  - call: App.{Listen,ListenTLS,ListenTLSWithCertificate,ListenMutualTLS,Listener}
    unless: receiver.isPromised()
    run: http::serve(receiver)
