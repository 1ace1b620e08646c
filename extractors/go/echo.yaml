format: 1
id: echo-go@v1
libraries: [github.com/labstack/echo]
routes: {syntax: express, application: App, glued: true}
types:
  Echo: github.com/labstack/echo
  App: ["Echo.{New,NewWithConfig,Echo}()"]
  Group: [Echo.Group(), "Router.{Group,Host}()"]
  Router: [App, Group]
  Context: [Echo.Context()]
functions:
  serve(method, path, handler, middleware):
    each: {way: "http::endings(receiver, handler)"}
    route: {router: receiver, method: method, path: path, handler: way.handler, through: "[steps(middleware, 'echo'), way.through]"}
rules:
  - call: Echo.{New,NewWithConfig}
    run: http::made(this)
  - call: Echo.{HandlerFunc,MiddlewareFunc,WrapHandler,WrapMiddleware}
    returns: $0
  - call: Router.{Group,Host}
    mount: {on: receiver, router: router(this), prefix: "if(name.is('Group'), $0)"}
    middleware: {on: this, use: $1.., kind: =echo, order: stated}
  - call: App.Use
    middleware: {on: receiver, use: $0.., kind: =echo}
  - call: App.Pre
    middleware: {on: receiver, use: $0.., kind: =echo, order: reversed}
  - call: Group.Use
    middleware: {on: receiver, use: $0.., kind: =echo, order: stated}
  - call: Router.{GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS,TRACE,CONNECT,Any}
    run: serve(name, $0, $1, $2..)
  - call: Router.{Add,Match}
    run: serve($0, $1, $2, $3..)
  - call: Router.AddRoute
    run: serve($0.$Method | unknown(), $0.$Path | unknown(), $0.$Handler, $0.$Middlewares)
  - call: Router.File
    run: serve('GET', $0, null, $2..)
  - call: Router.FileFS
    run: serve('GET', $0, null, $3..)
  - call: Router.{Static,StaticFS}
    run: serve('GET', $0.replace('/$', '') + '/*', null, $2..)
  - call: App.{Start,StartTLS,StartAutoTLS,StartServer,StartH2CServer}
    unless: receiver.isPromised()
    run: http::serve(receiver)
  - call: Echo.StartConfig().{Start,StartTLS}
    run: http::serve($1)
