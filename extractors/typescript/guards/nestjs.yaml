format: 1
id: nestjs-guards-ts@v1
types:
  Guards: ["@nestjs/common.UseGuards()"]
  Interceptors: ["@nestjs/common.UseInterceptors()"]
  Metadata: ["@nestjs/common.SetMetadata()"]
  Reflected: ["@nestjs/core.Reflector.createDecorator()()"]
  Applied: ["@nestjs/common.MiddlewareConsumer().apply()", Consumer.apply()]
  Consumer: [Scoped.forRoutes()]
  Scoped: [Applied, Scoped.exclude()]
  Strategy: ["@nestjs/passport.PassportStrategy()"]
functions:
  ofKind(kind): endpoint('used').where(it.kind.is(kind))
  controller(): ofKind('controller').first().use
  # Decorators are applied from the bottom up, and those of a base class first.
  ownDecorators(): "[[controller(), controller().ancestors()].flat().reverse(), endpoint('handler')].flat().map(it.decorators().reverse()).flat()"
  enhancers(global, decorators, kind, method): >-
    steps([global, decorators.map(it.arguments())], kind).map(merge(it, {code: instanceOf(it.use).method(method)}))
  instanceOf(given): given.isClass().instance() | given
  # A decorator of a library may apply a guard.
  foreignDecorators(decorators): >-
    decorators.where(it.isUnknown()).where(not(it.isLibrary().package().shows('^(@nestjs/|nestjs-zod|@opentelemetry/|@sentry/)')))
    .map({use: it, kind: 'foreign', name: false})

  # What modules have applied with a `MiddlewareConsumer`.
  consumed(made):
    let:
      included: made.arguments().flat().map(matchOf(it))
      excluded: made.chain().where(it.name().is('exclude')).map(it.arguments()).flat().map(matchOf(it))
      isCertain: if([included.find(it.is('surely')), not(excluded.first()), not(remembered(made, 'conditional'))], true)
    when: [included.first(), not(excluded.find(it.is('surely')))]
    returns: >-
      steps(made.nearest(Applied).arguments(), 'middleware')
      .map(merge(it, {optional: not(isCertain), code: instanceOf(it.use).method('use')}))
  # Its path is relative to a global prefix and a version, which are known here only by their usual form.
  matchOf(target):
    let:
      written: (target.isDictionary().path | target).isText().isKnown()
      pattern: written.trim('/').replace('\{?/?(\(\.\*\)|\*\w*)\}?|:\w+[*+]', '.*').replace(':\w+', '[^/]+')
      method: target.isDictionary().method.name()
      ending: if(target.isDictionary(), '$', '(/|$)')
    unless: method.isNot('ALL', endpoint('method'))
    returns: >-
      if(target.isClass(), if(target.is(controller()), 'surely'),
      if(not(written), 'perhaps',
      if(pattern.is('') | endpoint('path').shows('^(/api)?(/v\d+)?/' + pattern + ending), 'surely',
      if(endpoint('path').shows('/' + pattern + ending), 'perhaps'))))

  argumentOf(decorator):
    let: {kind: decorator.isLibrary().name(), key: decorator.isCall().$0}
    returns: >-
      if(kind.is('Req', 'Request'), guards::request(),
      if(kind.is('Res', 'Response'), given('guards::Response'),
      if(kind.is('Session'), given('guards::Session'),
      if(kind.is('Headers'), if(key, guards::carried(key), given('guards::Headers')), unknown()))))

  metadataOf(key, target):
    let:
      all: "[target, target.isClass().ancestors()].flat().map(it.decorators()).flat()"
      found: all.find(if(it.isA(Metadata), it.arguments().first().is(key), it.isA(Reflected).callee().is(key)))
    # The library that a key comes from may set it with a decorator of its own.
    returns: >-
      if(found.isA(Metadata), found.$1, if(found, found.$0 | {},
      if(key.isLibrary(), if(foreignDecorators(all).find(it.use.isLibrary().package().is(key.package())), unknown()))))
  # The class that `AuthGuard` makes asks Passport, and hands its answer to `handleRequest`.
  authenticate(guard):
    let:
      made: guard.chain().first()
      kind: node-guards::kindOfAll(made.$0 | remembered('passport', 'default') | unknown())
      handling: guard.owner().method('handleRequest')
    returns: >-
      if(kind.is('refuses'),
      [lacking(), if(handling, keep(guards::request(), 'user', attempt(handling, null, false, unknown(), given('Context'))), raise(401)), true],
      [if(kind.isNot('passes'), unsure()), true]).last()
