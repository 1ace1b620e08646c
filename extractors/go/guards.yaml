format: 1
id: http-guards-go@v1
functions:
  request(): given('Request')
  failure(): given('Present')
  # A handler says by its parameters' types what it is given.
  argumentFor(type): >-
    if(type.isA(gin::Context), given('Gin')) | if(type.isA(echo::Context), given('Echo')) | if(type.isA(fiber::Context), given('Fiber'))
    | type.isLibrary().libraryPath().is('net/http.Request').map(request()).first()
    | type.isLibrary().libraryPath().is('net/http.ResponseWriter').map(given('Writer')).first()
    | type.isLibrary().libraryPath().is('context.Context').map(given('Context')).first() | unknown()
  serve(handler):
    let: {types: "[handler].flat().find(it.isFunction()).parameters()"}
    returns: >-
      if(types, attemptWith(handler, types.map(argumentFor(it.type.instance()))),
      if(handler.isInstance(), attemptMethod(handler, 'ServeHTTP', given('Writer'), request()), attempt(handler, given('Writer'), request())))
  run(step):
    - when: [step.use.isUnknown(), not(step.use.isLibrary())]
      run: keep(given('Values'), '#unseen', true)
    # A type such as `gin.HandlerFunc` says nothing of what a function does.
    - when: [step.use.isPromised(), not(step.use.isCall())]
      run: guards::doubtful()
    - when: step.inner
      returns: if(step.use.isLibrary(), attempt(step.use.callee(), given('Next')), wrapping(step.inner, serve(step.use)))
      else:
        returns: >-
          if(step.kind.is('http', 'echo'), serve(attempt(step.use, given('Next'))),
          if(step.kind.is('fiber'), attempt(step.use, given(if(step.use.isLibrary(), 'Next', 'Fiber'))),
          if(step.kind.is('gin'), [serve(step.use), pass()],
          if(step.kind.is('stripped'), [keep(given('Values'), '#stripped', true), pass()], guards::doubtful()))))
  # Something that is not seen turns an error of the program's own into a status.
  handle(handler):
    let: {result: "if(handler.isPromised(), unsure(), serve(handler))"}
    run: >-
      if([result].flat().find(fits(it, 'Own') | it.isInstance().method('Error')), branch(unknown(), [answer(401), refuse()], pass()))
    returns: result
  codeOf(status): >-
    status.isNumber() | status.isLibrary().libraryName().shows('^Status').choices(
    if(it.shows('OK$|Created|Accepted|Content$|NotModified|Switching|MultiStatus'), 200)
    | if(it.shows('Found$|Moved|SeeOther|Redirect'), if(it.is('StatusNotFound'), 404, 302))
    | if(it.is('StatusUnauthorized'), 401) | if(it.is('StatusForbidden'), 403) | 400)
  respond(status): if(codeOf(status), answer(codeOf(status)), branch(unknown(), answer(status)))
  url(): branch(recall(given('Values'), '#stripped'), unknown(), endpoint('url'))
  header(name): if(name.isText().isKnown(), recall(given('Headers'), name.byDefault().lower()), guards::carried(name)) | ''
  parameter(name): if(namesCredentials(name), lacking(unknown()), unknown())
  # A key of a context is a text, a constant of the program's, or an instance of a type of its own.
  keyOf(key): key.isText().isKnown() | key.isNumber().prefix('#own ') | key.isInstance().class().name().prefix('#own ')
  stored(key): if(keyOf(key), recall(given('Values'), keyOf(key)), unknown())
  store(key, value): keep(given('Values'), keyOf(key), value)
  isEmpty(text): text.isText().isKnown().is('')
  # Any of these options may let a request through.
  denyUnlessSkipped(options): >-
    if(['Skipper', 'Next', 'Filter', 'ErrorHandler', 'ErrorHandlerWithContext', 'Unauthorized'].find(options.assigned(it))
    | if(options, not(options.isCall())), guards::doubtful(), guards::deny())
