format: 1
id: laravel-guards-php@v1
types:
  Kernel: [Illuminate\Foundation\Http\Kernel]
  Settings: [Illuminate\Foundation\Configuration\Middleware(), laravel::Builder.withMiddleware().<0>, Settings.*()]
  Controller: [Illuminate\Routing\Controller, Laravel\Lumen\Routing\Controller]
  Declared: [Controller.middleware()]
  Narrowed: [Declared, "Narrowed.{only,except}()"]
data:
  # Since Laravel 11 an application has these without naming them.
  usualAliases:
    auth: Illuminate\Auth\Middleware\Authenticate
    auth.basic: Illuminate\Auth\Middleware\AuthenticateWithBasicAuth
    auth.session: Illuminate\Session\Middleware\AuthenticateSession
    cache.headers: Illuminate\Http\Middleware\SetCacheHeaders
    can: Illuminate\Auth\Middleware\Authorize
    guest: Illuminate\Auth\Middleware\RedirectIfAuthenticated
    password.confirm: Illuminate\Auth\Middleware\RequirePassword
    precognitive: Illuminate\Foundation\Http\Middleware\HandlePrecognitiveRequests
    signed: Illuminate\Routing\Middleware\ValidateSignature
    throttle: Illuminate\Routing\Middleware\ThrottleRequests
    verified: Illuminate\Auth\Middleware\EnsureEmailIsVerified
  usualGroups:
    web:
      - Illuminate\Cookie\Middleware\EncryptCookies
      - Illuminate\Cookie\Middleware\AddQueuedCookiesToResponse
      - Illuminate\Session\Middleware\StartSession
      - Illuminate\View\Middleware\ShareErrorsFromSession
      - Illuminate\Foundation\Http\Middleware\ValidateCsrfToken
      - Illuminate\Routing\Middleware\SubstituteBindings
    api: [Illuminate\Routing\Middleware\SubstituteBindings]
functions:
  kernel(): remembered('laravel', 'kernel')
  # The group `*` stands before every route.
  add(group, side, middleware): remember('group ' + group, side, if(side.is('remove'), middleware, guards::stepsHere(middleware)))
  alias(aliases): aliases.entries().map(remember('aliases', it.key, it.value))
  groupOf(name):
    let:
      key: "'group ' + name"
      stated: remembered(key, 'whole') | if(name.is('*'), kernel().field('middleware') | [], kernel().field('middlewareGroups').get(name) | usualGroups.get(name))
      removed: allRemembered(key, 'remove').flat().map(it.fullName())
    when: stated | remembered(key, 'append') | remembered(key, 'prepend')
    returns: steps([allRemembered(key, 'prepend').reverse(), stated, allRemembered(key, 'append')]).where(not(it.use.fullName().isKnown().is(removed)))
  aliasOf(name): >-
    remembered('aliases', name) | kernel().field('middlewareAliases').get(name) | kernel().field('routeMiddleware').get(name) | usualAliases.get(name)
  # The steps that a group, an alias with its parameters, a class or a closure stands for.
  expand(step):
    let: {text: step.use.isText().isKnown() | step.use.isClass().fullName() | step.use.isImport().fullName()}
    returns: >-
      optionally(if(text, remembered('steps', text) | remember('steps', text, [expandText(text)].flat()) | [{use: unknown()}], [{use: step.use}]), step.optional)
  expandText(text):
    let:
      parts: text.match('^([^:]*)(?::(.*))?$')
      group: groupOf(text)
      named: aliasOf(parts.1) | parts.1
      class: named.isText().class() | named
      parameters: parts.2.split(',')
    returns: >-
      if(group, group.where(it.use.isText().isKnown().isNot(text) | not(it.use.isText())).map(expand(it)),
      {use: class | unknown(), parameters: parameters, name: if(aliasOf(parts.1), text, parts.1.name()),
      key: class.fullName().suffix(parts.2.prefix(':')), code: class.isClass().method('handle')})
  optionally(steps, isOptional): "if(isOptional, steps.map(merge(it, {optional: true})), steps)"
  ofRoute(all, without):
    let:
      excluded: steps(without).map(expand(it)).flat()
      doubted: steps(endpoint('used').where(it.kind.is('perhaps')).map(it.use)).map(expand(it)).flat()
    returns: >-
      all.map(expand(it)).flat().distinct().where(not(isExcluded(it, excluded))).map(optionally([it], isExcluded(it, doubted)))
  # An excluded class takes its subclasses with it.
  isExcluded(step, excluded):
    when: excluded.first()
    let: {names: "[step.key, if(not(step.parameters), [step.use, step.use.isClass().ancestors()].flat().map(it.isClass().bases()).flat().map(it.fullName()))].flat()"}
    returns: excluded.find(it.key.isKnown().is(names))

  ofController(handler):
    let:
      class: endpoint('used').find(it.kind.is('controller')).use.isClass() | handler.class()
      action: handler.isFunction().name() | unknown()
      declared: "[class.instance(), allRemembered(class, 'middleware')].last()"
      listed: class.method('middleware').isStatic().call()
    when: class
    returns: >-
      steps([declared.where(isFor(action, remembered(it, 'only') | it.$1.only, remembered(it, 'except') | it.$1.except)).map(remembered(it, 'steps')),
      listed.map(if(it.isCall(), if(isFor(action, option(it, 'only', 1), option(it, 'except', 2)), it.chain().first().$0 | it.chain().first().$middleware), it)),
      [class, class.ancestors(), handler].flat().map(it.decorators()).flat().where(it.isLibrary().name().is('Middleware', 'Authorize')).map(unknown()),
      if(remembered(class, 'authorizes'), 'can')])
  option(made, name, position): >-
    made.chain().find(it.name().is(name)).arguments() | made.chain().first().keywords().get(name) | made.chain().first().arguments().at(position)
  isFor(action, only, except): if([not(only) | action.is(only.flat()), not(action.is(except.flat() | []))], true)
  formRequests(handler): >-
    handler.isFunction().parameters().map(it.type.isClass()).where(it.method('authorize'))
    .map({use: it, kind: 'request', code: it.method('authorize')})
  handle(step): >-
    attemptWith(step.use.isFunction() | step.use.isClass().instance().method('handle') | (step.use.isClass().instance() | step.use).member('handle'),
    [guards::request(), guards::next(), step.parameters].flat())
  # A row that the container hands out is there, and has the values that it was looked up by.
  rowOf(made):
    let:
      row: attempt(made.isCall().owner().isClass())
      tests: made.chain().where([it.name().is('where'), it.$0.isText(), it.arguments().count().is(2) | it.$1.isText().is('=')])
    returns: >-
      if([made.isCall().name().is('first', 'firstOrFail'), row], [tests.map(keep(row, it.$0, it.arguments().last())), row].last(), made)
  routeName(): endpoint('used').where(it.kind.is('name')).map(it.use).join('')
