format: 1
id: openapi-servers-java@v1
# A build writes an interface with a method for each operation of an OpenAPI file, and the program implements it.
routes: {syntax: braces}
functions:
  unread(class): >-
    annotations::foreignTypes(class).find([it.libraryName().shows('(Api|API|ApiDelegate|ApiService|Controller|Resource)$'),
    not(it.libraryPath().shows('^(javax?|jakarta|org\.springframework\.(web|boot|core|data)|io\.micronaut\.http)\.'))])
  # `base` is the class's own mapping, which takes the place of the one that the generator writes.
  serve(class, router, base):
    when: unread(class)
    then:
      when: operations().find(class.method(it.name))
      then:
        each: {operation: operations()}
        let: {method: class.method(operation.name)}
        when: method
        at: method
        route:
          router: router
          method: operation.method
          path: operation.path
          handler: method
          through: "[web-guards::marksOf({method: method, declarations: [method], decorators: method.decorators()}, class), {use: true, kind: 'unread', name: false}]"
        doubted: if(not(base), operation.base)
      else:
        when: class.decorators(spring-web::Controller).first()
        misses: {facts: endpoints, because: the mappings of an interface or base class that is not in the repository}
  operations(): >-
    remembered('openapi', 'operations')
    | remember('openapi', 'operations', files('{*,api/**/*,src/main/**/*}.{yml,yaml,json}').where(it.shows('(?i)api|swagger'))
    .where(not(it.shows('/(webapp|static)/'))).map(operationsOf(it.load())).flat())
  operationsOf(document): document.paths.entries().map(ofPath(it, document))
  ofPath(item, document): >-
    item.value.entries().where(it.key.upper().is(spring-web::verbs)).map({method: it.key, path: item.key, name: it.value.operationId.camel(),
    base: if((document.basePath | document.servers.first().url).shows('^(\w+://[^/]*)?/\w'), 'the base path that the generator writes')})
rules:
  - phase: finish
    each: {class: classes().where(not(it.isAbstract() | it.decorators(spring-web::Controller).first())).where(unread(it))}
    at: class
    run: >-
      if(unread(class).libraryName().shows('Delegate$'), serve(class, spring-web::root(), null),
      if(jax-rs::uses('io\.quarkus|\.ws\.rs'), serve(class, jax-rs::root(), null)))
