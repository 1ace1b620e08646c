format: 1
id: fastapi-guards-py@v1
functions:
  isMarker(value): value.isCall().callee().isA(fastapi::Depends)
  marksOf(parameter): "[parameter.default, if(parameter.type.isLibrary(), [parameter.type.<1>, parameter.type.<2>, parameter.type.<3>])].flat()"
  codeOf(provider): provider.isFunction() | provider.isClass().method('__init__') | provider.isInstance().method('__call__')
  # `makefun` gives a function another signature, and FastAPI reads that.
  parametersOf(code):
    let: {stated: code.decorators().find(it.isCall().name().is('with_signature')).$0}
    returns: >-
      if(stated, (stated.$0 | stated.$parameters).map({name: it.$name | it.$0, default: it.$default, type: it.$annotation}), code.parameters())
      .where([not(it.rest), it.name.isNot('self', 'cls')])
  # The fields of a dataclass, or of a class-based view, are its parameters.
  fieldsOf(class): "class.fields().map({name: it.name, type: it.type, default: class.field(it.name)})"
  needOf(parameter):
    let:
      marks: marksOf(parameter)
      marker: marks.find(isMarker(it))
      source: marks.find(it.isCall().name().is('Header', 'Cookie'))
      # It may be an alias with a dependency.
      isHidden: if(parameter.type.isLibrary(), namesCredentials(parameter.type.name()), parameter.type.isUnknown())
    returns:
      name: parameter.name
      step: if(marker, stepOf(marker.$0 | marker.$dependency | parameter.type.<0> | parameter.type), if(isHidden, stepOf(parameter.type)))
      isRequest: parameter.type.isLibrary().name().is('Request', 'HTTPConnection')
      source: source.name()
      key: if(source, source.$alias | parameter.name)
      default: if(source, if(source.is(parameter.default), source.$0 | source.$default, parameter.default).isText())
      isOptional: if(source, if(source.is(parameter.default), source.arguments().count().isNot(0) | source.keywords().has('default'), parameter.optional.is(true)))
  stepOf(given):
    let:
      # A factory that keeps its functions in a cache may also give what was there before, which is another of them.
      provider: if([given.isFunction(), not(given.isLibrary() | given.isInstance())], given.isFunction(), given)
      code: codeOf(provider)
      needs: if(code, parametersOf([code].map(it).last()), fieldsOf(provider.isClass())).map(needOf(it))
    returns: >-
      remembered(provider, 'step')
      | remember(provider, 'step', {use: provider, kind: 'dependency', code: code, needs: needs, given: unknown()})
      | {use: provider, kind: 'dependency', given: unknown()}
  # Each comes after those that it needs.
  inOrder(step): remembered(step, 'order') | remember(step, 'order', [step.needs.map(inOrder(it.step)), step].flat().distinct())
  handlerNeeds(handler): >-
    remembered(handler, 'needs') | remember(handler, 'needs', parametersOf(handler.isFunction()).map(needOf(it)))
  classSteps(class): >-
    remembered(class, 'steps') | remember(class, 'steps', fieldsOf(class).map(needOf(it).step))
  dependencies(used, handler): >-
    [used.map(optionally(inOrder(stepOf(if(isMarker(it.use), it.use.$0 | it.use.$dependency) | unknown())), it.optional)),
    classSteps(handler.isFunction().class()).map(inOrder(it)), handlerNeeds(handler).map(inOrder(it.step))].flat().distinct()
  optionally(steps, isOptional): "if(isOptional, steps.map(merge(it, {optional: true})), steps)"
  argumentOf(need):
    let: {carried: "if(need.source.is('Cookie'), guards::cookie(need.key), guards::carried(need.key))"}
    returns: >-
      if(need.step, recall(need.step, 'given'),
      if(need.isRequest, given('Request'),
      if(need.source, carried | if(need.isOptional, need.default, raise(422)), unknown())))
  argumentsOf(needs): "needs.map({name: it.name, value: argumentOf(it)}) | []"
  provide(step):
    let: {isOwn: "step.code | step.use.isClass()"}
    returns: "[keep(step, 'given', attemptWith(step.use, if(isOwn, [], [given('Request')]), argumentsOf(step.needs))), pass()]"
  # ASGI middleware is made with the application that it stands before.
  serve(step):
    let:
      options: "step.options.entries().where(it.key.isText()).map({name: it.key, value: it.value}) | []"
      made: if(step.use.isLibrary(), decorated(step.use, guards::next()), attemptWith(step.use, [guards::next()], options))
      dispatch: step.options.isDictionary().get('dispatch') | step.use.isClass().method('dispatch')
    returns: >-
      if(step.use.isLibrary().name().is('AuthenticationMiddleware'), askBackend(step.options.backend | unknown()),
      if(dispatch, attempt(if(step.use.isClass(), bound(dispatch, made), dispatch), given('Request'), guards::next()),
      attempt(made, given('Scope'), unknown(), unknown())))
  # It may refuse the request, or give it scopes.
  askBackend(backend):
    let: {found: "attemptMethod(backend, 'authenticate', given('Request'))"}
    returns: "[if(found.isList().first().isCall().$0.flat().first(), keep(given('Scope'), 'hasScopes', true)), pass()]"
  answerOf(scheme):
    let: {raises: "guards::option(scheme.keywords(), 'auto_error', true)"}
    returns: branch(raises, guards::deny(), lacking())