rules:
  - subclass: Kernel
    when: class.isOwn()
    run: remember('laravel', 'kernel', class)
  - call: laravel::Application.{singleton,bind,scoped}
    run: remember('services', $0.isText(), $1.isFunction())
  - call: Settings.alias
    run: alias($0)
  - call: laravel::Lumen.routeMiddleware
    run: alias($0)
  - call: laravel::Lumen.middleware
    run: add('*', 'append', $0)
  - call: laravel::Router.aliasMiddleware
    run: remember('aliases', $0, $1)
  - call: Settings.{append,prepend,remove,use}
    run: add('*', name.isNot('use') | 'whole', $0 | $middleware)
  - call: Settings.{web,api}
    run:
      - add(name, 'append', $0 | $append)
      - add(name, 'prepend', $1 | $prepend)
      - add(name, 'remove', [$2 | $remove, ($3 | $replace).keys()])
      - add(name, 'append', ($3 | $replace).values())
  - call: Settings.{group,appendToGroup,prependToGroup,removeFromGroup}
    run: add($0, name.match('^(append|prepend|remove)').1 | 'whole', $1)
  - call: laravel::Router.{middlewareGroup,pushMiddlewareToGroup,prependMiddlewareToGroup}
    run: add($0, if(name.startsWith('push'), 'append', name.match('^prepend').0 | 'whole'), $1)
  - call: Controller.middleware
    run: ["remember(owner.class(), 'middleware', this)", "remember(this, 'steps', guards::stepsHere($0))"]
  - call: Narrowed.{only,except}
    run: remember(Declared, name, this.arguments())
  - call: Illuminate\Foundation\Auth\Access\AuthorizesRequests.authorizeResource
    run: remember(owner.class(), 'authorizes', true)
