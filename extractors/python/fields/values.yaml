format: 1
id: values-py@v1
# The language's own ways to hand a value on, its types as shapes, and where libraries put what they receive.
functions:
  shapeOf(value, way):
    let: {called: value.libraryName(), types: value.typeArguments(), first: value.typeArguments().first()}
    returns: >-
      if(called.is('dumps', 'jsonable_encoder', 'asdict', 'make_response'), value.isCall().$0)
      | if(called.is('dict', 'model_dump', 'model_dump_json', 'json'), value.owner().isInstance())
      | if(called.is('jsonify'), value.$0 | value.keywords())
      | if(called.is('Response', 'JsonResponse', 'JSONResponse', 'ORJSONResponse', 'json_response'), value.$0 | value.$content | value.$data)
      | if(called.is('Optional', 'Annotated', 'Required', 'NotRequired'), first)
      | if(called.is('Union'), types.oneOf())
      | if([called.is('list', 'List', 'Sequence', 'set', 'Set', 'Iterable'), first], [first])
  jsonTypeOf(value):
    let: {called: value.libraryName(), types: value.typeArguments()}
    returns: >-
      if(called.is('str', 'UUID', 'UUID4', 'EmailStr', 'HttpUrl', 'AnyUrl', 'datetime', 'date'), 'string')
      | if(called.is('int', 'float'), 'number') | if(called.is('bool'), 'boolean')
      | if(called.is('list', 'List', 'Sequence', 'set', 'Set', 'tuple', 'Tuple'), 'array')
      | if(called.is('dict', 'Dict', 'Mapping'), 'object')
      | if(called.is('Optional', 'Annotated', 'Required', 'NotRequired'), types.first().isLibrary())
flows:
  - pack: [requests-py, httpx-py]
    moves: [response -> result.json(), response -> result.text, response -> result.content]
  - pack: [aiohttp-py]
    moves: [response -> result.json(), response -> result.text()]
  - pack: [nameko-py, kombu-py]
    moves: message -> handler.<0>
  - pack: [nameko-py]
    moves: response -> result
  - pack: [pika-py]
    moves: message -> handler.<3>
  - pack: [aio-pika-py]
    moves: message -> handler.<0>.body
  - pack: [nats-py, pubsub-py]
    moves: message -> handler.<0>.data
  - method: [get, pop]
    moves: ["receiver -> result.{$0}", $1 -> result, $0 -> nothing]
  - method: [decode, copy]
    moves: receiver -> result
  - method: [append, extend, add]
    moves: [$0 -> receiver, receiver -> nothing]
  - method: [debug, info, warning, error, exception]
    moves: $* -> nothing
  - of: [json, orjson, ujson, copy, global]
    call: [loads, deepcopy, list, dict, reversed]
    moves: $0 -> result
  - of: [global]
    call: [enumerate]
    moves: $0 -> result.1
  - of: [global]
    call: [print, len, isinstance, bool]
    moves: $* -> nothing