rules:
  - call: Scoped.forRoutes
    run: ["remember('nestjs', 'consumed', this)", "remember(this, 'conditional', isConditional())"]
  - subclass: Strategy
    let: {made: "[class, class.ancestors()].flat().map(it.bases()).flat().find(it.isLibrary().isA(Strategy))"}
    run: node-guards::register(made.$1, made.$0, class)
  - call: "@nestjs/passport.PassportModule.register"
    run: remember('passport', 'default', $0.defaultStrategy)
guards:
  covers: [nestjs]
  chain: >-
    [ofKind('use').map(merge(it, {kind: 'middleware'})), allRemembered('nestjs', 'consumed').map(consumed(it)),
    [{all: ownDecorators()}].map([
    enhancers([ofKind('APP_GUARD'), ofKind('useGlobalGuards')].flat().map(it.without('kind')), it.all.where(it.isA(Guards)), 'guard', 'canActivate'),
    foreignDecorators(it.all),
    enhancers([ofKind('APP_INTERCEPTOR'), ofKind('useGlobalInterceptors')].flat().map(it.without('kind')), it.all.where(it.isA(Interceptors)), 'interceptor', 'intercept')])]
  tries: >-
    if(it.kind.is('guard'), guards::demand(attemptMethod(instanceOf(it.use), 'canActivate', given('Context'))),
    if(it.kind.is('interceptor'), attemptMethod(instanceOf(it.use), 'intercept', given('Context'), given('Handler')),
    if(it.kind.is('middleware'), express-guards::run(instanceOf(it.use).isInstance().method('use') | it.use), guards::doubtful())))
  handler: "if(it.isFunction(), attemptWith(it, [], parameters(it).map({name: it.name, value: argumentOf(it.decorators.first())}) | []))"
  types:
    Context: []
    Handler: []
    Http: [Context.switchToHttp()]
    Reflector: ["@nestjs/core.Reflector()"]
    Passport: ["@nestjs/passport.AuthGuard()"]
    Harmless: ["@nestjs/common.*", "@nestjs/platform-express.*", "@nestjs/cache-manager.*", Harmless()]
  harmless: ["@nestjs/common", "@nestjs/throttler", "@nestjs/platform-express", "@nestjs/cache-manager", nestjs-pino, nestjs-cls, nestjs-zod, rxjs]
  rules:
    - call: Http.getRequest
      gives: guards::request()
    - call: Http.getResponse
      gives: given('guards::Response')
    - call: Context.getType
      gives: =http
    - call: Context.getHandler
      gives: endpoint('handler')
    - call: Context.getClass
      gives: controller()
    - call: Handler.handle
      gives: pass()
    - call: Reflector.get
      gives: metadataOf($0, $1)
    - call: Reflector.getAllAndOverride
      let: {key: $0}
      gives: "$1.map({found: metadataOf(key, it)}).find(it.has('found')).found"
    - call: Reflector.getAllAndMerge
      let: {key: $0}
      gives: $1.map(metadataOf(key, it)).flat()
    - call: Passport.canActivate
      gives: authenticate(this)
    - call: Passport.handleRequest
      gives: branch($1, $1, raise(401))
    - call: "@nestjs/throttler.ThrottlerGuard.canActivate"
      gives: true
    - call: [Harmless.intercept, nestjs-pino.*.intercept, nestjs-zod.*.intercept]
      gives: pass()
