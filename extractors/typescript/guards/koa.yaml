format: 1
id: koa-guards-ts@v1
guards:
  covers: [koa]
  tries: attempt(it.use, given('Context'), guards::next())
  handler: "[attempt(it, given('Context'), unknown()), answer(recall(given('Context'), 'status').isNumber())]"
  types:
    Context: []
    guards::Request: [Context]
  harmless:
    - "@koa/bodyparser"
    - "@koa/cors"
    - "@koa/multer"
    - koa-body
    - koa-bodyparser
    - koa-compress
    - koa-conditional-get
    - koa-etag
    - koa-helmet
    - koa-json
    - koa-logger
    - koa-pino-logger
    - koa-ratelimit
    - koa-session
    - koa-static
    - koa-passport.initialize
    - koa-passport.session
  rules:
    - member: Context.{request,req}
      gives: receiver
    - call: Context.throw
      gives: raise($0)
    - call: Context.assert
      gives: branch($0, null, raise($1))
    - call: koa::Router.allowedMethods()
      gives: pass()
    - call: koa-jwt()
      gives: branch(guards::option(callee.$0, 'passthrough', false), pass(), guards::deny())
