format: 1
id: hono-guards-ts@v1
guards:
  covers: [hono]
  tries: attempt(it.use, given('Context'), guards::next())
  handler: attempt(it, given('Context'), unknown())
  types:
    Context: []
    Wrapper: [hono/factory.createMiddleware(), hono/factory.createFactory().createMiddleware()]
  harmless:
    - hono/body-limit
    - hono/cache
    - hono/compress
    - hono/context-storage
    - hono/cors
    - hono/csrf
    - hono/etag
    - hono/factory
    - hono/language
    - hono/logger
    - hono/powered-by
    - hono/pretty-json
    - hono/request-id
    - hono/secure-headers
    - hono/timeout
    - hono/timing
    - hono/trailing-slash
    - hono/validator
    - hono-openapi
    - hono-rate-limiter
    - "@hono/node-server"
    - "@hono/otel"
    - "@hono/prometheus"
    - "@hono/sentry"
    - "@hono/standard-validator"
    - "@hono/valibot-validator"
    - "@hono/zod-validator"
  rules:
    - call: Wrapper
      gives: attempt(callee.$0, $0, $1)
    - member: [Context.req, guards::Request.raw]
      gives: guards::request()
    - member: Context.var
      gives: given('guards::State')
    - call: Context.get
      gives: recall(given('guards::State'), $0.isKnown()) | if(not($0.isKnown()), unknown())
    - call: Context.set
      gives: keep(given('guards::State'), $0, $1)
    - call: Context.status
      gives: answer($0)
    - call: hono/cookie.{getCookie,getSignedCookie}
      let: {key: "if(name.is('getCookie'), $1, $2)"}
      gives: if(key, guards::cookie(key), given('guards::Cookies'))
    - call: [hono/bearer-auth.bearerAuth(), hono/basic-auth.basicAuth(), hono/jwt.jwt()]
      gives: guards::deny()
