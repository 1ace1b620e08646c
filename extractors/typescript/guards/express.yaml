format: 1
id: express-guards-ts@v1
functions:
  # Express calls a function of four parameters only with an error.
  run(middleware): attempt(middleware, guards::request(), given('guards::Response'), given('Next'))
  isForErrors(middleware): middleware.isFunction().parameters().at(3)
  # A route for many paths stands before later ones if it can hand a request on.
  guardsLaterRoutes(step): >-
    if(step.kind.is('ALL', endpoint('method')), not(step.use.isFunction()) | step.use.parameters().at(2))
  # An error handler between express-jwt and the route may let the request go on.
  missToken():
    let:
      handlers: endpoint('used').since(it.use.isLibrary().package().is('express-jwt')).where(isForErrors(it.use))
      error: "merge({name: 'UnauthorizedError', code: 'credentials_required', status: 401}, unknown())"
    run:
      - lacking()
      - handlers.map(attempt(it.use, error, guards::request(), given('guards::Response'), given('Onward')))
      - raise(401)
guards:
  covers: [express]
  chain: endpoint('used').where([not(isForErrors(it.use)), not(it.kind) | guardsLaterRoutes(it)])
  tries: run(it.use)
  handler: attempt(it, guards::request(), given('guards::Response'), given('Last'))
  types:
    Next: []
    # What a handler is given as `next`.
    Last: []
    # What an error handler is given.
    Onward: []
    Jwt: [express-jwt(), express-jwt.expressjwt()]
  harmless:
    - express
    - express-async-handler
    - body-parser
    - celebrate
    - compression
    - connect-flash
    - connect-timeout
    - cookie-parser
    - cookie-session
    - cors
    - csurf
    - errorhandler
    - express-fileupload
    - express-mongo-sanitize
    - express-pino-logger
    - express-prom-bundle
    - express-rate-limit
    - express-session
    - express-slow-down
    - express-useragent
    - express-validator
    - express-winston
    - helmet
    - hpp
    - i18next-http-middleware
    - lusca
    - method-override
    - morgan
    - multer
    - nocache
    - passport.initialize
    - passport.session
    - pino-http
    - response-time
    - serve-favicon
    - serve-static
    - swagger-ui-express
    - xss-clean
  rules:
    # With anything but nothing, the request goes to an error handler or to another route.
    - call: Next
      gives: branch($0, [answer($0), refuse()], pass())
    - call: Last
      gives: branch($0, [answer($0), raise()])
    - call: Onward
      gives: branch($0, null, pass())
    # It lets a browser's preflight pass.
    - call: Jwt
      gives: >-
        branch(guards::option(callee.$0, 'credentialsRequired', true),
        [if(endpoint('method').is('OPTIONS'), branch(unknown(), pass())), missToken()], pass())
    - call: Jwt.unless()
      let:
        options: callee.$0
        paths: options.path.flat()
        isPlain: if([options.keys().count().is(1), paths.first(), not(paths.find(not(it.isText().isKnown() | it.source())))], true)
        isExempt: paths.find(it.isText().is(endpoint('path')) | endpoint('path').shows(it.source()))
      gives: if(isPlain, if(isExempt, pass(), run(callee.receiver())), guards::doubtful())
    - call: express-openid-connect.requiresAuth()
      when: callee.$0
      gives: guards::doubtful()
    - call: [express-basic-auth(), "connect-ensure-login.{ensureLoggedIn,ensureAuthenticated}()", express-openid-connect.requiresAuth()]
      gives: guards::deny()
    - call: express-oauth2-jwt-bearer.auth()
      gives: branch(guards::option(callee.$0, 'authRequired', true), guards::deny(), pass())
