format: 1
id: nextjs-ts@v4
libraries: [next, next-connect]
routes: {syntax: next}
types:
  Connect: [next-connect(), "next-connect.{createRouter,createEdgeRouter}()", Connect.clone()]
  # What a custom server hands its requests to.
  Handler: [next().getRequestHandler()]
data:
  configs: ["**/next.config.js", "**/next.config.mjs", "**/next.config.cjs", "**/next.config.ts", "**/next.config.mts"]
  methods: [GET, POST, PUT, PATCH, DELETE, HEAD, OPTIONS]
functions:
  # The configuration may be made by a function, and wrapped by plugins as in `withMDX(config)`.
  option(config, key): >-
    config.isDictionary().get(key)
    | [config.isFunction().invoke(), config.isCall().arguments()].flat().map(it.option(key)).first()
  setIn(file, key): file.load().member('default').option(key)
  basePath(file): file.setIn('basePath').withDefault('')
  # The file names the option, but its value did not reach the configuration as far as that was followed.
  isLost(file, key): if([file.read().matches('(?m)^\s*([^/*\s].*)?' + key), not(file.setIn(key))], key)
  tree(root, kind): >-
    [root.resolve(kind), root.resolve('src/' + kind)].map({folder: it, files: files(it + '/**')}).find(it.files.first())
  # A file's path from the top of its tree, if it has one of the endings.
  stem(file, tree, endings): >-
    file.removePrefix(tree.folder).match('^(.*?)\.(' + endings.join('|') + ')$').1
  serve(root, config):
    let:
      app: group(application(), config.basePath())
      routes: root.tree('app')
      pages: root.tree('pages')
      endings: config.setIn('pageExtensions').isList() | ['ts', 'tsx', 'js', 'jsx']
      lost: config.isLost('basePath') | config.isLost('pageExtensions')
    doubted: "'the option `' + lost + '`'"
    middleware: {on: app, use: "files(['', 'src/'].map(root.resolve(it + '{middleware,proxy}.{ts,js}')))", kind: =file}
    then:
      - each: {file: routes.files}
        let: {stem: "file.stem(routes, endings)"}
        when: [stem.endsWith('/route'), not(stem.matches('/_'))]
        then:
          each: {export: file.exports().where(it.key.is(methods))}
          at: export
          route: {router: app, method: export.key, path: stem.removeSuffix('/route'), handler: export.value}
      - each: {file: pages.files}
        let: {stem: "file.stem(pages, endings)", export: file.exports().find(it.key.is('default'))}
        when: [stem.matches('^/api(/|$)'), export]
        at: export
        run: servePage(export.value, app, stem.removeSuffix('/index'))
        then:
          when: stem.matches('/\[(\.\.\.)?trpc\]$')
          run: trpc::mountAdapter(export.value, app, stem.folder())
      # A custom `_app` is given each page, and often hands its `getInitialProps` a client for the API.
      - let: {custom: pages.files.find(it.matches('/_app\.\w+$'))}
        when: custom.loader()
        then:
          each: {file: pages.files.where(it.isNot(custom))}
          when: file.loader()
          run: "invoke(custom.loader(), {Component: file.load().member('default'), ctx: unknown()})"
  loader(file): file.load().isModule().member('default').member('getInitialProps').isFunction()
  servePage(handler, app, path):
    let: {connected: handler.connected()}
    when: connected.first()
    then:
      each: {route: connected}
      route: {router: app, method: route.method, path: path, handler: route.handler, through: route.through}
      doubted: if(route.path, 'the path that next-connect is given')
    else:
      # In the edge runtime there is no response.
      each: {branch: "handler.byMethod([{method: it.method}, {}])"}
      route: {router: app, method: branch.method, path: path, handler: branch.handler, through: {use: handler, kind: =entry}}
  leading(router): "[allRemembered(router, 'used'), express::leading(if($0.isText(), $1.., $0..))]"
  # The routes of next-connect's router, also behind a wrapper.
  connected(handler): >-
    handler.nearest(Connect).allRemembered('routes')
    | [handler.wrapped(), handler.isCall().arguments()].flat().map(it.connected()).flat()
rules:
  - phase: loaded
    let: {found: files(configs)}
    when: found.first()
    then:
      each: {config: found}
      run: serve(config.folder(), config)
    else:
      when: dependsOn('next')
      run: serve('', null)
  - call: Connect.{get,post,put,patch,delete,head,options,all}
    run: "remember(receiver, 'routes', {method: name, path: $0.isText().isNot('/'), handler: $last, through: leading(receiver)})"
    returns: receiver
  - call: Connect.use
    run: >-
      arguments(this).where(it.isA(Connect)).map(it.allRemembered('routes')).flat()
      .map(remember(receiver, 'routes', merge(it, {through: [allRemembered(receiver, 'used'), it.through]})))
    then:
      run: >-
        remember(receiver, 'used', steps(arguments(this).where(not(it.isA(Connect) | it.isText()))).map(merge(it, {optional: $0.isText() | isConditional()})))
    returns: receiver
  - call: Connect.clone
    run:
      - receiver.allRemembered('routes').map(remember(this, 'routes', it))
      - receiver.allRemembered('used').map(remember(this, 'used', it))
