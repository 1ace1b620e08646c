format: 1
id: chi-go@v1
libraries: [github.com/go-chi/chi]
routes: {syntax: braces}
types:
  Chi: [github.com/go-chi/chi, github.com/pressly/chi]
  Router: ["Chi.{NewRouter,NewMux,Mux,Router}()", "Router.{With,Group,Route}()"]
functions:
  braced(path): path.choices(it.isText().replace('\*$', '{wildcard}') | it)
  serve(method, path, handler):
    each: {way: "http::endings(receiver, handler)"}
    unless: [way.router, way.router.isNot(receiver), path.shows('\*$')]
    route: {router: receiver, method: method, path: braced(path), handler: way.handler, through: way.through}
rules:
  - call: Chi.{NewRouter,NewMux}
    run: http::made(this)
  - call: Router.Use
    middleware: {on: receiver, use: $0.., kind: =http}
  - call: Router.With
    mount: {on: receiver, router: router(this)}
    middleware: {on: this, use: $0.., kind: =http}
  - call: Router.{Group,Route}
    mount: {on: receiver, router: router(this), prefix: "if(name.is('Route'), $0)"}
    run: $last.call(this)
  - call: Router.{Get,Post,Put,Patch,Delete,Head,Options,Trace,Connect,Query}
    run: serve(name, $0, $1)
  - call: Router.{Method,MethodFunc}
    run: serve($0, $1, $2)
  - call: Router.{Handle,HandleFunc}
    each: {pattern: $0}
    run: serve(http::methodIn(pattern) | '*', http::pathIn(pattern), $1)
  # Only another of chi's routers is told which part of the path has been matched.
  - call: Router.Mount
    each: {way: http::ways($1)}
    then:
      - when: way.router.isA(Router)
        run: http::enter(receiver, way, $0, null)
        else:
          run: http::enterWhole(receiver, way, $0)
      - when: way.isLost
        run: http::missMount()
      - unless: way.router | way.isLost.is(true)
        route: {router: receiver, method: "'*'", path: "[$0, $0 + '/{wildcard}']", handler: way.handler, through: way.through}
  - call: Chi.Chain().{Handler,HandlerFunc}
    returns: http::applied(receiver.arguments(), $0)
