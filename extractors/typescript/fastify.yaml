format: 1
id: fastify-ts@v3
libraries: [fastify, fastify-plugin, "@fastify/autoload", fastify-cli]
routes: {syntax: fastify, application: Instance}
types:
  Class: [fastify, "fastify.{fastify,Fastify}"]
  Instance: [Class(), fastify.FastifyInstance()]
  Request: ["fastify.{FastifyRequest,FastifyReply}()"]
  Wrapper: [fastify-plugin, fastify-plugin.fastifyPlugin]
  Autoload: ["@fastify/autoload", "@fastify/autoload.fastifyAutoload", fastify-autoload]
functions:
  # A plugin may be given as its module.
  functionOf(plugin): plugin.isModule().member('default') | plugin.assigned('default') | plugin
  # Each plugin is run with an instance of its own, but for one that `fastify-plugin` has marked. That takes no prefix.
  register(given, instance, options):
    let: {plugin: functionOf(given), scope: new(Instance)}
    then:
      - when: plugin.isA(Autoload)
        run: autoload(instance, options)
      - when: [plugin.isLibrary(), not(plugin.isA(Autoload))]
        middleware: {on: instance, use: {use: plugin, options: options}, kind: =plugin}
      - when: [plugin.isUnknown(), not(plugin.isLibrary() | plugin.isText())]
        misses: {facts: endpoints, because: the plugin that is registered here}
      - when: plugin.isFunction()
        then:
          when: remembered(plugin, 'shares')
          run: plugin.call(instance, options, unknown())
          else:
            - mount: {on: instance, router: router(scope), prefix: options.prefix}
            - run: plugin.call(scope, options, unknown())
  add(instance, method, path, handler, options):
    run: if(not(handler.class()), handler.isFunction().callBack(instance))
    route:
      router: instance
      method: method | unknown()
      path: path | unknown()
      handler: handler
      through: fastify-guards::stages.map(steps(options.assigned(it) | if(options.isOpen(), unknown()), it))
  decoration(name): remembered('decorations', name)
  ofRequests(name): remembered('requests', name)
  declare(route, instance):
    run: add(instance, route.assigned('method'), route.assigned('url') | route.assigned('path'), route.assigned('handler'), route)

  # `@fastify/autoload`: each script of a folder is a plugin, and its folders are its prefix.
  autoload(instance, options):
    let:
      root: options.assigned('dir').path().isKnown()
      scripts: files(root + '/**/*.{js,cjs,mjs,ts,cts,mts,jsx,tsx}').where(not(it.endsWith('.d.ts')))
      found: >-
        scripts.where(isLoaded(it, it.removePrefix(root + '/'), scripts, options))
        .map({file: it, folders: it.removePrefix(root + '/').folder(), module: it.load(), plugin: functionOf(it.load())})
    when: root
    run: inOrder(found.sortBy(it.folders + if(isHook(it.file), ' 0', ' 1'))).map(registerHooked(it, instance, root, options))
    else:
      misses: {facts: endpoints, because: the folder that is loaded here}
  isHook(file): file.shows('(?i)(^|/)[._]*auto_?hooks\.[^/]*$')
  isIndex(file, options):
    let: {name: "file.split('/').last()"}
    returns: if(options.assigned('indexPattern'), passes(options.indexPattern, name), name.shows('^index\.\w+$'))
  # A filter is a string, a regular expression or a function.
  passes(filter, text): text.shows(filter.source()) | if(filter.isText(), text.split(filter).at(1)) | filter.isFunction().call(text).isKnown().is(true)
  isLoaded(file, relative, scripts, options):
    let:
      isHidden: if(not(isIndex(file, options)), scripts.find([it.folder().is(file.folder()), isIndex(it, options)]))
      isIgnored: >-
        relative.split('/').find(passes(options.assigned('ignorePattern'), it))
        | if(options.assigned('scriptPattern'), not(passes(options.scriptPattern, relative.split('/').last())))
        | if(options.assigned('matchFilter'), not(passes(options.matchFilter, '/' + relative)))
        | passes(options.assigned('ignoreFilter'), '/' + relative)
        | relative.split('/').slice(1).at(options.assigned('maxDepth').isNumber())
    returns: if(isHook(file), options.assigned('autoHooks').isKnown().is(true), not(isHidden | isIgnored))
  # A plugin waits for those that it depends on.
  inOrder(waiting):
    let:
      names: waiting.map(meta(it, 'name')).flat()
      ready: waiting.where(not(meta(it, 'dependencies').find(it.is(names))))
      rest: waiting.where(it.isNot(ready))
    returns: if([ready.first(), rest.first()], [ready, inOrder(rest)].flat(), waiting)
  meta(found, key): remembered(found.plugin, 'meta').assigned(key).flat().where(it.isKnown())
  setting(found, name): "[found.plugin, found.module].where(not(it.isLibrary())).map(it.member(name).choices(it.isText() | it.isKnown())).first()"
  # The hooks of a folder's `autohooks` stand before its plugins, and with `cascadeHooks` before those below it.
  registerHooked(found, instance, root, options):
    let:
      hooks: >-
        if([options.assigned('cascadeHooks').isKnown().is(true), not(own.first()) | not(options.assigned('overwriteHooks'))],
        hooksAbove(found.file.folder(), root), own)
      own: allRemembered(found.file.folder(), 'hooks').flat()
      scope: new(Instance)
    when: isHook(found.file)
    run: inside(found.file.folder(), registerFound(found, instance, root, options))
    else:
      when: hooks.first()
      mount: {on: instance, router: router(scope)}
      middleware: {on: scope, use: hooks}
      run: registerFound(found, scope, root, options)
      else:
        run: registerFound(found, instance, root, options)
  hooksAbove(folder, root): >-
    [if(folder.isNot(root, ''), hooksAbove(folder.folder(), root)), allRemembered(folder, 'hooks')].flat()
  registerFound(found, instance, root, options):
    let:
      config: merge(setting(found, 'autoConfig').isDictionary(), options.assigned('options'))
      own: setting(found, 'autoPrefix')
      usesFolders: not(own) | options.assigned('appendAutoPrefix')
      usual: "[config.assigned('prefix'), if(usesFolders, folderPrefixes(found.folders, root, options)), own].flat().join('/')"
      whole: setting(found, 'prefixOverride') | usual
      prefix: if(options.assigned('routeParams'), if(whole.shows('__'), whole.replace('__', ':'), whole.replace('(^|/)_', '${1}:')), whole)
      scope: new(Instance)
    when: found.plugin.isKnown() | found.plugin.isLibrary()
    unless: setting(found, 'autoload').is(false)
    then:
      when: found.plugin.assigned('method')
      at: found.file
      mount: {on: instance, router: router(scope), prefix: prefix}
      run: declare(found.plugin, scope)
      else:
        run:
          - if(options.assigned('encapsulate').isKnown().is(false), remember(found.plugin, 'shares', true))
          - "register(found.plugin, instance, merge(config, {prefix: prefix}))"
  folderPrefixes(folders, root, options):
    let:
      name: folders.split('/').last()
      rename: options.assigned('dirNameRoutePrefix')
      renamed: rename.isFunction().call(absolute(resolve(root, folders.folder())), name)
    unless: folders.is('') | rename.isKnown().is(false)
    returns: "[folderPrefixes(folders.folder(), root, options), if(rename.isFunction(), if(renamed, renamed), name)].flat()"
