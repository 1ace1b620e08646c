format: 1
id: zod-ts@v1
functions:
  isSchema(value): value.libraryPath().shows('^(zod|@hono/zod-openapi)[/.]')
  shapeOf(value, way):
    let: {called: value.libraryName(), given: value.$0, inner: value.receiver().isCall()}
    when: isSchema(value)
    returns: >-
      if(called.shows('^(optional|nullable|nullish|default|describe|strict|openapi|refine)$'), inner)
      | if(called.is('infer', 'input', 'output', 'TypeOf'), value.typeArguments().first())
      | if(called.is('object', 'strictObject', 'looseObject'), fieldsOf(given))
      | if(called.is('array'), [inner | given])
      | if(called.is('extend', 'safeExtend'), shapes::both(inner, fieldsOf(given)))
      | if(called.is('merge', 'and'), shapes::both(inner, given))
      | if(called.is('intersection'), shapes::both(given, value.$1))
      | if(called.is('partial'), shapes::partial(inner))
      | if(called.is('pick'), shapes::pick(inner, given.keys()))
      | if(called.is('omit'), shapes::omit(inner, given.keys()))
      | if(called.is('union', 'discriminatedUnion'), value.arguments().last().oneOf())
      | if(called.is('or'), [inner, given].oneOf())
      | if(called.is('lazy'), given.isFunction().call())
      | if([called.is('transform', 'pipe'), way.is('response')], false)
      | inner
      | if(called.is('optional', 'nullable'), given)
  jsonTypeOf(value):
    let: {called: value.libraryName()}
    when: [value.isCall(), isSchema(value)]
    unless: called.is('transform', 'pipe', 'or', 'and') | value.libraryPath().shows('\.coerce\.')
    returns: >-
      if(called.is('string', 'number', 'boolean', 'array', 'object'), called) | if(called.is('record'), 'object')
      | value.receiver().isCall() | if(called.is('uuid', 'email', 'url'), 'string')
  fieldsOf(fields): >-
    fields.isDictionary().entries().map(shapes::entry(it.key, isOptional(it.value), it.value)).dictionary() | fields
  # A schema that could not be followed may be optional.
  isOptional(schema): >-
    schema.libraryPath().shows('\.(optional|nullish|default|prefault|catch|any|unknown|preprocess|union|or)\(') | not(isSchema(schema))
  isObject(value): value.libraryPath().shows('^(zod|@hono/zod-openapi)[/.].*[oO]bject\(')
  # The schema that a route is registered with, or else the one that its handler parses with or hands on.
  requestOf(route):
    let:
      inputs: route.call.chain().where(it.libraryName().is('input', 'body')).map(it.$0)
      options: route.call.arguments().map(it.isDictionary().assigned('schema').assigned('body') | it.isDictionary().assigned('body'))
      validators: route.call.arguments().where(it.isCall().$0.isText().is('json', 'form')).map(it.$1)
      calls: if(not(route.isShared) | route.method.is('POST', 'PUT', 'PATCH'), route.handler.libraryCalls().where(isObject(it)))
      parsed: calls.where(it.libraryName().shows('(?i)parse'))
    returns: >-
      if(inputs.at(1), shapes::both(inputs.first(), inputs.last())) | [inputs, options, validators].flat().find(isSchema(it))
      | if(not(parsed.at(1)), parsed.first() | calls.last())
  responseOf(route): route.call.chain().where(it.libraryName().is('output')).map(it.$0).find(isSchema(it))
flows:
  - of: [zod]
    call: [parse, parseAsync]
    moves: $0 -> result
  - of: [zod]
    call: [safeParse, safeParseAsync]
    moves: $0 -> result.data
