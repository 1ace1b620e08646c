format: 1
id: koa-ts@v4
libraries: [koa, "@koa/router", koa-router, koa-mount, koa-compose, koa-tree-router]
routes: {syntax: express, application: App}
types:
  App: [koa()]
  Router: [koa-router(), "@koa/router()", "@koa/router.Router()", Tree]
  Tree: [koa-tree-router(), Tree.newGroup()]
  Mounted: [koa-mount()]
rules:
  - call: koa
    router: {}
  - call: koa-router
    router: {prefix: $0.prefix}
  - call: "@koa/router"
    router: {prefix: $0.prefix}
  - call: "@koa/router.Router"
    router: {prefix: $0.prefix}
  - call: koa-tree-router
    router: {}
  - call: Tree.newGroup
    router: {}
    mount: {on: receiver, router: this, prefix: $0}
  - call: Tree.mount
    router: {}
    mount: {on: this, router: receiver, prefix: $0}
  - call: Tree.on
    route: {router: receiver, method: $0, path: $1, handler: $last, through: express::leading($2..)}
    returns: receiver
  - call: Router.prefix
    router: {of: receiver, prefix: $0}
    returns: receiver
  - call: Router.{routes,middleware,param}
    returns: receiver
  - call: Router.register
    route: {router: Router, method: $1, path: $0, handler: $2, through: express::leading($2)}
  - call: Router.redirect
    route: {router: Router, method: =all, path: $0}
    returns: receiver
  - call: koa-compose
    returns: $0
  - call: koa-combine-routers()
    returns: callee.$0..
  - call: App.use
    middleware: {on: receiver, use: express::before(), order: stated}
    run: express::mountArguments(receiver)
    returns: receiver
  - call: Router.use
    middleware: {on: receiver, use: express::before(), path: express::prefixGiven(), order: stated}
    mount: {on: receiver, router: express::routersGiven(router(receiver)), prefix: express::prefixGiven(), copies: true}
    returns: receiver
  - call: koa-mount
    middleware: {on: this, use: express::before(), path: express::prefixGiven(), order: pipeline}
    run: express::mountArguments(this)
  # A route may have a name before its path.
  - call: Router.{get,post,put,patch,delete,del,head,options,all}
    let: {isNamed: $1.flat().find(it.isText() | it.isRegex())}
    route:
      router: receiver
      method: name
      path: if(isNamed, $1, $0)
      handler: $last
      through: express::leading(if(isNamed, $2.., $1..))
    doubted: if(receiver.member('opts').assigned('prefix'), 'the prefix that is assigned to `opts`')
    returns: receiver
