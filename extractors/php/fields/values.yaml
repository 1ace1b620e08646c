format: 1
id: values-php@v1
# The language's own ways to hand a value on, and where libraries put what they receive.
functions:
  shapeOf(value, way): >-
    if(value.libraryName().is('json', 'json_encode', 'JsonResponse', 'Response', 'response', 'withJson', 'collect'), value.isCall().$0)
    | value.isInstance().method('jsonSerialize').call()
flows:
  - pack: [http-php]
    moves:
      - response -> result.getBody()
      - response -> result.getContent()
      - response -> result.body()
      - response -> result.toArray()
      - response -> result.object()
      - response -> result
  - pack: [symfony-messenger-php]
    moves: message -> handler.<0>
  - pack: [amqp-php]
    moves: [message -> handler.<0>.body, message -> handler.<0>.getBody()]
  - method: [json]
    moves: ["receiver -> result.{$0}"]
  - method: [getContents, __toString, throw]
    moves: receiver -> result
  - method: [getStatusCode, getHeader, status, ok, successful, failed, getBody, getContent, body, toArray, object]
    moves: receiver -> nothing
  - of: [json_decode, collect, array_values]
    call: [json_decode, collect, array_values]
    moves: $0 -> result
  - of: [array_map]
    call: [array_map]
    moves: [$1 -> $0.<0>, $0() -> result]
  - of: [count, empty, isset, is_array, is_null]
    call: [count, empty, isset, is_array, is_null]
    moves: $* -> nothing
