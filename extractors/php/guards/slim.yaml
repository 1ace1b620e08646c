format: 1
id: slim-guards-php@v1
functions:
  # PSR-15 middleware is handed a handler. In Slim 3 a function is handed the response and the next function.
  run(middleware):
    let: {target: language::target(middleware) | middleware, process: "(target.isClass().instance() | target).method('process').isFunction()"}
    returns: >-
      if(process, attempt(process, given('Request'), given('Next')),
      if(target.isLibrary() | target.isUnknown(), attemptMethod(target, 'process', given('Request'), given('Next')),
      attempt(target.isClass().instance() | target, given('Request'), if(target.parameters().at(2), unknown(), given('Next')), given('Next'))))
guards:
  covers: [slim]
  tries: run(it.use)
  handler: if(it.isFunction(), attempt(it, given('Request'), given('guards::Response'), unknown()))
  types:
    Next: []
    Foreign: [Slim\Middleware\JwtAuthentication, Slim\Middleware\HttpBasicAuthentication, Slim\Middleware\TokenAuthentication, Foreign()]
    Request: []
    guards::Request: [Request]
  harmless: [Slim\Middleware, Slim\Csrf, Slim\HttpCache, Slim\Views, Slim\Psr7, Slim\Routing, Nyholm\Psr7, Psr\Log]
  rules:
    # Other packages put these into Slim's namespace. Their options choose the paths that they guard.
    - call: Foreign.process
      gives: guards::doubtful()
    - call: Next.handle
      gives: pass()
    - call: Request.getHeaderLine
      gives: guards::carried($0) | ''
    - call: Request.getHeader
      gives: guards::carried($0)
    - call: Request.getCookieParams
      gives: given('guards::Cookies')
    - call: Request.withAttribute
      gives: "[keep(given('guards::State'), $0.isKnown(), $1), receiver].last()"
    - call: Request.getAttribute
      gives: if($0.isKnown(), recall(given('guards::State'), $0) | $1, unknown())
    - call: Request.getMethod
      gives: endpoint('method')
    - call: Request.getUri().getPath
      gives: endpoint('url')
