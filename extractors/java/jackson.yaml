format: 1
id: jackson-java@v1
libraries: [com.fasterxml.jackson, tools.jackson.databind, jakarta.validation, jakarta.validation.constraints, javax.validation, javax.validation.constraints]
# Rust finds the properties of a class, and follows its type arguments.
code: jackson
types:
  Marks: [com.fasterxml.jackson.annotation]
  Databind: [com.fasterxml.jackson.databind.annotation, tools.jackson.databind.annotation]
  Binding: [javax.json.bind.annotation, jakarta.json.bind.annotation]
  Named: ["Marks.{JsonProperty,JsonGetter,JsonSetter}()", Binding.JsonbProperty(), com.google.gson.annotations.SerializedName()]
  Ignored: ["Marks.{JsonIgnore,JsonBackReference}()", Binding.JsonbTransient()]
  Ignoring: [Marks.JsonIgnoreProperties()]
  Unwrapped: [Marks.JsonUnwrapped()]
  Whole: [Marks.JsonValue()]
  Any: ["Marks.{JsonAnyGetter,JsonAnySetter,JsonTypeInfo,JsonSubTypes,JsonAutoDetect}()"]
  Naming: [Databind.JsonNaming()]
  Serializer: [Databind.JsonSerialize(), Marks.JsonFormat()]
  Deserializer: [Databind.JsonDeserialize(), Marks.JsonFormat()]
  Accessors: ["lombok.{Data,Value,Getter}()"]
  Valid: [javax.validation.Valid(), jakarta.validation.Valid(), org.springframework.validation.annotation.Validated()]
  Constraints: [javax.validation.constraints, jakarta.validation.constraints, org.hibernate.validator.constraints]
  Required: ["Constraints.{NotNull,NotBlank,NotEmpty}()"]
  Body: [org.springframework.web.bind.annotation.RequestBody(), io.micronaut.http.annotation.Body()]
  Reply:
    - org.springframework.http.ResponseEntity()
    - org.springframework.http.ResponseEntity.*()
    - org.springframework.web.reactive.function.server.ServerResponse.*()
    - javax.ws.rs.core.Response.*()
    - jakarta.ws.rs.core.Response.*()
    - io.micronaut.http.HttpResponse.*()
    - Reply.*()
data:
  wrappers: [ResponseEntity, HttpEntity, Optional, Mono, Uni, Single, Maybe, CompletableFuture, CompletionStage, Callable, DeferredResult, RestResponse, HttpResponse, MutableHttpResponse]
  collections: [List, ArrayList, LinkedList, Set, HashSet, SortedSet, TreeSet, Collection, Iterable, Stream, Flux, Multi, Flowable, Publisher]
  numbers: [int, long, short, float, double, Integer, Long, Short, Float, Double, BigDecimal, BigInteger]
functions:
  returned(method): code
  taken(method, parameter, isValidated): code
  ofClass(class, way): code
  # A generic type of a library, around the shape of its first argument.
  around(type, inner): >-
    if(type.libraryName().is(wrappers), inner) | if(type.libraryName().is(collections), [inner])
    | if(type.libraryName().is('Page', 'Slice'), dictionary([{key: 'content', value: [inner]}, {key: '*', value: true}]))
  # Nothing for a property that is not in the JSON.
  keyOf(property, class):
    let:
      named: property.decorators(Named).first()
      stated: (named.$value | named.$name).isText().shows('.')
      name: stated | spelled(property.name, namingOf(class))
      isLeftOut: >-
        class.decorators(Ignoring).where(not(if(property.isResponse, it.$allowGetters, it.$allowSetters))).map(it.$value).flat().find(it.is(name))
        | named.$access.libraryName().is(if(property.isResponse, 'WRITE_ONLY', 'READ_ONLY'))
      isRequired: >-
        property.isResponse.is(true) | named.$required.is(true)
        | if(property.isValidated, property.decorators(Required).find(not(it.$groups)))
    when: property.isSeen.is(true) | named
    unless: if(not(named), property.decorators(Ignored).first()) | isLeftOut
    returns: if(property.decorators(Unwrapped).first(), '...' + name, if(isRequired, name, name + '?'))
  namingOf(class): >-
    class.decorators(Naming).first().$value.libraryName() | settings::property('spring.jackson.property-naming-strategy')
    | settings::property('quarkus.jackson.property-naming-strategy') | settings::property('jackson.property-naming-strategy')
  # Jackson starts no new word within a run of capitals.
  spelled(name, naming): >-
    if(naming.shows('(?i)upper.?snake'), words(name, '_').upper()) | if(naming.shows('(?i)snake'), words(name, '_'))
    | if(naming.shows('(?i)kebab'), words(name, '-')) | if(naming.shows('(?i)upper.?camel'), name.upperFirst())
    | if(naming.shows('(?i)lower.?case'), name.lower()) | name
  words(name, separator): name.replace('([^A-Z_])([A-Z])', '${1}' + separator + '${2}').lower()
  jsonTypeOf(value): >-
    if(value.libraryName().is('String', 'UUID', 'URI'), 'string') | if(value.libraryName().is(numbers), 'number')
    | if(value.libraryName().is('boolean', 'Boolean'), 'boolean')
  shapeOf(value, way): >-
    if(value.class(), ofClass(value, way),
    value.isA(Reply).chain().where(it.name().is('ok', 'body', 'bodyValue', 'entity', 'ResponseEntity')).map(it.$0).last())
  isOurs(route): route.pack.is('spring-web-java', 'jax-rs-java', 'micronaut-java')
  declarations(handler): >-
    annotations::members(annotations::holder(handler)).find(it.declarations.find(it.is(handler))).declarations | [handler]
  # JAX-RS takes the parameter without an annotation of its own for the body.
  isBody(parameter, route): >-
    parameter.decorators(Body).first()
    | if([route.pack.is('jax-rs-java'), not(route.method.is('GET')), not(parameter.decorators.find(not(isDescriptive(it))))], parameter)
  isDescriptive(mark): mark.isA(Valid) | mark.libraryPath().shows('validation|swagger|openapi|lombok|Null')
  bodyOf(method, route):
    let: {body: "method.parameters().find(isBody(it, route))"}
    returns: taken(method, body.name, body.decorators(Valid).first())
  requestOf(route): if(isOurs(route), declarations(route.handler.isFunction()).map(bodyOf(it, route)).first())
  responseOf(route): if(isOurs(route), returned(route.handler))
