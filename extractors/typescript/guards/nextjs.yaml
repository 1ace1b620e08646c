format: 1
id: nextjs-guards-ts@v1
functions:
  # The step that a middleware file is, if its matcher takes in the endpoint.
  ofFile(step):
    let:
      exported: step.use.load()
      matchers: exported.member('config').isDictionary().matcher
      answers: "[matchers].flat().map(matchOf(it))"
    when: not(matchers) | answers.first()
    returns: >-
      {use: step.use.exports().find(it.key.is('middleware', 'proxy', 'default')).value | unknown(), name: 'middleware',
      optional: if(matchers, not(answers.find(it.is('surely'))))}
  # The usual matchers: paths with parameters, and all paths but those that start in certain ways.
  matchOf(matcher):
    let:
      text: matcher.isText().isKnown()
      excluded: text.match('^/\(\(\?!(.*)\)\.\*\)$').1
      pattern: text.replace('/:\w+\*', '(/.*)?').replace(':\w+\+', '.+').replace(':\w+\(', '(').replace(':\w+', '[^/]+')
      regex: if(excluded, '^/(' + excluded + ')', '^' + pattern + '$')
      isMatch: endpoint('path').shows(regex)
    returns: if(not(''.shows(regex + '|')), 'perhaps', if(if(excluded, not(isMatch), isMatch), 'surely'))
  goesOn(result): choices(result, if(not(it) | it.fits('Onward'), true, if(it.fits('Reply'), false, unknown()))) | true
guards:
  covers: [nextjs]
  entry: endpoint('used').find(it.kind.is('entry')).use
  chain: >-
    endpoint('used').where(not(it.kind.is('entry'))).map(if(it.kind.is('file'), ofFile(it), merge(it, {kind: 'connect'})))
  tries: >-
    if(it.kind, express-guards::run(it.use),
    [{result: attempt(it.use, guards::request(), unknown())}].map(branch(goesOn(it.result), pass(), [answer(it.result), refuse()])))
  handler: attempt(it, guards::request(), given('guards::Response'))
  types:
    Class: [next/server.NextResponse, global.Response]
    Onward: [next/server.NextResponse.next()]
    Reply: [Class(), "Class.{json,redirect}()"]
  harmless: [next/server, next/headers, next-intl]
  rules:
    - call: [next/navigation.redirect]
      gives: raise(307)
    # Without options, it sends whoever has no token to the login.
    - call: [next-auth/middleware, next-auth/middleware.withAuth, next-auth/middleware.withAuth()]
      when: $0.fits('guards::Request')
      unless: $1.isDictionary() | callee.isCall().arguments().find(not(it.isFunction()))
      gives: if(endpoint('path').shows('^/(api/auth|_next|favicon\.ico)'), pass(), guards::deny())
