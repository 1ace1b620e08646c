format: 1
id: flask-guards-py@v1
functions:
  # A class-based view lists its decorators innermost first.
  ofClass(view): >-
    [view.field('decorators').reverse(), view.field('method_decorators').isList().reverse(),
    view.field('method_decorators').isDictionary().get(endpoint('method').lower()), view.method('dispatch_request').decorators(),
    endpoint('handler').isFunction().decorators()].flat()
  ofView(step): >-
    if(step.use.isClass(), [python-guards::asSteps(ofClass(step.use)), if(step.use.method('dispatch_request'), {use: unknown(), name: false})],
    python-guards::asSteps(applied(step.use.isFunction().decorators())))
  # A decorator above the one that registers a view does not stand before it.
  applied(decorators): decorators.reverse().until(it.isCall().nearest(flask::Router) | it.isCall().owner()).reverse()
  # What a function returns, if anything, is the response.
  before(function):
    let: {result: "attempt(function.choices(it))"}
    returns: >-
      [python-guards::asSteps(function.isFunction().decorators().since(it.isLibrary().name().shows('^before_'))).map(wraps(it.use)),
      if(not(function.isFunction()), unsure()), branch(result, [answer(result), refuse()], pass())]
  # Only an answer that is surely true counts: what is looked up by an empty name or token is not there.
  acceptsNobody(verifying): attempt(verifying, '', '').choices(it.isKnown().is(true) | it.isText() | it.isInstance() | false)
  wraps(decorator): branch(attempt(decorated(decorator, given('Inner'))), refuse())
guards:
  covers: [flask, flask-rest]
  chain: >-
    [endpoint('used').where(it.kind.is('before')),
    endpoint('used').where(it.kind.is('decorator')), endpoint('used').where(it.kind.is('view')).map(ofView(it))]
  tries: >-
    if(it.kind.is('before'), before(it.use),
    if(it.kind, attemptWith(decorated(it.use, guards::next()), []), guards::doubtful()))
  handler: if(not(it.isClass()), attemptWith(it, []))
  types:
    # Stands for a function that returns nothing.
    Inner: []
    guards::Request: [flask.request, quart.request]
    guards::Session: [flask.session, quart.session]
    guards::State: [flask.g, quart.g]
    User: [flask_login.current_user, flask_security.current_user]
    Required:
      - flask_login.{login_required,fresh_login_required}
      - flask_security.{login_required,auth_token_required,http_auth_required}
      - flask_security.{auth_required,roles_required,roles_accepted,permissions_required}()
    HttpAuth: ["flask_httpauth.{HTTPBasicAuth,HTTPTokenAuth,HTTPDigestAuth,MultiAuth}()"]
  harmless: [flask, quart, werkzeug, flask_babel, flask_caching, flask_cors, flask_limiter, flasgger, flask_restx, flask_restful, flask_smorest, webargs]
  rules:
    - call: Inner
    - call: [flask.abort, quart.abort, werkzeug.exceptions.abort, flask_smorest.abort, flask-rest::Package.abort, flask-rest::Holder.abort]
      gives: raise($0 | $code)
    - member: User.{is_authenticated,is_active}
      gives: lacking(false)
    - member: User.is_anonymous
      gives: lacking(true)
    - member: User.*
      gives: lacking(unknown())
    - call: flask_login.{login_required,fresh_login_required}()
      when: flask::setting('LOGIN_DISABLED')
      gives: branch(flask::setting('LOGIN_DISABLED'), pass(), guards::deny())
    - call: Required()
      gives: if(endpoint('method').is('OPTIONS'), guards::doubtful(), guards::deny())
    # A `verify_password` or `verify_token` of the program's may accept empty credentials.
    - call: [HttpAuth.login_required(), HttpAuth.login_required()()]
      unless: $0.fits('guards::Next')
      let:
        made: this.chain().at(1)
        scheme: this.chain().first()
        verifying: remembered(if(scheme.name().is('MultiAuth'), scheme.$0, scheme), 'verifying')
      gives: >-
        branch(made.$optional | endpoint('method').is('OPTIONS'), pass(),
        [lacking(), branch(verifying.isFunction().parameters().first(), branch(acceptsNobody(verifying), guards::doubtful())), raise(401)])
    - call: [flask_jwt_extended.jwt_required()(), flask_jwt_extended.verify_jwt_in_request]
      let: {made: this.chain().first()}
      gives: branch(made.$optional | made.$0.isKnown().is(true) | endpoint('method').is('OPTIONS'), if(name.is('jwt_required'), pass()), guards::deny())
    - call: flask_jwt_extended.{get_jwt_identity,get_current_user}
      gives: lacking()
rules:
  - call: flask_httpauth.*().{verify_password,verify_token}
    run: remember(receiver, 'verifying', $0)
