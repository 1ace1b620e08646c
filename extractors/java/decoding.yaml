format: 1
id: decoding-java@v1
# The types that responses and messages are decoded into.
types:
  Mapper: [com.fasterxml.jackson.databind.ObjectMapper(), tools.jackson.databind.ObjectMapper(), com.google.gson.Gson()]
functions:
  content(type): >-
    if(type.libraryName().is('List', 'Set', 'Collection', 'Optional', 'ResponseEntity', 'Mono', 'Flux', 'Uni', 'Call', 'CompletableFuture'),
    type.typeArguments().first().map(content(it)).first() | unknown(), type)
  # Bytes and text are decoded later, if at all.
  into(data, type):
    let: {named: content(type.isInstance().class().bases().first().typeArguments().first() | type)}
    when: type
    unless: named.libraryName().is('String', 'Void', 'byte')
    run: decodes(data, named)
rules:
  - call: Mapper.{readValue,fromJson}
    run: into($0, $1)
    returns: $1.isClass().instance()
  - call: Mapper.readTree
    run: decodes($0, unknown())