rules:
  - call: Instance.{withTypeProvider,addHook,addSchema,after,setErrorHandler,setNotFoundHandler}
    returns: receiver
  - call: Instance.{setValidatorCompiler,setSerializerCompiler,decorateRequest,decorateReply}
    returns: receiver
  - call: Instance.use
    middleware: {on: receiver, use: express::before(), path: express::prefixGiven()}
    run: express::mountArguments(receiver)
    returns: receiver
  - call: Class
    run:
      - remember('fastify', 'made', true)
      - if($0.assigned('rewriteUrl'), doubtRouter(router(this), 'the option `rewriteUrl`'))
  # An `onRoute` hook may change each route of its instance. It is given one, to see whether it does.
  - call: Instance.addHook
    let: {route: {url: =/url, path: =/path, method: =METHOD}}
    when: $0.isKnown().is('onRoute')
    run: $1.call(route)
    then:
      when: (route.method + route.path + route.url).choices(if(it.shows('^METHOD/path/url$'), it.isUnknown(), true))
      run: doubtRouter(router(receiver), 'the `onRoute` hook that changes routes')
  - call: Instance.addHook
    when: $0.isUnknown() | $0.is(fastify-guards::stages)
    middleware: {on: receiver, use: $1, kind: $0.isKnown() | 'onRequest'}
    run: remember(enclosing(), 'hooks', steps(guards::stepsHere($1), $0.isKnown() | 'onRequest'))
  - call: Instance.decorateRequest
    run: remember('requests', $0, $1)
  - call: Wrapper
    let: {plugin: functionOf($0)}
    run: ["remember(plugin, 'shares', not($1.assigned('encapsulate').isKnown().is(true)) | false)", "remember(plugin, 'meta', $1)"]
    returns: plugin
  - call: Instance.register
    let: {options: "$1.isFunction().call(receiver) | $1 | {}"}
    run: $0.choices(register(it, receiver, options))
    returns: receiver
  - call: Instance.{get,post,put,patch,delete,head,options,all}
    when: [$0, $1]
    run: add(receiver, name, $0, $last.assigned('handler') | $last, if($2 | $1.isDictionary(), $1))
    returns: receiver
  - call: Instance.route
    run: $0.choices(if(it, declare(it, receiver)))
    returns: receiver
  # A program that reads a decoration outside its scope fails, so one table serves all scopes.
  - call: Instance.decorate
    run: remember('decorations', $0, $1)
    returns: receiver
  - member: Instance.*
    returns: remembered('decorations', name).choices(it.isText() | it.isKnown())
  - call: Instance.getDecorator
    returns: remembered('decorations', $0).choices(it.isText() | it.isKnown())
  - member: Request.server
    returns: new(Instance)
  # `fastify start app.js` makes the instance, and registers the file on it.
  - file: ["app.{js,mjs,cjs,ts,mts}", "src/app.{js,mjs,cjs,ts,mts}"]
    when: [dependsOn('fastify-cli'), "not(remembered('fastify', 'made'))"]
    run: register(file.load(), new(Instance), {})
