format: 1
id: fastify-guards-ts@v1
data:
  # The hooks before a handler, in their order.
  stages: [onRequest, preParsing, preValidation, preHandler]
  statuses: {unauthorized: 401, forbidden: 403, notFound: 404, badRequest: 400}
functions:
  # A hook takes a callback, or else the request goes on when it returns without having replied.
  runHook(hook, stage):
    let:
      payload: stage.is('preParsing')
      hasCallback: hook.isFunction().parameters().at(if(payload, 3, 2))
      done: given('express-guards::Next')
    returns: >-
      [attempt(hook, guards::request(), given('Reply'), if(payload, unknown(), done), done), if(not(hasCallback), pass())]
  hooksOf(stage): endpoint('used').where(it.kind.isText().isKnown().is(stage))
  # A plugin of a library may add hooks.
  isHarmless(plugin): >-
    plugin.package().shows('^(fastify-(plugin|cli|type-provider.*|raw-body|metrics|graceful-shutdown)|@(trpc|scalar|sentry)/.*|@fastify/.*)$')
guards:
  covers: [fastify]
  chain: >-
    [endpoint('used').where(it.kind.is('plugin')).where(it.use.package().is('@fastify/bearer-auth') | not(isHarmless(it.use))),
    endpoint('used').where(not(it.kind)),
    stages.map(hooksOf(it))]
  tries: >-
    if(it.kind.is('plugin'),
    if(it.use.package().is('@fastify/bearer-auth'), branch(guards::option(it.options, 'addHook', true), guards::deny(), pass()), guards::doubtful()),
    if(it.kind, runHook(it.use, it.kind), express-guards::run(it.use)))
  handler: attempt(it, guards::request(), given('guards::Response'))
  types:
    Reply: []
  rules:
    - call: Reply.{status,code}
      gives: "[answer($0), receiver].last()"
    - call: Reply.{header,headers,type}
      gives: receiver
    - call: Reply.{send,redirect,callNotFound}
      gives: refuse()
    # `@fastify/sensible` adds these.
    - call: Reply.{unauthorized,forbidden,notFound,badRequest}
      gives: "[answer(statuses.get(name)), refuse()]"
    - call: guards::Request.*
      let: {added: fastify::ofRequests(name).isFunction()}
      when: added
      gives: attempt(bound(added, receiver), $0, $1, $2)
    - call: fastify::Instance.basicAuth
      gives: guards::deny()
    - call: fastify::Instance.rateLimit()
      gives: pass()
    - call: fastify::Instance.*
      let: {added: fastify::decoration(name).isFunction()}
      when: added
      gives: attempt(added, $0, $1, $2)
