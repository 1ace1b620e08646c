format: 1
id: trpc-guards-ts@v1
functions:
  context(): recall(given('Call'), 'ctx')
  # With several adapters, which one makes the context is not known.
  makeContext(makers):
    let: {incoming: "{req: guards::request(), request: guards::request(), res: given('guards::Response'), headers: given('guards::Headers')}"}
    returns: "[keep(given('Call'), 'ctx', if(makers.count().is(1), attempt(makers.first(), merge(incoming, unknown())), unknown())), pass()]"
  # A middleware is a function, what `middleware` and `unstable_pipe` have made of some, or another procedure's.
  functionsOf(middleware):
    let: {parts: "middleware.isCall().chain().where(it.name().is('middleware', 'unstable_pipe', 'create', 'use', 'concat', 'unstable_concat'))"}
    returns: >-
      if(middleware.isLibrary().package().is('@trpc/server'), parts.map(it.$0).where(not(it.isDictionary())).map(functionsOf(it)).flat() | [], [middleware])
  stepsOf(step): "functionsOf(step.use).map(merge(step, {use: it}))"
guards:
  covers: [trpc]
  chain: "[{use: 'context', kind: 'context', name: false}, endpoint('used').map(stepsOf(it))]"
  tries: >-
    if(it.kind, makeContext(trpc::contextMakers()),
    attempt(it.use, merge({ctx: context(), next: given('Next')}, unknown())))
  handler: "attempt(it, merge({ctx: context()}, unknown()))"
  types:
    Call: []
    Next: []
  harmless: ["@trpc/server"]
  rules:
    - call: Next
      gives: "[if($0.ctx, keep(given('Call'), 'ctx', merge(context(), $0.ctx))), pass()]"