guards:
  covers: [http, gin, echo, chi, gorilla, fiber, httprouter]
  tries: run(it)
  handler: handle(it)
  types:
    Next: []
    Request: []
    Writer: [Gin.Writer]
    Headers: []
    Context: []
    # What middleware has left for later code, whichever context it has used.
    Values: []
    Gin: []
    Echo: [echo::Context]
    Fiber: []
    Own: [errors.New(), fmt.Errorf(), "'github.com/pkg/errors'.{New,Errorf}()"]
    Present:
      - Own
      - "'github.com/labstack/echo'.{NewHTTPError,HTTPError}()"
      - "'github.com/labstack/echo'.{ErrUnauthorized,ErrForbidden}"
      - "'github.com/gofiber/fiber'.{NewError,Error}()"
      - "'github.com/gofiber/fiber'.{ErrUnauthorized,ErrForbidden}"
    Jwt: ["'github.com/golang-jwt/jwt'", "'github.com/dgrijalva/jwt-go'", Jwt.NewParser()]
    EchoAuth: ["'github.com/labstack/echo/middleware'", "'github.com/labstack/echo-jwt'"]
    FiberAuth:
      - "'github.com/gofiber/fiber/middleware/basicauth'"
      - "'github.com/gofiber/fiber/middleware/keyauth'"
      - "'github.com/gofiber/contrib/jwt'"
      - "'github.com/gofiber/jwt'"
  harmless:
    - bufio
    - bytes
    - compress
    - context
    - database/sql
    - encoding
    - errors
    - expvar
    - fmt
    - global
    - html
    - io
    - log
    - mime
    - net
    - os
    - runtime
    - strconv
    - strings
    - text
    - time
    - github.com/getsentry/sentry-go
    - github.com/gin-contrib/cors
    - github.com/gin-contrib/gzip
    - github.com/gin-contrib/location
    - github.com/gin-contrib/logger
    - github.com/gin-contrib/requestid
    - github.com/gin-contrib/secure
    - github.com/gin-contrib/sessions.Sessions
    - github.com/gin-contrib/zap
    - github.com/gin-gonic/gin
    - github.com/go-chi/chi
    - github.com/go-chi/cors
    - github.com/go-chi/httplog
    - github.com/go-chi/httprate
    - github.com/go-chi/jwtauth.Verifier
    - github.com/go-chi/render
    - github.com/gofiber/fiber
    - github.com/gorilla/handlers
    - github.com/gorilla/mux
    - github.com/gorilla/websocket
    - github.com/jackc/pgx
    - github.com/julienschmidt/httprouter
    - github.com/labstack/echo
    - github.com/prometheus/client_golang
    - github.com/riandyrn/otelchi
    - github.com/rs/cors
    - github.com/rs/zerolog
    - github.com/sirupsen/logrus
    - github.com/swaggo
    - go.opentelemetry.io
    - go.uber.org/zap
    - golang.org/x/net/http2/h2c
    - gorm.io
  rules:
    - call: [Next.ServeHTTP, Gin.Next, Fiber.Next]
      gives: pass()
    - call: [net/http.HandlerFunc, "'github.com/gin-gonic/gin'.HandlerFunc", "'github.com/labstack/echo'.HandlerFunc"]
      gives: $0
    # Deferred code is tried where it stands, before anything has panicked.
    - call: global.recover
    - member: http::Constant
      gives: name.removePrefix('Method').upper()

    # The request.
    - member: Gin.Request
      gives: request()
    - call: ["Request.{WithContext,Clone}", Echo.Request]
      gives: request()
    - member: Request.Method
      gives: endpoint('method')
    - call: Fiber.Method
      gives: endpoint('method')
    - member: Request.URL.Path
      gives: url()
    - call: Fiber.Path
      gives: url()
    - member: Request.Header
      gives: given('Headers')
    - member: Headers.*
      gives: guards::carried(name)
    - call: [Headers.Get, Gin.GetHeader]
      gives: header($0)
    - call: Fiber.Get
      gives: if($1, unknown(), header($0))
    - call: Headers.{Set,Add}
      gives: keep(given('Headers'), $0.lower(), $1)
    - call: Headers.Values
      gives: lacking(unknown())
    - call: Request.BasicAuth
      gives: lacking(['', '', false])
    - call: [Request.Cookie, Echo.Cookie]
      gives: guards::cookie($0) | http::several(null, failure())
    - call: Gin.Cookie
      gives: guards::cookie($0) | ['', failure()]
    - call: Fiber.Cookies
      gives: guards::cookie($0) | $1 | ''
    - call: ["Request.{Cookies,CookiesNamed}", Echo.Cookies, "Gin.{BindHeader,ShouldBindHeader}", "Fiber.{GetReqHeaders,ReqHeaderParser,Request}"]
      gives: lacking(unknown())
    - call: [Request.URL.Query().Get, "Request.{FormValue,PostFormValue}", "Gin.{Query,GetQuery,DefaultQuery}", Echo.QueryParam, Fiber.Query]
      gives: parameter($0)

    # What is left on it.
    - call: [Request.Context, "Fiber.{UserContext,Context}"]
      gives: given('Context')
    - call: context.WithValue
      gives: "[store($1, $2), given('Context')].last()"
    - call: ["Gin.Set", "Echo.Set"]
      gives: store($0, $1)
    - call: Fiber.Locals
      gives: if(this.arguments().at(1), store($0, $1), stored($0))
    - call: [Context.Value, "Gin.{Value,MustGet}", Echo.Get]
      gives: stored($0)
    - call: Gin.Get
      let: {value: stored($0)}
      gives: http::several(value, value.choices(if(it, unknown(), false)))
    - call: Gin.GetString
      gives: stored($0) | ''
    - call: Gin.GetBool
      gives: stored($0) | false
    - call: Gin.{GetInt,GetInt64,GetUint,GetUint64}
      gives: stored($0) | 0
    - member: Values.{#unseen,#stripped}
    - member: Values.*
      gives: >-
        if(namesCredentials(name), lacking(),
        if(name.shows('^#own'), branch(recall(given('Values'), '#unseen'), lacking(unknown()), lacking()),
        if(guards::isOrdinary(name), unknown(), lacking(unknown()))))

    # The response.
    - call: [Writer.WriteHeader, "Echo.Response().WriteHeader", Fiber.SendStatus]
      gives: respond($0)
    - call: [net/http.Error]
      gives: respond($2)
    - call: [net/http.Redirect, "Gin.Redirect", "Echo.Redirect", "Fiber.Redirect"]
      gives: "[answer(302), if(fits(receiver, 'Fiber'), unknown())].last()"
    - call: ["Gin.{JSON,IndentedJSON,PureJSON,XML,YAML,String,HTML,Data,Status}", "Echo.{JSON,JSONPretty,JSONBlob,XML,String,HTML,Blob,NoContent,Render}"]
      gives: respond($0)
    - call: "'github.com/go-chi/render'.Status"
      gives: respond($1)
    - call: Fiber.Status
      gives: "[respond($0), receiver].last()"
    # Nothing undoes it.
    - call: Gin.{Abort,AbortWithStatus,AbortWithStatusJSON,AbortWithStatusPureJSON,AbortWithError}
      gives: "[if($0, respond($0)), refuse()]"

    # What a missing header leads to.
    - call: strings.SplitN
      when: isEmpty($0)
      gives: "['']"
    - call: strings.Fields
      when: isEmpty($0)
      gives: $0
    - call: strings.Cut
      when: isEmpty($0)
      gives: "['', '', false]"
    - call: strings.CutPrefix
      when: [isEmpty($0), $1.shows('.')]
      gives: "['', false]"
    - call: strings.EqualFold
      when: ["this.arguments().find(isEmpty(it))", "this.arguments().find(it.shows('.'))"]
      gives: false
    - call: Jwt.{Parse,ParseWithClaims}
      when: isEmpty($0)
      gives: http::several(null, failure())

    # Middleware of libraries.
    - call: "'github.com/gin-gonic/gin'.{CustomRecovery,CustomRecoveryWithWriter,RecoveryWithWriter,LoggerWithFormatter}()"
      gives: pass()
    - call:
        - "'github.com/gin-gonic/gin'.{BasicAuth,BasicAuthForRealm,BasicAuthForProxy}()"
        - "'github.com/go-chi/chi/middleware'.BasicAuth()"
        - "'github.com/go-chi/jwtauth'.Authenticator()"
        - "'github.com/appleboy/gin-jwt'.New().MiddlewareFunc()"
        - EchoAuth.{BasicAuth,KeyAuth,JWT}()
      gives: guards::deny()
    # Before version 5 it was the middleware itself.
    - call: "'github.com/go-chi/jwtauth'.Authenticator"
      when: fits($0, 'Next')
      gives: guards::deny()
    - call: ["EchoAuth.{BasicAuthWithConfig,KeyAuthWithConfig,JWTWithConfig,WithConfig}()", FiberAuth.New()]
      gives: denyUnlessSkipped(callee.$0)
