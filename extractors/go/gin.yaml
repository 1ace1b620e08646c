format: 1
id: gin-go@v1
libraries: [github.com/gin-gonic/gin]
routes: {syntax: express, application: Engine}
types:
  Gin: github.com/gin-gonic/gin
  Engine: ["Gin.{New,Default,Engine}()"]
  Router: [Engine, "Gin.{RouterGroup,IRouter,IRoutes}()", Router.Group()]
  Context: [Gin.Context()]
functions:
  # The last of the handlers is the endpoint's own.
  serve(method, path, handlers):
    let: {all: "steps(handlers, 'gin')"}
    then:
      each: {way: "http::endings(receiver, all.last().use)"}
      route: {router: receiver, method: method, path: path, handler: way.handler, through: "[all.slice(0, -1), way.through]"}
    returns: receiver
rules:
  - call: Gin.{New,Default}
    run: http::made(this)
  - member: Engine.RouterGroup
    returns: receiver
  - call: Engine.{Handler,With,Delims}
    returns: receiver
  - call: Gin.{HandlerFunc,WrapF,WrapH}
    returns: $0
  - call: Gin.HandlersChain
    returns: $0..
  - call: Router.Group
    mount: {on: receiver, router: router(this), prefix: $0}
    middleware: {on: this, use: $1.., kind: =gin, order: stated}
  - call: Router.Use
    middleware: {on: receiver, use: $0.., kind: =gin, order: stated}
    returns: receiver
  - call: Router.{GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS,QUERY,Any}
    returns: serve(name, $0, $1..)
  - call: Router.{Handle,Match}
    returns: serve($0, $1, $2..)
  - call: Router.{StaticFile,StaticFileFS}
    returns: serve('GET', $0, [])
  - call: Router.{Static,StaticFS}
    returns: serve('GET', $0 + '/*filepath', [])
  - call: Engine.{Run,RunTLS,RunUnix,RunFd,RunQUIC,RunListener}
    unless: receiver.isPromised()
    run: http::serve(receiver)
