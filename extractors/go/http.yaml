format: 1
id: http-go@v1
libraries: [net/http, github.com/justinas/alice, github.com/urfave/negroni, github.com/codegangsta/negroni]
# Rust takes the wrappers off a handler, for which it reads what each closure has captured.
code: handlers
routes: {syntax: braces, application: Mux}
types:
  Mux: ["net/http.{NewServeMux,ServeMux}()", net/http.DefaultServeMux]
  Stripped: [net/http.StripPrefix()]
  Server: [net/http.Server()]
  Chain: ["github.com/justinas/alice.{New,Chain}()", "Chain.{Append,Extend}()"]
  Negroni: ["github.com/urfave/negroni.{New,Classic}()", "github.com/codegangsta/negroni.{New,Classic}()"]
  Constant: ["net/http.{MethodGet,MethodHead,MethodPost,MethodPut,MethodPatch,MethodDelete,MethodConnect,MethodOptions,MethodTrace}"]
functions:
  # Each has `router` or `handler`, the `prefix` that is stripped, and its wrappers as the steps `through`.
  ways(handler): code
  confine(router, start): code
  defaultMux(): code
  conditions(): code
  # A function's results, among which nil keeps its place.
  several(first, second): code
  noteBody(kind, value): code
  noteStatus(response, status): code
  takeStatus(response): code
  notedBody(kind, function): code
  # What may stand before a router that is reached in a way that was not followed.
  unseen(): "{use: unknown(), name: false, optional: true}"
  # Any router can be given to a server, so one that nothing mounts is served, unless a mount was not followed.
  made(router):
    router: {of: router}
    run: ["remember('http', 'made', router)", "remember(router, 'isRoot', true)"]
  missMount():
    misses: {facts: endpoints, because: the handler that is mounted here}
    run: remember('http', 'lost', true)
  enter(parent, way, prefix, start):
    let: {gate: "group(parent)"}
    middleware: {on: gate, use: way.through}
    mount: {on: gate, router: way.router, prefix: prefix}
    run: ["confine(gate, start)", "if(way.isDoubtful, doubtRouter(gate, 'the handler that changes the path before this router'))"]
  # A router inside a handler sees the request's whole path, without the prefix of the group that the handler is in.
  enterWhole(parent, way, start):
    - when: way.router
      unless: way.router.is(parent)
      then:
        when: remembered(parent, 'isRoot') | parent.isA(Mux)
        run: enterBelow(parent, way, start)
        else:
          run: "enter(application(), merge(way, {through: [unseen(), way.through]}), way.prefix, null)"
    - when: [way.isLost, way.prefix]
      run: remember('http', 'lost', true)
  # A base path that only `if base != ""` adds, to a router that is served without it too, is one that a deployment chooses.
  enterBelow(parent, way, start):
    when: [way.prefix.isUnknown(), "conditions().find(it.shows('[!=]= \"\"|len\\('))"]
    then:
      phase: finish
      unless: way.router.isMountedBeside([])
      run: enter(parent, way, way.prefix, start)
    else: {run: "enter(parent, way, way.prefix, start)"}
  # For a framework's route that hands its requests to another router.
  endings(parent, handler):
    let: {all: ways(handler)}
    run: all.map(enterWhole(parent, it, null))
    returns: if(all.first(), all, [{}])
  serve(handler):
    phase: finish
    each: {way: ways(handler | defaultMux())}
    then:
      when: way.router
      # It is mounted later, outside the conditions that choose how the server listens.
      run: remember('http', 'served', way)
      else:
        when: way.handler.isFunction()
        unless: remembered('http', 'made') | remembered('http', 'isDefaultUsed')
        misses: {facts: endpoints, because: how the server's handler tells paths apart}
  # `GET example.com/users/{id}`.
  methodIn(pattern): pattern.isText().shows('^[A-Z]+[ \t]').match('^([A-Z]+)[ \t]').1
  pathIn(pattern): pattern.choices(it.isText().replace('^([A-Z]+[ \t]+)?([\w.-]+/)?', '/').replace('^/+', '/') | it)
  # A pattern that ends in a slash takes all the paths below it.
  pathsOf(path): >-
    path.choices(if(it.shows('[^/]/$'), [it, it + '{path}'], it.isText().replace('\{\$\}$', '') | it))
  handle(mux, patterns, handler):
    each: {pattern: patterns}
    let: {path: pathIn(pattern), all: ways(handler)}
    then:
      each: {way: "if(all.first(), all, [{}])"}
      run: enterWhole(mux, way, path)
      then:
        unless: [way.router, way.router.isNot(mux), path.shows('/$')]
        route: {router: mux, method: methodIn(pattern) | '*', path: pathsOf(path), handler: way.handler, through: way.through}
  # The first of the list is the outermost.
  applied(middleware, handler): if(middleware.first(), middleware.first().call(applied(middleware.slice(1), handler)), handler)
  listed(chain): chain.chain(Chain).map(it.arguments().map(if(it.isA(Chain), listed(it), it))).flat()
rules:
  - member: Constant
    returns: name.removePrefix('Method').upper()
  - call: net/http.{NewServeMux,ServeMux}
    run: made(this)
  - call: Mux.{Handle,HandleFunc}
    run: handle(receiver, $0, $1)
  - call: net/http.{Handle,HandleFunc}
    run: ["remember('http', 'isDefaultUsed', true)", "handle(defaultMux(), $0, $1)"]
  - call: net/http.{ListenAndServe,Serve,ServeTLS}
    run: serve($1)
  - call: net/http.ListenAndServeTLS
    run: serve($3)
  - call: net/http.Server
    then: {phase: finish, run: "serve(this.assigned('Handler'))"}
  # An interface that many types meet stands for none of them, but each adds its routes to a router that it is handed.
  - call: abstract
    each: {class: "if(this.arguments().find(it.isRouter()), owner.class().subclasses())"}
    run: class.instance().method(name).forward()
    doubted: =which types the interface stands for
  - call: Chain.{Then,ThenFunc}
    returns: applied(listed(receiver), $0 | defaultMux())
  - call: Negroni.{UseHandler,UseHandlerFunc}
    run: set(receiver, '#inner', $0)
  # Servers are settled in the two rounds before this.
  - phase: finish
    then:
      phase: finish
      then:
        phase: finish
        run: allRemembered('http', 'served').map(enter(application(), it, it.prefix, null))
        then:
          phase: finish
          each: {root: "[allRemembered('http', 'made'), defaultMux().isRouter()].flat()"}
          unless: root.isMountedBeside([])
          then:
            when: remembered('http', 'lost')
            run: doubtRouter(root, 'a mount whose handler could not be followed')
            else:
              run: "enter(application(), {router: root, through: [unseen()]}, null, null)"
