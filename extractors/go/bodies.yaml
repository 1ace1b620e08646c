format: 1
id: bodies-go@v1
libraries: [github.com/go-chi/render]
types:
  Json: [encoding/json, github.com/goccy/go-json, github.com/json-iterator/go, github.com/segmentio/encoding/json, github.com/bytedance/sonic]
  Writer: [net/http.ResponseWriter(), gin::Context.Writer, echo::Context.Response()]
  Body: [gin::Context.Request.Body, echo::Context.Request().Body, fiber::Context.Body(), gin::Context.GetRawData()]
data:
  numbers: [int, int8, int16, int32, int64, uint, uint16, uint32, uint64, float32, float64]
functions:
  requestOf(route): http::notedBody('request', route.handler) | declaredBody(route.handler)
  responseOf(route): http::notedBody('response', route.handler)
  # An adapter decodes the body into a handler's parameter.
  declaredBody(handler): >-
    handler.isFunction().parameters().slice(1).map(it.type.isClass()).find(it.fields().find(settings::tag(it, 'json')))
  isSuccess(status): status.isNumber().prefix('').shows('^2') | status.isLibrary().libraryName().shows('^Status(OK|Created|Accepted|MultiStatus)$')
  answer(status, body): if(not(status) | isSuccess(status), http::noteBody('response', body))
  take(target): http::noteBody('request', target)
  # Also through `io.ReadAll` and the readers that limit its size. No path leads to the request, since each of the many
  # functions that are handed it would then be evaluated at greater length.
  isBody(value): value.isA(Body) | value.libraryPath().is('net/http.Request.Body') | value.isCall().arguments().find(isBody(it))
  isEncoded(value): value.isCall().name().is('Marshal', 'MarshalIndent')
  # As `encoding/json` writes it. Of a field whose type says nothing, the value does.
  shapeOf(value, way):
    let:
      class: value.class().isClass()
      own: class.fields().where(it.class.is(class))
      exported: own.where([it.name.shows('^[A-Z]') | settings::isEmbedded(it), not(settings::tag(it, 'json').is('-'))])
    when: class
    returns: >-
      class.method(if(way.is('request'), 'UnmarshalJSON', 'MarshalJSON')).map(true).first() | value.assigned('#call').map(true).first()
      | class.keyword('underlying') | exported.map(fieldOf(it, value.isInstance().assigned(it.name))).dictionary()
  fieldOf(field, held):
    let:
      named: "['json', 'form'].map(settings::tag(field, it).match('^[^,]+').0).first()"
      isRequired: "['binding', 'validate'].find(settings::tag(field, it).shows('(^|,)required(,|$)'))"
      isAny: not(field.type) | field.type.isUnknown().libraryPath().shows('^global\.(any|[A-Z])') | if(not(field.type.isLibrary()), field.type.isUnknown())
      type: if(settings::tag(field, 'json').shows(',string'), 'text', if(isAny, held | true, field.type))
    returns: >-
      if([settings::isEmbedded(field), not(named)], {key: '...' + field.name, value: field.type},
      shapes::entry(named | field.name, not(isRequired), type))
  jsonTypeOf(value): >-
    value.libraryPath().choices(if(it.is('global.string', 'time.Time'), 'string') | if(it.is('global.bool'), 'boolean')
    | if(it.removePrefix('global.').is(numbers), 'number'))
rules:
  - call: Writer.WriteHeader
    run: http::noteStatus(receiver, $0)
  - call: Json.NewEncoder().Encode
    when: receiver.$0.isA(Writer)
    run: answer(http::takeStatus(receiver.$0), $0)
  - call: Writer.Write
    when: isEncoded($0)
    run: answer(http::takeStatus(receiver), $0.choices(it.isCall().$0))
  - call: Json.NewDecoder().Decode
    when: isBody(receiver.$0)
    run: take($0)
  - call: Json.Unmarshal
    when: isBody($0)
    run: take($1)
  - call: gin::Context.{JSON,IndentedJSON,PureJSON,SecureJSON,AsciiJSON}
    run: answer($0, $1)
  - call: gin::Context.{Bind,BindJSON,BindWith,MustBindWith,ShouldBind,ShouldBindJSON,ShouldBindWith,ShouldBindBodyWith,ShouldBindBodyWithJSON}
    run: take($0)
  - call: echo::Context.{JSON,JSONPretty}
    run: answer($0, $1)
  - call: echo::Context.Bind
    run: take($0)
  - call: fiber::Context.JSON
    run: answer(null, $0)
  - call: fiber::Context.Status().JSON
    run: answer(receiver.$0, $0)
  - call: fiber::Context.BodyParser
    run: take($0)
  - call: fiber::Context.Bind().{Body,JSON}
    run: take($0)
  - call: github.com/go-chi/render.Status
    run: http::noteStatus($0, $1)
  - call: github.com/go-chi/render.{JSON,Respond}
    run: answer(http::takeStatus($1), $2)
  - call: github.com/go-chi/render.{Bind,Decode,DecodeJSON}
    run: take($1)