guards:
  covers: [laravel]
  chain: >-
    [groupOf('*').map(expand(it)),
    ofRoute([endpoint('used').where(not(it.kind)), ofController(endpoint('handler'))].flat(), endpoint('without')),
    formRequests(endpoint('handler'))]
  tries: >-
    if(it.kind, guards::demand(attemptMethod(it.use.instance(), 'authorize')), handle(it))
  handler: >-
    if(it.isFunction(), attemptWith(it, [],
    parameters(it).where(it.type.isLibrary().name().is('Request')).map({name: it.name, value: guards::request()}) | []))
  types:
    guards::Request: [laravel::Request]
    guards::Session: [session(), Illuminate\Support\Facades\Session]
    Guard: [laravel::Guard, Illuminate\Contracts\Auth\Factory(), Guard.guard()]
    Container: [app(), laravel::Application]
    Route: [guards::Request.route()]
    Authenticate: [Illuminate\Auth\Middleware\Authenticate]
    Gates: [Illuminate\Support\Facades\Gate, Gate, Illuminate\Contracts\Auth\Access\Gate(), Gates.forUser()]
    Jwt: [Tymon\JWTAuth\Facades\JWTAuth, Tymon\JWTAuth\JWTAuth(), JWTAuth]
    Refusing:
      - Illuminate\Auth\Middleware\AuthenticateWithBasicAuth
      - Illuminate\Auth\Middleware\EnsureEmailIsVerified
      - Laravel\Sanctum\Http\Middleware\CheckAbilities
      - Laravel\Sanctum\Http\Middleware\CheckForAnyAbility
      - Laravel\Sanctum\Http\Middleware\CheckScopes
      - Laravel\Sanctum\Http\Middleware\CheckForAnyScope
      - Laravel\Passport\Http\Middleware\CheckScopes
      - Laravel\Passport\Http\Middleware\CheckForAnyScope
      - Laravel\Passport\Http\Middleware\CheckClientCredentials
      - Laravel\Passport\Http\Middleware\CheckClientCredentialsForAnyScope
      - Spatie\Permission\Middleware\RoleMiddleware
      - Spatie\Permission\Middleware\PermissionMiddleware
      - Spatie\Permission\Middleware\RoleOrPermissionMiddleware
      - Tymon\JWTAuth\Http\Middleware\Authenticate
  harmless:
    - Illuminate\Auth\Middleware\RedirectIfAuthenticated
    - Illuminate\Cookie
    - Illuminate\Foundation\Http\Middleware
    - Illuminate\Http
    - Illuminate\Routing\Middleware\SubstituteBindings
    - Illuminate\Routing\Middleware\ThrottleRequests
    - Illuminate\Routing\Middleware\ThrottleRequestsWithRedis
    - Illuminate\Session
    - Illuminate\Support
    - Illuminate\View
    - Fideloper\Proxy
    - Fruitcake\Cors
    - Inertia
    - Laravel\Jetstream\Http\Middleware
    - Laravel\Passport\Http\Middleware\CreateFreshApiToken
    - Laravel\Sanctum\Http\Middleware\AuthenticateSession
    - Laravel\Sanctum\Http\Middleware\EnsureFrontendRequestsAreStateful
    - Sentry
  rules:
    - call: Authenticate.handle
      gives: if(receiver.overrides('authenticate', 'unauthenticated'), guards::doubtful(), guards::deny())
    - call: Authenticate.authenticate
      when: receiver.overrides('unauthenticated')
      gives: "[lacking(), attemptMethod(receiver, 'unauthenticated', $0, $1)]"
    - call: [Refusing.handle, Authenticate.authenticate, "Guard.{authenticate,basic,onceBasic}", Jwt.parseToken]
      gives: guards::deny()
    # A gate or policy may admit guests.
    - call: ["Gates.{authorize,allowIf,denyIf}", Illuminate\Foundation\Auth\Access\AuthorizesRequests.authorize]
      gives: branch(lacking(unsure()), null, raise(403))
    - call: Illuminate\Auth\Middleware\Authorize.handle
      gives: branch(lacking(unsure()), pass(), raise(403))
    - call: Gates.{allows,denies,check,any,none,inspect,raw}
      gives: lacking(unsure())
    - call: ["Guard.{user,id}", "guards::Request.{user,bearerToken,getUser,getPassword}"]
      gives: lacking()
    - call: Guard.{check,hasUser}
      gives: lacking(false)
    - call: Guard.guest
      gives: lacking(true)
    # It may log someone in.
    - call: Guard.{login,loginUsingId,once,onceUsingId,setUser,attempt}
      gives: guards::doubtful()
    - call: request
      unless: $0
      gives: guards::request()
    - call: guards::Request.{method,getMethod}
      gives: endpoint('method')
    - call: guards::Request.isMethod
      gives: if($0.upper().is(endpoint('method')), true, false)
    - call: guards::Request.{getPathInfo,getRequestUri}
      gives: endpoint('url')
    - call: guards::Request.path
      gives: endpoint('url').removePrefix('/')
    - call: guards::Request.{is,routeIs}
      let: {subject: "if(name.is('is'), endpoint('path').removePrefix('/'), routeName())"}
      gives: if(this.arguments().flat().find(it.isUnknown()), unknown(), if(this.arguments().flat().find(subject.shows('^' + it.replace('\.', '\.').replace('\*', '.*') + '$')), true, false))
    - call: Route.getName
      gives: routeName()
    - call: guards::Request.{get,input,query}
      gives: if(namesCredentials($0), lacking(unknown()), unknown())
    - call: abort
      gives: raise($0)
    - call: abort_if
      gives: branch($0, raise($1))
    - call: abort_unless
      gives: branch($0, null, raise($1))
    - call: [app, resolve, "Container.{make,get}"]
      when: $0.isClass()
      gives: $0.instance()
    - call: [app, resolve, "Container.{make,get}"]
      when: remembered('services', $0.isText())
      gives: rowOf(attempt(remembered('services', $0), unknown()))
    - call: Illuminate\Session\Middleware\StartSession.handle
      gives: "[keep(given('guards::State'), 'isStarted', true), pass()]"
    - call: guards::Session.isStarted
      gives: recall(given('guards::State'), 'isStarted').choices(it.isKnown() | false)
