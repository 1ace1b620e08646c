format: 1
id: values-ts@v1
# The language's own ways to hand a value on, and its types as shapes.
functions:
  shapeOf(value, way):
    let: {called: value.libraryName(), types: value.typeArguments(), first: value.typeArguments().first()}
    when: called.shows('^([A-Z]|(json|stringify|of|send)$)')
    returns: >-
      if(called.is('json', 'stringify', 'Response', 'NextResponse', 'of', 'send'), value.isCall().$0)
      | if(called.is('Promise', 'Observable', 'Awaited', 'Readonly', 'Required', 'NonNullable', 'NextResponse'), first)
      | if(called.is('Partial'), shapes::partial(first))
      | if([called.is('Array', 'ReadonlyArray'), first], [first])
      | if([called.is('Pick'), first], shapes::pick(first, types.slice(1).map(it.isText())))
      | if([called.is('Omit'), first], shapes::omit(first, types.slice(1).map(it.isText())))
  jsonTypeOf(value):
    let: {called: value.libraryName()}
    unless: value.isCall()
    returns: >-
      if(called.is('string', 'number', 'boolean'), called) | if(called.is('Date'), 'string')
      | if(called.is('Array', 'ReadonlyArray'), 'array') | if(called.is('Record'), 'object')
flows:
  - method: [then]
    moves: [receiver -> $0.<0>, $0() -> result, $1() -> result]
  - method: [catch, finally]
    moves: [receiver -> result, $0() -> result]
  - method: [map, flatMap]
    moves: [receiver.0 -> $0.<0>, $0() -> result]
  - method: [forEach, some, every, findIndex, findLastIndex]
    moves: [receiver.0 -> $0.<0>, $0() -> nothing]
  - method: [filter, find, findLast]
    moves: [receiver.0 -> $0.<0>, receiver.0 -> result, $0() -> nothing]
  - method: [sort, toSorted]
    moves: [receiver.0 -> $0.<0>, receiver.0 -> $0.<1>, receiver.0 -> result, $0() -> nothing]
  - method: [reduce, reduceRight]
    moves: [receiver.0 -> $0.<1>, $0() -> result, $1 -> result, $1 -> $0.<0>]
  - method: [slice, reverse, toReversed, flat, at, pop, shift, values]
    moves: [receiver.0 -> result, $* -> nothing]
  - method: [concat]
    moves: [receiver.0 -> result, $* -> result]
  - method: [push, unshift, splice, add, set, next]
    moves: [$* -> receiver, receiver -> nothing]
  - method: [get, toString, clone, asObservable, asReadonly, getValue, toPromise, unwrap]
    moves: [receiver -> result, $* -> nothing]
  - method: [includes, indexOf, has, hasOwnProperty, join]
    moves: [receiver -> nothing, $* -> nothing]
  - method: [log, debug, info, warn, error]
    moves: $* -> nothing
  - method: [decode]
    moves: $0 -> result
  - method: [json, send]
    moves: $0 -> reply
  - of: [global]
    call: [JSON.parse, structuredClone, Promise.resolve, Promise.all, Promise.race, Object.freeze, Array.from, Buffer.from, String]
    moves: $0 -> result
  - of: [global]
    call: [Promise.allSettled]
    moves: $0.0 -> result.value
  - of: [global]
    call: [Promise.<0>]
    moves: $0 -> made
  - of: [global]
    call: [Object.assign]
    moves: [$* -> result, $1 -> $0]
  - of: [global]
    call: [console.log, console.error, console.warn, console.info, console.debug, Array.isArray, Object.keys, Error, Boolean, typeof, Promise.<1>]
    moves: $* -> nothing
  - of: [global]
    call: [setTimeout, setInterval, Promise]
    moves: $0() -> nothing
  - of: [lodash, lodash-es]
    call: [cloneDeep, clone, uniq, compact, sortBy, orderBy, uniqBy, first, last, head, debounce, throttle]
    moves: $0 -> result
  - of: [lodash, lodash-es]
    call: [isEmpty, isObject, isArray, isNil, isNumber, isString, size]
    moves: $0 -> nothing
  - of: [lodash, lodash-es]
    call: [get]
    moves: ["$0 -> result.{$1}"]
