format: 1
id: node-guards-ts@v1
# Libraries that check credentials, whichever framework they are used in.
functions:
  # What a strategy of Passport does to a request without credentials, by its package: `refuses` or `passes`.
  strategyKind(strategy):
    let: {package: strategy.package().isText()}
    returns: if(package.is(refusing), 'refuses') | if(package.is('passport-anonymous'), 'passes')
  # Strategies go by the name that they are registered under, or else by their own.
  kindOfNamed(name):
    let:
      all: allRemembered('passport', 'strategies')
      found: all.where(it.name.isText().isKnown().is(name)).last() | all.find([not(it.name), usualNames.get(name).is(it.strategy.package().isText())])
    returns: if(found.isOwn, strategyKind(found.strategy).is('passes'), strategyKind(found.strategy)) | if([not(found), not(all.first()), name.is('jwt', 'bearer')], 'refuses')
  # With several strategies, the first that does not fail decides.
  kindOfAll(names):
    let: {kinds: "names.flat().map(kindOfNamed(it.isText().isKnown()) | 'other')"}
    returns: if([kinds.first(), not(kinds.find(it.is('other')))], kinds.find(it.is('passes')) | 'refuses', 'other')
  # A subclass with its own `authenticate` may accept what the package refuses.
  register(name, strategy, class): >-
    remember('passport', 'strategies', {name: name, strategy: strategy, isOwn: class.method('authenticate').isFunction()})
data:
  refusing: [passport-jwt, passport-http-bearer, passport-http, passport-headerapikey, passport-firebase-jwt, passport-cookie]
  usualNames:
    anonymous: passport-anonymous
    basic: passport-http
    bearer: passport-http-bearer
    cookie: passport-cookie
    digest: passport-http
    firebase-jwt: passport-firebase-jwt
    headerapikey: passport-headerapikey
    jwt: passport-jwt
rules:
  - call: passport.use
    run: register(if($1, $0), $1 | $0, ($1 | $0).isInstance().class())
guards:
  types:
    guards::Headers: [next/headers.headers()]
    guards::Cookies: [next/headers.cookies()]
    Sentry: ["@sentry/node", "@sentry/nextjs"]
    NextAuth: [next-auth, next-auth/next]
  harmless:
    - global
    - async_hooks
    - crypto
    - url
    - util
    - zod
    - better-auth/node.fromNodeHeaders
    - debug
    - pino
    - winston
    - dd-trace
    - prom-client
    - cookie
    - request-ip
    - "@opentelemetry"
    - "@sentry"
  rules:
    - call: [jsonwebtoken.verify, "jose.{jwtVerify,jwtDecrypt}", "@nestjs/jwt.JwtService().{verify,verifyAsync}", hono/jwt.verify]
      when: not($0) | $0.isText().isKnown().is('')
      gives: if($last.isFunction(), attempt($last, 'jwt must be provided'), raise(401))
    # These call their function at once, and give what it gives.
    - call:
        - "@opentelemetry/api.context.with"
        - "@opentelemetry/api.trace.getTracer().startActiveSpan"
        - async_hooks.AsyncLocalStorage().run
        - Sentry.{startSpan,withScope,withIsolationScope}
      gives: attemptWith(this.arguments().find(it.isFunction() | it.fits('guards::Next') | it.fits('express-guards::Next')), [])
    - call: ["NextAuth.{getServerSession,unstable_getServerSession}", next-auth/jwt.getToken, next-auth/react.getSession]
      gives: lacking()
    - call:
        - next-auth().auth
        - better-auth.betterAuth().api.getSession
        - better-auth/minimal.betterAuth().api.getSession
        - better-auth/cookies.{getSessionCookie,getCookieCache}
      unless: $0.isFunction()
      gives: lacking()
    - call: guards::Request.isAuthenticated
      gives: lacking(false)
    - call: guards::Request.isUnauthenticated
      gives: lacking(true)
    - call: guards::Request.jwtVerify
      gives: if($last.isFunction(), [lacking(), attempt($last, 'no authorization')], guards::deny())
    - member: guards::Request.{url,originalUrl}
      gives: endpoint('url')
    - member: guards::Request.nextUrl.pathname
      gives: endpoint('url')
    - call: passport.authenticate()
      let: {kind: kindOfAll(callee.$0), callback: callee.arguments().last().isFunction()}
      gives: >-
        if(kind.is('refuses'), if(callback, [lacking(), attempt(callback, null, false, unknown())], guards::deny()),
        if([kind.is('passes'), not(callback)], pass(), guards::doubtful()))
