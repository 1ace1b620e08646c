format: 1
id: httprouter-go@v1
libraries: [github.com/julienschmidt/httprouter]
routes: {syntax: express, application: Router}
types:
  Router: ["github.com/julienschmidt/httprouter.{New,Router}()"]
functions:
  serve(method, path, handler):
    each: {way: "http::endings(receiver, handler)"}
    route: {router: receiver, method: method, path: path, handler: way.handler, through: way.through}
rules:
  - call: github.com/julienschmidt/httprouter.{New,Router}
    run: http::made(this)
  - call: github.com/julienschmidt/httprouter.Handle
    returns: $0
  - call: Router.{GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS}
    run: serve(name, $0, $1)
  - call: Router.{Handle,Handler,HandlerFunc}
    run: serve($0, $1, $2)
  - call: Router.ServeFiles
    run: serve('GET', $0, null)