guards:
  covers: [fastapi, starlette]
  chain: >-
    [endpoint('used').where(it.kind.is('asgi', 'http')).map(merge(it, {code: it.use.isFunction() | it.use.isClass().method('dispatch') | it.use.isClass().method('__call__')})),
    dependencies(endpoint('used').where(not(it.kind)), endpoint('handler')),
    endpoint('used').where(it.kind.is('decorator'))]
  tries: >-
    if(it.kind.is('dependency'), provide(it),
    if(it.kind.is('asgi'), serve(it),
    if(it.kind.is('http'), attempt(it.use, given('Request'), guards::next()),
    attemptWith(decorated(it.use, guards::next()), [], [{name: 'request', value: given('Request')}]))))
  handler: if(it.isFunction(), attemptWith(it, [], argumentsOf(handlerNeeds(it))), if(not(it.isClass()), unsure()))
  types:
    Request: []
    guards::Request: [Request]
    Scope: []
    State: []
    User: []
    Security: [fastapi.security, "fastapi.security.{api_key,http,oauth2,open_id_connect_url}"]
    SchemeClass:
      - Security.{OAuth2,OAuth2PasswordBearer,OAuth2AuthorizationCodeBearer,OpenIdConnect}
      - Security.{HTTPBasic,HTTPBearer,HTTPDigest,APIKeyHeader,APIKeyCookie,APIKeyQuery}
  harmless:
    - fastapi.middleware
    - fastapi.responses
    - fastapi.security.OAuth2PasswordRequestForm
    - fastapi.HTTPException
    - fastapi.BackgroundTasks
    - starlette.middleware
    - starlette.responses
    - starlette.datastructures
    - asgi_correlation_id
    - brotli_asgi
    - fastapi_cache
    - fastapi_limiter
    - fastapi_pagination
    - prometheus_fastapi_instrumentator
    - slowapi
    - uvicorn
  rules:
    - call: SchemeClass()
      gives: answerOf(callee)
    - call: [SchemeClass.__call__, SchemeClass().__call__]
      gives: answerOf(owner | receiver)
    - call: Security.utils.get_authorization_scheme_param
      unless: $0
      gives: ["''", "''"]
    - call: fastapi_users.FastAPIUsers().current_user()
      gives: branch(callee.$optional | callee.$0, lacking(), guards::deny())
    - call: starlette.authentication.requires()()
      gives: if(recall(given('Scope'), 'hasScopes').isKnown(), guards::doubtful(), guards::deny())
    - call: [fastapi.Request, "fastapi.requests.{Request,HTTPConnection}", "starlette.requests.{Request,HTTPConnection}"]
      gives: given('Request')
    - call: [starlette.datastructures.Headers, fastapi.datastructures.Headers]
      gives: given('guards::Headers')
    - member: Scope.type
      gives: =http
    - member: Scope.method
      gives: endpoint('method')
    - member: [Scope.path, Request.url.path]
      gives: endpoint('url')
    - call: Scope.get
      gives: recall(receiver, $0.isKnown()) | unknown()
    - member: [Scope.state, Request.state]
      gives: given('State')
    - member: Request.scope
      gives: given('Scope')
    # Reading what nothing has set raises an error.
    - member: State.*
      when: [namesCredentials(name), "not(name.shows('(?i)(db|sync|read).?session|maker'))"]
      gives: branch(not(lacking()), raise(), unknown())
    - member: Request.user
      gives: given('User')
    - member: User.is_authenticated
      gives: lacking(false)
